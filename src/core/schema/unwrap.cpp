// An object that constrains anything is a schema. Only one that would accept every value is
// searched for a schema inside, so no working schema is ever taken for a wrapper.

#include "schema/unwrap.hpp"

#include <algorithm>
#include <array>

#include "schema/keywords.hpp"

namespace holdform::schema {

namespace {

using namespace std::string_view_literals;

/// Keys whose value is the schema.
constexpr std::array schema_keys{"schema"sv,
                                 "parameters"sv,
                                 "input_schema"sv,
                                 "inputSchema"sv,
                                 "parametersJsonSchema"sv,
                                 "parameters_json_schema"sv,
                                 "responseSchema"sv,
                                 "response_schema"sv,
                                 "responseJsonSchema"sv,
                                 "response_json_schema"sv};
/// Keys whose value is a further wrapper, or a list of them.
constexpr std::array wrapper_keys{"function"sv,
                                  "functions"sv,
                                  "tools"sv,
                                  "toolSpec"sv,
                                  "functionDeclarations"sv,
                                  "function_declarations"sv,
                                  "json_schema"sv,
                                  "response_format"sv,
                                  "text"sv,
                                  "format"sv,
                                  "output_config"sv,
                                  "output_format"sv,
                                  "generationConfig"sv,
                                  "generation_config"sv,
                                  "json"sv};
/// Those of them whose value may also be the schema itself.
constexpr std::array direct_keys{"json_schema"sv, "format"sv, "json"sv};
constexpr std::array wrapper_types{"function"sv, "json_schema"sv, "custom"sv, "json_object"sv};
constexpr std::array gemini_lists{"functionDeclarations"sv, "function_declarations"sv};
constexpr std::array open_api_keys{"responseSchema"sv, "response_schema"sv};
/// Keywords that people put beside `parameters` by mistake.
constexpr std::array stray_keys{"required"sv, "additionalProperties"sv, rules_keyword};

bool among(std::span<const std::string_view> names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// What the members of an object say about it.
struct Survey {
  bool constrains = false;
  bool has_tool_marks = false;
  std::optional<json::Member> stray;
  std::vector<json::Member> holders;
};

Survey survey(json::Value object) {
  Survey found;
  for (const json::Member member : object.members()) {
    const std::string_view name = member.name();
    const Keyword* const keyword = find_keyword(name);
    if ((among(schema_keys, name) && !member.value.is_null()) ||
        (among(wrapper_keys, name) && member.value.is_container())) {
      found.holders.push_back(member);
    } else if ((name == "type" && among(wrapper_types, member.value.string())) ||
               (name == "name" && member.value.is_string())) {
      found.has_tool_marks = true;
    } else if (among(stray_keys, name)) {
      found.stray = member;
    } else if (keyword != nullptr && keyword->constrains()) {
      found.constrains = true;
    }
  }
  if (found.stray && !(found.has_tool_marks && !found.holders.empty())) found.constrains = true;
  return found;
}

json::Value only_item(json::Value list, const Sources& sources) {
  if (list.size() == 1) return *list.items().begin();
  if (list.size() == 0) sources.refuse(list, "an empty list holds no schema");
  sources.refuse(list, "this is a list of " + std::to_string(list.size()) +
                           " tools or values; give a file with one schema or one tool");
}

json::Member only_holder(json::Value wrapper, const Survey& found, const Sources& sources) {
  if (found.holders.empty()) {
    sources.refuse(
        wrapper,
        "this holds no schema that constrains anything. If it is an example of an answer, give a "
        "schema in its place; a tool definition or a response format needs one inside it");
  }
  if (found.holders.size() > 1) {
    sources.refuse(found.holders[1].key, "both " + cite(found.holders[0].name()) + " and " +
                                             cite(found.holders[1].name()) +
                                             " may hold the schema; keep one of them");
  }
  if (found.stray) {
    sources.refuse(found.stray->key, cite(found.stray->name()) +
                                         " has no effect here; move it into " +
                                         cite(found.holders[0].name()));
  }
  return found.holders.front();
}

bool has_capital_type(json::Value schema) {
  const std::string_view type = schema.find("type").value_or(json::Value()).string();
  return !type.empty() &&
         std::all_of(type.begin(), type.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace

Unwrapped unwrap(json::Value root, const Sources& sources) {
  json::Value value = root;
  std::string_view key;
  bool in_gemini_list = false;
  while (true) {
    if (value.is_array() && !among(schema_keys, key)) value = only_item(value, sources);
    const bool is_root = value.node() == root.node();
    if (!value.is_object()) {
      if (is_root) return {root};
      sources.refuse(value, "expected a schema or a tool definition, not " + cite(value));
    }
    const Survey found = survey(value);
    if (is_root && (found.constrains ||
                    (found.holders.empty() && (!found.has_tool_marks || root.find("$schema")))))
      return {root};
    if (found.constrains) {
      if (key.empty())
        sources.refuse(root, "a schema must be an object or a boolean, not an array");
      if (!among(schema_keys, key) && !among(direct_keys, key)) {
        sources.refuse(value, "a schema has no effect under " + cite(key) +
                                  "; fields belong under \"properties\"");
      }
      return {value, has_capital_type(value) || among(open_api_keys, key) ||
                         (in_gemini_list && key == "parameters")};
    }
    const json::Member holder = only_holder(value, found, sources);
    // Inside `parameters`, a key such as "text" is a misplaced property, not another wrapper.
    if (among(schema_keys, key) && holder.name() != "json") {
      sources.refuse(value, cite(key) + " constrains nothing; fields belong under \"properties\"");
    }
    key = holder.name();
    in_gemini_list |= among(gemini_lists, key);
    value = holder.value;
  }
}

}  // namespace holdform::schema
