// Writes the frames of AWS's binary event stream.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "provider/wire_formats/bedrock/frame_reader.hpp"

namespace holdform::testing {

inline std::string big_endian_bytes(std::size_t number, int count) {
  std::string bytes;
  while (count-- > 0) bytes += char(number >> (8 * count));
  return bytes;
}

inline std::string with_checksum(const std::string& bytes) {
  return bytes + big_endian_bytes(provider::frame_checksum(bytes), 4);
}

inline std::string frame_prelude(std::size_t frame_size, std::size_t headers_size) {
  return with_checksum(big_endian_bytes(frame_size, 4) + big_endian_bytes(headers_size, 4));
}

inline std::string string_header(std::string_view name, std::string_view value) {
  return (big_endian_bytes(name.size(), 1).append(name) + '\7' + big_endian_bytes(value.size(), 2))
      .append(value);
}

inline std::string frame(const std::string& headers, std::string_view payload) {
  const std::size_t size = 16 + headers.size() + payload.size();
  return with_checksum((frame_prelude(size, headers.size()) + headers).append(payload));
}

inline std::string event_frame(std::string_view type, std::string_view payload) {
  return frame(string_header(":event-type", type) + string_header(":message-type", "event"),
               payload);
}

}  // namespace holdform::testing
