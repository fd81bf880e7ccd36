#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace holdform::provider {

struct ServerEvent {
  std::string name;
  std::string data;
};

/// Reads server-sent events from bytes that are split anywhere, looking at each byte once.
///
///   while (const auto event = reader.next(bytes)) use(*event);
class SseReader {
 public:
  /// Takes bytes from the front until an event is whole or none are left.
  [[nodiscard]] std::optional<ServerEvent> next(std::string_view& bytes);
  /// The event that the end of the stream left open, which may be torn.
  [[nodiscard]] std::optional<ServerEvent> finish();

  /// The lines that were no part of any event. Gemini sends its errors so.
  [[nodiscard]] std::string_view stray_text() const { return stray_; }

 private:
  void take_line(std::string_view line);
  [[nodiscard]] std::optional<ServerEvent> take_event();

  std::string line_;
  ServerEvent event_;
  std::string stray_;
  bool after_return_ = false;
  bool at_start_ = true;
};

}  // namespace holdform::provider
