#include "compile/shape_words.hpp"

#include <algorithm>

#include "compile/constraints.hpp"
#include "compile/rule_words.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::compile {
namespace {

using std::string;

constexpr std::size_t longest_shape_text = 1500;
constexpr std::size_t longest_condition = 300;
constexpr std::size_t most_alternatives_told = 16;
constexpr std::size_t deepest_shape_text = 6;

/// What is told beside the structure: nothing, the constraints, or the descriptions too.
enum class Detail : std::uint8_t { none, constraints, all };

class ShapeDescriber {
 public:
  ShapeDescriber(const Plan& plan, std::size_t depth, Detail detail)
      : plan_(plan), depth_(depth), detail_(detail) {}

  /// The outermost shape has a schema of its own to say the rest.
  void add_structure(ShapeId id) {
    const Shape& shape = plan_[id];
    if (is_full()) return;
    if (shape.choices)
      return add_each(shape.choices->values(), " | ",
                      [&](json::Value value) { text += json::to_string(value); });
    if (shape.kind == Kind::any) return add_word("any JSON value");
    if (shape.kind == Kind::scalar) return add_word(type_name(shape.types));
    if (shape.kind == Kind::choice)
      return add_each(shape.parts, " | ", [&](ShapeId part) { add(part); });
    if (const auto outer = std::ranges::find(path_, id); outer != path_.end()) {
      return add_word(outer == path_.begin() ? "this whole shape again"
                                             : "an enclosing shape again");
    }
    const bool is_open = shape.fields.empty() && shape.inner == none && shape.open;
    if (path_.size() == depth_ || is_open) return add_word(type_name(shape.types));
    path_.push_back(id);
    shape.kind == Kind::object ? add_object(shape) : add_array(shape);
    path_.pop_back();
  }

  [[nodiscard]] bool is_full() const { return text.size() > longest_shape_text; }

  string text;

 private:
  void add(ShapeId id) {
    add_structure(id);
    if (detail_ == Detail::none || is_full() || std::ranges::count(path_, id) > 0) return;
    string remarks(detail_ == Detail::all ? plan_[id].notes.description.string() : "");
    for (const Constraint& constraint : constraints_of(plan_[id])) {
      append_sentence(remarks, constraint.words);
    }
    if (!remarks.empty()) text += " (" + remarks + ")";
  }

  void add_word(std::string_view word) { text += word; }

  template <typename Range, typename Add>
  void add_each(const Range& range, std::string_view separator, Add add_one) {
    std::string_view before;
    for (const auto& element : range) {
      if (is_full()) return;
      text += before;
      add_one(element);
      before = separator;
    }
  }

  void add_object(const Shape& shape) {
    text += '{';
    add_each(shape.fields, ", ", [&](const Field& field) {
      text += json::quoted(field.name) + (field.required ? ": " : "?: ");
      add(field.shape);
    });
    if (shape.inner != none) {
      text += shape.fields.empty() ? "any key: " : ", any other key: ";
      add(shape.inner);
    }
    text += '}';
  }

  void add_array(const Shape& shape) {
    text += '[';
    add_each(shape.fields, ", ", [&](const Field& field) { add(field.shape); });
    if (shape.inner != none) {
      if (!shape.fields.empty()) text += ", ";
      add(shape.inner);
      text += ", ...";
    }
    text += ']';
  }

  const Plan& plan_;
  std::size_t depth_;
  Detail detail_;
  std::vector<ShapeId> path_;
};

/// Words for a schema that only requires fields or fixes their values; empty for any other.
string fields_in_words(const schema::Node& node) {
  const auto is_about_fields = [](const json::Member& member) {
    return member.name() == "required" || member.name() == "properties" || member.name() == "type";
  };
  if (!node.objects || !std::ranges::all_of(node.source.members(), is_about_fields)) return "";
  string words;
  for (const auto& property : node.objects->properties) {
    const bool is_fixed = property.node != nullptr && !property.node->enumerations.empty();
    if ((property.node != nullptr && !is_fixed) || words.size() > longest_condition) return "";
    words += (words.empty() ? "have " : " and ") + json::to_string(property.name);
    if (!is_fixed) continue;
    const auto values = property.node->enumerations.front().choices.values();
    words += (values.size() == 1 ? " equal to " : " one of ") + listed(values);
  }
  return words;
}

}  // namespace

string shape_in_words(const Plan& neutral, ShapeId id) {
  for (std::size_t depth = deepest_shape_text;; --depth) {
    ShapeDescriber bare(neutral, depth, Detail::none);
    bare.add_structure(id);
    if (bare.is_full() && depth > 1) continue;
    if (bare.is_full()) return text::clipped(bare.text, longest_shape_text - 1);
    for (const Detail detail : {Detail::all, Detail::constraints}) {
      ShapeDescriber fuller(neutral, depth, detail);
      fuller.add_structure(id);
      if (!fuller.is_full()) return fuller.text;
    }
    return bare.text;
  }
}

string condition_in_words(const schema::Node& node) {
  if (node.is_false()) return "be left out";
  string words = fields_in_words(node);
  if (words.empty() && node.source.size() == 1 && !node.enumerations.empty()) {
    const auto values = node.enumerations.front().choices.values();
    words = (values.size() == 1 ? "be " : "be one of ") + listed(values);
  }
  if (words.empty()) words = "fit the schema " + json::to_string(without_rules(node.source).root());
  return text::clipped(words, longest_condition);
}

string union_in_words(const schema::Union& alternatives) {
  string words =
      alternatives.exclusive ? "Must do exactly one of these: " : "Must do at least one of these: ";
  std::size_t told = 0;
  for (const schema::Node* const branch : alternatives.branches) {
    if (told == most_alternatives_told) return words + "; and so on.";
    words += (told++ == 0 ? "" : "; ") + condition_in_words(*branch);
  }
  return words + ".";
}

string listed(std::span<const json::Value> values) {
  string text;
  for (const json::Value value : values) text::append_listed(text, json::to_string(value));
  return text;
}

std::string_view type_name(schema::Types types) {
  switch (types) {
    case schema::types::null: return "null";
    case schema::types::boolean: return "boolean";
    case schema::types::integer: return "integer";
    case schema::types::string: return "string";
    case schema::types::array: return "array";
    case schema::types::object: return "object";
    default: return "number";
  }
}

}  // namespace holdform::compile
