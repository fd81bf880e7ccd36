// Reads the inside of a JSON string byte by byte, and knows what an unfinished character can be.
#pragma once

#include <array>
#include <cstdint>

#include "regex/code_set.hpp"

namespace holdform::matcher {

enum class Surrogates : std::uint8_t { paired, lone_too };

class StringLexer {
 public:
  enum class Event : std::uint8_t {
    bad,
    pending,
    character,
    /// The byte shows that `code()` was a lone surrogate, and must be given again.
    lone,
    closed,
  };

  /// The code points that the pending bytes can still become.
  struct Prospects {
    std::array<regex::Range, 2> ranges;
    std::size_t count = 0;

    [[nodiscard]] const regex::Range* begin() const { return ranges.data(); }
    [[nodiscard]] const regex::Range* end() const { return ranges.data() + count; }
  };

  /// Whether the byte, between characters, stands for itself.
  [[nodiscard]] static bool is_plain(std::uint8_t byte) {
    return byte >= 0x20 && byte < 0x80 && byte != '"' && byte != '\\';
  }

  [[nodiscard]] bool is_pending() const { return mode_ != Mode::between; }
  /// `code` is set for `character` and `lone`.
  Event step(std::uint8_t byte, Surrogates surrogates, char32_t& code);
  [[nodiscard]] Prospects prospects(Surrogates surrogates) const;
  /// Distinct for distinct states.
  [[nodiscard]] std::uint64_t key() const {
    return std::uint64_t{value_} << 32 | std::uint64_t{high_} << 16 | std::uint64_t{left_} << 8 |
           static_cast<std::uint64_t>(mode_);
  }

 private:
  enum class Mode : std::uint8_t { between, utf8_2, utf8_3, utf8_4, escape, hex, after_high };

  Event begin_character(std::uint8_t byte, char32_t& code);
  Event take_escape(std::uint8_t byte, Surrogates surrogates, char32_t& code);
  Event take_hex(std::uint8_t byte, Surrogates surrogates, char32_t& code);
  Event leave_high_alone(Surrogates surrogates, char32_t& code);
  Event finish(char32_t value, char32_t& code);

  Mode mode_ = Mode::between;
  std::uint8_t left_ = 0;   // Bytes or hex digits to come.
  std::uint16_t high_ = 0;  // A high surrogate that awaits its other half.
  char32_t value_ = 0;
};

}  // namespace holdform::matcher
