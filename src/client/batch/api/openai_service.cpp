// OpenAI's Batch API, for Chat Completions and Responses: a file is uploaded, and a job made of it.
#include <fmt/core.h>

#include "batch/api/service.hpp"
#include "json/writer.hpp"
#include "provider/request_fields.hpp"

namespace holdform::batch::api {

namespace {

class OpenAiService final : public Service {
 public:
  explicit OpenAiService(const provider::Target& target)
      : Service(target),
        endpoint_(direct_url().ends_with("/responses") ? "/responses" : "/chat/completions"),
        base_(direct_url().substr(0, direct_url().rfind(endpoint_))) {}

  [[nodiscard]] JobLimits limits() const override { return {50'000, 200'000'000}; }

  [[nodiscard]] std::string line_for(std::string_view request_name, std::string_view body,
                                     bool) const override {
    return fmt::format(R"({{"custom_id":"{}","method":"POST","url":"/v1{}","body":{}}})",
                       request_name, endpoint_, body);
  }

  [[nodiscard]] Post post_for(std::string_view job_name) const override {
    // No line of JSON begins with "--", so any boundary is safe.
    return {with_query(base_ + "/files"),
            fmt::format("--{0}\r\nContent-Disposition: form-data; name=\"purpose\"\r\n\r\nbatch\r\n"
                        "--{0}\r\nContent-Disposition: form-data; name=\"file\"; "
                        "filename=\"{1}.jsonl\"\r\nContent-Type: application/jsonl\r\n\r\n",
                        boundary_for(job_name), job_name),
            fmt::format("\r\n--{}--\r\n", boundary_for(job_name)),
            "multipart/form-data; boundary=" + boundary_for(job_name)};
  }

  [[nodiscard]] bool needs_upload() const override { return true; }

  [[nodiscard]] Post post_for_file(std::string_view job_name,
                                   std::string_view file_id) const override {
    return {with_query(base_ + "/batches"),
            fmt::format(R"({{"input_file_id":{},"endpoint":"/v1{}","completion_window":"24h",)"
                        R"("metadata":{{"name":"{}"}}}})",
                        json::quoted(file_id), endpoint_, job_name)};
  }

  [[nodiscard]] std::string mark_of(std::string_view, std::string_view file_id) const override {
    return std::string(file_id);
  }

  [[nodiscard]] std::string status_url(std::string_view job_id) const override {
    return with_query(base_ + "/batches/" + provider::as_path_segment(job_id));
  }

  [[nodiscard]] std::string list_url() const override {
    return with_query(base_ + "/batches", "limit=100");
  }

  [[nodiscard]] JobStatus read_status(const Cursor& job) const override {
    const std::string_view state = job["status"].text();
    const Cursor counts = job["request_counts"];
    JobStatus status{.id = std::string(job["id"].text()),
                     .mark = std::string(job["input_file_id"].text()),
                     .total = count_at(counts["total"]),
                     .done = count_at(counts["completed"]) + count_at(counts["failed"]),
                     .was_cancelled = state == "cancelled",
                     .has_expired = state == "expired"};
    status.has_ended =
        state == "completed" || state == "failed" || status.was_cancelled || status.has_expired;
    for (const Cursor& file : {job["output_file_id"], job["error_file_id"]}) {
      if (!file) continue;
      status.result_urls.push_back(
          with_query(base_ + "/files/" + provider::as_path_segment(file.text()) + "/content"));
    }
    if (state == "failed") read_errors(job["errors"]["data"], status);
    return status;
  }

  [[nodiscard]] JobPage read_page(const Cursor& page) const override {
    return read_data_page(page, "after");
  }

  [[nodiscard]] RequestResult read_result(const Cursor& result) const override {
    return {std::string(result["custom_id"].text()), reply_in(result)};
  }

 private:
  /// Some readers of a form look for the boundary anywhere, and the job's name is in every line.
  static std::string boundary_for(std::string_view job_name) {
    return fmt::format("{}-boundary", job_name);
  }

  /// These errors come without a status.
  static Reply reply_for(const Cursor& error) {
    const std::string_view code = error["code"].text();
    if (code == "batch_expired") return expired_reply();
    if (code == "batch_cancelled") return cancelled_reply();
    const bool may_pass = code.empty() || code.starts_with("server_") ||
                          code.starts_with("internal") || code.starts_with("rate_limit") ||
                          code.ends_with("timeout");
    return error_reply(may_pass ? 500 : 400, error);
  }

  static Reply reply_in(const Cursor& result) {
    const Cursor response = result["response"];
    const auto status = count_at(response["status_code"]);
    if (status < 200 || status > 599) return reply_for(result["error"]);
    return {int(status), std::string(response["body"].written()),
            std::string(response["request_id"].text())};
  }

  static void read_errors(const Cursor& errors, JobStatus& status) {
    for (const Cursor& error : errors.items()) {
      status.lacked_room = status.lacked_room || error["code"].text() == "token_limit_exceeded";
      if (!status.failure) status.failure = reply_for(error);
      if (const std::uint64_t line = count_at(error["line"]); line > 0) {
        status.blamed.emplace(line - 1, reply_for(error));
      }
    }
    if (!status.failure) status.failure = unexplained_failure_reply();
  }

  std::string_view endpoint_;
  std::string base_;
};

}  // namespace

std::unique_ptr<Service> make_openai_service(const provider::Target& target) {
  return std::make_unique<OpenAiService>(target);
}

}  // namespace holdform::batch::api
