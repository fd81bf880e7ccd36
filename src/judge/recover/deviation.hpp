#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::recover {

/// A way in which text deviates from JSON while the shape of its value can still be read.
enum class DeviationKind : std::uint8_t {
  trailing_comma,
  missing_comma,
  comment,
  other_quotes,
  unquoted_key,
  python_literal,
  control_character,
  invalid_escape,   // Keeps its backslash.
  needless_escape,  // \' and \_, which lose it.
  doubled_braces,
  wide_punctuation,
  odd_space,
  escaped_again,  // \" as a quote, or \n between tokens.
  omitted_items,
  // From here on a deviation belongs to one string or key, and has its path.
  lost_backslash,
  suspect_backslash,
  ambiguous_backslash,
  ambiguous_braces,
  repeated_key,
  conflicting_key,
};

struct Deviation {
  DeviationKind kind;
  /// The first occurrence.
  Span span;
  /// Where the string or key that it belongs to begins.
  std::uint32_t owner = 0;
  std::uint32_t count = 1;

  [[nodiscard]] bool has_owner() const { return kind >= DeviationKind::lost_backslash; }
  /// Whether the text has only one reading in spite of it.
  [[nodiscard]] bool is_recoverable() const {
    return kind != DeviationKind::omitted_items && kind != DeviationKind::ambiguous_backslash &&
           kind != DeviationKind::suspect_backslash && kind != DeviationKind::ambiguous_braces &&
           kind != DeviationKind::conflicting_key;
  }
  /// Whether a strict parser stops at it.
  [[nodiscard]] bool breaks_parser() const { return !has_owner(); }
};

/// Adds the deviations of one value to a list: one for each kind, or for each kind and owner.
class DeviationLog {
 public:
  explicit DeviationLog(std::vector<Deviation>& deviations)
      : deviations_(deviations), first_(deviations.size()) {}

  void note(DeviationKind kind, Span span, std::uint32_t owner = 0) {
    const Deviation deviation{kind, span, owner};
    std::uint32_t& place = latest_[std::size_t(kind)];
    if (place != 0 && (!deviation.has_owner() || deviations_[place - 1].owner == owner)) {
      ++deviations_[place - 1].count;
    } else {
      deviations_.push_back(deviation);
      place = std::uint32_t(deviations_.size());
    }
  }

  void clear() {
    deviations_.resize(first_);
    std::fill(std::begin(latest_), std::end(latest_), 0);
  }

 private:
  std::vector<Deviation>& deviations_;
  std::size_t first_;
  std::uint32_t latest_[std::size_t(DeviationKind::conflicting_key) + 1] = {};  // An index, plus 1.
};

}  // namespace holdform::recover
