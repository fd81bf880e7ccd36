// Runs logs through the reader, diagnose and a tally, on several threads. Nothing that it returns
// or tells an observer depends on their number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "accuracy/answers.hpp"
#include "analyze/prices.hpp"
#include "compile/compilation.hpp"
#include "diagnose/options.hpp"
#include "logs/schema_set.hpp"
#include "records/log_reader.hpp"
#include "statistics/log_tally.hpp"

namespace holdform::analyze {

enum class Taxonomy : std::uint8_t { holdform, paper };

struct Job {
  /// Files, as records::find_logs lists them.
  std::vector<std::filesystem::path> logs;
  /// Where relative paths start, if not in the working directory.
  std::filesystem::path folder;
  /// Of the files that have no byte order mark, if it is not UTF-8.
  std::string encoding;
  /// Read before the files.
  std::optional<records::Lines> lines;
  records::FieldMap fields;
  std::vector<std::string> by = {"model", "schema"};
  std::vector<statistics::Condition> where;
  diagnosis::Options options;
  /// Set if the responses were written against compiled schemas.
  std::optional<compile::Target> target;
  Taxonomy taxonomy = Taxonomy::holdform;
  bool redact = false;
  std::size_t threads = 1;
  Prices prices;
  /// Right answers by id. Without them, each record holds its own if `fields` maps "expected".
  std::shared_ptr<const accuracy::RightAnswers> expected;

  [[nodiscard]] bool is_scored() const { return expected || fields.contains("expected"); }
};

/// Whether a group's key would hold the text of a response, or a message that quotes it, which
/// `redact` could not take out.
[[nodiscard]] bool groups_by_text(const Job& job);

struct Progress {
  std::uint64_t records = 0;
  /// The share of the bytes that is done; nothing if a log is a pipe.
  std::optional<double> share;
  /// An estimate of the further records that damaged stretches of the logs once held.
  std::uint64_t hidden_records = 0;
};

inline constexpr std::size_t max_skips_named = 10;

/// Each function may be left empty. They are called one at a time and in the order of the input,
/// from any thread. An exception from one ends the survey.
struct Observer {
  /// "FILE:LINE: skipped: REASON", for the first `max_skips_named` records that are not judged.
  std::function<void(std::string_view)> skipped;
  /// Whole lines, with one verdict on each. `compare` has none.
  std::function<void(std::string_view)> verdicts;
  std::function<void(Progress)> progress;
  /// Unlike the others, this is called by every thread at once, the caller's among them, before
  /// each megabyte or so. It is the place to notice an interruption.
  std::function<void()> checkpoint;
};

/// Both throw FileError for an unusable log, and SchemaError for an unusable schema.
[[nodiscard]] statistics::LogTally<statistics::Tally> analyze(const Job& job,
                                                              logs::SchemaSet& schemas,
                                                              const Observer& observer = {});
[[nodiscard]] statistics::LogTally<statistics::ComparisonTally> compare(
    const Job& job, logs::SchemaSet& before, logs::SchemaSet& after, const Observer& observer = {});

}  // namespace holdform::analyze
