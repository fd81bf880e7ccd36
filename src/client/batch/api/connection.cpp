#include "batch/api/connection.hpp"

#include <fmt/core.h>

#include <chrono>
#include <limits>
#include <thread>
#include <utility>
#include <vector>

#include "batch/stop_signals.hpp"
#include "batch/supervisor.hpp"

namespace holdform::batch::api {

namespace {

constexpr std::size_t most_error_bytes = std::size_t{1} << 20;

/// Up to `count` bytes of the body, from `offset` on.
std::string piece_of(const Post& post, const LineFile* lines, std::uint64_t offset,
                     std::size_t count) {
  if (offset < post.opening.size()) return post.opening.substr(offset, count);
  offset -= post.opening.size();
  const std::uint64_t size = lines != nullptr ? lines->size() : 0;
  return offset < size ? lines->read(offset, count) : post.closing.substr(offset - size, count);
}

}  // namespace

Connection::Connection(net::Limits limits, std::function<void()> attend)
    : limits_(std::move(limits)), most_held_(limits_.reply_bytes), attend_(std::move(attend)) {
  limits_.connections = 1;
  limits_.stream_idle = limits_.plain_idle;
  limits_.reply_bytes = std::numeric_limits<std::size_t>::max();
}

provider::Failure Connection::too_large() const {
  return {.message = fmt::format("a result is over the limit of {} bytes (--max-reply-bytes)",
                                 most_held_)};
}

Response Connection::get(const provider::Target& target, std::string url,
                         const TakeText& take_inline) {
  return call_for_json(target, {.url = std::move(url), .is_get = true}, "", take_inline);
}

Response Connection::download(const provider::Target& target, std::string url,
                              const std::function<bool(std::string_view)>& take) {
  bool wants_more = true;
  LineSplitter splitter([&](std::string_view line) { wants_more = wants_more && take(line); });
  Response response =
      call(target, {.url = std::move(url), .is_get = true}, "", [&](std::string_view bytes) {
        splitter.feed(bytes);
        return wants_more && splitter.held() <= most_held_;
      });
  if (wants_more && splitter.held() > most_held_) response.failure = too_large();
  if (!response.failure) splitter.finish();
  return response;
}

Response Connection::post(const provider::Target& target, const Post& post, const LineFile* lines,
                          const std::function<void()>& before_last_bytes) {
  const std::uint64_t size =
      post.opening.size() + (lines != nullptr ? lines->size() : 0) + post.closing.size();
  const auto read = [&, sent = std::uint64_t{0}](std::span<char> buffer) mutable -> std::size_t {
    try {
      const std::string piece = piece_of(post, lines, sent, buffer.size());
      sent += piece.size();
      if (sent == size && !piece.empty()) before_last_bytes();
      return piece.copy(buffer.data(), buffer.size());
    } catch (...) {
      upload_fault_ = std::current_exception();
      return 0;
    }
  };
  return call_for_json(target, {.url = post.url, .upload = {size, read}}, post.content_type,
                       [](std::string_view) {});
}

Response Connection::call_for_json(const provider::Target& target, const net::HttpRequest& request,
                                   std::string_view content_type, const TakeText& take_inline) {
  InlineSplitter splitter(take_inline);
  Response response = call(target, request, content_type, [&](std::string_view bytes) {
    splitter.feed(bytes);
    return splitter.held() <= most_held_;
  });
  if (splitter.held() > most_held_) response.failure = too_large();
  if (response.failure) return response;
  response.body = splitter.rest();
  if (response.document.read(response.body) || !response.root()->is_object()) {
    response.failure = {provider::FailureKind::overload, true, "the reply is not a JSON object"};
  }
  return response;
}

Response Connection::call(const provider::Target& target, const net::HttpRequest& request,
                          std::string_view content_type, const TakeBytes& take) {
  provider::Authorisation* const authorisation =
      target.credentials ? &authorisations_.try_emplace(&target, target).first->second : nullptr;
  while (true) {
    provider::Request keyed{request.url, target.headers, ""};
    if (authorisation != nullptr) {
      if (auto failure = authorise(*authorisation, keyed, request.is_get ? "GET" : "POST")) {
        return {.failure = std::move(failure)};
      }
    }
    // A copy, whose upload starts from the beginning.
    net::HttpRequest attempt = request;
    for (const provider::Header& header : keyed.headers) {
      if (json::same_name(header.name, "Content-Type")) continue;
      attempt.headers.emplace_back(header.name, header.value);
    }
    if (!content_type.empty()) attempt.headers.emplace_back("Content-Type", content_type);
    Response response = send(std::move(attempt), take);
    const std::string message = response.failure ? response.failure->message : "";
    if (authorisation == nullptr || response.status == 0 ||
        !authorisation->calls_for_resending(response.status, message)) {
      return response;
    }
  }
}

std::optional<provider::Failure> Connection::authorise(provider::Authorisation& authorisation,
                                                       provider::Request& request,
                                                       std::string_view method) {
  while (authoriser_.authorise(authorisation, request, method) ==
         net::Authoriser::Status::waiting) {
    while (!authoriser_.poll()) {
      attend();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  const auto& failed = authorisation.failure();
  if (!failed) return std::nullopt;
  return provider::Failure{provider::FailureKind::bad_key, failed->may_pass, failed->message};
}

Response Connection::send(net::HttpRequest request, const TakeBytes& take) {
  request.streamed = true;
  if (!http_) http_.emplace(limits_);
  try {
    http_->start(0, std::move(request));
    return receive(take);
  } catch (...) {
    http_.reset();
    throw;
  }
}

Response Connection::receive(const TakeBytes& take) {
  Response response;
  std::vector<provider::Header> headers;
  std::optional<net::Arrival> last;
  while (!last) {
    attend();
    for (net::Arrival& arrival : http_.value().wait(std::chrono::milliseconds(50))) {
      response.status = arrival.status;
      for (auto& [name, value] : arrival.headers) {
        if (name == "date") response.date = unix_time_in(value, "%a, %d %b %Y %H:%M:%S");
        headers.push_back({std::move(name), std::move(value)});
      }
      const bool wants_more = arrival.status / 100 == 2
                                  ? take(arrival.body)
                                  : (response.body += arrival.body).size() < most_error_bytes;
      if (!arrival.is_last && !wants_more) http_.value().close_stream(0);
      if (arrival.is_last || !wants_more) last = std::move(arrival);
    }
  }
  if (upload_fault_) std::rethrow_exception(std::exchange(upload_fault_, nullptr));
  if (response.status >= 300) {
    response.failure = provider::classify(response.status, headers, response.body,
                                          std::chrono::seconds(response.date));
  } else if (!last->fault.empty()) {
    response.failure = {provider::FailureKind::overload, !last->lasting, last->fault};
  }
  return response;
}

void Connection::attend() {
  attend_();
  if (!StopSignals::noted()) return;
  if (!cut_off_at_) cut_off_at_ = net::Clock::now() + grace_after_signal;
  if (net::Clock::now() >= *cut_off_at_) throw Interrupted();
}

}  // namespace holdform::batch::api
