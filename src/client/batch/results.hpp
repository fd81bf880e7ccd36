// The output of a batch, which is also all that is needed to resume it.
//
// Each line has a member `asked`: the model, digests of the schema, the options and the prompt, and
// a name for the batch. A later run reads the file, and refuses it if a line was asked otherwise
// than it would be now. Each id that has a line is done, unless that line is an error.
//
// A journal is written before the output, so it may know more. Its lines with this batch's name
// hold either a whole `output_line`, which is copied, or an attempt that failed, from which the
// exchange goes on. So after a kill between the two writes for id 7, the next run finds no 7 in the
// output, finds it in the journal, and pays nothing.
//
//   Results results(path, {model, schema});
//   for (each prompt) results.expect(id, digest);
//   results.resume(journal);
//   for (each prompt) if (results.take(id, digest)) results.write(results.stamp(id, ask()));
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "batch/asked_options.hpp"
#include "batch/digest.hpp"
#include "batch/journal.hpp"
#include "batch/line_file.hpp"

namespace holdform::batch {

inline constexpr std::array<std::string_view, 7> outcome_words = {
    "valid", "recovered", "invalid", "truncated", "refused", "not_found", "error"};

/// What all lines of one output must agree on.
struct Origin {
  std::string model;
  Digest schema;
  AskedOptions options;
  /// How the user writes the option that has this name in `options`.
  std::function<std::string(const std::string&)> spell = [](const std::string& name) {
    return "--" + name;
  };
};

/// Of the ids that are expected.
struct Tally {
  std::size_t prompts = 0;
  std::size_t done = 0;
  /// Those of `done` that an earlier run finished.
  std::size_t resumed = 0;
  /// Lines of the output in which a power cut had left zeros.
  std::size_t damaged_lines = 0;
  std::map<std::string, std::size_t, std::less<>> outcomes;

  [[nodiscard]] std::size_t count(std::string_view outcome) const;
  [[nodiscard]] std::size_t without_value() const {
    return done - count("valid") - count("recovered");
  }
};

/// The text by which ids are compared, so that 7 and "7" are one. Empty for other types.
[[nodiscard]] std::string_view id_text(json::Value id);

/// Every fault throws FileError.
class Results {
 public:
  /// Does not touch the file yet.
  Results(std::filesystem::path path, Origin origin);

  /// False if the id was given before.
  [[nodiscard]] bool expect(const std::string& id, Digest prompt);

  /// Locks the file and checks all of it. Only then it drops torn and damaged lines and the errors
  /// of expected ids, and adds what reached the journal alone. `journal` may be null, and must
  /// outlive the last call of `take_earlier_lines`.
  void resume(const Journal* journal);

  /// Whether the id has no result and was not taken. Throws if that prompt was not expected.
  [[nodiscard]] bool awaits(const std::string& id, Digest prompt) const;
  /// The same, but true only once for each id.
  [[nodiscard]] bool take(const std::string& id, Digest prompt);
  /// The journal's lines for an id that an earlier run left between two attempts. Given once.
  [[nodiscard]] std::vector<std::string> take_earlier_lines(const std::string& id);
  /// Whether the output held an error for the id.
  [[nodiscard]] bool failed_before(const std::string& id) const { return entries_.at(id).failed; }

  /// Whether the file holds a result for the id, be it one that is not expected, or it was taken.
  [[nodiscard]] bool is_settled(const std::string& id) const;
  /// The id of a stored result. A tool that saves tables may have written the expected 7 as 7.0.
  [[nodiscard]] std::string id_of(json::Value result) const;
  /// Nothing if the id is not expected.
  [[nodiscard]] std::optional<Digest> prompt_of(const std::string& id) const;
  /// How the model, schema or options in the `asked` of that object differ from those of now, such
  /// as "was asked with another schema"; empty if they do not.
  [[nodiscard]] std::string change_of_origin(json::Value stamped) const {
    return difference(stamped, nullptr);
  }

  /// The JSON member by which a later run knows that a line is this batch's work on `id`.
  [[nodiscard]] std::string asked(const std::string& id) const;
  /// The line for `result`, a JSON object with `id`, `outcome` and `attempts`.
  [[nodiscard]] std::string stamp(const std::string& id, std::string result) const;
  void write(std::string line, std::string_view outcome);
  void sync() { file_->sync(); }

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  struct Entry {
    Digest prompt;
    bool taken = false;
    bool failed = false;
  };
  /// What the file needs before it can be added to.
  struct Repairs {
    std::vector<std::size_t> lines_to_drop;
    /// Only the last line may be torn.
    std::optional<std::uint64_t> torn_at;
    std::size_t torn_line = 0;
    /// The first line that holds zeros, and the whole results that stand beside them.
    std::optional<std::size_t> first_damaged;
    std::vector<std::string> salvaged;
    bool has_results = false;
  };

  void read_stored_line(const LineFile::Line& line, json::Document& document, Repairs& repairs);
  /// Returns whether the result stays in the file.
  [[nodiscard]] bool read_result(json::Value result, std::size_t line_number);
  void find_batch_in(const Journal& journal);
  void repair(const Repairs& repairs);
  void replay_line(std::string_view text, json::Value line, LineFile::Place place);
  [[nodiscard]] Entry* entry_of(json::Value result);
  /// How the result was asked for otherwise than it would be now; empty if it was not.
  [[nodiscard]] std::string difference(json::Value result, const Entry* entry) const;
  [[nodiscard]] std::string batch_prefix() const;
  void count(std::string_view outcome);

  std::filesystem::path path_;
  Origin origin_;
  std::optional<LineFile> file_;
  /// Tells this output's lines from those of other batches in the same journal.
  std::string batch_;
  std::unordered_map<std::string, Entry> entries_;
  /// The ids that have a result and are not expected.
  std::unordered_set<std::string> others_;
  const Journal* journal_ = nullptr;
  std::unordered_map<std::string, std::vector<LineFile::Place>> unfinished_;
  Tally tally_;
};

}  // namespace holdform::batch
