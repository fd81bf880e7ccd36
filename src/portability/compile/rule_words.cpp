#include "compile/rule_words.hpp"

#include <algorithm>
#include <array>

#include "json/builder.hpp"
#include "schema/comparison.hpp"
#include "schema/keywords.hpp"

namespace holdform::compile {
namespace {

constexpr std::array<std::string_view, 6> data_keywords = {
    "const", "enum", "default", "example", "examples", "dependentRequired"};
constexpr std::array<std::string_view, 6> naming_keywords = {
    "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies"};

bool is_among(const std::array<std::string_view, 6>& keywords, std::string_view name) {
  return std::ranges::find(keywords, name) != keywords.end();
}

void copy_schemas(json::Value value, bool keys_are_names, json::Builder& out) {
  if (!value.is_container()) return out.copy(value);
  const json::Value rules =
      keys_are_names ? json::Value() : value.find(schema::rules_keyword).value_or(json::Value());
  value.is_object() ? out.begin_object() : out.begin_array();
  for (const json::Value item : value.items()) copy_schemas(item, false, out);
  for (const json::Member member : value.members()) {
    const std::string_view keyword = keys_are_names ? "" : member.name();
    if (keyword == schema::rules_keyword || keyword == schema::compare_keyword ||
        (keyword == "description" && rules.size() > 0))
      continue;
    out.copy(member.key);
    is_among(data_keywords, keyword)
        ? out.copy(member.value)
        : copy_schemas(member.value, is_among(naming_keywords, keyword), out);
  }
  if (rules.size() > 0) {
    std::string description(value.find("description").value_or(json::Value()).string());
    for (const json::Value rule : rules.items()) append_sentence(description, rule_in_words(rule));
    out.key("description");
    out.string(description);
  }
  out.end();
}

}  // namespace

std::string rule_in_words(json::Value entry) {
  const std::string_view message = entry.find("message").value_or(json::Value()).string();
  if (!message.empty()) return std::string(message) + (message.ends_with('.') ? "" : ".");
  return "Must satisfy " + std::string(entry.find("rule").value_or(json::Value()).string()) + " .";
}

json::Document without_rules(json::Value schema) {
  json::Document copy;
  json::Builder builder(copy);
  copy_schemas(schema, false, builder);
  return copy;
}

void append_sentence(std::string& description, std::string_view sentence) {
  if (sentence.empty()) return;
  if (!description.empty()) description += description.ends_with('.') ? " " : "\n";
  description += sentence;
}

}  // namespace holdform::compile
