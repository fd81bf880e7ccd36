#pragma once

#include <deque>

#include "schema/node.hpp"
#include "schema/sources.hpp"

namespace holdform::schema {

/// Finishes compiled nodes: works out their types, leads edges past bare references, and plans
/// the unions. Returns what the first node stands for. Throws SchemaError for references that go
/// round without moving into the instance.
const Node& link(std::deque<Node>& nodes, const Sources& sources);

}  // namespace holdform::schema
