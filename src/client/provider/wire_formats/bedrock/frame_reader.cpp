// A frame, with its numbers big-endian:
//
//   its length (4)  the headers' length (4)  checksum of these (4)  headers  payload  checksum (4)
//
// The lengths have a checksum of their own, so a damaged one is found before it is waited for. A
// header is the length of its name (1), the name, the type of its value (1), and the value.
#include "provider/wire_formats/bedrock/frame_reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "json/cursor.hpp"
#include "json/writer.hpp"

namespace holdform::provider {

namespace {

constexpr std::size_t prelude_size = 12;
constexpr std::size_t checksum_size = 4;

constexpr auto checksum_table = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t rest = byte;
    for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1) ^ ((rest & 1) != 0 ? 0xEDB88320 : 0);
    table[byte] = rest;
  }
  return table;
}();

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

bool ends_with_its_checksum(std::string_view bytes) {
  const std::size_t size = bytes.size() - checksum_size;
  return frame_checksum(bytes.substr(0, size)) == big_endian(bytes.substr(size));
}

std::size_t headers_size(std::string_view frame) {
  return big_endian(frame.substr(4, 4));
}

std::optional<std::size_t> size_of_frame(std::string_view prelude) {
  const std::size_t size = big_endian(prelude.substr(0, 4));
  if (!ends_with_its_checksum(prelude) || headers_size(prelude) > FrameReader::most_header_bytes) {
    return std::nullopt;
  }
  const std::size_t least = prelude_size + headers_size(prelude) + checksum_size;
  if (size < least || size - least > FrameReader::most_payload_bytes) return std::nullopt;
  return size;
}

std::optional<std::string_view> take_bytes(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) return std::nullopt;
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

/// Bytes that follow their count, which has `count_size` bytes itself.
std::optional<std::string_view> take_counted(std::string_view& bytes, std::size_t count_size) {
  const auto count = take_bytes(bytes, count_size);
  return count ? take_bytes(bytes, big_endian(*count)) : std::nullopt;
}

std::optional<std::string_view> take_header_value(std::string_view& bytes) {
  // By type: true, false, four sizes of integer, bytes, a string, a time and a UUID.
  constexpr std::size_t counted = 255;
  constexpr std::array<std::size_t, 10> sizes{0, 0, 1, 2, 4, 8, counted, counted, 8, 16};
  const auto type = take_bytes(bytes, 1);
  if (!type || big_endian(*type) >= sizes.size()) return std::nullopt;
  const std::size_t size = sizes.at(big_endian(*type));
  return size == counted ? take_counted(bytes, 2) : take_bytes(bytes, size);
}

ServerEvent exception_event(std::string_view type, std::string_view said) {
  json::Document document;
  if (!document.read(said) && document.root().is_object()) {
    const json::Cursor fields(document.root(), said);
    said = fields["message"].otherwise(fields["originalMessage"]).text();
  }
  ServerEvent event{.name = "error"};
  json::Writer out(event.data);
  out.begin_object().key("type").string(type);
  out.key("message").string(said.empty() ? type : said).end_object();
  return event;
}

std::optional<ServerEvent> event_in(std::string_view frame) {
  if (!ends_with_its_checksum(frame)) return std::nullopt;
  std::string_view headers = frame.substr(prelude_size, headers_size(frame));
  std::string_view payload = frame.substr(prelude_size + headers.size());
  payload.remove_suffix(checksum_size);

  std::string_view type;
  bool is_event = true;
  while (!headers.empty()) {
    const auto name = take_counted(headers, 1);
    const auto value = take_header_value(headers);
    if (!name || !value) return std::nullopt;
    if (name == ":message-type") is_event = value == "event";
    if (name == ":event-type" || name == ":exception-type" || name == ":error-code") type = *value;
    // An error that the API does not declare has no payload.
    if (name == ":error-message") payload = *value;
  }
  // The API declares its exceptions among its events, and some gateways send them so.
  if (!is_event || type.ends_with("Exception")) return exception_event(type, payload);
  return ServerEvent{std::string(type), std::string(payload.empty() ? "{}" : payload)};
}

}  // namespace

std::uint32_t frame_checksum(std::string_view bytes) {
  std::uint32_t sum = 0xFFFFFFFF;
  for (const char byte : bytes) {
    sum = (sum >> 8) ^ checksum_table[(sum ^ static_cast<unsigned char>(byte)) & 0xFF];
  }
  return ~sum;
}

std::optional<ServerEvent> FrameReader::next(std::string_view& bytes) {
  if (state_ == State::at_start && !bytes.empty()) {
    // The first byte of any length within the limits is below that of any text.
    state_ = static_cast<unsigned char>(bytes.front()) < '\t' ? State::in_frames : State::in_text;
  }
  if (state_ != State::in_frames) {
    if (state_ == State::in_text) held_ += bytes.substr(0, most_payload_bytes - held_.size());
    bytes = {};
    return std::nullopt;
  }
  if (frame_size_ == 0) {
    if (!fill(prelude_size, bytes)) return std::nullopt;
    frame_size_ = size_of_frame(held_).value_or(0);
    if (frame_size_ == 0) return give_up();
  }
  if (!fill(frame_size_, bytes)) return std::nullopt;
  auto event = event_in(held_);
  if (!event) return give_up();
  held_.clear();
  frame_size_ = 0;
  return event;
}

std::string_view FrameReader::stray_text() const {
  return state_ == State::in_text ? held_ : std::string_view();
}

bool FrameReader::fill(std::size_t size, std::string_view& bytes) {
  const std::size_t count = std::min(size - held_.size(), bytes.size());
  held_ += bytes.substr(0, count);
  bytes.remove_prefix(count);
  return held_.size() == size;
}

ServerEvent FrameReader::give_up() {
  state_ = State::damaged;
  return {};
}

}  // namespace holdform::provider
