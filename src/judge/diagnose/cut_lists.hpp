// How long the lists of an answer had grown when it was cut off. A later answer to the same prompt
// must have at least as many items, or it has dropped some to fit.
//
// The lists that were still open are noted one by one. The others are added up by their place in
// the schema, with "*" for an index or the key of a map, so that a model may put its items in
// another order. A map counts as a list of its entries. For example:
//
//   {"orders": [{"lines": [1, 2, 3]}, {"lines": [4
//
// gives 2 for /orders, 1 for /orders/1/lines, and 4 for the lines of all orders together.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::schema {
class Program;
}

namespace holdform::diagnosis {

/// From a pointer to a count of items.
using CutLists = std::map<std::string, std::size_t>;

/// `partial` is the answer as far as it came, closed up and in the schema's own shape. No count in
/// `lists` is lowered.
void note_cut_lists(json::Value partial, const schema::Program& program, CutLists& lists);

/// How many items `value` has at one of those pointers. Nothing if its shape is another, so that
/// the two cannot be compared.
[[nodiscard]] std::optional<std::size_t> count_items(json::Value value, std::string_view pointer,
                                                     const schema::Program& program);

}  // namespace holdform::diagnosis
