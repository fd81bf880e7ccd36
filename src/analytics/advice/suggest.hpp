#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "advice/advice.hpp"
#include "holdform/schema.hpp"

namespace holdform::advice {

struct Suggestion {
  /// The advised schema file. Every byte that no change touches is kept.
  std::string text;
  std::vector<Change> changes;
};

/// Applies the changes that `items` hold for the schema that Evidence::add knew as `name`.
/// `text` is the file that `schema` was compiled from. Throws std::invalid_argument if it is not,
/// or if it repeats a key.
[[nodiscard]] Suggestion suggest(std::string_view name, const Schema& schema, std::string_view text,
                                 std::span<const Item> items);

/// The same for a schema that has no file. `text` is the schema and nothing else.
[[nodiscard]] Suggestion suggest(std::string_view name, std::string_view text,
                                 std::span<const Item> items);

/// One line, such as "/properties/answer: maxLength 400 -> 540".
[[nodiscard]] std::string describe(const Change& change);

}  // namespace holdform::advice
