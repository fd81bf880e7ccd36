// What a schema may ask of one place, whatever value stands there.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "schema/node.hpp"

namespace holdform::parts {

/// A part's value is incomplete, so it cannot choose among the branches of a union. A Shape holds
/// them all.
class Shape {
 public:
  /// `given` are the subschemas that the parent gives the place.
  explicit Shape(std::vector<const schema::Node*> given);

  [[nodiscard]] Shape member(std::string_view name) const;
  [[nodiscard]] Shape item(std::size_t index) const;

  /// Every subschema that may apply to the place itself.
  [[nodiscard]] const std::vector<const schema::Node*>& nodes() const { return nodes_; }
  [[nodiscard]] bool allows(schema::Types types) const { return (types_ & types) != 0; }
  /// The fields that an object needs in every branch.
  [[nodiscard]] std::vector<std::string_view> required() const;
  /// How many leading items have a meaning of their own, as in a tuple.
  [[nodiscard]] std::size_t fixed_items() const;
  [[nodiscard]] bool has_unique_items() const;
  [[nodiscard]] bool is_choice() const;

 private:
  std::vector<const schema::Node*> nodes_;
  /// So many of the first nodes apply to every value but null.
  std::size_t certain_ = 0;
  schema::Types types_ = 0;
};

}  // namespace holdform::parts
