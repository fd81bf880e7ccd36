#include "accuracy/marks.hpp"

#include <utility>

#include "accuracy/scalars.hpp"

namespace holdform::accuracy {
namespace {

/// Pydantic lets the model write a `Decimal` as a number or as a string.
bool is_decimal(const schema::Node& node) {
  namespace types = schema::types;
  return (node.types | types::null) == (types::number | types::string | types::null) &&
         node.source.find("anyOf").has_value();
}

}  // namespace

Marks::Marks(const schema::Program& program)
    : program_(program), comparisons_(program.nodes().size()) {
  for (const schema::Node& node : program.nodes()) {
    has_any_ = has_any_ || is_decimal(node) || (node.arrays && !node.arrays->prefix.empty());
    const auto written = node.source.find(schema::compare_keyword);
    if (!written) continue;
    const auto& rule = (comparisons_.at(node.index) = schema::read_comparison(*written)).scalars;
    has_any_ = true;
    has_tolerance_ = has_tolerance_ || (rule && accuracy::has_tolerance(*rule));
  }
}

void Marks::read(json::Value got, json::Value expected) {
  if (!has_any_) return;
  marks_.clear();
  numbers_.clear();
  for (const json::Value root : {got, expected}) {
    diagnosis::AppliedSchemas applied(program_, root);
    walk(applied, {&program_.root()}, root, {});
  }
}

void Marks::walk(diagnosis::AppliedSchemas& applied, diagnosis::SchemaNodes nodes,
                 json::Value value, Mark mark) {
  bool has_own = false;
  bool is_ordered = false;
  bool may_spell_number = false;
  applied.add_in_place(nodes, value, [&](const schema::Node& node, std::size_t /*distance*/) {
    const schema::Comparison& comparison = comparisons_[node.index];
    if (comparison.scalars && !std::exchange(has_own, true)) mark.rule = &*comparison.scalars;
    is_ordered = is_ordered || comparison.ordered;
    may_spell_number = may_spell_number || (value.is_string() && is_decimal(node));
  });
  if (may_spell_number && !mark.rule->exact) {
    json::Document& spelt = numbers_.emplace_back();
    if (!spelt.read(value.string())) mark.number = spelt.root();
  }
  mark.ordered_items = is_ordered ? json::max_values : diagnosis::tuple_size(nodes);
  marks_[value.node()] = mark;

  std::size_t index = 0;
  for (const json::Value item : value.items()) {
    Mark inner = mark;
    if (index < mark.ordered_items) inner.place = mark.place * 65'599 + std::uint32_t(index) + 1;
    walk(applied, diagnosis::item_schemas(nodes, index++), item, inner);
  }
  for (const json::Member member : value.members()) {
    walk(applied, applied.of_member(nodes, member.name()), member.value, mark);
  }
}

}  // namespace holdform::accuracy
