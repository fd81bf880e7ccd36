// What a batch has sent to a batch API and got back, in a file beside its output.
//
// The file only grows, by a line for each event, and docs/extract/batch-api.md gives its format.
// Reading it and adding to it go through the same code, so the state in memory is always the one
// that a later run would find. Replies stay on disk, and memory holds only their places.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "batch/api/service.hpp"
#include "batch/line_file.hpp"
#include "batch/results.hpp"
#include "holdform/files.hpp"

namespace holdform::batch::api {

/// Milliseconds since 1970.
[[nodiscard]] std::int64_t unix_milliseconds();

/// One request that a prompt has sent.
struct SentRequest {
  /// The job's place in the file, and the request's place in the job.
  std::size_t job = 0;
  std::size_t place = 0;
  /// Empty until it has come.
  LineFile::Place reply;
};

/// What is known of one id.
struct PromptState {
  /// In hex.
  std::string digest;
  /// The requests that have a reply, in the order in which those came.
  std::vector<SentRequest> answered;
  std::size_t in_flight = 0;
  /// The journal's lines from before the first request, if there were any.
  LineFile::Place earlier_lines;

  [[nodiscard]] bool has_sent() const { return in_flight > 0 || !answered.empty(); }
};

struct JobState {
  struct Request {
    PromptState* prompt;
    /// Which of the prompt's exchanges asks. See Replay::Wanted.
    std::string asker;
    bool is_answered = false;
  };

  std::size_t number = 0;
  /// Our own name for it, which begins the name of each of its requests.
  std::string name;
  std::string model;
  std::string mark;
  std::uint64_t bytes = 0;
  std::int64_t sent_at = 0;
  /// The provider's. Empty while it is not known whether the job was made.
  std::string id;
  std::vector<Request> requests;
  std::size_t answered = 0;
  bool is_open = true;

  /// The place of the request of that name; nothing if it is none of this job's.
  [[nodiscard]] std::optional<std::size_t> place_of(std::string_view request_name) const;
};

[[nodiscard]] std::string request_name(std::string_view job_name, std::size_t place);

struct StoredReply {
  Reply reply;
  /// Whether a key was taken out of the body.
  bool held_key = false;
  std::int64_t time = 0;
};

/// A job that is about to be made.
struct NewJob {
  std::string name;
  std::string model;
  std::string mark;
  std::uint64_t bytes = 0;
  /// The id and the asker of each request.
  std::vector<std::pair<std::string, std::string>> requests;
};

/// Only whoever holds the lock of the output may use it. Every fault throws FileError.
class StateFile {
 public:
  /// Reads the file if there is one. `results` must have been resumed, and must outlive this.
  StateFile(const std::filesystem::path& output, const Results& results);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::deque<JobState>& jobs() const { return jobs_; }
  /// Null if nothing is known of the id.
  [[nodiscard]] const PromptState* find(const std::string& id) const;
  [[nodiscard]] StoredReply read_reply(const SentRequest& request) const;
  /// None if they are about another prompt than that of `digest`.
  [[nodiscard]] std::vector<std::string> read_earlier_lines(const PromptState& prompt,
                                                            Digest digest) const;

  /// How many ids have no result, and have requests that are paid for.
  struct Unsettled {
    std::size_t in_input = 0;
    std::size_t elsewhere = 0;
  };
  [[nodiscard]] Unsettled count_unsettled() const;
  /// Throws if their requests are not what would be asked now.
  void require_same_questions() const;
  /// Removes the file if it holds nothing that is still needed.
  void remove_if_settled();

  void keep_earlier_lines(const std::string& id, const std::vector<std::string>& lines);
  /// On disk before this returns.
  const JobState& open_job(const NewJob& job);
  void confirm_job(const JobState& job, std::string_view id);
  /// A second reply to one request is dropped.
  void keep_reply(const JobState& job, std::size_t place, const Reply& reply, bool held_key);
  /// Its requests that have no reply count as never sent.
  void close_job(const JobState& job);
  /// After an error, so that the next run asks anew.
  void forget(const std::string& id);
  void sync();

 private:
  [[nodiscard]] static std::filesystem::path path_for(const std::filesystem::path& output);
  void load();
  void begin(const std::string& id);
  void append(std::string line);
  void apply(json::Value line, LineFile::Place place);
  void apply_job(json::Value line);
  void apply_reply(json::Value line, LineFile::Place place);
  [[nodiscard]] JobState& job_in(json::Value line);
  [[nodiscard]] json::Document read_line(LineFile::Place place) const;
  [[nodiscard]] FileError damage() const;

  std::filesystem::path path_;
  const Results& results_;
  /// Made with its first line.
  std::optional<LineFile> file_;
  json::Document header_;
  std::deque<JobState> jobs_;
  std::unordered_map<std::string, PromptState> prompts_;
};

/// For a run without the batch API. Throws FileError if it would pay again for any prompt.
void require_nothing_sent(const std::filesystem::path& output, const Results& results);

}  // namespace holdform::batch::api
