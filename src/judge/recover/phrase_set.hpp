#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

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
    for (std::size_t at = 0; at + 3 <= text.size(); ++at) {
      const std::string_view rest(text.data() + at, text.size() - at);
      for (std::size_t index = first_[slot_of(rest)]; index != Count; index = next_[index]) {
        if (rest.starts_with(phrases_[index])) return at;
      }
    }
    return std::string_view::npos;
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
  static constexpr std::size_t slots = 2048;

  static constexpr std::size_t slot_of(std::string_view text) {
    const auto byte = [&](std::size_t at) {
      return std::size_t{static_cast<unsigned char>(text[at])};
    };
    return (byte(0) * 961 + byte(1) * 31 + byte(2)) % slots;
  }

  std::array<std::string_view, Count> phrases_;
  // Chains of the phrases that share a slot; Count ends one.
  std::array<std::uint8_t, slots> first_{};
  std::array<std::uint8_t, Count> next_{};
};

template <typename... Phrases>
[[nodiscard]] consteval auto phrases(Phrases... each) {
  return PhraseSet<sizeof...(Phrases)>({std::string_view(each)...});
}

}  // namespace holdform::recover
