// Assembles a streamed reply into the body that a plain call would have returned, so that one
// `decode` and one replay serve both.
//
//   StreamDecoder stream(provider.wire_format);
//   while (const auto bytes = receive()) stream.feed(*bytes);
//   const Streamed streamed = stream.finish();
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "provider/reply.hpp"

namespace holdform::provider {

enum class Ending : std::uint8_t {
  complete,  // The body is a reply, for `decode`.
  failed,    // The body is the reply so far with the provider's "error", for `classify`.
  cut,       // The stream stopped early or is garbled: a connection fault. The body is empty.
};

struct Streamed {
  Ending ending = Ending::cut;
  std::string body;
};

/// Takes time and memory in proportion to the bytes fed, wherever they are split. Not thread-safe.
///
/// A server that ignores the wish to stream and sends one JSON body gets that body back. A
/// tool input that was cut off becomes a string, which holds the text that was sent.
class StreamDecoder {
 public:
  explicit StreamDecoder(const WireFormat& format);
  StreamDecoder(StreamDecoder&& other) noexcept;
  StreamDecoder& operator=(StreamDecoder&& other) noexcept;
  ~StreamDecoder();

  /// Before any feed, for the rest of a paused answer. `text` and its like then begin with the
  /// earlier pieces. Only for a format that can join replies, whose body is not made from those.
  void go_on_from(const StreamDecoder& paused, const Answer& so_far);
  void feed(std::string_view bytes);

  /// Whether the last event has come, so that further bytes change nothing. Some APIs mark none.
  [[nodiscard]] bool is_over() const;
  /// The answer's text so far, without reasoning. It only grows, and lives until the next feed.
  [[nodiscard]] std::string_view text() const;
  /// Likewise, the reasoning that is sent apart from the text.
  [[nodiscard]] std::string_view reasoning() const;
  /// Likewise, the arguments of the first tool call.
  [[nodiscard]] std::string_view arguments() const;
  /// The name in that call.
  [[nodiscard]] std::string_view tool() const;
  /// Whether the model has reasoned in a form that must be sent back with its tool call.
  [[nodiscard]] bool has_signed_reasoning() const;
  /// Whether the answer has ended, though more events may come.
  [[nodiscard]] bool is_whole() const;
  /// The id, model and usage that the events so far have reported, without answers. Some APIs
  /// report no usage before the last.
  [[nodiscard]] Reply reply_so_far() const;

  /// Call it once, when no more bytes will come.
  [[nodiscard]] Streamed finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace holdform::provider
