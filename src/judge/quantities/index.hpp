#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::quantities {

/// Byte ranges of a text, in the order of their beginnings. They live as long as their index.
using Places = std::span<const Span>;

/// The numbers, dates, times and durations that a text spells, each under all its fair readings.
/// Building takes time and memory in proportion to the text; a look-up takes neither.
/// It does not keep the text. Immutable, so threads may share it.
class Index {
 public:
  /// `text` is UTF-8, and shorter than 4 GiB.
  explicit Index(std::string_view text);

  /// Where the text spells this JSON number, as from `json::Value::digits()`.
  [[nodiscard]] Places find_number(std::string_view digits) const;

  /// Where the text spells what the whole of `value` says, if that is one date, time, duration or
  /// number, such as "2018-05-03", "May 3, 2018", "14:30", "P2Y" or "1,250.00".
  /// Nothing if it is none of these, and no places if the text does not say it.
  [[nodiscard]] std::optional<Places> find_string(std::string_view value) const;

  /// Whether `offset` is strictly inside one number in digits, as all of "1,480.00" is one.
  /// A quote that begins or ends there would take a part of the number for the whole.
  [[nodiscard]] bool splits_number(std::size_t offset) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace holdform::quantities
