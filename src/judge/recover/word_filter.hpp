// Rules out most texts before any phrase is looked for in them, without copying them.
//
// A phrase cannot occur unless its longest word does. So the filter holds the start of that word
// for each phrase, and a text that has none of them has none of the phrases. It is built from the
// lists themselves, and follows every change to them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "recover/phrase_set.hpp"

namespace holdform::recover {

class WordFilter {
 public:
  template <std::size_t... Counts>
  consteval explicit WordFilter(const PhraseSet<Counts>&... sets) {
    (std::ranges::for_each(sets.all(), [this](std::string_view phrase) { add(phrase); }), ...);
  }

  /// Whether a phrase may occur in `clauses_of(text)`. Only ASCII is ever ruled out.
  [[nodiscard]] bool may_occur_in(std::string_view text) const {
    std::uint64_t window = ' ';
    for (const char c : text) {
      if (is_small(char(c | 0x20))) {
        window = shifted(window, char(c | 0x20));
        if (is_full(window) && holds(window)) return true;
      } else {
        if (is_wide(c) || holds(window)) return true;
        window = ' ';
      }
    }
    return holds(window);
  }

 private:
  /// A window is the last bytes of a word so far, counting the space before it.
  static constexpr std::size_t window_bytes = 7;
  static constexpr std::size_t slot_bits = 15;

  static constexpr bool is_small(char c) { return c >= 'a' && c <= 'z'; }
  static constexpr bool is_wide(char c) { return (c & 0x80) != 0; }
  static constexpr bool is_full(std::uint64_t window) {
    return window >> (8 * (window_bytes - 1)) != 0;
  }
  static constexpr std::uint64_t shifted(std::uint64_t window, char c) {
    return (window << 8 | std::uint64_t(c)) & ((std::uint64_t{1} << (8 * window_bytes)) - 1);
  }
  static constexpr std::size_t slot_of(std::uint64_t window) {
    return (window * 0x9E3779B97F4A7C15) >> (64 - slot_bits);
  }

  [[nodiscard]] bool holds(std::uint64_t window) const {
    return (bits_[slot_of(window) / 64] >> (slot_of(window) % 64) & 1) != 0;
  }

  constexpr void add(std::string_view phrase) {
    if (std::ranges::any_of(phrase, is_wide)) return;
    std::size_t begin = 0;
    std::size_t length = 0;
    for (std::size_t at = 0, run = 0; at < phrase.size(); ++at) {
      run = is_small(phrase[at]) ? run + 1 : 0;
      if (run == 0 || run < length) continue;
      begin = at + 1 - run;
      length = run;
    }
    std::uint64_t window = begin > 0 ? ' ' : 0;
    for (const char c : phrase.substr(begin, length)) {
      if (!is_full(window)) window = shifted(window, c);
    }
    if (!is_full(window) && (begin == 0 || begin + length == phrase.size())) {
      throw std::logic_error("a short word needs a space on both sides");
    }
    bits_[slot_of(window) / 64] |= std::uint64_t{1} << (slot_of(window) % 64);
  }

  std::array<std::uint64_t, (std::size_t{1} << slot_bits) / 64> bits_{};
};

}  // namespace holdform::recover
