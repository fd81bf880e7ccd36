#include "schema/compiler.hpp"

namespace holdform::schema {

namespace {

/// The text of the rule in one entry of `x-rules`.
json::Value rule_text(json::Value entry, const Sources& sources) {
  for (const json::Member member : entry.members()) {
    if (member.name() != "rule" && member.name() != "message") {
      sources.refuse(member.key,
                     R"(a rule has only "rule" and "message", not )" + cite(member.name()));
    }
    if (!member.value.is_string()) {
      sources.refuse(member.value,
                     cite(member.name()) + " must be a string, not " + cite(member.value));
    }
  }
  const std::optional<json::Value> text = entry.find("rule");
  if (!text) sources.refuse(entry, R"(a rule must be an object such as {"rule": "self > 0"})");
  return *text;
}

}  // namespace

void Compiler::add_rules(Node& node, json::Value entries) const {
  if (!entries.is_array()) {
    sources_.refuse(entries, cite(rules_keyword) + " must be an array, not " + cite(entries));
  }
  if (!node.in_place) node.in_place = std::make_unique<InPlace>();
  for (const json::Value entry : entries.items()) {
    const json::Value text = rule_text(entry, sources_);
    try {
      node.in_place->rules.push_back(
          {rules::Rule(text.string(), options_.rule_variables), {rules_keyword, entry}});
    } catch (const rules::RuleError& error) {
      sources_.refuse(text, "bad rule " + cite(text) + ", " + error.what());
    }
  }
}

}  // namespace holdform::schema
