#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "recover/text.hpp"

namespace holdform::recover {

/// A list of phrases, each of three bytes or more, that are all looked for in one pass. A table
/// of their first three bytes rules out most places at once.
template <std::size_t Count>
class PhraseSet {
 public:
  consteval explicit PhraseSet(const std::array<std::string_view, Count>& phrases)
      : phrases_(phrases) {
    first_.fill(Count);
    for (std::size_t index = Count; index-- > 0;) {
      next_[index] = std::exchange(first_[slot_of(phrases[index])], std::uint8_t(index));
    }
  }

  /// Where the first phrase in `text` begins, or npos.
  [[nodiscard]] std::size_t find_in(std::string_view text) const {
    std::size_t first = std::string_view::npos;
    const auto note = [&](std::size_t at, std::string_view /*phrase*/) {
      first = at;
      return true;
    };
    return any_occurrence(text, note) ? first : std::string_view::npos;
  }

  /// Whether `test(at, phrase)` holds for any occurrence of any phrase in `text`.
  template <typename Test>
  [[nodiscard]] bool any_occurrence(std::string_view text, Test test) const {
    std::uint32_t window = 0;
    for (std::size_t last = 0; last < text.size(); ++last) {
      window = shifted(window, text[last]);
      std::size_t index = first_[slot_of(window)];
      if (index == Count) [[likely]]
        continue;
      for (const std::size_t at = last - 2; last >= 2 && index != Count; index = next_[index]) {
        const std::string_view phrase = phrases_[index];
        // Dozens of phrases may share their first three bytes, as those that open a sentence do.
        if (phrase.size() > 3 && phrase[3] != byte_at(text, last + 1)) continue;
        if (has_at(text, at, phrase) && test(at, phrase)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool occurs_in(std::string_view text) const {
    return find_in(text) != std::string_view::npos;
  }

  /// Whether `word`, of three bytes or more, is one of the phrases.
  [[nodiscard]] bool contains(std::string_view word) const {
    for (std::size_t index = first_[slot_of(word)]; index != Count; index = next_[index]) {
      if (phrases_[index] == word) return true;
    }
    return false;
  }

  [[nodiscard]] constexpr const auto& all() const { return phrases_; }

 private:
  static_assert(Count < 256);
  static constexpr unsigned slot_bits = Count > 24 ? 13 : 11;

  /// A window holds the last four bytes. The zeros that end the factor drop the oldest.
  static constexpr std::uint32_t shifted(std::uint32_t window, char c) {
    return window << 8U | static_cast<unsigned char>(c);
  }
  static constexpr std::size_t slot_of(std::uint32_t window) {
    return (window * 0x9E377900U) >> (32 - slot_bits);
  }
  static constexpr std::size_t slot_of(std::string_view text) {
    return slot_of(shifted(shifted(shifted(0, text[0]), text[1]), text[2]));
  }

  std::array<std::string_view, Count> phrases_;
  // Chains of the phrases that share a slot; Count ends one.
  std::array<std::uint8_t, std::size_t{1} << slot_bits> first_{};
  std::array<std::uint8_t, Count> next_{};
};

template <typename... Phrases>
[[nodiscard]] consteval auto phrases(Phrases... each) {
  return PhraseSet<sizeof...(Phrases)>({std::string_view(each)...});
}

}  // namespace holdform::recover
