#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::recover {

/// A departure from JSON that still leaves the shape of the value readable.
enum class SlipKind : std::uint8_t {
  trailing_comma,
  missing_comma,
  comment,
  other_quotes,
  unquoted_key,
  python_literal,
  control_character,
  invalid_escape,   // Keeps its backslash.
  needless_escape,  // \' and \_, which lose it.
  omitted_items,
  // From here on a slip belongs to one string or key, and has its path.
  lost_backslash,
  suspect_backslash,
  ambiguous_backslash,
  repeated_key,
  conflicting_key,
};

struct Slip {
  SlipKind kind;
  /// The first occurrence.
  Span span;
  /// Where the string or key that it belongs to begins.
  std::uint32_t owner = 0;
  std::uint32_t count = 1;

  [[nodiscard]] bool has_owner() const { return kind >= SlipKind::lost_backslash; }
  /// Whether the text has only one reading in spite of it.
  [[nodiscard]] bool is_mended() const {
    return kind != SlipKind::omitted_items && kind != SlipKind::ambiguous_backslash &&
           kind != SlipKind::suspect_backslash && kind != SlipKind::conflicting_key;
  }
  /// Whether a strict parser stops at it.
  [[nodiscard]] bool breaks_parser() const { return !has_owner(); }
};

/// Adds the slips of one value to a list: one for each kind, or for each kind and owner.
class SlipLog {
 public:
  explicit SlipLog(std::vector<Slip>& slips) : slips_(slips), first_(slips.size()) {}

  void note(SlipKind kind, Span span, std::uint32_t owner = 0) {
    const Slip slip{kind, span, owner};
    std::uint32_t& place = latest_[std::size_t(kind)];
    if (place != 0 && (!slip.has_owner() || slips_[place - 1].owner == owner)) {
      ++slips_[place - 1].count;
    } else {
      slips_.push_back(slip);
      place = std::uint32_t(slips_.size());
    }
  }

  void clear() {
    slips_.resize(first_);
    std::fill(std::begin(latest_), std::end(latest_), 0);
  }

 private:
  std::vector<Slip>& slips_;
  std::size_t first_;
  std::uint32_t latest_[std::size_t(SlipKind::conflicting_key) + 1] = {};  // An index, plus 1.
};

}  // namespace holdform::recover
