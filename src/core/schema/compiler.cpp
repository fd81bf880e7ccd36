#include "schema/compiler.hpp"

#include <stdexcept>

#include "schema/comparison.hpp"
#include "schema/uri.hpp"

namespace holdform::schema {

namespace {

void add_enumerations(Node& node, const Written& written) {
  if (written.has(Key::constant)) {
    node.enumerations.push_back({written.origin(Key::constant)});
    node.enumerations.back().choices.add(written[Key::constant]);
  }
  if (written.has(Key::enumeration)) {
    node.enumerations.push_back({written.origin(Key::enumeration)});
    for (const json::Value choice : written[Key::enumeration].items()) {
      node.enumerations.back().choices.add(choice);
    }
  }
}

}  // namespace

void Compiler::compile(json::Value root, KeywordRules keyword_rules) {
  const std::string location(split_fragment(options_.base_uri).address);
  node_for(resources_.add(root, location, keyword_rules));
  // Filling a node queues more of them.
  for (std::size_t next = 0; next < node_resources_.size(); ++next) {
    resource_ = node_resources_[next];
    fill(storage_.nodes[next]);
  }
  for (const auto& [uri, document] : resources_.fetched()) {
    if (document) storage_.fetched.emplace_back(uri, *document);
  }
  if (has_dynamic_references_) return;
  for (Node& node : storage_.nodes) node.scope = nullptr;
}

Node& Compiler::node_for(Subschema subschema) {
  Node*& node = nodes_[subschema.value.node()];
  if (node == nullptr) {
    node = &storage_.nodes.emplace_back();
    node->source = subschema.value;
    node->index = static_cast<std::uint32_t>(node_resources_.size());
    node_resources_.push_back(subschema.resource);
  }
  return *node;
}

Applied Compiler::applied(const Written& written, Key key) {
  if (!written.has(key)) return {};
  return {subschema(written[key]), written.origin(key)};
}

void Compiler::fill(Node& node) {
  if (node.source.is_boolean()) {
    node.declared = node.source.is_true() ? types::all : 0;
    return;
  }
  if (!node.source.is_object()) {
    sources_.refuse(node.source,
                    "a schema must be an object or a boolean, not " + cite(node.source));
  }
  const Written written(node.source, resource_->keyword_rules, sources_);
  node.scope = scope_of(*resource_);
  if (written.has(Key::type)) add_type(node, written[Key::type]);
  add_enumerations(node, written);
  if (written.has_any(Key::min_length, Key::format)) add_strings(node, written);
  if (written.has_any(Key::minimum, Key::multiple_of)) add_numbers(node, written);
  if (written.has_any(Key::prefix_items, Key::unique_items)) add_arrays(node, written);
  if (written.has_any(Key::dependencies, Key::max_properties)) add_objects(node, written);
  if (written.has_any(Key::ref, Key::dependencies)) add_in_place(node, written);
  if (const auto entries = node.source.find(rules_keyword)) add_rules(node, *entries);
  if (const auto mark = node.source.find(grounded_keyword)) {
    if (!mark->is_boolean()) {
      sources_.refuse(*mark, "x-grounded must be true or false, not " + cite(*mark));
    }
    node.grounded = mark->is_true();
  }
  if (const auto mark = node.source.find(compare_keyword)) {
    try {
      static_cast<void>(read_comparison(*mark));
    } catch (const std::invalid_argument& error) {
      sources_.refuse(*mark, error.what());
    }
  }
  if (written.has_any(Key::unevaluated_items, Key::unevaluated_properties)) {
    node.unevaluated = std::make_unique<Unevaluated>(Unevaluated{
        applied(written, Key::unevaluated_items), applied(written, Key::unevaluated_properties)});
  }
}

const Scope* Compiler::scope_of(const Resource& resource) {
  if (resource.dynamic_anchors.empty()) return nullptr;
  const Scope*& known = scopes_[&resource];
  if (known != nullptr) return known;
  Scope& scope = storage_.scopes.emplace_back();
  for (const Resource::Anchor& anchor : resource.dynamic_anchors) {
    if (scope.names.add(anchor.name) < scope.targets.size()) {
      sources_.refuse(anchor.schema, "two schemas have the dynamic anchor " + cite(anchor.name));
    }
    Node& target = node_for({anchor.schema, &resource});
    target.shared = true;
    scope.targets.push_back(&target);
  }
  return known = &scope;
}

void Compiler::add_references(InPlace& in_place, const Written& written) {
  for (const Key key : {Key::ref, Key::dynamic_ref, Key::recursive_ref}) {
    if (!written.has(key)) continue;
    const Subschema found = resources_.follow(*resource_, written[key]);
    if (!found.value.is_object() && !found.value.is_boolean()) {
      sources_.refuse(written[key],
                      "the reference leads to " + cite(found.value) + ", which is no schema");
    }
    Node& target = node_for(found);
    target.shared = true;

    // A reference is dynamic only if it first lands on the dynamic anchor that it names.
    const std::string_view anchor = split_fragment(written[key].string()).fragment;
    const Scope* const scope = key == Key::ref ? nullptr : scope_of(*found.resource);
    const bool may_be_dynamic = scope != nullptr && anchor.empty() == (key == Key::recursive_ref);
    if (!may_be_dynamic || !scope->names.contains(anchor)) {
      in_place.all.push_back(&target);
      continue;
    }
    if (in_place.dynamic_default != nullptr) {
      sources_.refuse(written[key], R"("$recursiveRef" cannot stand beside "$dynamicRef")");
    }
    in_place.dynamic_default = &target;
    in_place.dynamic_anchor = anchor;
    has_dynamic_references_ = true;
  }
}

void Compiler::add_in_place(Node& node, const Written& written) {
  node.in_place = std::make_unique<InPlace>();
  InPlace& in_place = *node.in_place;
  add_references(in_place, written);
  for (const json::Value part : written[Key::all_of].items())
    in_place.all.push_back(subschema(part));
  for (const Key key : {Key::any_of, Key::one_of}) {
    if (!written.has(key)) continue;
    in_place.unions.push_back({.origin = written.origin(key), .exclusive = key == Key::one_of});
    for (const json::Value branch : written[key].items()) {
      in_place.unions.back().branches.push_back(subschema(branch));
    }
  }
  in_place.negated = applied(written, Key::negation);
  if (written.has(Key::condition)) {
    in_place.condition = subschema(written[Key::condition]);
    in_place.then = applied(written, Key::then).node;
    in_place.otherwise = applied(written, Key::otherwise).node;
  }
  for (const Key key : {Key::dependent_schemas, Key::dependencies}) {
    for (const json::Member entry : written[key].members()) {
      if (key == Key::dependencies && entry.value.is_array()) continue;
      in_place.dependents.push_back({entry.name(), subschema(entry.value)});
    }
  }
}

}  // namespace holdform::schema
