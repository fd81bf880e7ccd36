// Anthropic's Message Batches: one call holds all requests, and a job carries no mark of its maker.
#include <fmt/core.h>

#include <utility>

#include "batch/api/service.hpp"
#include "provider/request_fields.hpp"

namespace holdform::batch::api {

namespace {

/// A result names only the type of its error.
int status_of_anthropic_error(std::string_view type) {
  constexpr std::pair<std::string_view, int> statuses[] = {
      {"invalid_request_error", 400}, {"authentication_error", 401}, {"billing_error", 402},
      {"permission_error", 403},      {"not_found_error", 404},      {"request_too_large", 413},
      {"rate_limit_error", 429},      {"timeout_error", 504},        {"overloaded_error", 529}};
  for (const auto& [name, status] : statuses) {
    if (name == type) return status;
  }
  return 500;
}

class AnthropicService final : public Service {
 public:
  explicit AnthropicService(const provider::Target& target)
      : Service(target), batches_(std::string(direct_url()) + "/batches") {}

  [[nodiscard]] JobLimits limits() const override { return {100'000, 256'000'000}; }

  [[nodiscard]] std::string line_for(std::string_view request_name, std::string_view body,
                                     bool is_first) const override {
    return fmt::format(R"({}{{"custom_id":"{}","params":{}}})", is_first ? "" : ",", request_name,
                       body);
  }

  [[nodiscard]] Post post_for(std::string_view) const override {
    return {with_query(batches_), R"({"requests":[)", "]}"};
  }

  [[nodiscard]] std::string mark_of(std::string_view, std::string_view) const override {
    return {};
  }

  [[nodiscard]] std::string status_url(std::string_view job_id) const override {
    return with_query(batches_ + "/" + provider::as_path_segment(job_id));
  }

  [[nodiscard]] std::string list_url() const override { return with_query(batches_, "limit=1000"); }

  [[nodiscard]] JobStatus read_status(const Cursor& job) const override {
    JobStatus status{.id = std::string(job["id"].text()),
                     .created = unix_time_in(job["created_at"].text(), "%Y-%m-%dT%H:%M:%S"),
                     .has_ended = job["processing_status"].text() == "ended",
                     .was_cancelled = bool(job["cancel_initiated_at"]),
                     .is_archived = bool(job["archived_at"])};
    const Cursor counts = job["request_counts"];
    for (const char* const end : {"succeeded", "errored", "canceled", "expired"}) {
      status.done += count_at(counts[end]);
    }
    status.total = status.done + count_at(counts["processing"]);
    if (status.has_ended && !status.is_archived) {
      // Its `results_url` is absolute, and would take the key past a gateway.
      status.result_urls = {
          with_query(batches_ + "/" + provider::as_path_segment(status.id) + "/results")};
    }
    return status;
  }

  [[nodiscard]] JobPage read_page(const Cursor& page) const override {
    return read_data_page(page, "after_id");
  }

  [[nodiscard]] RequestResult read_result(const Cursor& result) const override {
    return {std::string(result["custom_id"].text()), reply_in(result["result"])};
  }

 private:
  static Reply reply_in(const Cursor& result) {
    const std::string_view type = result["type"].text();
    if (type == "succeeded") return {200, std::string(result["message"].written())};
    if (type == "expired") return expired_reply();
    if (type == "canceled") return cancelled_reply();
    const Cursor error = result["error"]["error"].otherwise(result["error"]);
    Reply reply = error_reply(status_of_anthropic_error(error["type"].text()), error);
    reply.request_id = result["error"]["request_id"].text();
    return reply;
  }

  std::string batches_;
};

}  // namespace

std::unique_ptr<Service> make_anthropic_service(const provider::Target& target) {
  return std::make_unique<AnthropicService>(target);
}

}  // namespace holdform::batch::api
