// The category of each kind of fault.
#pragma once

#include <cstdint>
#include <string_view>

#include "holdform/verdict.hpp"
#include "recover/deviation.hpp"
#include "schema/violation.hpp"

namespace holdform::diagnosis {

/// What a category is about, from the outside of a response to its inside. Compare these, and
/// never categories, whose order means nothing: a new one comes last.
enum class Layer : std::uint8_t {
  response,   // There is no whole answer to look at.
  wrapping,   // The text around the value.
  syntax,     // The value's own text.
  nesting,    // The value is inside a string or another value.
  echo,       // The schema was sent back.
  value,      // What the value says.
  support,    // Whether a source or another answer bears it out.
  undecided,  // A limit stopped the judging.
};

[[nodiscard]] Layer layer_of(Category category);

[[nodiscard]] Category category_of(recover::DeviationKind kind);
[[nodiscard]] Category category_of(schema::Check check);
/// The category of a value that breaks `keyword`, for the matcher, which names no schema::Check.
[[nodiscard]] Category category_of_keyword(std::string_view keyword);

[[nodiscard]] inline std::optional<Category> category_named(std::string_view word) {
  for (std::size_t index = 0; index < category_count; ++index) {
    if (name(Category(index)) == word) return Category(index);
  }
  return std::nullopt;
}

[[nodiscard]] inline bool is_response_level(Category category) {
  return layer_of(category) == Layer::response;
}

}  // namespace holdform::diagnosis
