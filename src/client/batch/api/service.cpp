#include "batch/api/service.hpp"

#include <fmt/core.h>

#include <charconv>
#include <ctime>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "provider/request_fields.hpp"

namespace holdform::batch::api {

Service::Service(const provider::Target& target) : target_(target) {
  const std::string_view url = target.url;
  direct_url_ = url.substr(0, url.find('?'));
  query_ = url.substr(direct_url_.size());
}

Post Service::post_for_file(std::string_view, std::string_view) const {
  throw std::logic_error("this batch API takes no upload");
}

std::string Service::url_after_redirect(std::string_view) const {
  return {};
}

std::string Service::with_query(std::string url, std::string_view query) const {
  url += query_;
  if (!query.empty()) (url += query_.empty() ? '?' : '&') += query;
  return url;
}

JobPage Service::read_data_page(const Cursor& page, std::string_view after) const {
  JobPage read;
  for (const Cursor& job : page["data"].items()) read.jobs.push_back(read_status(job));
  if (page["has_more"]->is_true() && !read.jobs.empty()) {
    read.next_url =
        fmt::format("{}&{}={}", list_url(), after, provider::as_path_segment(read.jobs.back().id));
  }
  return read;
}

std::unique_ptr<Service> service_for(const provider::Target& target) {
  // Other services speak these wire formats too, but their batch APIs differ or are missing.
  const std::string_view name = target.provider->name;
  if (name == "openai" || name == "openai-responses") return make_openai_service(target);
  if (name == "anthropic") return make_anthropic_service(target);
  if (name == "gemini") return make_gemini_service(target);
  return nullptr;
}

std::uint64_t count_at(const Cursor& number) {
  const std::string_view digits = number.text();
  std::uint64_t count = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), count);
  return count;
}

Reply error_reply(int status, const Cursor& error) {
  return {status, fmt::format(R"({{"error":{}}})", json::to_string(error.value()))};
}

Reply expired_reply() {
  return {.body = "the job expired before this request was run"};
}

Reply cancelled_reply() {
  return {.body = "the request was cancelled before it was run"};
}

Reply unexplained_failure_reply() {
  return {.body = "the job failed, and the provider gives no reason"};
}

std::int64_t unix_time_in(std::string_view text, const char* format) {
  std::tm time{};
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  return !text.empty() && stream >> std::get_time(&time, format) ? timegm(&time) : 0;
}

}  // namespace holdform::batch::api
