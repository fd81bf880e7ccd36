// Code points, and sets of them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::regex {

inline constexpr char32_t max_code_point = 0x10FFFF;

/// Both ends are included.
struct Range {
  char32_t first;
  char32_t last;
};
using Ranges = std::vector<Range>;

/// Sorts, and merges ranges that touch.
void normalise(Ranges& ranges);
/// These two need normalised ranges.
[[nodiscard]] Ranges complement(const Ranges& ranges);
[[nodiscard]] bool contains(const Ranges& ranges, char32_t code);

struct Property {
  std::string name;  // As PCRE2 spells it.
  bool negated = false;
};

/// What one position of a pattern accepts. Unicode's tables belong to PCRE2, so properties and
/// case folding stay symbolic. Any other set is plain: its normalised ranges say everything.
struct CodeSet {
  Ranges ranges{};
  std::vector<Property> properties{};
  bool ignore_case = false;
  bool negated = false;  // Applies last. Never set on a plain set.

  [[nodiscard]] bool is_plain() const { return properties.empty() && !ignore_case; }
};

/// Translates what stands between the braces of `\p{...}`. PCRE2 decides whether it exists.
[[nodiscard]] std::string property_name(std::string_view written);

}  // namespace holdform::regex
