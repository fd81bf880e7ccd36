// What one provider's batch API looks like on the wire. Nothing here sends or decides anything.
//
// A job is a list of requests, each under an id of our own. Its results are turned back into the
// replies that the same requests would have got as direct calls, so that an exchange can read them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/cursor.hpp"
#include "provider/target.hpp"

namespace holdform::batch::api {

using json::Cursor;

/// What came of one request.
struct Reply {
  /// The HTTP status of a direct call. 0 if the request was never run, and `body` then says why.
  int status = 0;
  std::string body;
  std::string request_id;
  /// For a request that was never run: whether asking again would be wrong.
  bool is_final = false;
};

struct RequestResult {
  std::string request_name;
  Reply reply;
};

struct JobStatus {
  std::string id;
  /// What tells a job of ours from all others, if the API has that. See Service::mark_of.
  std::string mark;
  /// Seconds since 1970, or 0. It is read only for a job without a mark.
  std::int64_t created = 0;
  /// 0 if the provider does not say.
  std::uint64_t total = 0;
  std::uint64_t done = 0;

  bool has_ended = false;
  bool was_cancelled = false;
  bool has_expired = false;
  /// Whether it was turned away because too many tokens are queued.
  bool lacked_room = false;
  /// Whether its results are kept no longer.
  bool is_archived = false;
  /// Each is a file of lines.
  std::vector<std::string> result_urls;
  /// Why the job as a whole was not run.
  std::optional<Reply> failure;
  /// The requests that are to blame for that, by their places.
  std::map<std::size_t, Reply> blamed;
};

struct JobPage {
  std::vector<JobStatus> jobs;
  /// Empty on the last page.
  std::string next_url;
};

/// A POST whose body is `opening`, then any lines of requests, then `closing`.
struct Post {
  std::string url;
  std::string opening;
  std::string closing;
  std::string content_type = "application/json";
};

struct JobLimits {
  std::size_t requests;
  /// Of the whole POST.
  std::uint64_t bytes;
};

class Service {
 public:
  /// `target` must outlive the service.
  explicit Service(const provider::Target& target);
  virtual ~Service() = default;

  [[nodiscard]] const provider::Target& target() const { return target_; }
  [[nodiscard]] virtual JobLimits limits() const = 0;

  /// One request of a job. `body` is that of a direct call, on one line.
  [[nodiscard]] virtual std::string line_for(std::string_view request_name, std::string_view body,
                                             bool is_first) const = 0;
  /// The call that takes the lines. It makes the job, unless the service `needs_upload`.
  [[nodiscard]] virtual Post post_for(std::string_view job_name) const = 0;
  [[nodiscard]] virtual bool needs_upload() const { return false; }
  /// The call that makes a job of an uploaded file.
  [[nodiscard]] virtual Post post_for_file(std::string_view job_name,
                                           std::string_view file_id) const;
  /// The JobStatus::mark that the job will have; empty if the API has none.
  [[nodiscard]] virtual std::string mark_of(std::string_view job_name,
                                            std::string_view file_id) const = 0;

  [[nodiscard]] virtual std::string status_url(std::string_view job_id) const = 0;
  [[nodiscard]] virtual std::string list_url() const = 0;
  /// Where else results are, if their address redirects; empty if nowhere.
  [[nodiscard]] virtual std::string url_after_redirect(std::string_view result_url) const;

  [[nodiscard]] virtual JobStatus read_status(const Cursor& job) const = 0;
  [[nodiscard]] virtual JobPage read_page(const Cursor& page) const = 0;
  [[nodiscard]] virtual RequestResult read_result(const Cursor& result) const = 0;

 protected:
  /// The address of a direct call, without its query.
  [[nodiscard]] std::string_view direct_url() const { return direct_url_; }
  /// Adds the query of the base URL, if it has one, and then `query`.
  [[nodiscard]] std::string with_query(std::string url, std::string_view query = {}) const;
  /// For the APIs that list jobs as `data`, with `has_more`. `after` names their cursor.
  [[nodiscard]] JobPage read_data_page(const Cursor& page, std::string_view after) const;

 private:
  const provider::Target& target_;
  std::string_view direct_url_;
  std::string_view query_;
};

/// Null if holdform knows no batch API for the target.
[[nodiscard]] std::unique_ptr<Service> service_for(const provider::Target& target);

// For the services.

[[nodiscard]] std::unique_ptr<Service> make_openai_service(const provider::Target& target);
[[nodiscard]] std::unique_ptr<Service> make_anthropic_service(const provider::Target& target);
[[nodiscard]] std::unique_ptr<Service> make_gemini_service(const provider::Target& target);

/// A whole number, be it in a string; else 0.
[[nodiscard]] std::uint64_t count_at(const Cursor& number);
/// The reply whose body is `{"error": error}`.
[[nodiscard]] Reply error_reply(int status, const Cursor& error);
/// For a request that was never run.
[[nodiscard]] Reply expired_reply();
[[nodiscard]] Reply cancelled_reply();
[[nodiscard]] Reply unexplained_failure_reply();
/// Seconds since 1970 of a time in UTC, read by a `format` of std::get_time; else 0.
[[nodiscard]] std::int64_t unix_time_in(std::string_view text, const char* format);

}  // namespace holdform::batch::api
