#include "diagnose/child_schemas.hpp"

#include <algorithm>

#include "schema/member_schemas.hpp"

namespace holdform::diagnosis {
namespace {

SchemaNodes unevaluated_schemas(const SchemaNodes& nodes,
                                schema::Applied schema::Unevaluated::*kind) {
  SchemaNodes found;
  for (const schema::Node* node : nodes) {
    const schema::Node* const own = node->unevaluated ? (*node->unevaluated.*kind).node : nullptr;
    if (own != nullptr) found.push_back(own);
  }
  return found;
}

}  // namespace

SchemaNodes item_schemas(const SchemaNodes& nodes, std::size_t index) {
  SchemaNodes found;
  for (const schema::Node* node : nodes) {
    if (!node->arrays) continue;
    const auto& prefix = node->arrays->prefix;
    const schema::Node* const own = index < prefix.size() ? prefix[index] : node->arrays->rest.node;
    if (own != nullptr) found.push_back(own);
  }
  return found.empty() ? unevaluated_schemas(nodes, &schema::Unevaluated::items) : found;
}

SchemaNodes member_schemas(const SchemaNodes& nodes, std::string_view key, regex::Budget& budget) {
  SchemaNodes found;
  for (const schema::Node* node : nodes) {
    if (!node->objects) continue;
    schema::for_each_member_schema(
        *node->objects, node->objects->names.find(key),
        [&](const regex::Pattern& pattern) { return pattern.search(key, budget); },
        [&](const schema::Node& own, const char*) { found.push_back(&own); });
  }
  return found.empty() ? unevaluated_schemas(nodes, &schema::Unevaluated::properties) : found;
}

std::size_t tuple_size(const SchemaNodes& nodes) {
  std::size_t most = 0;
  for (const schema::Node* node : nodes) {
    if (node->arrays) most = std::max(most, node->arrays->prefix.size());
  }
  return most;
}

}  // namespace holdform::diagnosis
