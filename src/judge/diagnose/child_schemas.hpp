// The subschemas that a container's own subschemas give one of its items or members.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "regex/pattern.hpp"
#include "schema/node.hpp"

namespace holdform::diagnosis {

using SchemaNodes = std::vector<const schema::Node*>;

[[nodiscard]] SchemaNodes item_schemas(const SchemaNodes& nodes, std::size_t index);
[[nodiscard]] SchemaNodes member_schemas(const SchemaNodes& nodes, std::string_view key,
                                         regex::Budget& budget);
/// How many leading items have a meaning of their own, as in a tuple.
[[nodiscard]] std::size_t tuple_size(const SchemaNodes& nodes);

}  // namespace holdform::diagnosis
