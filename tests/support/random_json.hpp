// Seeded JSON texts for property tests, rich in what trips readers up.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "json/writer.hpp"

namespace holdform::testing {

class RandomJson {
 public:
  explicit RandomJson(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return std::size_t(random_() % bound); }

  template <typename Choices>
  auto pick(const Choices& choices) {
    return choices[below(choices.size())];
  }

  std::string object(int depth = 3) {
    std::string text = "{";
    for (std::size_t i = 0, count = 1 + below(4); i < count; ++i) {
      // The index keeps the keys of one object apart.
      text += (i > 0 ? "," : "") + json::quoted(characters() + std::to_string(i)) + ":";
      text += value(depth - 1);
    }
    return text + "}";
  }

  std::string array(int depth = 3) {
    std::string text = "[";
    for (std::size_t i = 0, count = below(4); i < count; ++i) {
      text += (i > 0 ? "," : "") + value(depth - 1);
    }
    return text + "]";
  }

  std::string value(int depth = 3) {
    static constexpr auto scalars =
        std::to_array<std::string_view>({"true", "false", "null", "0", "-0", "12", "-3.50", "1e400",
                                         "2.5E-3", "{}", "123456789012345678901234567890"});
    switch (below(depth > 0 ? 6 : 4)) {
      case 0: return std::string(pick(scalars));
      case 4: return array(depth);
      case 5: return object(depth);
      default: return json::quoted(characters());
    }
  }

  /// Text that looks like wrappers and syntax, but holds no lost backslash once escaped.
  std::string characters() {
    static constexpr auto pieces =
        std::to_array<std::string_view>({"word",
                                         " ",
                                         "\"",
                                         "'",
                                         "\\",
                                         "\n",
                                         "\t",
                                         "\r",
                                         "\f",
                                         "{",
                                         "}",
                                         "[",
                                         "]",
                                         ",",
                                         ":",
                                         "```",
                                         "```json\n",
                                         "~~~",
                                         "`",
                                         "<think>",
                                         "</think>",
                                         "</answer>",
                                         "//",
                                         "/*",
                                         "*/",
                                         "...",
                                         "“",
                                         "”",
                                         "é",
                                         "한글",
                                         "🙂",
                                         "$",
                                         "\\frac",
                                         "{\"k0\":1}",
                                         "None",
                                         "\x01",
                                         "\x7f",
                                         "I cannot help",
                                         "a run that is longer than one chunk"});
    std::string text;
    for (std::size_t count = below(5); count > 0; --count) text += pick(pieces);
    return text;
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace holdform::testing
