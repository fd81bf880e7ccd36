// A plan is a graph of shapes, each of which says how the values at one place are written. The
// compiled schema, the writing of a value and its restoring are all read from one plan, so they
// agree with each other.
//
//   1. `build_plan` (planner.hpp) makes the neutral plan, which knows no dialect. It follows
//      references and merges `allOf`, so that a shape stands for all the subschemas of its place.
//   2. `adapt` (adapt.hpp) replaces the shapes that the dialect cannot express with ones that it
//   can.
//   3. `print_schema` (printer.hpp) writes the adapted plan as a schema. A limit, and any
//      constraint that the dialect does not enforce, becomes a sentence in a description.
//   4. dialect::check judges the result. While it is over a limit, Compilation shrinks the
//   Allowance
//      and goes back to step 2.
//
// For example, take an object with a required map "scores" of integers and an optional string
// "note". In the neutral plan, "scores" is an `object` whose `inner` is a `scalar`. A dialect that
// wants every object closed and every field required turns that into a `map`, and makes "note" a
// `choice` of a string and null, with `null_is_absent`.
//
//   The model writes   {"scores": [{"key": "a", "value": 1}], "note": null}
//   Restoring gives    {"scores": {"a": 1}}
//
// The restored value is always validated against the original schema. A compiled schema that allows
// too much can therefore cost a retry, but cannot let an invalid value through.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "schema/node.hpp"

namespace holdform::compile {

using ShapeId = std::uint32_t;
inline constexpr std::uint32_t none = UINT32_MAX;

inline constexpr std::string_view entry_key = "key";
inline constexpr std::string_view entry_value = "value";

/// What the marker of a lifted object may say.
inline constexpr std::string_view marked_present = "present";
inline constexpr std::string_view marked_absent = "absent";
inline constexpr std::string_view marked_null = "null";

enum class Kind : std::uint8_t {
  never,
  any,
  scalar,
  list,    // Of `inner`, after the items in `parts`. If `open`, of anything after those.
  object,  // `fields`, then other members of `inner`, or of anything if `open`.
  tuple,   // An array, with a field for each item and `inner` for the rest. Written as an object.
  choice,  // One of `parts`.
  // Only `adapt` makes these.
  map,    // An object, written as a list of entries with a `key` and a value of `inner`.
  box,    // `inner`, written as the one member `name` of an object.
  maybe,  // `inner` or null, written as a list of one item or none.
  text,   // Any value of `types`, written as JSON inside a string.
};

/// Annotations. Each is a JSON null where the schema has none, but for the default.
struct Notes {
  json::Value title;
  json::Value description;
  std::optional<json::Value> preset;

  /// Takes from `other` what is missing here.
  void fill(const Notes& other);
};

[[nodiscard]] Notes notes_in(json::Value source);

enum class Role : std::uint8_t {
  member,
  rest,    // A list of the undeclared members, as entries, or of a tuple's further items.
  marker,  // Says whether a lifted object is there.
};

struct Field {
  std::string name;
  std::string written;
  ShapeId shape = none;
  /// Whether the value must have it; under a marker, only if the marker says so.
  bool required = false;
  /// Whether the model may leave it out.
  bool omissible = false;
  bool null_is_absent = false;
  Role role = Role::member;
  Notes notes;
};

/// An object whose members stand among the fields of another.
struct Group {
  struct Part {
    bool is_group;
    std::uint32_t index;
  };
  std::string name;
  ShapeId origin = none;
  std::uint32_t marker = none;
  std::vector<Part> parts;
};

/// A change that is listed if its shape reaches the compiled schema.
struct Rewrite {
  std::string_view kind;
  std::string message;
};

struct Shape {
  Kind kind = Kind::any;
  /// Of the value, however it is written.
  schema::Types types = schema::types::all;
  /// Null unless only these values are allowed.
  std::shared_ptr<const schema::ValueTable> choices;
  /// The subschemas whose checks for one type apply.
  std::vector<const schema::Node*> nodes;
  /// Those whose annotations, rules and conditions are told here, and not by an enclosing choice.
  std::vector<const schema::Node*> own;
  /// Unions that have no choice of their own, and are left to words.
  std::vector<const schema::Union*> loose;
  Notes notes;

  std::vector<Field> fields;
  /// Empty unless objects were lifted; then the first is the object itself.
  std::vector<Group> groups;
  std::vector<ShapeId> parts;
  ShapeId inner = none;
  /// The names of undeclared members.
  ShapeId key = none;
  bool open = false;
  std::string name;
  /// The shape in the planner's plan that this one stands for.
  ShapeId origin = none;
  std::vector<Rewrite> rewrites;

  // Set at the end of `adapt`.
  /// Whether every value is written as it is.
  bool plain = false;
  std::map<std::string, std::uint32_t, std::less<>> by_written;

  [[nodiscard]] const Field* field_written(std::string_view written) const;
  /// The types that the model writes for it. Not for a choice.
  [[nodiscard]] schema::Types written_types() const;
  [[nodiscard]] bool allows(json::Value value) const;
  /// Whether `null_is_absent` would change more than a field's presence: rules that count fields.
  [[nodiscard]] bool minds_presence() const;
};

/// Calls `visit` with a reference to each ShapeId that `shape` holds values of.
template <typename AnyShape, typename Visit>
void for_each_part(AnyShape& shape, Visit visit) {
  for (auto& field : shape.fields) visit(field.shape);
  for (auto& part : shape.parts) visit(part);
  if (shape.inner != none) visit(shape.inner);
}

struct Plan {
  /// Adding a shape moves no other.
  std::deque<Shape> shapes;
  ShapeId root = none;

  Shape& operator[](ShapeId id) { return shapes[id]; }
  const Shape& operator[](ShapeId id) const { return shapes[id]; }
  ShapeId add(Shape shape);

  /// The branches of a choice, or else the shape itself.
  [[nodiscard]] std::vector<ShapeId> branches(ShapeId id) const;
  [[nodiscard]] schema::Types written_types(ShapeId id) const;
  /// What the root reaches, the nearest first.
  [[nodiscard]] std::vector<ShapeId> nearest_first() const;
};

/// What the root reaches, each shape before its parts, but for the edges that close a cycle.
class Order {
 public:
  explicit Order(const Plan& plan);

  [[nodiscard]] const std::vector<ShapeId>& shapes() const { return shapes_; }
  [[nodiscard]] bool closes_cycle(ShapeId from, ShapeId to) const {
    return places_[to] <= places_[from];
  }

 private:
  std::vector<ShapeId> shapes_;
  std::vector<std::uint32_t> places_;
};

/// `wanted`, or with the first number after it that makes it a name that is not taken.
[[nodiscard]] std::string unused_name(const std::string& wanted,
                                      const std::function<bool(const std::string&)>& is_taken);

}  // namespace holdform::compile
