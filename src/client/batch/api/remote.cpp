#include "batch/api/remote.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "batch/stop_signals.hpp"
#include "text/strings.hpp"

namespace holdform::batch::api {

bool Remote::has_watched_job(std::string_view model) const {
  return std::ranges::any_of(state.jobs(), [&](const JobState& job) {
    return is_watched(job) && (model.empty() || job.model == model);
  });
}

bool Remote::is_stopping() const {
  return StopSignals::noted() || supervisor.progress().has_fault();
}

Response Remote::download(const Service& service, const std::string& url,
                          const std::function<bool(std::string_view)>& take) {
  Response response = connection.download(service.target(), url, take);
  const std::string other = service.url_after_redirect(url);
  if (response.status / 100 != 3 || other.empty()) return response;
  return connection.download(service.target(), other, take);
}

void Remote::keep_reply(const JobState& job, std::size_t place, Reply reply) {
  const bool is_answer = reply.status / 100 == 2;
  const bool held_key = is_answer && plan.holds_key(reply.body);
  if (held_key) reply.body = plan.redact_data(std::move(reply.body));
  if (!is_answer) reply.body = plan.redact(std::move(reply.body));
  reply.request_id = plan.redact_data(std::move(reply.request_id));
  state.keep_reply(job, place, reply, held_key);
  has_news = true;
}

void Remote::keep_for_the_rest(const JobState& job, const Reply& reply) {
  for (std::size_t place = 0; place < job.requests.size(); ++place) {
    if (!job.requests[place].is_answered) keep_reply(job, place, reply);
  }
}

void Remote::close(const JobState& job) {
  state.close_job(job);
  has_news = true;
}

std::string Remote::words_of(const Response& response) const {
  constexpr std::size_t longest_quote = 600;
  const std::string words =
      text::clipped(plan.redact(response.failure.value().message), longest_quote);
  const std::string status = fmt::format("HTTP {}", response.status);
  return response.status < 300 || words.starts_with(status) ? words : status + ": " + words;
}

exchange::Error Remote::error_of(const Service& service, std::string_view doing,
                                 const Response& response) const {
  const provider::Target& target = service.target();
  exchange::Error error{
      .message = fmt::format("{}: cannot {}: {}", target.label(), doing, words_of(response)),
      .status = response.status};
  switch (response.failure.value().kind) {
    case provider::FailureKind::bad_key:
      error.kind = exchange::Error::Kind::bad_key;
      error.message += " (" + target.key_advice + ")";
      break;
    case provider::FailureKind::spent_quota: error.kind = exchange::Error::Kind::quota; break;
    case provider::FailureKind::redirect: error.message += " (a redirect is never followed)"; break;
    default: break;
  }
  return error;
}

void Remote::tell(std::string_view model, std::string_view message) const {
  supervisor.observer().notice(plan.redact_data(fmt::format("{}: {}", model, message)));
}

std::string requests_in_words(std::size_t count) {
  return fmt::format("{} request{}", count, count == 1 ? "" : "s");
}

}  // namespace holdform::batch::api
