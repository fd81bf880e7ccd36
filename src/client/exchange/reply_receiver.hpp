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
  ReplyReceiver(const provider::WireFormat& format, bool streamed)
      : format_(&format), streamed_(streamed) {}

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

  // After `close`.
  [[nodiscard]] const provider::Usage& usage() const { return reply_.usage; }
  [[nodiscard]] const std::string& served_model() const { return reply_.model; }
  /// The provider's id of the request, or else of its reply; empty if it gave neither.
  [[nodiscard]] std::string_view request_id() const;
  [[nodiscard]] const provider::Answer& answer() const { return reply_.answers.front(); }
  [[nodiscard]] json::Cursor body() const { return {document_.root(), body_}; }

 private:
  [[nodiscard]] bool is_success() const { return head_.status / 100 == 2; }

  const provider::WireFormat* format_;
  bool streamed_;
  Head head_;
  std::optional<provider::StreamDecoder> stream_;
  std::string body_;
  json::Document document_;
  provider::Reply reply_;
};

/// A failure that may pass, and so costs a transport retry and no attempt.
[[nodiscard]] provider::Failure transient_failure(std::string message);

}  // namespace holdform::exchange
