#include "compile/changes.hpp"

#include <algorithm>
#include <array>

#include "json/writer.hpp"
#include "text/wording.hpp"

namespace holdform::compile {
namespace {

struct Fate {
  std::string_view keyword;
  std::string_view kind;
  std::string_view message;
};

constexpr std::string_view references_remade =
    "references are written out, or lead into a new $defs";

constexpr std::array<Fate, 7> fates = {{
    {"allOf", "merged", "the members of allOf are merged into one schema"},
    {"oneOf", "union", "oneOf is not sent; that just one branch fits is checked on the way back"},
    {"$ref", "reference", references_remade},
    {"$dynamicRef", "reference", references_remade},
    {"$recursiveRef", "reference", references_remade},
    {"$defs", "reference", references_remade},
    {"definitions", "reference", references_remade},
}};

/// These are sent, or have a change of their own.
constexpr std::string_view accounted_for =
    " type title description default enum const anyOf not if then else properties required"
    " additionalProperties patternProperties propertyNames minProperties maxProperties"
    " dependencies dependentRequired dependentSchemas unevaluatedProperties items prefixItems"
    " additionalItems unevaluatedItems minItems maxItems uniqueItems contains minContains"
    " maxContains minLength maxLength pattern minimum maximum exclusiveMinimum exclusiveMaximum"
    " multipleOf x-rules ";

}  // namespace

ChangeList::ChangeList(json::Value source) : source_(source), locator_(source) {
  add_keywords(source);
}

void ChangeList::add_rewrites(const Shape& shape) {
  for (const Rewrite& rewrite : shape.rewrites) add(shape, rewrite.kind, rewrite.message);
  for (const schema::Node* const node : shape.own) add_keywords(node->source);
}

void ChangeList::add(const Shape& shape, std::string_view kind, std::string message) {
  const auto& nodes = shape.own.empty() ? shape.nodes : shape.own;
  add(nodes.empty() ? source_ : nodes.front()->source, kind, std::move(message));
}

void ChangeList::add(json::Value subschema, std::string_view kind, std::string message) {
  if (!listed_.emplace(subschema.node(), message).second) return;
  std::string path = locator_.contains(subschema) ? locator_.pointer(subschema) : "";
  changes_.push_back({std::string(kind), std::move(path), std::move(message)});
}

void ChangeList::add_keywords(json::Value subschema) {
  if (!read_.insert(subschema.node()).second) return;
  const std::string_view type = subschema.find("type").value_or(json::Value()).string();
  const bool may_be_string = type.empty() || type == "string";
  std::string dropped;
  for (const json::Member member : subschema.members()) {
    const std::string name(member.name());
    const auto fate = std::ranges::find(fates, name, &Fate::keyword);
    if (fate != fates.end()) {
      add(subschema, fate->kind, std::string(fate->message));
    } else if (accounted_for.find(" " + name + " ") == std::string_view::npos &&
               !(name == "format" && may_be_string)) {
      text::append_listed(dropped, json::quoted(name));
    }
  }
  if (!dropped.empty()) add(subschema, "dropped", "not sent: " + dropped);
}

}  // namespace holdform::compile
