#include "logs/attributes.hpp"

#include <algorithm>
#include <string>

#include "json/writer.hpp"
#include "logs/dotted_keys.hpp"
#include "logs/messages.hpp"

namespace holdform::logs {

namespace {

void write_pairs(const Cursor& pairs, json::Writer& out);

/// OTLP wraps each value in an object that names its type.
void write_any_value(const Cursor& any, json::Writer& out) {
  if (const Cursor list = any["arrayValue"]) {
    out.begin_array();
    for (const Cursor& item : list["values"].items()) write_any_value(item, out);
    out.end_array();
  } else if (const Cursor pairs = any["kvlistValue"]) {
    write_pairs(pairs["values"], out);
  } else if (const std::string_view digits = any["intValue"].text();
             !digits.empty() && digits.find_first_not_of("-0123456789") == std::string_view::npos) {
    out.raw(digits);
  } else if (any->is_object() && any->size() == 1) {
    out.value((*any->members().begin()).value);
  } else if (any->is_object()) {
    out.null();
  } else {
    out.value(any.value());  // Jaeger names the type beside the value.
  }
}

void write_pairs(const Cursor& pairs, json::Writer& out) {
  out.begin_object();
  for (const Cursor& pair : pairs.items()) {
    out.key(pair["key"].text());
    write_any_value(pair["value"], out);
  }
  out.end_object();
}

bool has_key_of_a_convention(const Cursor& object) {
  const auto members = object->members();
  return std::any_of(members.begin(), members.end(), [](json::Member member) {
    const std::string_view key = member.name();
    return key.starts_with("gen_ai.") || key.starts_with("openinference.") ||
           key.starts_with("langfuse.") || key == "ai.operationId";
  });
}

/// MLflow writes each value as JSON in a string, even if it is a string itself.
Cursor decoded(const Cursor& attributes, Unpacker& unpacker) {
  std::string text;
  json::Writer out(text);
  json::Document inner;
  out.begin_object();
  for (const json::Member member : attributes->members()) {
    const std::string_view json = member.value.string();
    const bool is_quoted = json.starts_with('"') && !inner.read(json);
    out.key(member.name()).value(is_quoted ? inner.root() : member.value);
  }
  out.end_object();
  return unpacker.parse(text);
}

}  // namespace

Cursor attributes_of(const Cursor& owner, Unpacker& unpacker) {
  if (has_key_of_a_convention(owner)) return owner;
  Cursor attributes = unpacker.open(at_dotted(owner, "attributes", unpacker));
  if (!attributes) attributes = unpacker.open(owner["span_attributes"]);
  if (!attributes && owner["tags"].item(0)["key"]) attributes = owner["tags"];
  if (!attributes) attributes = unpacker.open(unpacker.open(owner["metadata"])["attributes"]);
  if (attributes->is_array()) {
    std::string text;
    json::Writer out(text);
    write_pairs(attributes, out);
    attributes = unpacker.parse(text);
  }
  const bool is_encoded = attributes["mlflow.spanType"].text().starts_with('"');
  return is_encoded ? decoded(attributes, unpacker) : attributes;
}

Cursor body_of(const Cursor& event, Unpacker& unpacker) {
  const Cursor body = event["body"];
  if (!has_any(body, {"kvlistValue", "stringValue"})) return unpacker.open(body);
  std::string text;
  json::Writer out(text);
  write_any_value(body, out);
  return unpacker.open(unpacker.parse(text));
}

}  // namespace holdform::logs
