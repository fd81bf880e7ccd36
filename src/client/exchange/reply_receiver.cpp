#include "exchange/reply_receiver.hpp"

#include <utility>

#include "provider/wire_format.hpp"

namespace holdform::exchange {

provider::Failure transient_failure(std::string message) {
  return {provider::FailureKind::overload, true, std::move(message)};
}

void ReplyReceiver::take(const Head& head) {
  head_ = head;
  if (!streamed_ || !is_success()) return;
  stream_.emplace(*format_);
  if (paused_ != nullptr && paused_->stream_)
    stream_->go_on_from(*paused_->stream_, paused_->answer());
}

void ReplyReceiver::take(std::string_view bytes) {
  if (stream_) return stream_->feed(bytes);
  body_ += bytes;
}

bool ReplyReceiver::is_whole() const {
  return stream_ ? stream_->is_whole() : is_success() && !json::Document().read(body_);
}

std::string_view ReplyReceiver::request_id() const {
  const std::string_view id = provider::request_id_in(head_.headers);
  return id.empty() ? std::string_view(reply_.id) : id;
}

std::optional<provider::Failure> ReplyReceiver::close(const Fault* fault) {
  // An error's status stands without its body, and a stream is whole after its last event.
  const bool enough = has_head() && (!is_success() || (stream_ && stream_->is_over()));
  // What a stream reported before it broke off is paid for.
  if (stream_ && !stream_->is_whole()) abandon();
  if (fault != nullptr && !enough) {
    return provider::Failure{provider::FailureKind::overload, fault->transient, fault->message};
  }
  if (stream_) {
    provider::Streamed streamed = stream_->finish();
    if (streamed.ending == provider::Ending::cut)
      return transient_failure("the stream stopped early");
    body_ = std::move(streamed.body);
  }
  auto failure =
      provider::classify(head_.status, head_.headers, body_, std::chrono::seconds(head_.unix_time));
  read_body();
  if (failure && !answers_despite_error()) return failure;
  if (reply_.answers.empty()) return transient_failure("the reply holds no answer");
  if (paused_ != nullptr && !answer().is_from_error) {
    body_ = format_->reply.join(paused_->body(), body());
    read_body();
    if (reply_.answers.empty()) return transient_failure("the pieces of the answer do not join");
  }
  return provider::failure_behind(answer());
}

void ReplyReceiver::read_body() {
  reply_ = document_.read(body_) ? provider::Reply() : provider::decode(*format_, body());
}

bool ReplyReceiver::answers_despite_error() const {
  if (reply_.answers.empty()) return false;
  // OpenRouter may follow the end of an answer with an error that only says so again.
  const Finish finish = answer().finish;
  return answer().is_from_error ||
         (is_success() && (finish == Finish::length || finish == Finish::refusal));
}

}  // namespace holdform::exchange
