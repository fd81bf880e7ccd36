// JSON Schema ignores keys that it does not know, so almost any JSON object is a schema, and one
// that accepts everything. People hand over an example of an answer, or a whole OpenAPI document,
// and every response is then "valid".
//
// Such a document is known by two things together: it lets every object pass, and it holds
// something that says it was meant to do more. `{"vendor": "Acme", "items": [{"sku": "A"}]}` is
// one, for `items` checks only arrays and `vendor` is no keyword. `{}`, `true`, `{"description":
// "Any JSON"}` and `{"type": "object", "vendor": "Acme"}` are not.
#include "schema/mistaken.hpp"

#include <vector>

#include "schema/keywords.hpp"
#include "schema/sources.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::schema {

namespace {

bool can_refuse_an_object(const Keyword& keyword) {
  const bool is_for_other_types =
      keyword.key >= Key::prefix_items && keyword.key <= Key::unevaluated_items;
  return keyword.constrains() && !is_for_other_types;
}

/// What tools add to real schemas.
bool is_an_extension(std::string_view name) {
  return name.starts_with("x-") || name.starts_with('$') ||
         text::is_one_of(name, {"nullable", "example", "discriminator", "markdownDescription"});
}

Mistake example_with(json::Member field) {
  return {
      field.key,
      "this looks like an example of an answer, and as a schema it would accept every object: " +
          cite(field.name()) +
          (find_keyword(field.name()) == nullptr ? " is no keyword of JSON Schema"
                                                 : " checks nothing") +
          ". A schema names its \"type\", and lists its fields under \"properties\""};
}

/// As in {"items": [{"sku": "A"}]}, {"title": {"type": "string"}} and {"id": 7}.
std::optional<Mistake> find_field_named_like(const Keyword& keyword, json::Member member) {
  if (keyword.key == Key::items) {
    const bool is_list = member.value.is_array() && member.value.size() > 0;
    return find_mistaken_document(is_list ? *member.value.items().begin() : member.value);
  }
  const bool takes_text =
      keyword.key == Key::legacy_id || keyword.key == Key::title || keyword.key == Key::description;
  if (!takes_text || member.value.is_string() || member.value.is_null()) return std::nullopt;
  return example_with(member);
}

}  // namespace

std::string names_in(json::Value object) {
  constexpr std::size_t most_names = 40;
  std::vector<std::string> names;
  for (const json::Member member : object.members()) names.push_back(cite(member.name()));
  return text::listing(names, most_names);
}

std::optional<Mistake> find_mistaken_document(json::Value root) {
  std::optional<Mistake> foreign;
  std::optional<Mistake> misused;
  std::optional<json::Member> id;
  std::optional<json::Member> definitions;
  bool constrains = false;
  for (const json::Member member : root.members()) {
    const Keyword* const keyword = find_keyword(member.name());
    if (member.name() == rules_keyword) return std::nullopt;
    if (keyword == nullptr) {
      if (!foreign && !is_an_extension(member.name())) foreign = example_with(member);
    } else if (can_refuse_an_object(*keyword)) {
      return std::nullopt;
    } else if (keyword->key == Key::defs || keyword->key == Key::definitions) {
      definitions = member;
    } else {
      constrains |= keyword->constrains();
      if (keyword->key == Key::legacy_id) id = member;
      if (!misused) misused = find_field_named_like(*keyword, member);
    }
  }
  if (root.find("openapi") || root.find("swagger") || root.find("asyncapi")) {
    const std::string place = definitions ? "/definitions" : "/components/schemas";
    const json::Value schemas = root.at(place).value_or(json::Value());
    return Mistake{root,
                   "this is an OpenAPI or AsyncAPI document, and as a schema it would accept every "
                   "answer; choose one of its schemas with FILE#" +
                       place + "/NAME" +
                       (schemas.size() == 0 ? "" : ". The names are " + names_in(schemas))};
  }
  if (foreign || misused) return foreign ? foreign : misused;
  if (definitions && !constrains) {
    return Mistake{definitions->key,
                   "this schema uses none of its definitions, so it would accept every answer; "
                   "choose one with \"$ref\": \"#/" +
                       std::string(definitions->name()) + "/NAME\""};
  }
  if (id && !constrains && !root.find("$schema")) return example_with(*id);
  return std::nullopt;
}

}  // namespace holdform::schema
