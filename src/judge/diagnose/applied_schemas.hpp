// The subschemas that apply to each part of one value. In a union, only the branches that the value
// meets have a say.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "diagnose/child_schemas.hpp"
#include "holdform/json.hpp"
#include "schema/evaluator.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {

class AppliedSchemas {
 public:
  AppliedSchemas(const schema::Program& program, json::Value root) : program_(program) {
    evaluator_.start(root.span().end - root.span().begin);
  }

  /// Adds to `nodes`, which its parent gives `value`, all that they lead to in place. `visit` gets
  /// each node with its distance from the first ones, the nearest first.
  void add_in_place(SchemaNodes& nodes, json::Value value, auto visit) {
    for (std::size_t next = 0, distance = 0; next < nodes.size(); ++distance) {
      for (const std::size_t end = nodes.size(); next < end; ++next) {
        const schema::Node& node = *nodes[next];
        visit(node, distance);
        if (node.in_place) add_applied(*node.in_place, value, nodes);
      }
    }
  }

  [[nodiscard]] SchemaNodes of_member(const SchemaNodes& nodes, std::string_view key) {
    return member_schemas(nodes, key, regex_budget_);
  }

 private:
  void add_applied(const schema::InPlace& in_place, json::Value value, SchemaNodes& nodes);
  /// A value that meets no branch keeps all those of its type.
  SchemaNodes branches_met(const schema::Union& choice, json::Value value);
  bool meets(const schema::Node& node, json::Value value);

  const schema::Program& program_;
  schema::Evaluator evaluator_;
  std::vector<schema::Violation> violations_;
  regex::Budget regex_budget_;
};

}  // namespace holdform::diagnosis
