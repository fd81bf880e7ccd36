#include "schema/meta_schemas.hpp"

#include <array>

#include "json/writer.hpp"

namespace holdform::schema {

namespace {

/// In the order of Draft.
constexpr std::array<std::string_view, 5> folders{"draft-04/", "draft-06/", "draft-07/",
                                                  "draft/2019-09/", "draft/2020-12/"};

struct Part {
  std::string_view name;
  Vocabulary vocabulary;
  Draft first = Draft::draft2019_09;
  Draft last = Draft::draft2020_12;
  bool by_default = true;

  [[nodiscard]] bool is_in(Draft draft) const { return first <= draft && draft <= last; }
};

constexpr std::array<Part, 9> parts{{
    {"core", Vocabulary::core},
    {"applicator", Vocabulary::applicator},
    {"unevaluated", Vocabulary::unevaluated, Draft::draft2020_12},
    {"validation", Vocabulary::validation},
    {"meta-data", Vocabulary::meta_data},
    {"format", Vocabulary::format, Draft::draft2019_09, Draft::draft2019_09},
    {"format-annotation", Vocabulary::format, Draft::draft2020_12},
    {"format-assertion", Vocabulary::format, Draft::draft2020_12, Draft::draft2020_12, false},
    {"content", Vocabulary::content},
}};

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// An address on the standard's site: the draft's folder, if any, and what follows it.
struct Address {
  std::optional<Draft> draft;
  std::string_view rest;
};

std::optional<Address> read_address(std::string_view uri) {
  if (!consume(uri, "https://")) consume(uri, "http://");
  consume(uri, "www.");
  if (!consume(uri, "json-schema.org/")) return std::nullopt;
  while (uri.ends_with('#') || uri.ends_with('/')) uri.remove_suffix(1);
  for (std::size_t index = 0; index < folders.size(); ++index) {
    if (consume(uri, folders[index])) return Address{static_cast<Draft>(index), uri};
  }
  return Address{std::nullopt, uri};
}

const Part* find_part(const std::optional<Address>& address, std::string_view folder) {
  if (!address || !address->draft || !address->rest.starts_with(folder)) return nullptr;
  for (const Part& part : parts) {
    if (part.name == address->rest.substr(folder.size()) && part.is_in(*address->draft))
      return &part;
  }
  return nullptr;
}

/// Writes the meta-schema of a draft, or of one of its vocabularies.
class Generator {
 public:
  Generator(Draft draft, const Part* part) : draft_(draft), part_(part) {}

  std::string text() && {
    out_.begin_object().key("$schema").string(base() + "schema");
    const std::string name = part_ != nullptr ? "meta/" + std::string(part_->name) : "schema";
    out_.key(draft_ == Draft::draft4 ? "id" : "$id").string(base() + name);
    out_.key("type").raw(draft_ == Draft::draft4 ? R"("object")" : R"(["object","boolean"])");
    if (has_vocabularies()) write_vocabularies();
    out_.key("properties").begin_object();
    for (const Keyword& keyword : keywords()) {
      if (describes(keyword)) out_.key(keyword.name).raw(rule(keyword));
    }
    out_.end_object();
    if (draft_ == Draft::draft4) {
      out_.key("dependencies")
          .raw(R"({"exclusiveMinimum":["minimum"],"exclusiveMaximum":["maximum"]})");
    }
    write_definitions();
    out_.end_object();
    return std::move(text_);
  }

 private:
  [[nodiscard]] bool has_vocabularies() const { return draft_ >= Draft::draft2019_09; }

  [[nodiscard]] std::string base() const {
    return std::string(has_vocabularies() ? "https" : "http") + "://json-schema.org/" +
           std::string(folders[static_cast<std::size_t>(draft_)]);
  }

  [[nodiscard]] bool describes(const Keyword& keyword) const {
    const Vocabulary own = part_ != nullptr ? part_->vocabulary : Vocabulary::retained;
    return keyword.is_in(draft_) && (!has_vocabularies() || keyword.vocabulary_in(draft_) == own);
  }

  void write_vocabularies() {
    if (draft_ == Draft::draft2020_12) {
      out_.key("$dynamicAnchor").string("meta");
    } else {
      out_.key("$recursiveAnchor").boolean(true);
    }
    if (part_ != nullptr) return;
    out_.key("allOf").begin_array();
    for (const Part& part : parts) {
      if (!part.by_default || !part.is_in(draft_)) continue;
      out_.begin_object().key("$ref").string("meta/" + std::string(part.name)).end_object();
    }
    out_.end_array();
  }

  /// Other schemas point at these names.
  void write_definitions() {
    const std::string count = draft_ == Draft::draft4 ? "positiveInteger" : "nonNegativeInteger";
    out_.key(has_vocabularies() ? "$defs" : "definitions").begin_object();
    out_.key(count)
        .raw(rule(KeywordType::count))
        .key(count + "Default0")
        .raw(rule(KeywordType::count));
    out_.key("schemaArray")
        .raw(rule(KeywordType::schemas))
        .key("stringArray")
        .raw(rule(KeywordType::names));
    out_.key("simpleTypes").raw(type_names);
    if (draft_ == Draft::draft2020_12) {
      out_.key("anchorString")
          .raw(rule(KeywordType::anchor))
          .key("uriString")
          .raw(rule(KeywordType::uri));
      out_.key("uriReferenceString").raw(rule(KeywordType::reference));
    }
    out_.end_object();
  }

  static std::string either(const std::string& first, const std::string& second) {
    return R"({"anyOf":[)" + first + "," + second + "]}";
  }
  static std::string map_of(const std::string& value) {
    return R"({"type":"object","additionalProperties":)" + value + "}";
  }
  static std::string string_in(const std::string& format) {
    return R"({"type":"string","format":")" + format + "\"}";
  }

  [[nodiscard]] std::string rule(const Keyword& keyword) const {
    if (draft_ != Draft::draft4) return rule(keyword.keyword_type);
    if (keyword.key == Key::additional_items || keyword.key == Key::additional_properties) {
      return either(rule(KeywordType::flag), rule(KeywordType::schema));
    }
    if (keyword.key == Key::enumeration)
      return R"({"type":"array","minItems":1,"uniqueItems":true})";
    return rule(keyword.keyword_type);
  }

  [[nodiscard]] std::string subschema() const {
    if (draft_ == Draft::draft2020_12) return R"({"$dynamicRef":"#meta"})";
    return has_vocabularies() ? R"({"$recursiveRef":"#"})" : R"({"$ref":"#"})";
  }

  [[nodiscard]] std::string rule(KeywordType keyword_type) const {
    const bool oldest = draft_ == Draft::draft4;
    const bool newest = draft_ == Draft::draft2020_12;
    switch (keyword_type) {
      case KeywordType::any: break;
      case KeywordType::text: return R"({"type":"string"})";
      case KeywordType::flag: return R"({"type":"boolean"})";
      case KeywordType::number: return R"({"type":"number"})";
      case KeywordType::positive:
        return R"({"type":"number","exclusiveMinimum":)" +
               std::string(oldest ? R"(true,"minimum":0})" : "0}");
      case KeywordType::count: return R"({"type":"integer","minimum":0})";
      case KeywordType::list: return R"({"type":"array"})";
      case KeywordType::names:
        return R"({"type":"array","uniqueItems":true,"items":{"type":"string"})" +
               std::string(oldest ? R"(,"minItems":1})" : "}");
      case KeywordType::type:
        return either(type_names, R"({"type":"array","minItems":1,"uniqueItems":true,"items":)" +
                                      std::string(type_names) + "}");
      case KeywordType::pattern: return string_in("regex");
      case KeywordType::uri: return oldest ? rule(KeywordType::text) : string_in("uri");
      case KeywordType::reference:
        return oldest ? rule(KeywordType::text) : string_in("uri-reference");
      case KeywordType::identifier:
        return has_vocabularies() ? R"({"type":"string","pattern":"^[^#]*#?$"})"
                                  : rule(KeywordType::reference);
      case KeywordType::anchor:
        return newest ? R"({"type":"string","pattern":"^[A-Za-z_][\\w.-]*$"})"
                      : R"({"type":"string","pattern":"^[A-Za-z][\\w.:-]*$"})";
      case KeywordType::exclusive_bound:
        return rule(oldest ? KeywordType::flag : KeywordType::number);
      case KeywordType::flag_map: return map_of(rule(KeywordType::flag));
      case KeywordType::names_map: return map_of(rule(KeywordType::names));
      case KeywordType::schema: return subschema();
      case KeywordType::schemas:
        return R"({"type":"array","minItems":1,"items":)" + subschema() + "}";
      case KeywordType::schema_or_tuple:
        return newest ? subschema() : either(subschema(), rule(KeywordType::schemas));
      case KeywordType::schema_map: return map_of(subschema());
      case KeywordType::dependency_map:
        return map_of(either(subschema(), rule(KeywordType::names)));
    }
    return "{}";
  }

  static constexpr const char* type_names =
      R"({"enum":["null","boolean","integer","number","string","array","object"]})";

  Draft draft_;
  const Part* part_;
  std::string text_;
  json::Writer out_{text_};
};

}  // namespace

std::optional<Draft> find_draft(std::string_view uri, Draft unversioned) {
  const std::optional<Address> address = read_address(uri);
  if (!address || (address->rest != "schema" && address->rest != "hyper-schema"))
    return std::nullopt;
  return address->draft.value_or(unversioned);
}

std::optional<Vocabulary> find_vocabulary(std::string_view uri) {
  const Part* const part = find_part(read_address(uri), "vocab/");
  return part != nullptr ? std::optional(part->vocabulary) : std::nullopt;
}

std::optional<std::string> find_meta_schema(std::string_view uri) {
  const std::optional<Address> address = read_address(uri);
  const Part* const part = find_part(address, "meta/");
  if (!address || (part == nullptr && address->rest != "schema")) return std::nullopt;
  return Generator(address->draft.value_or(Draft::draft2020_12), part).text();
}

}  // namespace holdform::schema
