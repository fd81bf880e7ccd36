#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace holdform::matcher {

class ByteSet {
 public:
  constexpr ByteSet() = default;
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char byte : bytes) add(static_cast<std::uint8_t>(byte));
  }
  static constexpr ByteSet all() {
    ByteSet set;
    set.words_.fill(UINT64_MAX);
    return set;
  }

  constexpr void add(std::uint8_t byte) { words_[byte >> 6] |= std::uint64_t{1} << (byte & 63); }
  [[nodiscard]] constexpr bool has(std::uint8_t byte) const {
    return (words_[byte >> 6] >> (byte & 63) & 1) != 0;
  }

 private:
  std::array<std::uint64_t, 4> words_{};
};

}  // namespace holdform::matcher
