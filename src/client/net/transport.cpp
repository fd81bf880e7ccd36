#include "net/transport.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace holdform::net {

namespace {

/// The driver must look for an interrupt at least this often.
constexpr std::chrono::milliseconds longest_rest{50};

}  // namespace

void Transport::start(std::size_t tag, HttpRequest request, const Schema& schema) {
  if (request.url.starts_with(provider::in_process_scheme)) {
    local_.push_back({tag, runtime_.start(std::move(request.url), std::move(request.body), schema,
                                          limits_.total)});
    return;
  }
  if (!http_) http_.emplace(limits_);
  http_->start(tag, std::move(request));
  ++over_http_;
}

void Transport::close_stream(std::size_t tag) {
  if (const auto found = std::ranges::find(local_, tag, &LocalCall::tag); found != local_.end()) {
    found->call->cancel();
    local_.erase(found);
  } else {
    http_->close_stream(tag);
    --over_http_;
  }
}

std::vector<Arrival> Transport::wait(std::chrono::milliseconds longest) {
  std::vector<Arrival> arrivals;
  if (over_http_ > 0) {
    arrivals = http_->wait(std::exchange(longest, {}));
    over_http_ -= std::size_t(std::ranges::count(arrivals, true, &Arrival::is_last));
  }
  longest = std::min(longest, longest_rest);
  if (local_.empty()) {
    std::this_thread::sleep_for(longest);
    return arrivals;
  }
  LocalCall& first = local_.front();
  gguf::Call::Piece piece = first.call->take(longest);
  if (piece.bytes.empty() && !piece.is_last) return arrivals;
  arrivals.push_back({.tag = first.tag,
                      .is_last = piece.is_last,
                      .continues = std::exchange(first.has_begun, true),
                      .status = 200,
                      .body = std::move(piece.bytes)});
  if (piece.is_last) local_.pop_front();
  return arrivals;
}

}  // namespace holdform::net
