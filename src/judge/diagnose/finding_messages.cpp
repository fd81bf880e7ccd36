#include "diagnose/finding_messages.hpp"

#include <vector>

#include "format/format.hpp"
#include "json/lexical.hpp"
#include "json/writer.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"
#include "text/wording.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;
using schema::Check;
using schema::Violation;
using std::string;
using std::to_string;

constexpr std::size_t excerpt_characters = 40;
constexpr std::size_t schema_characters = 300;
/// A retry cannot pick a choice that it is not shown, so lists are cut late.
constexpr std::size_t list_bytes = 1200;

/// Without the doubled backslashes of JSON, so that a pattern reads as it was written.
string unquoted(std::string_view text, std::size_t characters = schema_characters) {
  const string json = json::quoted(text);
  string plain;
  for (std::size_t at = 1; at + 1 < json.size(); ++at) {
    if (json[at] == '\\' && (json[at + 1] == '\\' || json[at + 1] == '"')) ++at;
    plain += json[at];
  }
  return text::clipped(plain, characters);
}

string schema_text(Value value) {
  return text::clipped(json::to_string(value), schema_characters);
}

string listed(std::span<const Value> values) {
  string list;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (list.size() > list_bytes) return list + " and " + to_string(values.size() - i) + " more";
    text::append_listed(list, schema_text(values[i]));
  }
  return list;
}

string one_of(std::span<const Value> choices) {
  if (choices.empty()) return "absent, as no value is allowed";
  return (choices.size() > 1 ? "one of " : "") + listed(choices);
}

string type_names(schema::Types types) {
  namespace t = schema::types;
  std::vector<std::string_view> names;
  if ((types & t::object) != 0) names.emplace_back("an object");
  if ((types & t::array) != 0) names.emplace_back("an array");
  if ((types & t::string) != 0) names.emplace_back("a string");
  if ((types & t::number) != 0)
    names.emplace_back((types & t::fraction) != 0 ? "a number" : "an integer");
  if ((types & t::boolean) != 0) names.emplace_back("a boolean");
  if ((types & t::null) != 0) names.emplace_back("null");
  string text;
  for (const std::string_view& name : names) {
    text += string(text.empty() ? "" : &name == &names.back() ? " or " : ", ") + string(name);
  }
  return text;
}

string got(const Violation& violation) {
  return "; got " + excerpt(violation.instance);
}

string describe_type(const Violation& violation) {
  const bool excluded =
      violation.wanted != 0 && (schema::type_of(violation.instance) & violation.wanted) == 0;
  const string wanted =
      excluded ? type_names(violation.wanted) : "of type " + schema_text(violation.limit);
  return "must be " + wanted + "; got " + (violation.instance.is_string() ? "the string " : "") +
         excerpt(violation.instance);
}

string describe_count(const Violation& violation, std::string_view bound, std::string_view noun) {
  return "must have " + string(bound) + " " +
         text::with_noun(text::clipped(violation.limit.digits(), excerpt_characters), noun) +
         "; got " + to_string(*measure(violation));
}

string describe_bound(const Violation& violation, std::string_view relation) {
  return "must be " + string(relation) + " " + schema_text(violation.limit) + got(violation);
}

string describe_pattern(const Violation& violation) {
  const regex::Mismatch mismatch = explain_mismatch(violation);
  const regex::Lengths lengths = violation.pattern->lengths();
  const string length = text::with_noun(json::string_length(violation.instance), "character");
  string text = "must match " + unquoted(violation.pattern->source()) + got(violation);
  if (mismatch.too_long) {
    text += ", which is too long (" + length +
            (lengths.max ? ", at most " + to_string(*lengths.max) : "") + ")";
  } else if (mismatch.too_short) {
    const bool below = json::string_length(violation.instance) < lengths.min;
    text += ", which is too short (" + length +
            (below ? ", at least " + to_string(lengths.min) : "") + ")";
  }
  if (mismatch.bad_character) {
    text += mismatch.too_long || mismatch.too_short ? " and" : ",";
    text += " in which " + json::quoted(mismatch.character) + " is not allowed as character " +
            to_string(mismatch.position + 1);
  }
  return text;
}

string describe_format(const Violation& violation) {
  const format::Format* const format = format::find(violation.limit.string());
  return "must have the format " + string(format->name) + ", as in " +
         json::quoted(format->example) + got(violation);
}

string describe_extra(const Violation& violation) {
  std::vector<Value> allowed;
  if (violation.keyword == "additionalProperties" && !violation.schema.find("patternProperties")) {
    for (const json::Member member :
         violation.schema.find("properties").value_or(Value()).members()) {
      if (!member.value.is_boolean() || member.value.is_true()) allowed.push_back(member.key);
      if (allowed.size() > list_bytes) break;
    }
  }
  return "the field " + excerpt(violation.instance) + " is not allowed" +
         (allowed.empty() ? "" : "; the fields are " + listed(allowed));
}

string describe_union(const Violation& violation) {
  if ((schema::type_of(violation.instance) & violation.wanted) == 0 && violation.wanted != 0) {
    return describe_type(violation);
  }
  if (violation.related && violation.instance.is_object()) {
    const auto tag = violation.instance.find(violation.related->string());
    return "the field " + excerpt(*violation.related) + " must be " + one_of(violation.choices) +
           (tag ? "; got " + excerpt(*tag) : "; it is missing");
  }
  if (!violation.choices.empty()) return "must be " + one_of(violation.choices) + got(violation);
  return "must fit one of " + schema_text(violation.limit) + got(violation) + " that fits none";
}

string describe_contains(const Violation& violation, std::string_view bound) {
  const std::string_view count = violation.limit.is_number() ? violation.limit.digits() : "1";
  return "must have " + string(bound) + " " +
         text::with_noun(text::clipped(count, excerpt_characters), "item") + " fitting " +
         schema_text(violation.schema.find("contains").value_or(Value())) + "; got " +
         to_string(violation.count);
}

string rule_operand(Value value) {
  return value.is_array() ? text::with_noun(value.size(), "item") : excerpt(value);
}

string describe_rule(const Violation& violation) {
  const Value message = violation.limit.find("message").value_or(Value());
  string text = message.string().empty()
                    ? "must satisfy " + unquoted(violation.limit.find("rule")->string())
                    : unquoted(message.string());
  if (const rules::Fault fault = violation.fault; fault.problem != nullptr) {
    return text + "; this cannot be checked, as " + unquoted(fault.part()) + " " + fault.problem;
  }
  if (!violation.instance.is_object()) return text + "; got " + rule_operand(violation.instance);
  string values;
  for (const string& field : violation.rule->fields()) {
    const auto value = violation.instance.find(field);
    if (!value || value->is_object() || values.size() > schema_characters) continue;
    values += (values.empty() ? "; got " : ", ") + unquoted(field) + ": " + rule_operand(*value);
  }
  return text + values;
}

string describe_violation(const VerdictState& owner, const Record& record, const Violation& v) {
  switch (v.check) {
    case Check::false_schema: return "no value is allowed here" + got(v);
    case Check::type: return describe_type(v);
    case Check::enumeration: return "must be " + one_of(v.choices) + got(v);
    case Check::min_length: return describe_count(v, "at least", "character");
    case Check::max_length: return describe_count(v, "at most", "character");
    case Check::pattern: return describe_pattern(v);
    case Check::format: return describe_format(v);
    case Check::minimum: return describe_bound(v, "at least");
    case Check::maximum: return describe_bound(v, "at most");
    case Check::exclusive_minimum: return describe_bound(v, "greater than");
    case Check::exclusive_maximum: return describe_bound(v, "less than");
    case Check::multiple_of: return describe_bound(v, "a multiple of");
    case Check::min_items: return describe_count(v, "at least", "item");
    case Check::max_items: return describe_count(v, "at most", "item");
    case Check::extra_items:
      return "must have at most " + text::with_noun(v.count, "item") + "; got " +
             to_string(v.instance.size());
    case Check::unique_items:
      return "items must all differ; this repeats " + unquoted(owner.path(record, *v.related));
    case Check::min_contains: return describe_contains(v, "at least");
    case Check::max_contains: return describe_contains(v, "at most");
    case Check::min_properties: return describe_count(v, "at least", "field");
    case Check::max_properties: return describe_count(v, "at most", "field");
    case Check::required: return "the required field " + schema_text(v.limit) + " is missing";
    case Check::dependency:
      return "the field " + schema_text(v.limit) + " is missing, and required along with " +
             excerpt(*v.related);
    case Check::extra_property: return describe_extra(v);
    case Check::property_name: return "keys must fit " + schema_text(v.limit) + got(v);
    case Check::no_branch: return describe_union(v);
    case Check::many_branches:
      return "must fit exactly one of " + schema_text(v.limit) + got(v) + " that fits " +
             to_string(v.count);
    case Check::negation: return "must not fit " + schema_text(v.limit) + got(v);
    case Check::rule: return describe_rule(v);
    case Check::work_limit: break;
  }
  return "checking this value would pass the work limit";
}

string describe_fixed(const FixedMessage& fixed, Value root) {
  if (fixed.items_before > 0) return string(fixed.text) + to_string(fixed.items_before);
  const bool names_cap = fixed.node && fixed.limit == "maxLength";
  const Value capped = names_cap ? Value(root.node() + *fixed.node) : Value();
  if (!capped.is_string()) return string(fixed.text);
  return string(fixed.text) + " (it was cut at " +
         text::with_noun(json::string_length(capped), "character") + ")";
}

std::string_view describe_deviation(recover::DeviationKind kind) {
  using enum recover::DeviationKind;
  switch (kind) {
    case trailing_comma: return "a comma stands before a closing bracket";
    case missing_comma: return "a comma is missing after this";
    case comment: return "JSON has no comments";
    case other_quotes: return "a string is not in straight double quotes";
    case unquoted_key: return "a key is not in quotes";
    case python_literal: return "True, False and None are written true, false and null";
    case control_character: return "a line break or control character in a string is not escaped";
    case invalid_escape: return "an invalid escape, read as a backslash and what follows it";
    case needless_escape: return "a needless backslash before ' or _";
    case doubled_braces: return "braces are doubled";
    case wide_punctuation: return "a bracket, comma or colon is in its full-width form";
    case odd_space: return "a kind of space that JSON does not allow";
    case escaped_again: return "the value is escaped once too often";
    case ambiguous_braces:
      return "braces are doubled, so those in this string have two readings; JSON has single ones";
    case omitted_items: return recover::faults::omitted_items;
    case lost_backslash:
      return "a LaTeX command with one backslash, which JSON reads as a control character";
    case suspect_backslash:
      return "an escape may be part of a formula, a pattern or a path; every literal backslash "
             "must be written \\\\";
    case ambiguous_backslash:
      return "an escape has two readings, as other backslashes are unescaped; every literal "
             "backslash must be written \\\\";
    case repeated_key: return "a key is written twice, with equal values";
    case conflicting_key: break;
  }
  return recover::faults::conflicting_key;
}

}  // namespace

string excerpt(Value value) {
  if (value.is_container()) return value.is_object() ? "an object" : "an array";
  if (!value.is_string()) return text::clipped(json::to_string(value), excerpt_characters);
  const std::string_view start = text::first_code_points(value.string(), excerpt_characters);
  return json::quoted(start) + (start.size() < value.string().size() ? "..." : "");
}

regex::Mismatch explain_mismatch(const Violation& violation) {
  return violation.pattern->explain(violation.instance.string());
}

std::optional<std::size_t> measure(const Violation& violation) {
  switch (violation.check) {
    case Check::min_length:
    case Check::max_length: return json::string_length(violation.instance);
    case Check::min_items:
    case Check::max_items:
    case Check::extra_items:
    case Check::min_properties:
    case Check::max_properties: return violation.instance.size();
    case Check::min_contains:
    case Check::max_contains: return violation.count;
    default: return std::nullopt;
  }
}

string describe(const Objection& objection) {
  return unquoted(objection.message, list_bytes);
}

string describe(const VerdictState& owner, const Record& record) {
  if (record.early_fault() != nullptr)
    return unquoted(record.early_fault()->message, 2 * list_bytes);
  if (const ArbiterFinding* const arbiter_finding = record.arbiter_finding()) {
    const bool is_shown = arbiter_finding->rest.empty() && !arbiter_finding->place.is_container();
    return describe(*arbiter_finding->objection) +
           (is_shown ? (arbiter_finding->objection->about_key ? "; got the key " : "; got ") +
                           excerpt(arbiter_finding->place)
                     : "");
  }
  if (const Doubt* const doubt = record.doubt()) {
    const bool is_shown = !doubt->place.is_container() && record.category != Category::not_found;
    return string(doubt->text) + (is_shown ? "; got " + excerpt(doubt->place) : "");
  }
  if (const auto* fixed = std::get_if<FixedMessage>(&record.detail))
    return describe_fixed(*fixed, record.root);
  if (const auto* deviation = std::get_if<recover::Deviation>(&record.detail)) {
    return string(describe_deviation(deviation->kind)) +
           (deviation->count > 1 ? " (" + to_string(deviation->count) + " times)" : "");
  }
  if (record.category == Category::stringified_json) return "the value is JSON inside a string";
  const string described = describe_violation(owner, record, *record.violation());
  return record.custom == nullptr ? described : describe(*record.custom) + " (" + described + ")";
}

}  // namespace holdform::diagnosis
