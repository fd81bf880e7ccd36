#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace holdform::batch {

/// FNV-1a, to notice a change and not to withstand an attack. Stored files hold its values, so
/// they may never differ between releases or machines.
class Digest {
 public:
  Digest& add(std::string_view text) {
    for (const char byte : text) mix(static_cast<unsigned char>(byte));
    mix(0xFF);  // No UTF-8 text holds it, so "ab", "c" differs from "a", "bc".
    return *this;
  }

  [[nodiscard]] std::uint64_t number() const { return state_; }
  [[nodiscard]] std::string hex() const {
    std::string digits(16, '0');
    for (unsigned place = 0; place < 16; ++place) {
      digits[15 - place] = "0123456789abcdef"[(state_ >> (4 * place)) % 16];
    }
    return digits;
  }

  friend bool operator==(Digest, Digest) = default;

 private:
  void mix(unsigned char byte) { state_ = (state_ ^ byte) * 0x100000001b3; }

  std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace holdform::batch
