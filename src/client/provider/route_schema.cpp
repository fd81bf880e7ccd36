#include "provider/route_schema.hpp"

#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// A model can read any keyword, but cannot follow a reference to another file.
dialect::Dialect dialect_for_reading() {
  dialect::Dialect shown{.name = std::string(shown_dialect)};
  shown.keywords["*"].support = dialect::Support::enforced;
  shown.keywords["x-rules"].support = dialect::Support::rejected;
  shown.rules.other_formats = dialect::Support::enforced;
  shown.rules.external_refs = false;
  return shown;
}

/// Where `keys_are_names`, "x-rules" is the name of a property or a definition.
void write_without(std::initializer_list<std::string_view> dropped, json::Writer& out,
                   json::Value value, bool keys_are_names) {
  if (value.is_array()) {
    out.begin_array();
    for (const json::Value item : value.items()) write_without(dropped, out, item, false);
    out.end_array();
    return;
  }
  if (!value.is_object()) {
    out.value(value);
    return;
  }
  out.begin_object();
  for (const json::Member member : value.members()) {
    const std::string_view keyword = keys_are_names ? "" : member.name();
    if (text::is_one_of(keyword, {"const", "enum", "default", "examples"})) {
      out.key(keyword).value(member.value);
    } else if (!text::is_one_of(keyword, dropped)) {
      write_without(
          dropped, out.key(member.name()), member.value,
          text::is_one_of(keyword, {"properties", "patternProperties", "$defs", "definitions",
                                    "dependencies", "dependentSchemas", "dependentRequired"}));
    }
  }
  out.end_object();
}

}  // namespace

compile::Compilation compile_for(const Schema& schema, const Route& route,
                                 compile::Options options) {
  const dialect::Dialect* const built_in = dialect::find_built_in(route.dialect);
  if (built_in == nullptr && route.dialect != shown_dialect) {
    throw compile::Refusal("there is no dialect " + json::quoted(route.dialect));
  }
  dialect::Dialect target = built_in != nullptr ? *built_in : dialect_for_reading();
  // A tool's input is an object everywhere, even where a response may be anything.
  if (route.mode == Mode::tool) target.rules.root_object = true;
  // In a prompt, a keyword is only words.
  options.enforce_limits |= built_in == nullptr;
  return {schema, target, options};
}

std::string without_rules(const Schema& schema) {
  std::string text;
  json::Writer out(text);
  write_without({"x-rules", "x-compare"}, out, schema.source(), false);
  return text;
}

std::string without_comparisons(json::Value schema) {
  std::string text;
  json::Writer out(text);
  write_without({"x-compare"}, out, schema, false);
  return text;
}

}  // namespace holdform::provider
