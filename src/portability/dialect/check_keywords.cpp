#include <algorithm>

#include "dialect/checks.hpp"
#include "regex/syntax.hpp"
#include "schema/keywords.hpp"
#include "schema/sources.hpp"
#include "text/utf8.hpp"
#include "text/wording.hpp"

namespace holdform::dialect {

namespace {

using schema::cite;

std::string replacement_for(std::string_view keyword, const Checking& checking) {
  if (keyword == "oneOf" && checking.accepts("anyOf")) return R"(Use "anyOf")";
  if (keyword == "const" && checking.accepts("enum")) return R"(Use an "enum" of one value)";
  if (keyword == "allOf") return "Merge its members into one schema";
  if (keyword == "prefixItems") return "Use an object with one property for each position";
  if (keyword == "patternProperties") return "Use an array of objects with a key and a value";
  if (keyword == "$ref" || keyword == "$defs" || keyword == "definitions") {
    return "Write each definition out where it is used";
  }
  if (keyword == "additionalProperties") {
    return "Remove it; for a map, use an array of objects with a key and a value";
  }
  return constrains(keyword) && keyword != schema::rules_keyword ? describe_instead : "Remove it";
}

/// Where even `type` is not enforced, one problem at the root speaks for these.
bool gives_structure(std::string_view keyword) {
  static const Names structural{"type",  "properties", "required", "additionalProperties",
                                "items", "anyOf",      "$ref"};
  return contains(structural, keyword);
}

void check_support(const Entry& entry, const Checking& checking) {
  const KeywordEntry& listed = checking.dialect.entry(entry.keyword);
  if (listed.support == Support::rejected) {
    checking.reject("keyword", entry.key,
                    cite(entry.key) + " " + (listed.note.empty() ? "is rejected" : listed.note),
                    replacement_for(entry.keyword, checking));
  } else if (listed.support == Support::unenforced && constrains(entry.keyword) &&
             (checking.enforces("type") || !gives_structure(entry.keyword))) {
    checking.findings.add(
        Level::unenforced, "keyword", entry.key,
        cite(entry.key) + " " + (listed.note.empty() ? "is not enforced" : listed.note),
        entry.keyword == "const" && checking.enforces("enum") ? R"(Use an "enum" of one value)"
                                                              : "Check the response");
  }
}

void check_values(const Entry& entry, const Checking& checking) {
  const Rules& rules = checking.rules;
  std::vector<json::Value> values(entry.value.items().begin(), entry.value.items().end());
  if (entry.keyword == "const") values = {entry.value};
  const auto other = std::find_if(values.begin(), values.end(), [&](json::Value value) {
    return !rules.value_types.empty() && !contains(rules.value_types, name(value.type()));
  });
  if (other != values.end()) {
    checking.findings.add(rules.other_values, "value_types", *other,
                          cite(entry.key) + " works only with values of type " +
                              text::listing(rules.value_types) + ", not " + cite(*other),
                          "Write the values as strings");
  }
  std::size_t characters = 0;
  for (const json::Value value : values) characters += text::count_code_points(value.string());
  if (values.size() > rules.long_enum_values && characters > rules.max_long_enum_characters) {
    checking.reject("max_long_enum_characters", entry.key,
                    "an enum of more than " + std::to_string(rules.long_enum_values) +
                        " values may hold " + std::to_string(rules.max_long_enum_characters) +
                        " characters, and this one holds " + std::to_string(characters),
                    "Shorten the values, or list fewer");
  }
}

void check_format(const Site& site, const Entry& entry, const Checking& checking) {
  const Rules& rules = checking.rules;
  if (!site.types.empty() && !site.has_type("string")) return;
  if (contains(rules.formats, entry.value.string())) return;
  checking.findings.add(
      rules.other_formats, "formats", entry.value,
      "the format " + cite(entry.value) + " is " +
          (rules.other_formats == Support::rejected ? "rejected" : "not enforced") +
          (rules.risky_formats ? ", and has at times been rejected" : "") +
          "; those that work are " + text::listing(rules.formats),
      describe_instead);
}

bool names_unicode_property(std::string_view pattern) {
  for (std::size_t at = 0; at + 1 < pattern.size(); ++at) {
    if (pattern[at] != '\\') continue;
    ++at;
    if (pattern[at] == 'p' || pattern[at] == 'P') return true;
  }
  return false;
}

bool has_feature(std::string_view pattern, const regex::Node& tree, std::string_view feature) {
  using regex::Kind;
  if (feature == "unicode_property") return names_unicode_property(pattern);
  if (feature == "backreference") return regex::has_kind(tree, Kind::back_reference);
  if (feature == "word_boundary") return regex::has_kind(tree, Kind::word_boundary);
  return regex::has_kind(tree, Kind::look_ahead) || regex::has_kind(tree, Kind::look_behind);
}

std::size_t largest_repeat(const regex::Node& node) {
  std::size_t largest = 0;
  if (node.kind == regex::Kind::repeat)
    largest = node.max == regex::unbounded ? node.min : node.max;
  for (const regex::Node& child : node.children) largest = std::max(largest, largest_repeat(child));
  return largest;
}

void check_pattern(json::Value value, const Checking& checking) {
  const Rules& rules = checking.rules;
  const std::string_view pattern = value.string();
  if (rules.anchored_patterns && !(pattern.starts_with('^') && pattern.ends_with('$'))) {
    checking.reject("anchored_patterns", value, "a pattern must begin with ^ and end with $",
                    "Anchor it, with .* where any text may stand");
  }
  regex::Node tree;
  try {
    tree = regex::parse(pattern, regex::Flavour::tolerant);
  } catch (const regex::PatternError&) {
    return;  // Loading the schema reports it.
  }
  for (std::string feature : rules.pattern_forbids) {
    if (!has_feature(pattern, tree, feature)) continue;
    std::replace(feature.begin(), feature.end(), '_', ' ');
    checking.reject("pattern_forbids", value, "a pattern with a " + feature + " is rejected",
                    describe_instead);
  }
  if (largest_repeat(tree) > rules.max_pattern_repeat) {
    checking.reject(
        "max_pattern_repeat", value,
        "a count in a pattern may be " + std::to_string(rules.max_pattern_repeat) + " at most",
        "Use + or *, and say the length in the description");
  }
}

void check_count(const Site& site, const Entry& entry, std::string_view rule, std::size_t limit,
                 const Checking& checking) {
  if (site.count(entry.keyword).value_or(0) <= limit) return;
  checking.reject(rule, entry.value,
                  cite(entry.key) + " may be " + std::to_string(limit) + " at most",
                  describe_instead);
}

void check_bound(const Site& site, const Entry& entry, const Checking& checking) {
  if (entry.value.is_boolean() && !checking.rules.boolean_bounds) {
    checking.reject("boolean_bounds", entry.value, cite(entry.key) + " must be a number",
                    "Give the bound itself, in place of true or false");
  } else if (checking.rules.integer_bounds_only && checking.enforces(entry.keyword) &&
             (!site.has_type("integer") || site.has_type("number"))) {
    checking.findings.add(Level::unenforced, "integer_bounds_only", entry.key,
                          cite(entry.key) + " is enforced only on integers", "Check the response");
  }
}

void check_value(const Site& site, const Entry& entry, const Checking& checking) {
  static const Names bounds{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"};
  const std::string_view keyword = entry.keyword;
  if (keyword == "enum" || keyword == "const") {
    check_values(entry, checking);
  } else if (keyword == "format" && checking.enforces(keyword)) {
    check_format(site, entry, checking);
  } else if (keyword == "pattern" && entry.value.is_string()) {
    check_pattern(entry.value, checking);
  } else if (keyword == "minItems") {
    check_count(site, entry, "max_min_items", checking.rules.max_min_items, checking);
  } else if (keyword == "minLength" || keyword == "maxLength") {
    check_count(site, entry, "max_length_bound", checking.rules.max_length_bound, checking);
  } else if (contains(bounds, keyword)) {
    check_bound(site, entry, checking);
  }
}

}  // namespace

void check_keywords(const Site& site, const Checking& checking) {
  for (const Entry& entry : site.entries) {
    check_support(entry, checking);
    if (checking.accepts(entry.keyword)) check_value(site, entry, checking);
  }
}

}  // namespace holdform::dialect
