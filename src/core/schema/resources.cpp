// Finds what a document identifies. references.cpp follows references to it.

#include "schema/resources.hpp"

#include "schema/meta_schemas.hpp"
#include "schema/uri.hpp"

namespace holdform::schema {

namespace {

constexpr int longest_meta_schema_chain = 16;
/// Each nested identifier repeats its base, so without a bound memory could grow as a square.
constexpr std::size_t longest_uri = 8192;

/// Definitions hold subschemas under either name, whatever the draft.
KeywordType shape_of(std::string_view name, const KeywordRules& keyword_rules) {
  if (name == "$defs") return KeywordType::schema_map;
  const Keyword* const keyword = keyword_rules.find(name);
  return keyword != nullptr ? keyword->keyword_type : KeywordType::any;
}

template <typename Visit>
void for_each_subschema(json::Value schema, const KeywordRules& keyword_rules, Visit visit) {
  for (const json::Member member : schema.members()) {
    if (!member.value.is_container()) continue;
    const KeywordType keyword_type = shape_of(member.name(), keyword_rules);
    if (keyword_type == KeywordType::schema_map || keyword_type == KeywordType::dependency_map) {
      for (const json::Member entry : member.value.members()) visit(entry.value);
    } else if (keyword_type == KeywordType::schema || keyword_type == KeywordType::schemas ||
               keyword_type == KeywordType::schema_or_tuple) {
      visit(member.value);
      for (const json::Value item : member.value.items()) visit(item);
    }
  }
}

bool may_identify(json::Value schema) {
  for (const json::Member member : schema.members()) {
    const std::string_view name = member.name();
    if (name == "id" || (name.starts_with('$') && name != "$ref")) return true;
  }
  return false;
}

std::optional<json::Value> keyword_in(json::Value schema, std::string_view name,
                                      const KeywordRules& keyword_rules) {
  return keyword_rules.find(name) != nullptr ? schema.find(name) : std::nullopt;
}

unsigned read_vocabularies(json::Value listed, const Sources& sources) {
  unsigned vocabularies = bit(Vocabulary::core) | bit(Vocabulary::retained);
  for (const json::Member entry : listed.members()) {
    if (const std::optional<Vocabulary> known = find_vocabulary(entry.name())) {
      vocabularies |= bit(*known);
    } else if (entry.value.is_true()) {
      sources.refuse(entry.key,
                     "the required vocabulary " + cite(entry.name()) + " is not supported");
    }
  }
  return vocabularies;
}

}  // namespace

Subschema Resources::add(json::Value root, const std::string& location,
                         KeywordRules keyword_rules) {
  Resource& document =
      resources_.emplace_back(Resource{root, location, location, dialect_of(root, keyword_rules)});
  by_uri_.emplace(location, &document);

  std::vector<std::pair<json::Value, Resource*>> pending{{root, &document}};
  while (!pending.empty()) {
    const json::Value schema = pending.back().first;
    Resource* resource = pending.back().second;
    pending.pop_back();
    if (may_identify(schema)) {
      resource = &identify(schema, *resource);
      add_anchors(schema, *resource);
    }
    for_each_subschema(schema, resource->keyword_rules, [&](json::Value inner) {
      if (inner.is_object()) pending.emplace_back(inner, resource);
    });
  }
  return {root, &document};
}

/// The resource that `schema` belongs to: a new one, if it has an identifier.
Resource& Resources::identify(json::Value schema, Resource& parent) {
  const bool is_root = schema.node() == parent.root.node();
  if (!schema.find("$id") && !schema.find("id")) return parent;
  const KeywordRules keyword_rules =
      is_root ? parent.keyword_rules : dialect_of(schema, parent.keyword_rules);
  std::optional<json::Value> id = keyword_in(schema, "$id", keyword_rules);
  const bool outdated = !id;
  if (!id) id = keyword_in(schema, "id", keyword_rules);
  if (!id || !id->is_string()) return parent;
  if (!is_root && keyword_rules.ref_hides_siblings() && schema.find("$ref")) return parent;

  const Reference reference = split_fragment(id->string());
  Resource* resource = &parent;
  if (!reference.address.empty()) {
    std::string uri = resolve_uri(parent.uri, reference.address);
    if (uri.size() > longest_uri) sources_.refuse(*id, "the identifier is too long");
    if (uri != parent.uri) {
      if (!is_root) {
        resource = &resources_.emplace_back(Resource{schema, {}, parent.location, keyword_rules});
        if (outdated)
          resource->enclosing = parent.enclosing != nullptr ? parent.enclosing : &parent;
        by_root_.emplace(schema.node(), resource);
      }
      resource->uri = uri;
      by_uri_.emplace(std::move(uri), resource);
    }
  }
  if (!reference.fragment.empty()) resource->anchors.emplace(reference.fragment, schema);
  return *resource;
}

void Resources::add_anchors(json::Value schema, Resource& resource) const {
  for (const json::Member member : schema.members()) {
    const Keyword* const keyword = resource.keyword_rules.find(member.name());
    if (keyword == nullptr) continue;
    const std::string_view name = member.value.string();
    if (keyword->keyword_type == KeywordType::anchor && !name.empty()) {
      resource.anchors.emplace(name, schema);
      if (keyword->key == Key::dynamic_anchor) resource.dynamic_anchors.push_back({name, schema});
    } else if (keyword->key == Key::recursive_anchor && member.value.is_true() &&
               schema.node() == resource.root.node()) {
      resource.dynamic_anchors.push_back({{}, schema});
    }
  }
}

/// Follows `$schema` through custom meta-schemas until it names a draft.
KeywordRules Resources::dialect_of(json::Value schema, KeywordRules inherited) {
  const std::optional<json::Value> written = schema.find("$schema");
  if (!written) return inherited;
  if (!written->is_string())
    sources_.refuse(*written, "\"$schema\" must be a string, not " + cite(*written));

  KeywordRules keyword_rules{.draft = options_.draft, .open_api = inherited.open_api};
  std::optional<json::Value> vocabularies;
  std::optional<json::Value> named = written;
  for (int step = 0; named && step < longest_meta_schema_chain; ++step) {
    if (const std::optional<Draft> draft = find_draft(named->string(), options_.draft)) {
      keyword_rules.draft = *draft;
      // The address without a version says no more than leaving `$schema` out.
      keyword_rules.declared =
          find_draft(named->string(), Draft::draft4) == find_draft(named->string(), Draft::draft7);
      break;
    }
    const auto meta_schema = fetch(std::string(split_fragment(named->string()).address));
    if (!meta_schema) {
      sources_.refuse(
          *named,
          "unknown \"$schema\" " + cite(*named) +
              ": the drafts are 4, 6, 7, 2019-09 and 2020-12. Nothing is "
              "downloaded" +
              (options_.resolve ? "; give a custom meta-schema with --ref-dir URI=DIR" : ""));
    }
    if (!vocabularies) vocabularies = meta_schema->find("$vocabulary");
    named = meta_schema->find("$schema");
  }
  if (vocabularies && keyword_rules.draft >= Draft::draft2019_09) {
    keyword_rules.vocabularies = read_vocabularies(*vocabularies, sources_);
  }
  return keyword_rules;
}

std::optional<json::Value> Resources::fetch(const std::string& uri) {
  if (const auto known = fetched_.find(uri); known != fetched_.end()) return known->second;
  std::optional<std::string> text = find_meta_schema(uri);
  if (!text && options_.resolve) text = options_.resolve(uri);
  return fetched_[uri] = text ? std::optional(sources_.read(uri, *text)) : std::nullopt;
}

Subschema Resources::inside(const Resource& parent, json::Value value) const {
  const auto own = by_root_.find(value.node());
  return {value, own != by_root_.end() ? own->second : &parent};
}

}  // namespace holdform::schema
