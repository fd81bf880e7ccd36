// Finds the message, the codes and the wait in a failed reply. error_classification.cpp then
// decides what kind of failure it is.
#include "provider/failure.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>

#include "provider/error_classification.hpp"
#include "provider/reply_fields.hpp"
#include "provider/wire_format.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

using std::chrono::milliseconds;

std::string_view header_value(std::span<const Header> headers, std::string_view name) {
  for (const Header& header : headers) {
    if (json::same_name(header.name, name)) return text::trimmed(header.value);
  }
  return {};
}

std::optional<milliseconds> wait_of(std::string_view number, milliseconds unit) {
  constexpr auto longest = double(milliseconds(std::chrono::years(1)).count());
  json::Document document;
  const auto count = document.read(number) ? std::nullopt : document.root().to_double();
  if (!count || *count <= 0) return std::nullopt;
  return milliseconds(std::llround(std::clamp(*count * double(unit.count()), 1.0, longest)));
}

std::optional<milliseconds> wait_until(std::string_view date, milliseconds now) {
  // As in "Wed, 21 Oct 2026 07:28:00 GMT". std::get_time would bring all of the locales with it.
  const auto word = [&] {
    date.remove_prefix(std::min(date.find_first_not_of(", :"), date.size()));
    const std::string_view first = date.substr(0, date.find_first_of(", :"));
    date.remove_prefix(first.size());
    return first;
  };
  bool is_read = true;
  const auto number = [&](int least, int most) {
    const std::string_view digits = word();
    int value = -1;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    is_read &= value >= least && value <= most;
    return std::clamp(value, least, most);
  };
  constexpr std::array<std::string_view, 12> months{"jan", "feb", "mar", "apr", "may", "jun",
                                                    "jul", "aug", "sep", "oct", "nov", "dec"};
  std::tm time{};
  word();
  time.tm_mday = number(1, 31);
  time.tm_mon = int(std::ranges::find(months, text::lowered(word().substr(0, 3))) - months.begin());
  time.tm_year = number(1970, 9999) - 1900;
  time.tm_hour = number(0, 23);
  time.tm_min = number(0, 59);
  time.tm_sec = number(0, 60);
  if (!is_read || time.tm_mon == 12) return std::nullopt;
  const milliseconds wait = std::chrono::seconds(timegm(&time)) - now;
  return wait > milliseconds(0) ? std::optional(wait) : std::nullopt;
}

/// A wait of nothing is passed over: to obey it would use up every retry at once.
std::optional<milliseconds> delay_asked(std::span<const Header> headers, const ErrorReport& report,
                                        milliseconds now) {
  constexpr std::chrono::seconds second(1);
  if (auto wait = wait_of(header_value(headers, "retry-after-ms"), milliseconds(1))) return wait;
  const std::string_view after = header_value(headers, "retry-after");
  if (auto wait = wait_of(after, second)) return wait;
  if (auto wait = wait_until(after, now)) return wait;
  return wait_of(report.wait, second);
}

/// Of a page, only the title is worth showing.
std::string_view words_of_text(std::string_view body) {
  if (!body.starts_with('<')) return body;
  constexpr std::string_view tag = "<title>";
  const std::size_t at = text::lowered(body).find(tag);
  if (at == std::string::npos) return {};
  body.remove_prefix(at + tag.size());
  return text::trimmed(body.substr(0, body.find('<')));
}

std::string message_of(int status, std::span<const Header> headers, std::string_view body,
                       const Cursor& error) {
  const std::string number = "HTTP " + std::to_string(status);
  if (status / 100 == 3) {
    const std::string_view target = header_value(headers, "location");
    return target.empty() ? number : number + " to " + std::string(target);
  }
  if (!error && status / 100 == 2) {
    const std::string_view title = body.starts_with('<') ? words_of_text(body) : "";
    return number + ", but the body is not a JSON object" +
           (title.empty() ? "" : ": " + std::string(title));
  }
  std::string message = error ? full_message(error) : std::string(words_of_text(body));
  return message.empty() ? number : message;
}

bool should_retry(FailureKind kind, std::string_view advice) {
  // Providers give this advice by status alone, and no wait mends these three.
  if (kind == FailureKind::bad_key || kind == FailureKind::spent_quota ||
      kind == FailureKind::redirect || json::same_name(advice, "false")) {
    return false;
  }
  return kind == FailureKind::rate_limit || kind == FailureKind::overload ||
         json::same_name(advice, "true");
}

}  // namespace

std::string_view name(FailureKind kind) {
  constexpr std::array names{"bad_key",         "spent_quota",   "rate_limit",
                             "overload",        "unknown_model", "input_too_long",
                             "schema_rejected", "mode_rejected", "token_cap_rejected",
                             "redirect",        "other"};
  return names.at(std::size_t(kind));
}

std::optional<Failure> failure_behind(const Answer& answer) {
  const std::string& word = answer.finish_reason;
  if (answer.mishap == Mishap::account_disabled) {
    return Failure{FailureKind::spent_quota, false,
                   "the provider has limited or disabled the account (" + word + ")"};
  }
  if (answer.mishap == Mishap::faulty_request) {
    return Failure{FailureKind::other, false, "the provider refused the request (" + word + ")"};
  }
  if (answer.mishap == Mishap::resumable && answer.finish != Finish::length) {
    return Failure{FailureKind::overload, true, "the answer is still " + word};
  }
  const bool is_empty = answer.text.empty() && answer.tool_calls.empty() && answer.refusal.empty();
  if (is_empty && (answer.mishap == Mishap::stopped || word == "failed" || word == "error")) {
    return Failure{FailureKind::overload, true,
                   "the reply holds no answer, and ends with \"" + word + "\""};
  }
  return std::nullopt;
}

std::string_view request_id_in(std::span<const Header> headers) {
  // A proxy may add an "x-request-id" of its own, so the names of single providers go first.
  for (const auto* name : {"request-id", "x-amzn-requestid", "mistral-correlation-id",
                           "x-ds-trace-id", "x-request-id", "apim-request-id"}) {
    if (const std::string_view id = header_value(headers, name); !id.empty()) return id;
  }
  return {};
}

std::optional<Failure> classify(int status, std::span<const Header> headers, std::string_view body,
                                milliseconds now) {
  body = text::trimmed(body);
  json::Document document;
  const auto fault = document.read(body);
  if (fault && fault->is_limit() && status / 100 == 2) {
    const std::string limit(json::describe(fault->fault));
    return Failure{FailureKind::other, false, "the reply is past a limit: " + limit, {}};
  }
  const Cursor root = fault ? Cursor() : Cursor(document.root(), body);
  Cursor error = reported_error(root);
  if (!error && status / 100 == 2 && root->is_object()) return std::nullopt;
  if (!error) error = root["message"] ? root : root["detail"];
  // Servers on Spring or Fastify put the name of the status in "error", and their words beside it.
  if (error->is_string() && root["message"]) error = root;

  Failure failure;
  failure.message = message_of(status, headers, body, error);
  ErrorReport report = report_of(status, error, failure.message);
  // AWS names the class of an error here, before a colon.
  const std::string_view error_type = header_value(headers, "x-amzn-errortype");
  report.codes.emplace_back(error_type.substr(0, error_type.find(':')));
  failure.kind = kind_of(report);
  failure.retry = should_retry(failure.kind, header_value(headers, "x-should-retry"));
  failure.delay = delay_asked(headers, report, now);
  failure.blames_address = blames_address(report);
  failure.blames_forcing = blames_forcing(report);
  if (failure.kind == FailureKind::spent_quota)
    failure.affordable_tokens = affordable_tokens(report);
  return failure;
}

}  // namespace holdform::provider
