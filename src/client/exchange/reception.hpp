#pragma once

#include <optional>
#include <string>
#include <vector>

#include "exchange/exchange.hpp"
#include "provider/failure.hpp"
#include "provider/stream.hpp"

namespace holdform::exchange {

/// Gathers the reply to one request, streamed or not, and ends with an answer or a failure.
class Reception {
 public:
  Reception(const provider::WireFormat& format, bool streamed)
      : format_(&format), streamed_(streamed) {}

  [[nodiscard]] bool has_head() const { return head_.status != 0; }
  [[nodiscard]] const Head& head() const { return head_; }

  void take(const Head& head);
  void take(std::string_view bytes);
  /// `fault` is null if the body came to its end. Nothing is returned if there is an answer.
  [[nodiscard]] std::optional<provider::Failure> close(const Fault* fault);

  /// Null unless the reply is a stream.
  [[nodiscard]] const provider::StreamDecoder* stream() const {
    return stream_ ? &*stream_ : nullptr;
  }

  // After `close`.
  [[nodiscard]] const provider::Usage& usage() const { return reply_.usage; }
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

/// A failure that the transport budget covers.
[[nodiscard]] provider::Failure passing_fault(std::string message);

}  // namespace holdform::exchange
