// A table that decides a regular pattern with one look-up for each character.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "regex/nfa.hpp"

namespace holdform::regex {

class Dfa {
 public:
  /// For a regular pattern. Gives up, after a few milliseconds, on a table that grows too large.
  [[nodiscard]] static std::optional<Dfa> build(const Nfa& nfa);

  [[nodiscard]] bool matches(std::string_view subject) const;

 private:
  explicit Dfa(std::vector<char32_t> boundaries);

  [[nodiscard]] std::uint32_t column_of(char32_t code) const;

  // A state is the offset of its row. A row has the next state for each span between boundaries,
  // and then whether the subject may end here. The first two rows, "dead" and "matched", are final.
  std::vector<char32_t> boundaries_;
  std::array<std::uint8_t, 128> ascii_columns_{};
  std::vector<std::uint32_t> table_;
  std::uint32_t start_ = 0;
  bool matches_empty_ = false;
};

}  // namespace holdform::regex
