// Reads AWS's binary event stream, application/vnd.amazon.eventstream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "provider/stream_events.hpp"

namespace holdform::provider {

/// The checksum of zlib and PNG.
[[nodiscard]] std::uint32_t frame_checksum(std::string_view bytes);

/// Gives an event for each frame, and holds no more than one frame at a time.
///
/// An exception becomes an event named "error", with its "type" and "message". A damaged frame
/// becomes an event without a name or data, and nothing is read after it.
class FrameReader final : public EventReader {
 public:
  /// The limits of AWS's own SDKs. A frame that claims more is damaged.
  static constexpr std::size_t most_header_bytes = std::size_t{128} << 10;
  static constexpr std::size_t most_payload_bytes = std::size_t{24} << 20;

  [[nodiscard]] std::optional<ServerEvent> next(std::string_view& bytes) override;
  /// Half a frame has no checksum, so it is never an event.
  [[nodiscard]] std::optional<ServerEvent> finish() override { return std::nullopt; }
  /// The whole body if it begins as no frame can, such as a gateway's JSON or HTML.
  [[nodiscard]] std::string_view stray_text() const override;

 private:
  enum class State : std::uint8_t { at_start, in_frames, in_text, damaged };

  /// Whether `held_` then has `size` bytes.
  [[nodiscard]] bool fill(std::size_t size, std::string_view& bytes);
  [[nodiscard]] ServerEvent give_up();

  State state_ = State::at_start;
  std::string held_;
  /// 0 until the frame's lengths have come and been checked.
  std::size_t frame_size_ = 0;
};

}  // namespace holdform::provider
