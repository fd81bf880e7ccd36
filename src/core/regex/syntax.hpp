// The syntax tree of a pattern. Every matcher starts from it, and none sees the source text.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "regex/code_set.hpp"
#include "regex/pattern.hpp"

namespace holdform::regex {

inline constexpr std::size_t max_pattern_bytes = std::size_t{256} << 10;
inline constexpr int max_group_depth = 64;
inline constexpr std::uint32_t unbounded = std::numeric_limits<std::uint32_t>::max();

enum class Kind : std::uint8_t {
  set,
  sequence,     // Any number of children.
  alternation,  // Two or more.
  repeat,       // One child, as for the next three.
  capture,
  look_ahead,
  look_behind,
  text_start,
  text_end,
  word_boundary,
  back_reference,
};

struct Node {
  Kind kind = Kind::sequence;
  std::vector<Node> children{};
  CodeSet set{};  // A back-reference uses only its `ignore_case`.
  std::uint32_t min = 0;
  std::uint32_t max = 0;
  std::uint32_t group = 0;  // What a back-reference names. Captures count from 1, left to right.
  std::uint32_t counts_begin = 0;  // Where a repeat's `{2,30}` or `+` stands in the source.
  std::uint32_t counts_end = 0;
  bool lazy = false;
  bool negated = false;  // Of a look-around or word boundary.
};

enum class Flavour : std::uint8_t {
  /// ECMA-262 on code points, with Annex B's loose punctuation.
  ecma,
  /// Also what Python and Rust authors put in schemas: `(?i)`, `(?P<x>)`, `\A`, `\z`, `\pL`. An
  /// escaped letter with no meaning stands for itself.
  tolerant,
};

/// Throws PatternError.
[[nodiscard]] Node parse(std::string_view source, Flavour flavour);

/// The code points that a node consumes. Saturates at `unbounded`, so that sums and products fit.
struct Width {
  std::uint64_t min = 0;
  std::uint64_t max = 0;
};
[[nodiscard]] Width width_of(const Node& node);

/// Whether every match begins where the subject begins.
[[nodiscard]] bool is_anchored(const Node& root);
/// Bounds on whole subjects. Look-arounds may narrow them further.
[[nodiscard]] Lengths subject_lengths(const Node& root);
/// Whether only plain sets, repeats, groups, `^` and `$` occur.
[[nodiscard]] bool is_regular(const Node& node);
[[nodiscard]] bool has_kind(const Node& node, Kind kind);

}  // namespace holdform::regex
