// The keywords that look at one type of value. Spellings of older drafts end here.

#include <algorithm>

#include "format/format.hpp"
#include "schema/compiler.hpp"
#include "text/strings.hpp"

namespace holdform::schema {

namespace {

void add_limit(NumberChecks& checks, Check check, const Origin& origin) {
  const json::Number number(origin.value.digits());
  checks.limits.push_back({check, number, origin});
  const std::optional<std::int64_t> whole = number.to_integer();
  if (!whole || check == Check::multiple_of || *whole == INT64_MIN || *whole == INT64_MAX) {
    checks.safe_max = INT64_MIN;
  } else if (check == Check::minimum || check == Check::exclusive_minimum) {
    checks.safe_min = std::max(checks.safe_min, *whole + (check == Check::minimum ? 0 : 1));
  } else {
    checks.safe_max = std::min(checks.safe_max, *whole - (check == Check::maximum ? 0 : 1));
  }
}

ObjectChecks::Property& property_named(ObjectChecks& checks, json::Value name) {
  const std::uint32_t index = checks.names.add(name.string());
  if (index == checks.properties.size()) checks.properties.push_back({name});
  return checks.properties[index];
}

void require(ObjectChecks& checks, json::Value name) {
  ObjectChecks::Property& property = property_named(checks, name);
  checks.required += property.required ? 0 : 1;
  property.required = true;
}

}  // namespace

void Compiler::add_type(Node& node, json::Value type) const {
  const bool open_api = resource_->keyword_rules.open_api;
  const auto allow = [&](json::Value name) {
    const Types found =
        open_api ? find_type(text::lowered(name.string())) : find_type(name.string());
    if (found == 0) {
      sources_.refuse(
          name, "unknown type " + cite(name) +
                    "; the types are string, number, integer, boolean, null, array and object");
    }
    node.declared |= found;
  };
  node.type_keyword = type;
  node.declared = 0;
  if (type.is_string()) allow(type);
  for (const json::Value name : type.items()) allow(name);
  if (open_api && node.source.find("nullable").value_or(json::Value()).is_true()) {
    node.declared |= types::null;
  }
}

const regex::Pattern* Compiler::pattern(json::Value source) {
  const regex::Pattern*& known = patterns_[source.string()];
  if (known != nullptr) return known;
  try {
    return known = &storage_.patterns.emplace_back(source.string());
  } catch (const regex::PatternError& error) {
    sources_.refuse(source, "bad pattern " + cite(source) + ": " + error.what());
  }
}

void Compiler::add_strings(Node& node, const Written& written) {
  node.strings = std::make_unique<StringChecks>(
      StringChecks{.length = written.size(Key::min_length, Key::max_length),
                   .pattern = written.has(Key::pattern) ? pattern(written[Key::pattern]) : nullptr,
                   .format = options_.assert_formats && written.has(Key::format)
                                 ? format::find(written[Key::format].string())
                                 : nullptr,
                   .pattern_origin = written.origin(Key::pattern),
                   .format_origin = written.origin(Key::format)});
}

void Compiler::add_numbers(Node& node, const Written& written) const {
  node.numbers = std::make_unique<NumberChecks>();
  const auto add_bound = [&](Key inclusive, Check within, Key exclusive, Check strictly_within) {
    const bool made_exclusive = written[exclusive].is_true();
    if (written.has(inclusive)) {
      add_limit(
          *node.numbers, made_exclusive ? strictly_within : within,
          {written.origin(made_exclusive ? exclusive : inclusive).keyword, written[inclusive]});
    } else if (made_exclusive) {
      sources_.refuse(written[exclusive], cite(written.origin(exclusive).keyword) +
                                              " must be a number, or stand beside " +
                                              cite(written.origin(inclusive).keyword));
    }
    if (written[exclusive].is_number())
      add_limit(*node.numbers, strictly_within, written.origin(exclusive));
  };
  add_bound(Key::minimum, Check::minimum, Key::exclusive_minimum, Check::exclusive_minimum);
  add_bound(Key::maximum, Check::maximum, Key::exclusive_maximum, Check::exclusive_maximum);
  if (written.has(Key::multiple_of))
    add_limit(*node.numbers, Check::multiple_of, written.origin(Key::multiple_of));
}

void Compiler::add_arrays(Node& node, const Written& written) {
  node.arrays = std::make_unique<ArrayChecks>();
  ArrayChecks& checks = *node.arrays;
  checks.count = written.size(Key::min_items, Key::max_items);
  if (written[Key::unique_items].is_true()) checks.unique = written.origin(Key::unique_items);

  const bool old_tuple = written[Key::items].is_array();
  if (old_tuple && written.has(Key::prefix_items)) {
    sources_.refuse(written[Key::items],
                    R"(beside "prefixItems", "items" must be one schema, not an array)");
  }
  for (const json::Value item : written[old_tuple ? Key::items : Key::prefix_items].items()) {
    checks.prefix.push_back(subschema(item));
  }
  if (written.has(Key::items) && !old_tuple) {
    checks.rest = applied(written, Key::items);
  } else if (old_tuple || written.has(Key::prefix_items)) {
    // Whoever writes a tuple in the old way means its other half too, whatever the draft.
    const std::optional<json::Value> rest = node.source.find("additionalItems");
    if (rest && (old_tuple || written.has(Key::additional_items))) {
      checks.rest = {subschema(*rest), {"additionalItems", *rest}};
    }
  }

  checks.contains = applied(written, Key::contains);
  checks.contains_evaluates = resource_->keyword_rules.draft == Draft::draft2020_12;
  checks.matches = written.size(Key::min_contains, Key::max_contains);
  if (!written.has(Key::min_contains)) {
    checks.matches.min = 1;
    checks.matches.min_origin = {"contains", {}};
  }
}

void Compiler::add_properties(ObjectChecks& checks, const Written& written) {
  checks.properties.reserve(written[Key::properties].size());
  for (const json::Member member : written[Key::properties].members()) {
    property_named(checks, member.key).node = subschema(member.value);
    const std::optional<json::Value> flag = member.value.find("required");
    if (flag && flag->is_true()) {
      require(checks, member.key);
      required_flags_.insert(flag->node());
    }
  }
  const json::Value required = written[Key::required];
  if (required.is_true() && !required_flags_.contains(required.node())) {
    sources_.refuse(required, R"("required" must be an array of strings, not true)");
  }
  for (const json::Value name : required.items()) require(checks, name);
}

void Compiler::add_objects(Node& node, const Written& written) {
  node.objects = std::make_unique<ObjectChecks>();
  ObjectChecks& checks = *node.objects;
  add_properties(checks, written);
  for (const json::Member member : written[Key::pattern_properties].members()) {
    checks.patterned.push_back({pattern(member.key), subschema(member.value)});
  }
  checks.additional = applied(written, Key::additional_properties);
  checks.property_names = applied(written, Key::property_names);
  checks.count = written.size(Key::min_properties, Key::max_properties);
  for (const Key key : {Key::dependent_required, Key::dependencies}) {
    for (const json::Member entry : written[key].members()) {
      if (!entry.value.is_array()) continue;
      const auto names = entry.value.items();
      checks.dependencies.push_back(
          {written.origin(key).keyword, entry.name(), {names.begin(), names.end()}});
    }
  }
}

}  // namespace holdform::schema
