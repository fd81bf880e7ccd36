// Turns the bytes of one HTTP reply into an answer or a classified failure. A stream is put
// together into the body that a plain call would have got, so that all later steps read one form.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exchange/exchange.hpp"
#include "provider/failure.hpp"
#include "provider/stream.hpp"

namespace holdform::exchange {

/// It takes the head, then any number of pieces of the body, and is then closed.
class ReplyReceiver {
 public:
  /// `paused` holds the earlier pieces of the answer, if this reply brings more of it. It must stay
  /// until this one is closed, whose body and answer then hold all pieces.
  ReplyReceiver(const provider::WireFormat& format, bool streamed,
                const ReplyReceiver* paused = nullptr)
      : format_(&format),
        streamed_(streamed),
        paused_(paused),
        pieces_(paused != nullptr ? paused->pieces_ + 1 : 1),
        earlier_usage_(paused != nullptr ? paused->usage_of_answer() : provider::Usage()) {}

  [[nodiscard]] bool has_head() const { return head_.status != 0; }
  [[nodiscard]] const Head& head() const { return head_; }

  void take(const Head& head);
  void take(std::string_view bytes);
  /// Whether all of a successful reply is there, though its end may not have been told yet.
  [[nodiscard]] bool is_whole() const;
  /// `fault` is null if the body came to its end. Nothing is returned if there is an answer.
  [[nodiscard]] std::optional<provider::Failure> close(const Fault* fault);

  /// In place of `close`, for a stream whose rest is not wanted. It leaves no answer.
  void abandon() { reply_ = stream_->reply_so_far(); }

  /// Null unless the reply is a stream.
  [[nodiscard]] const provider::StreamDecoder* stream() const {
    return stream_ ? &*stream_ : nullptr;
  }

  [[nodiscard]] unsigned pieces() const { return pieces_; }

  // After `close`.
  /// Of this call alone.
  [[nodiscard]] const provider::Usage& usage() const { return reply_.usage; }
  [[nodiscard]] provider::Usage usage_of_answer() const {
    return provider::Usage(usage()) += earlier_usage_;
  }
  [[nodiscard]] const std::string& served_model() const { return reply_.model; }
  /// The provider's id of the request, or else of its reply; empty if it gave neither.
  [[nodiscard]] std::string_view request_id() const;
  [[nodiscard]] const provider::Answer& answer() const { return reply_.answers.front(); }
  [[nodiscard]] json::Cursor body() const { return {document_.root(), body_}; }

 private:
  [[nodiscard]] bool is_success() const { return head_.status / 100 == 2; }
  void read_body();
  /// Whether there is an answer that stands although the provider reports an error.
  [[nodiscard]] bool answers_despite_error() const;

  const provider::WireFormat* format_;
  bool streamed_;
  const ReplyReceiver* paused_;
  unsigned pieces_;
  provider::Usage earlier_usage_;
  Head head_;
  std::optional<provider::StreamDecoder> stream_;
  std::string body_;
  json::Document document_;
  provider::Reply reply_;
};

/// A failure that may pass, and so costs a transport retry and no attempt.
[[nodiscard]] provider::Failure transient_failure(std::string message);

}  // namespace holdform::exchange
