// What the parsers of all formats read with.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "text/ascii.hpp"

namespace holdform::format {

using text::is_alnum;
using text::is_ascii;
using text::is_digit;
using text::is_hex;
using text::is_letter;
using text::to_lower;

constexpr bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

/// Whether a format takes characters beyond ASCII.
enum class Alphabet : bool { ascii, unicode };

class TextReader {
 public:
  explicit TextReader(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  void skip(std::size_t bytes) { rest_.remove_prefix(bytes); }

  /// Ignores case, as ABNF does. `literal` is in lower case.
  bool take(std::string_view literal) {
    if (rest_.size() < literal.size()) return false;
    for (std::size_t index = 0; index < literal.size(); ++index) {
      if (to_lower(rest_[index]) != literal[index]) return false;
    }
    skip(literal.size());
    return true;
  }

  template <typename Test>
  std::string_view take_while(Test test) {
    std::size_t size = 0;
    while (size < rest_.size() && test(rest_[size])) ++size;
    const std::string_view taken = rest_.substr(0, size);
    skip(size);
    return taken;
  }

  /// A number of exactly so many digits, and no greater than `max`.
  std::optional<int> take_number(std::size_t digits, int max) {
    if (rest_.size() < digits) return std::nullopt;
    int value = 0;
    for (const char c : rest_.substr(0, digits)) {
      if (!is_digit(c)) return std::nullopt;
      value = value * 10 + (c - '0');
    }
    if (value > max) return std::nullopt;
    skip(digits);
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace holdform::format
