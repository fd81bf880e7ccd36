#include <algorithm>
#include <unordered_set>

#include "dialect/checks.hpp"
#include "schema/keywords.hpp"
#include "schema/sources.hpp"
#include "text/wording.hpp"

namespace holdform::dialect {

namespace {

using schema::cite;

void forbid_beside(const Site& site, const Names& keywords, std::string_view rule,
                   const std::string& what, const char* fix, const Checking& checking) {
  for (const Entry& entry : site.entries) {
    if (!contains(keywords, entry.keyword)) continue;
    checking.reject(rule, entry.key, cite(entry.key) + " is rejected " + what, fix);
  }
}

void check_boolean(const Site& site, const Checking& checking) {
  if (checking.rules.boolean_schemas || site.under.starts_with("additional") ||
      site.under.starts_with("unevaluated")) {
    return;
  }
  checking.reject("boolean_schemas", site.value, cite(site.value) + " cannot stand for a schema",
                  site.value.is_true() ? "Give the value a type" : "Remove it");
}

void check_typed(const Site& site, const Checking& checking) {
  // A rejected keyword that gives the type, such as `oneOf`, is reported once, as itself.
  static const Names typing{"oneOf", "allOf", "$ref", "const"};
  const Names& typed_by = checking.rules.typed_by;
  const bool is_typed =
      std::any_of(site.entries.begin(), site.entries.end(), [&](const Entry& entry) {
        return contains(typed_by, entry.keyword) ||
               (contains(typing, entry.keyword) && !checking.accepts(entry.keyword));
      });
  if (is_typed || typed_by.empty() || site.under == "allOf") return;
  checking.reject("typed_by", site.value, "a schema needs one of " + text::listing(typed_by),
                  R"(Give it a "type")");
}

void check_type_array(const Site& site, const Checking& checking) {
  const json::Value type = site["type"];
  if (!type.is_array()) return;
  if (!checking.rules.type_arrays) {
    checking.reject("type_arrays", type, "a list of types is rejected",
                    checking.enforces("nullable") && site.has_type("null")
                        ? R"(Name one type, with "nullable": true)"
                        : R"(Use "anyOf", with one type in each choice)");
  }
  forbid_beside(site, checking.rules.type_array_forbids, "type_array_forbids",
                "beside a list of types", R"(Use "anyOf", with one type in each choice)", checking);
}

void check_keywords_match(const Site& site, const Checking& checking) {
  if (!checking.rules.keywords_match_type || site.types.empty()) return;
  const char* const fix = "Remove it, or change the type";
  if (!site.has_type("array")) {
    forbid_beside(site, {"items"}, "keywords_match_type", "except on an array", fix, checking);
  }
  if (!site.has_type("object")) {
    forbid_beside(site, {"properties", "required"}, "keywords_match_type", "except on an object",
                  fix, checking);
  }
}

void check_closed(const Site& site, const Checking& checking) {
  const Entry* const extra = site.find("additionalProperties");
  if (checking.rules.closed_objects) {
    if (extra == nullptr) {
      checking.reject("closed_objects", site.value, "an object must be closed",
                      R"(Add "additionalProperties": false)");
    } else if (!extra->value.is_boolean() || extra->value.is_true()) {
      checking.reject("closed_objects", extra->key, R"("additionalProperties" must be false)",
                      "For a map, use an array of objects with a key and a value");
    }
  } else if (checking.rules.closes_objects && extra == nullptr && site.has("properties")) {
    checking.findings.add(Level::advice, "closes_objects", site.value,
                          "this object is read as closed, so no other property can be written",
                          R"(Set "additionalProperties" to what you mean)");
  }
}

void check_required(const Site& site, const Checking& checking) {
  std::unordered_set<std::string_view> declared;
  for (const std::size_t index : site.children) {
    const Site& child = checking.sites[index];
    if (child.under != "properties") continue;
    declared.insert(child.name());
    if (!checking.rules.all_required || child.required) continue;
    checking.reject("all_required", *child.key,
                    "every property must be required, and " + cite(child.name()) + " is not",
                    R"(List it under "required", and allow null for "absent")");
  }
  for (const json::Value name : site["required"].items()) {
    if (declared.contains(name.string())) continue;
    checking.findings.add(checking.rules.undeclared_required, "undeclared_required", name,
                          cite(name) + R"( is required, but is not under "properties")",
                          "Declare it, or do not require it");
  }
}

void check_object(const Site& site, const Checking& checking) {
  if (!site.is_object()) return;
  check_closed(site, checking);
  check_required(site, checking);
  if (!checking.rules.empty_objects && site.parent != no_site && site["properties"].size() == 0) {
    checking.reject("empty_objects", site.value, "a nested object needs at least one property",
                    "Declare its properties, or ask for a string of JSON");
  }
}

void check_array(const Site& site, const Checking& checking) {
  const Rules& rules = checking.rules;
  const Entry* const items = site.find("items");
  const Entry* const prefix = site.find("prefixItems");
  if (items == nullptr) {
    const bool is_reported = prefix != nullptr && !checking.accepts("prefixItems");
    if (!rules.arrays_need_items || !site.has_type("array") || is_reported) return;
    checking.reject("arrays_need_items", site.value, R"(an array needs "items")",
                    R"(Say what it holds under "items")");
  } else if (items->value.is_array() && !rules.tuple_items) {
    checking.reject("tuple_items", items->key, R"("items" must be one schema, not a list)",
                    checking.accepts("prefixItems")
                        ? R"(Use "prefixItems")"
                        : "Use an object with one property for each position");
  } else if (prefix != nullptr && rules.items_hide_prefix) {
    checking.findings.add(Level::unenforced, "items_hide_prefix", prefix->key,
                          R"("prefixItems" is ignored beside "items")", "Keep one of the two");
  }
}

void check_union(const Site& site, const Checking& checking) {
  const char* const fix = "Move it into each choice";
  if (site.has("anyOf")) {
    forbid_beside(site, checking.rules.any_of_forbids, "any_of_forbids", R"(beside "anyOf")", fix,
                  checking);
  }
  if (!checking.rules.unions_hide_siblings || !(site.has("anyOf") || site.has("oneOf"))) return;
  for (const Entry& entry : site.entries) {
    if (entry.keyword == "anyOf" || entry.keyword == "oneOf") continue;
    if (!constrains(entry.keyword) || !checking.enforces(entry.keyword)) continue;
    checking.findings.add(Level::unenforced, "unions_hide_siblings", entry.key,
                          cite(entry.key) + " is ignored beside a union", fix);
  }
}

void check_all_of(const Site& site, const Checking& checking) {
  if (site["allOf"].size() < 2 || !checking.accepts("allOf")) return;
  const char* const fix = "Merge the members into one schema";
  using Given = std::unordered_map<std::string_view, json::Value>;
  const auto merge = [&](Given& given, json::Value key, json::Value value) {
    if (given.emplace(key.string(), value).first->second == value) return;
    checking.reject("all_of_merges", key, R"(members of "allOf" disagree on )" + cite(key), fix);
  };
  Given keywords;
  Given properties;
  for (const std::size_t index : site.children) {
    const Site& member = checking.sites[index];
    if (member.under != "allOf") continue;
    forbid_beside(member, checking.rules.all_of_member_forbids, "all_of_member_forbids",
                  R"(in one of several members of "allOf")", fix, checking);
    if (!checking.rules.all_of_merges) continue;
    for (const Entry& entry : member.entries) {
      if (entry.keyword == "properties") {
        for (const json::Member one : entry.value.members()) merge(properties, one.key, one.value);
      } else if (entry.keyword != "required" && constrains(entry.keyword)) {
        merge(keywords, entry.key, entry.value);
      }
    }
  }
}

void check_target(const Site& site, json::Value reference, const Checking& checking) {
  const Rules& rules = checking.rules;
  const char* const fix = R"(Copy the target into "$defs" at the root, and refer to that)";
  const std::string_view text = reference.string();
  if (text == "#") {
    if (rules.refs_to_root) return;
    checking.reject("refs_to_root", reference, "a reference to the root is rejected", fix);
  } else if (!text.starts_with("#/")) {
    if (rules.external_refs) return;
    checking.reject("external_refs", reference, R"(a reference must begin with "#/")", fix);
  } else if (rules.refs_to_definitions_only && site.target != no_site) {
    const Site& target = checking.sites[site.target];
    if (target.is_definition() && target.parent == 0) return;
    checking.reject("refs_to_definitions_only", reference,
                    "a reference must name one of the root's definitions", fix);
  }
}

void check_reference(const Site& site, const Checking& checking) {
  static const Names placing{"$ref", "$defs", "definitions", "$schema"};
  const Entry* const reference = site.find("$ref");
  if (reference == nullptr || !checking.accepts("$ref")) return;
  check_target(site, reference->value, checking);
  const Support support = checking.rules.other_ref_siblings;
  const bool rejected = support == Support::rejected;
  for (const Entry& entry : site.entries) {
    if (contains(placing, entry.keyword) || contains(checking.rules.ref_siblings, entry.keyword) ||
        !(rejected || (constrains(entry.keyword) && checking.enforces(entry.keyword)))) {
      continue;
    }
    checking.findings.add(
        support, "ref_siblings", entry.key,
        cite(entry.key) + (rejected ? " is rejected" : " is not enforced") + R"( beside "$ref")",
        constrains(entry.keyword) ? "Move it into the definition"
                                  : R"(Wrap the "$ref" in an "anyOf" of one choice)");
  }
}

}  // namespace

void check_structure(const Site& site, const Checking& checking) {
  if (site.value.is_boolean()) check_boolean(site, checking);
  if (!site.value.is_object()) return;
  check_typed(site, checking);
  check_type_array(site, checking);
  check_keywords_match(site, checking);
  check_object(site, checking);
  check_array(site, checking);
  check_union(site, checking);
  check_all_of(site, checking);
  check_reference(site, checking);
}

}  // namespace holdform::dialect
