#include "diagnose/schema_echo.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace holdform::diagnosis {
namespace {

using json::Member;
using json::Value;

bool is_keyword(std::string_view name) {
  return name.starts_with('$') || name.starts_with("x-") ||
         text::is_one_of(name, {"type", "properties", "required", "title", "description",
                                "additionalProperties", "definitions", "items", "anyOf", "allOf",
                                "oneOf", "enum", "default", "examples", "minItems", "maxItems"});
}

bool names_a_type(Value value) {
  return text::is_one_of(value.string(),
                         {"object", "array", "string", "number", "integer", "boolean"});
}

template <typename Test>
bool all_members(Value object, Test test) {
  return std::all_of(object.members().begin(), object.members().end(), test);
}

/// Whether `value` is the inside of the schema's `properties`: each field holds its own subschema.
bool repeats_properties(Value source, Value value) {
  const auto properties = source.find("properties");
  return properties && *properties == value;
}

/// Whether `value` has a keyword for structure that the schema does not ask for as a field.
bool has_structure_keyword(const schema::Program& program, Value value) {
  return !all_members(value, [&](const Member& member) {
    return !member.value.is_container() ||
           !text::is_one_of(member.name(), {"properties", "$defs", "definitions", "items", "anyOf",
                                            "allOf", "oneOf"}) ||
           program.declares_at_root(member.name());
  });
}

/// Whether `value` has `properties` in which a field of the schema has its own subschema again.
bool holds_subschemas(const schema::Program& program, Value value) {
  const auto properties = value.find("properties");
  return properties && !program.declares_at_root("properties") &&
         !all_members(*properties, [&](const Member& field) {
           return !program.declares_at_root(field.name()) ||
                  !(names_a_type(field.value.find("type").value_or(Value())) ||
                    field.value.find("$ref") || field.value.find("anyOf"));
         });
}

/// Whether `value` is a tool's definition around the schema. Its `name` may pass for a field.
bool defines_tool(const schema::Program& program, Value value) {
  return !all_members(value, [&](const Member& member) {
    return !member.value.is_object() ||
           !text::is_one_of(member.name(), {"parameters", "input_schema", "schema"}) ||
           program.declares(member.name()) || !holds_subschemas(program, member.value);
  });
}

bool describes_declared_fields(const schema::Program& program, Value value) {
  for (const Member member : value.find("properties").value_or(Value()).members()) {
    if (program.declares_at_root(member.name())) return true;
  }
  return false;
}

/// Whether two of the members that give `value` a structure are the same as in the schema.
bool repeats_keywords(Value source, Value value) {
  return std::ranges::count_if(value.members(), [&](const Member& member) {
           return (member.name() == "type" || member.value.is_container()) &&
                  source.find(member.name()) == member.value;
         }) >= 2;
}

}  // namespace

bool is_echo(const schema::Program& program, Value value, bool validates) {
  if (!value.is_object() || value.size() == 0) return false;
  const Member first = *value.members().begin();
  const Value source = program.source();
  if (first.value.is_object() && first.value.size() > 0 && repeats_properties(source, value)) {
    return true;
  }
  if (value.size() == source.size() && value == source) return true;
  const auto is_keyword_member = [](const Member& member) { return is_keyword(member.name()); };
  const auto is_no_field = [&](const Member& member) {
    return is_keyword(member.name()) || !program.declares_at_root(member.name());
  };
  if (holds_subschemas(program, value) && all_members(value, is_no_field)) return true;
  if (value.size() == 1 && first.value.is_object() && !program.declares(first.name()) &&
      holds_subschemas(program, first.value)) {
    return true;
  }
  if (first.name() == "name" && defines_tool(program, value)) return true;
  if (validates && !all_members(value, is_keyword_member)) return false;
  if (std::ranges::count_if(value.members(), is_keyword_member) < 2) return false;
  if (!has_structure_keyword(program, value)) return false;
  if (describes_declared_fields(program, value) || repeats_keywords(source, value)) return true;
  return !validates &&
         (value.find("$schema") || names_a_type(value.find("type").value_or(Value())));
}

}  // namespace holdform::diagnosis
