#include <algorithm>

#include "dialect/checks.hpp"
#include "dialect/graph.hpp"
#include "regex/pattern.hpp"
#include "schema/sources.hpp"
#include "text/utf8.hpp"

namespace holdform::dialect {

namespace {

using schema::cite;

void check_root(const Site& root, const Checking& checking) {
  const Rules& rules = checking.rules;
  const char* const wrap = "Make it the one property of an object";
  if (rules.root_object && !(root["type"].is_string() && root.has_type("object"))) {
    checking.reject("root_object", root.value, R"(the root must have "type": "object")",
                    root.types.empty() && root.is_object() ? "Add it" : wrap);
  }
  for (const Entry& entry : root.entries) {
    if (!contains(rules.root_forbids, entry.keyword)) continue;
    checking.reject("root_forbids", entry.key, cite(entry.key) + " is rejected at the root", wrap);
  }
  if (checking.dialect.support("type") == Support::unenforced) {
    checking.findings.add(Level::unenforced, "keyword", root.value,
                          "not even types and required properties are enforced",
                          "Use the provider's strict mode, or check the response");
  }
}

void check_root_names(const Site& root, const Checking& checking) {
  const std::string& source = checking.rules.root_property_names;
  if (source.empty()) return;
  const regex::Pattern pattern(source);
  regex::Budget budget;
  for (const json::Member property : root["properties"].members()) {
    if (pattern.search(property.name(), budget) != regex::Match::no) continue;
    checking.reject("root_property_names", property.key,
                    "the name " + cite(property.key) + " must match " + source, "Rename it");
  }
}

void check_recursion(const Checking& checking) {
  const Recursion allowed = checking.rules.recursion;
  if (allowed == Recursion::any) return;
  const bool finite = allowed == Recursion::finite;
  for (const std::size_t index : finite ? endless_cycles(checking.sites) : cycles(checking.sites)) {
    const Site& site = checking.sites[index];
    checking.reject("recursion", site.has("$ref") ? site["$ref"] : site.value,
                    finite ? "this recursion has no way to end" : "recursion is rejected",
                    finite ? "Let it pass an optional property, or an array that may be empty"
                           : "Unroll it to a fixed depth, or use a flat list with parent ids");
  }
}

struct Totals {
  std::size_t properties = 0;
  std::size_t optional = 0;
  std::size_t unions = 0;
  std::size_t enum_values = 0;
  std::size_t characters = 0;
  std::size_t items = 0;
};

void add_to(Totals& totals, const Site& site, const std::vector<Site>& sites) {
  for (const std::size_t index : site.children) {
    const Site& child = sites[index];
    if (child.under != "properties" && !child.is_definition()) continue;
    totals.characters += text::count_code_points(child.name());
    if (child.is_definition()) continue;
    ++totals.properties;
    if (!child.required) ++totals.optional;
    if (child.has("anyOf") || child.types.size() > 1) ++totals.unions;
  }
  totals.enum_values += site["enum"].size();
  totals.characters += text::count_code_points(site["const"].string());
  for (const json::Value value : site["enum"].items()) {
    totals.characters += text::count_code_points(value.string());
  }
  totals.items += std::min(site.count("maxItems").value_or(0), unlimited - totals.items);
}

void check_limits(const Checking& checking) {
  const Rules& rules = checking.rules;
  const auto limit = [&](const char* rule, std::size_t most, std::size_t count, const Site& site,
                         const char* what, const char* fix) {
    if (count <= most) return;
    checking.reject(
        rule, site.value,
        std::to_string(count) + " " + what + ", and the limit is " + std::to_string(most), fix);
  };
  const char* const require = "Require more of them";
  const char* const one_type = "Give more of them a single type";
  const char* const split = "Split the task into several requests";
  Totals all;
  for (const Site& site : checking.sites) {
    const Totals before = all;
    add_to(all, site, checking.sites);
    limit("max_optional_per_object", rules.max_optional_per_object, all.optional - before.optional,
          site, "optional properties in one object", require);
    limit("max_unions_per_object", rules.max_unions_per_object, all.unions - before.unions, site,
          "properties with several types in one object", one_type);
  }
  const Site& root = checking.sites.front();
  limit("max_properties", rules.max_properties, all.properties, root, "properties in all", split);
  limit("max_optional", rules.max_optional, all.optional, root, "optional properties in all",
        require);
  limit("max_unions", rules.max_unions, all.unions, root, "properties with several types in all",
        one_type);
  limit("max_enum_values", rules.max_enum_values, all.enum_values, root, "enum values in all",
        "Make the longest enum a plain string, and check the response");
  limit("max_characters", rules.max_characters, all.characters, root,
        "characters in names and values", split);
  limit("max_items_total", rules.max_items_total, all.items, root,
        R"(items under "maxItems" in all)", R"(Move the largest "maxItems" into its description)");
  const std::vector<std::size_t> nested = deepest_objects(checking.sites);
  if (nested.size() <= rules.max_depth) return;
  limit("max_depth", rules.max_depth, nested.size(), checking.sites[nested[rules.max_depth]],
        "levels of objects", "Lift the deepest objects into their parents");
}

void check_size(const Site& root, const Checking& checking) {
  const std::size_t risky = checking.rules.risky_bytes;
  if (risky == unlimited) return;
  const std::size_t bytes = json::to_string(root.value).size();
  if (bytes < risky) return;
  checking.findings.add(Level::advice, "risky_bytes", root.value,
                        "the schema has " + std::to_string(bytes) + " bytes, and one of about " +
                            std::to_string(risky) + " has been refused as too complex",
                        "If the provider refuses it, split the task into several requests");
}

}  // namespace

void check_whole(const Checking& checking) {
  const Site& root = checking.sites.front();
  check_root(root, checking);
  check_root_names(root, checking);
  check_recursion(checking);
  check_limits(checking);
  check_size(root, checking);
}

}  // namespace holdform::dialect
