// Schema resources, their identifiers and anchors, and where references lead.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "holdform/json.hpp"
#include "holdform/schema.hpp"
#include "schema/keywords.hpp"
#include "schema/lookup.hpp"
#include "schema/sources.hpp"

namespace holdform::schema {

/// A document, or a subschema with an identifier of its own.
struct Resource {
  struct Anchor {
    std::string_view name;
    json::Value schema;
  };

  json::Value root;
  std::string uri;
  /// Where its document was found.
  std::string location;
  KeywordRules keyword_rules;
  /// Set if `id` made this a resource: the one it would belong to without that. Authors often
  /// take `id` for a label, and write pointers from the top of the document.
  const Resource* enclosing = nullptr;
  std::unordered_multimap<std::string_view, json::Value> anchors;
  /// `$recursiveAnchor` has the empty name.
  std::vector<Anchor> dynamic_anchors;
};

struct Subschema {
  json::Value value;
  const Resource* resource;
};

using Fetched = std::unordered_map<std::string, std::optional<json::Value>>;

class Resources {
 public:
  Resources(Sources& sources, const SchemaOptions& options)
      : sources_(sources), options_(options) {}

  /// Finds the resources and anchors of a document.
  Subschema add(json::Value root, const std::string& location, KeywordRules keyword_rules);
  /// `value` is a subschema directly inside `parent`.
  [[nodiscard]] Subschema inside(const Resource& parent, json::Value value) const;
  /// Where the string `reference` leads. Throws SchemaError.
  Subschema follow(const Resource& from, json::Value reference);
  /// The documents that were asked for by their address, and the root of each that exists.
  [[nodiscard]] const Fetched& fetched() const { return fetched_; }

 private:
  /// The children of a large container, so that a pointer takes one step through it.
  struct Children {
    NameTable names;
    std::vector<json::Value> values;
  };

  Resource& identify(json::Value schema, Resource& parent);
  void add_anchors(json::Value schema, Resource& resource) const;
  KeywordRules dialect_of(json::Value schema, KeywordRules inherited);
  std::optional<json::Value> fetch(const std::string& uri);
  const Resource* find(const std::string& uri, const Resource& from, json::Value reference);
  std::optional<Subschema> find_fragment(const Resource& resource, std::string_view fragment,
                                         json::Value reference);
  std::optional<json::Value> child(json::Value parent, const std::string& token);

  Sources& sources_;
  const SchemaOptions& options_;
  std::deque<Resource> resources_;
  std::unordered_multimap<std::string, const Resource*> by_uri_;
  std::unordered_map<const json::detail::Node*, const Resource*> by_root_;
  Fetched fetched_;
  std::unordered_map<const json::detail::Node*, Children> children_;
};

}  // namespace holdform::schema
