#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "holdform/json.hpp"
#include "holdform/schema.hpp"
#include "regex/pattern.hpp"
#include "schema/lookup.hpp"
#include "schema/node.hpp"

namespace holdform::schema {

/// What the nodes of one schema point into.
struct Storage {
  std::deque<json::Document> documents;
  /// The roots of the documents that references led to, by their addresses.
  std::vector<std::pair<std::string, json::Value>> fetched;
  std::deque<Node> nodes;
  std::deque<regex::Pattern> patterns;
  std::deque<Scope> scopes;
};

/// A compiled schema. Immutable, and safe to share between threads.
class Program {
 public:
  /// Throws SchemaError.
  Program(std::string_view text, const SchemaOptions& options);

  /// The root schema as it was written.
  [[nodiscard]] json::Value source() const { return source_; }
  [[nodiscard]] const Node& root() const { return *root_; }
  /// Every subschema that the root can reach. A definition that nothing uses is not compiled.
  [[nodiscard]] const std::deque<Node>& nodes() const { return storage_.nodes; }

  /// Whether `name` stands under `properties` or `required` in any of the nodes.
  [[nodiscard]] bool declares(std::string_view name) const { return names_.contains(name); }
  /// The same, for the subschemas that apply to the root instance.
  [[nodiscard]] bool declares_at_root(std::string_view name) const {
    return root_names_.contains(name);
  }
  [[nodiscard]] bool declares_fields_at_root() const { return !root_names_.empty(); }

  /// Set for a document that cannot have been meant as a schema.
  [[nodiscard]] const std::optional<SchemaError>& mistake() const { return mistake_; }

  /// Compiles the text that `rewrite` gives for each of this schema's documents, with the same
  /// options. Throws SchemaError.
  [[nodiscard]] Schema rewritten(const std::function<std::string(json::Value)>& rewrite) const;

 private:
  SchemaOptions options_;  // Without the resolver, which may not outlive the compiling.
  Storage storage_;
  json::Value document_;  // With any tool definition around the schema.
  json::Value source_;
  const Node* root_ = nullptr;
  NameTable names_;
  NameTable root_names_;
  std::optional<SchemaError> mistake_;
};

}  // namespace holdform::schema
