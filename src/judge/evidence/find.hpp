// Lists every place at which a source says each of several values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "evidence/index.hpp"
#include "holdform/json.hpp"

namespace holdform::evidence {

/// A string or a number, and its places.
struct Found {
  json::Value value;
  /// How often the answer has it.
  std::size_t uses = 0;
  /// A value has places in one of these two, in text order.
  quantities::Places as_quantity;
  std::vector<Span> as_text;
  /// The beginnings of those that only nearly match, in order.
  std::vector<std::uint32_t> fuzzy;

  [[nodiscard]] std::span<const Span> places() const {
    return as_text.empty() ? as_quantity : as_text;
  }
  [[nodiscard]] std::string_view spelling() const {
    return value.is_string() ? value.string() : value.digits();
  }
};

/// Fills in the places.
void find_places(const Index& source, std::span<Found> values);

}  // namespace holdform::evidence
