// Gemini's Batch API. Requests always go inline, in jobs under 20 MB. A file could be larger, but
// its upload goes to an address that the server chooses.
#include <fmt/core.h>

#include <array>

#include "batch/api/service.hpp"
#include "provider/request_fields.hpp"

namespace holdform::batch::api {

namespace {

/// An error in a job has a code of gRPC, where that of a direct call has the HTTP status.
Reply reply_for_google_error(const Cursor& error) {
  constexpr std::array<int, 17> statuses = {500, 500, 500, 400, 504, 404, 409, 403, 429,
                                            400, 503, 400, 501, 500, 503, 500, 401};
  const std::uint64_t code = count_at(error["code"]);
  if (code == 1) return cancelled_reply();
  if (code < statuses.size()) return error_reply(statuses.at(code), error);
  return error_reply(code >= 400 && code < 600 ? int(code) : 500, error);
}

/// "batches/ID" and "files/ID" give the ID, fit for an address.
std::string id_in_resource(std::string_view name) {
  return provider::as_path_segment(name.substr(name.find('/') + 1));
}

class GeminiService final : public Service {
 public:
  explicit GeminiService(const provider::Target& target)
      : Service(target), base_(direct_url().substr(0, direct_url().rfind("/models/"))) {}

  /// The API limits only the bytes. The count bounds the memory that one job takes here.
  [[nodiscard]] JobLimits limits() const override { return {100'000, 20'000'000}; }

  [[nodiscard]] std::string line_for(std::string_view request_name, std::string_view body,
                                     bool is_first) const override {
    return fmt::format(R"({}{{"request":{},"metadata":{{"key":"{}"}}}})", is_first ? "" : ",", body,
                       request_name);
  }

  [[nodiscard]] Post post_for(std::string_view job_name) const override {
    const std::string model(direct_url().substr(0, direct_url().rfind(':')));
    return {with_query(model + ":batchGenerateContent"),
            fmt::format(R"({{"batch":{{"displayName":"{}",)"
                        R"("inputConfig":{{"requests":{{"requests":[)",
                        job_name),
            "]}}}}"};
  }

  [[nodiscard]] std::string mark_of(std::string_view job_name, std::string_view) const override {
    return std::string(job_name);
  }

  [[nodiscard]] std::string status_url(std::string_view job_id) const override {
    return with_query(base_ + "/batches/" + id_in_resource(job_id));
  }

  [[nodiscard]] std::string list_url() const override {
    return with_query(base_ + "/batches", "pageSize=100");
  }

  /// Google serves the bytes of files under "/download", before the version.
  [[nodiscard]] std::string url_after_redirect(std::string_view result_url) const override {
    return std::string(result_url).insert(base_.rfind('/'), "/download");
  }

  [[nodiscard]] JobStatus read_status(const Cursor& job) const override {
    const Cursor batch = job["metadata"];
    const Cursor counts = batch["batchStats"];
    const std::string_view state = batch["state"].text();
    JobStatus status{
        .id = std::string(job["name"].text()),
        .mark = std::string(batch["displayName"].text()),
        .total = count_at(counts["requestCount"]),
        .done = count_at(counts["successfulRequestCount"]) + count_at(counts["failedRequestCount"]),
        .was_cancelled = state.ends_with("_CANCELLED"),
        .has_expired = state.ends_with("_EXPIRED")};
    const bool was_stopped = status.was_cancelled || status.has_expired;
    const bool has_failed = state.ends_with("_FAILED") || (job["error"] && !was_stopped);
    // Every operation of Google's ends with `done`, whatever its state is called.
    status.has_ended =
        job["done"]->is_true() || state.ends_with("_SUCCEEDED") || has_failed || was_stopped;
    const Cursor file =
        batch["output"]["responsesFile"].otherwise(job["response"]["responsesFile"]);
    if (file) {
      status.result_urls = {
          with_query(base_ + "/files/" + id_in_resource(file.text()) + ":download", "alt=media")};
    }
    if (has_failed) {
      status.failure =
          job["error"] ? reply_for_google_error(job["error"]) : unexplained_failure_reply();
      status.lacked_room = status.failure->status == 429;
    }
    return status;
  }

  [[nodiscard]] JobPage read_page(const Cursor& page) const override {
    JobPage read;
    for (const Cursor& job : page["operations"].items()) read.jobs.push_back(read_status(job));
    if (const Cursor token = page["nextPageToken"]) {
      read.next_url = list_url() + "&pageToken=" + provider::as_path_segment(token.text());
    }
    return read;
  }

  [[nodiscard]] RequestResult read_result(const Cursor& result) const override {
    return {std::string(result["metadata"]["key"].otherwise(result["key"]).text()),
            result["response"]
                ? Reply{200, std::string(result["response"].written())}
                : reply_for_google_error(result["error"].otherwise(result["status"]))};
  }

 private:
  /// Up to the version.
  std::string base_;
};

}  // namespace

std::unique_ptr<Service> make_gemini_service(const provider::Target& target) {
  return std::make_unique<GeminiService>(target);
}

}  // namespace holdform::batch::api
