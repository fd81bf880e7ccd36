// Cuts the bytes of a stream into events.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace holdform::provider {

struct ServerEvent {
  std::string name;
  std::string data;
};

/// Reads events from bytes that are split anywhere, looking at each byte once.
///
///   while (const auto event = reader.next(bytes)) use(*event);
class EventReader {
 public:
  virtual ~EventReader() = default;

  /// Takes bytes from the front until an event is whole or none are left.
  [[nodiscard]] virtual std::optional<ServerEvent> next(std::string_view& bytes) = 0;
  /// The event that the end of the stream left open, which may be torn.
  [[nodiscard]] virtual std::optional<ServerEvent> finish() = 0;
  /// What was no part of any event. Some servers send their errors so.
  [[nodiscard]] virtual std::string_view stray_text() const = 0;
};

/// Reads server-sent events.
class SseReader final : public EventReader {
 public:
  [[nodiscard]] std::optional<ServerEvent> next(std::string_view& bytes) override;
  [[nodiscard]] std::optional<ServerEvent> finish() override;
  [[nodiscard]] std::string_view stray_text() const override { return stray_; }

 private:
  void take_line(std::string_view line);
  [[nodiscard]] std::optional<ServerEvent> take_event();

  std::string line_;
  ServerEvent event_;
  std::string stray_;
  bool after_return_ = false;
  bool at_start_ = true;
};

/// Reads an event from each line that is not blank.
class LineReader final : public EventReader {
 public:
  [[nodiscard]] std::optional<ServerEvent> next(std::string_view& bytes) override;
  [[nodiscard]] std::optional<ServerEvent> finish() override;
  [[nodiscard]] std::string_view stray_text() const override { return {}; }

 private:
  [[nodiscard]] std::optional<ServerEvent> take_event();

  std::string line_;
};

[[nodiscard]] inline std::unique_ptr<EventReader> make_line_reader() {
  return std::make_unique<LineReader>();
}

[[nodiscard]] inline std::unique_ptr<EventReader> make_sse_reader() {
  return std::make_unique<SseReader>();
}

}  // namespace holdform::provider
