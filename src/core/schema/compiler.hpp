// Turns subschemas into nodes. It works from a queue, so no schema can exhaust the stack.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "schema/program.hpp"
#include "schema/resources.hpp"
#include "schema/sources.hpp"
#include "schema/written.hpp"

namespace holdform::schema {

class Compiler {
 public:
  Compiler(Storage& storage, Sources& sources, const SchemaOptions& options)
      : storage_(storage), sources_(sources), options_(options), resources_(sources, options) {}

  /// Adds a node for every subschema that `root` can reach, its own first. Throws SchemaError.
  void compile(json::Value root, KeywordRules keyword_rules);

 private:
  // compiler.cpp
  Node& node_for(Subschema subschema);
  const Node* subschema(json::Value value) {
    return &node_for(resources_.inside(*resource_, value));
  }
  Applied applied(const Written& written, Key key);
  void fill(Node& node);
  const Scope* scope_of(const Resource& resource);
  void add_references(InPlace& in_place, const Written& written);
  void add_in_place(Node& node, const Written& written);

  // compile_checks.cpp
  void add_type(Node& node, json::Value type) const;
  void add_strings(Node& node, const Written& written);
  void add_numbers(Node& node, const Written& written) const;
  void add_arrays(Node& node, const Written& written);
  void add_objects(Node& node, const Written& written);
  void add_properties(ObjectChecks& checks, const Written& written);
  const regex::Pattern* pattern(json::Value source);

  // compile_rules.cpp
  void add_rules(Node& node, json::Value entries) const;

  Storage& storage_;
  Sources& sources_;
  const SchemaOptions& options_;
  Resources resources_;
  const Resource* resource_ = nullptr;  // Of the node being filled.
  std::vector<const Resource*> node_resources_;
  std::unordered_map<const json::detail::Node*, Node*> nodes_;
  std::unordered_map<const Resource*, const Scope*> scopes_;
  std::unordered_map<std::string_view, const regex::Pattern*> patterns_;
  /// Each `"required": true` that was read as draft 3 meant it.
  std::unordered_set<const json::detail::Node*> required_flags_;
  bool has_dynamic_references_ = false;
};

}  // namespace holdform::schema
