// Server-sent events are lines of "field: value", and an empty line after each event.
#include "provider/stream_events.hpp"

#include <algorithm>
#include <utility>

#include "text/strings.hpp"

namespace holdform::provider {

std::optional<ServerEvent> SseReader::next(std::string_view& bytes) {
  while (!bytes.empty()) {
    if (std::exchange(after_return_, false) && bytes.front() == '\n') bytes.remove_prefix(1);
    const auto length = std::size_t(
        std::find_if(bytes.begin(), bytes.end(), [](char c) { return c == '\n' || c == '\r'; }) -
        bytes.begin());
    line_ += bytes.substr(0, length);
    bytes.remove_prefix(length);
    if (bytes.empty()) break;

    after_return_ = bytes.front() == '\r';
    bytes.remove_prefix(1);
    if (!line_.empty()) {
      take_line(line_);
      line_.clear();
    } else if (auto event = take_event()) {
      return event;
    }
  }
  return std::nullopt;
}

std::optional<ServerEvent> SseReader::finish() {
  take_line(std::exchange(line_, {}));
  return take_event();
}

void SseReader::take_line(std::string_view line) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (std::exchange(at_start_, false) && line.starts_with(byte_order_mark)) {
    line.remove_prefix(byte_order_mark.size());
  }
  const std::string_view field = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(field.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);

  if (field == "event") {
    event_.name = value;
  } else if (field == "data") {
    if (!event_.data.empty()) event_.data += '\n';
    event_.data += value;
  } else if (field == "error") {  // Older builds of llama.cpp.
    event_ = {"error", std::string(value)};
  } else if (!field.empty() && field != "id" && field != "retry") {
    stray_.append(line) += '\n';
  }
}

std::optional<ServerEvent> SseReader::take_event() {
  ServerEvent event = std::exchange(event_, {});
  if (event.data.empty()) return std::nullopt;
  return event;
}

std::optional<ServerEvent> LineReader::next(std::string_view& bytes) {
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    line_ += bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    if (auto event = take_event()) return event;
  }
  line_ += std::exchange(bytes, {});
  return std::nullopt;
}

std::optional<ServerEvent> LineReader::finish() {
  return take_event();
}

std::optional<ServerEvent> LineReader::take_event() {
  std::string line = std::exchange(line_, {});
  if (text::trimmed(line).empty()) return std::nullopt;
  return ServerEvent{.data = std::move(line)};
}

}  // namespace holdform::provider
