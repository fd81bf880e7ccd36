#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "advice/cap.hpp"
#include "holdform/schema.hpp"
#include "schema/node.hpp"

namespace holdform::advice {

/// Finds the caps of one schema, and measures values against them. The evaluator reports only
/// what fails, so the lengths that pass take a walk of their own, which enters only the parts of
/// a value that have a cap somewhere below.
class LengthMeter {
 public:
  explicit LengthMeter(Schema schema);

  [[nodiscard]] bool measures(const Schema& schema) const {
    return &schema.program() == &schema_.program();
  }
  /// With nothing counted, and in an order that depends on the schema alone.
  [[nodiscard]] const std::vector<Cap>& caps() const { return caps_; }
  /// The index of the cap that a keyword's value in the schema sets.
  [[nodiscard]] std::optional<std::size_t> find(json::Value limit) const;
  /// Counts the lengths in `value` that are within their caps. `caps` began as a copy of caps().
  void count_passing(json::Value value, std::vector<Cap>& caps);

 private:
  struct Station {
    std::vector<std::size_t> caps;
    bool leads_to_cap = false;
    std::uint64_t visit = 0;
  };

  void add_caps(const schema::Node& node, const Cap& place);
  void push(const schema::Node* node);
  void push_in_place(const schema::InPlace& in_place, json::Value value);
  void push_for_member(const schema::ObjectChecks& object, std::string_view name);
  /// The subschemas for `value` are on the stack from `first` on. It removes them.
  void walk(json::Value value, std::size_t first, std::vector<Cap>& caps);
  void walk_children(json::Value value, std::size_t first, std::vector<Cap>& caps);

  Schema schema_;
  std::vector<Cap> caps_;
  std::map<const json::detail::Node*, std::size_t> by_limit_;
  std::vector<Station> stations_;  // By the index of the node.
  std::vector<const schema::Node*> stack_;
  std::uint64_t visit_ = 0;
};

}  // namespace holdform::advice
