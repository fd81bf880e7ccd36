#include <algorithm>
#include <optional>
#include <vector>

#include "fuzz/targets.hpp"
#include "holdform/diagnose.hpp"

namespace holdform::fuzz {
namespace {

constexpr auto response_schemas = std::to_array<std::string_view>({
    "{}",
    R"({"type": "object", "required": ["a"], "additionalProperties": false, "properties": {
        "a": {"type": "integer", "maximum": 9}, "b": {"type": "string", "maxLength": 9},
        "c": {"enum": ["low", "High"]}, "d": {"type": "array", "items": {"$ref": "#"}}}})",
    R"({"type": "array", "uniqueItems": true, "items": {"type": ["number", "object"]}})",
    R"({"type": "string", "pattern": "^[^x]{0,40}$"})",
    R"({"type": ["number", "boolean"], "multipleOf": 0.5})",
    R"({"oneOf": [{"properties": {"a": {"const": 1}, "b": {"type": "boolean"}}, "required": ["a"]},
        {"properties": {"a": {"const": 2}, "b": {"type": "object"}}, "required": ["a", "b"]}],
        "unevaluatedProperties": false})",
    R"({"type": "object", "additionalProperties": {"anyOf": [{"$ref": "#"}, {"type": "number"}]}})",
    R"({"type": "object", "properties": {"a": {"type": "integer"}, "d": {"type": "array"}},
        "required": ["a", "d"], "x-rules": [{"rule": "size(self.d) == self.a"}]})",
});

bool has_control_character(std::string_view text) {
  return std::any_of(text.begin(), text.end(),
                     [](unsigned char byte) { return byte < ' ' || byte == 0x7F; });
}

void require_coherent(const Verdict& verdict, std::string_view response) {
  const bool has_value = verdict.value().has_value();
  const auto findings = verdict.findings();
  require(has_value == (verdict.outcome() <= Outcome::recovered), "the outcome tells of the value");
  require(findings.empty() == (verdict.outcome() == Outcome::valid), "only valid has no finding");
  require(has_value == std::all_of(findings.begin(), findings.end(),
                                   [](const Finding& finding) { return finding.recovered(); }),
          "there is a value exactly when every finding is recovered");
  require(has_value == verdict.feedback().empty() && has_value != verdict.cause().has_value(),
          "a failure has a cause and feedback");
  for (const Finding& finding : findings) {
    require(finding.span().begin <= finding.span().end && finding.span().end <= response.size(),
            "a span lies in the response");
    require(!has_control_character(finding.message()), "a message is one plain line");
  }
  const std::string text = verdict.to_json();
  const auto error = json::Document().read(text);
  // The verdict nests the value one level deeper.
  require(!error || error->fault == json::Fault::too_deep, "the verdict is JSON");
  require(!has_control_character(text), "the verdict's JSON is one plain line");
}

void require_sound(const Schema& schema, std::string_view response,
                   const DiagnoseOptions& options) {
  const Verdict verdict = diagnose(schema, response, options);
  require_coherent(verdict, response);
  static Verdict reused;
  diagnose(schema, response, options, reused);
  require(reused.to_json() == verdict.to_json(), "a verdict keeps nothing of an earlier response");
  if (!verdict.value()) return;

  const std::string value = verdict.value_text();
  diagnose(schema, value, {.strict = true}, reused);
  require(reused.outcome() == Outcome::valid, "a returned value passes --strict");
  diagnose(schema, value, {.strict = options.strict}, reused);
  require(reused.outcome() == Outcome::valid && reused.value_text() == value,
          "judging a returned value again changes nothing");
  if (verdict.outcome() != Outcome::valid) return;
  diagnose(schema, response, {.strict = true}, reused);
  require(reused.value_text() == value, "a valid response is what --strict reads");
}

DiagnoseOptions options_of(unsigned bits) {
  const auto has = [&](unsigned bit) { return (bits >> bit & 1U) != 0; };
  return {.strict = has(6) && has(0),
          .accept = {has(0), has(1), has(2)},
          .finish = has(3) ? Finish::length : Finish::stop};
}

}  // namespace

void fuzz_recovery(std::string_view input) {
  static const std::vector<Schema> schemas = [] {
    std::vector<Schema> all;
    all.reserve(response_schemas.size());
    for (const std::string_view text : response_schemas) all.push_back(Schema::parse(text));
    return all;
  }();
  if (input.size() < 2) return;
  require_sound(schemas[static_cast<unsigned char>(input[0]) % schemas.size()], input.substr(2),
                options_of(static_cast<unsigned char>(input[1])));
}

void fuzz_schemas(std::string_view input) {
  const auto [text, response] = split_first_line(input);
  std::optional<Schema> schema;
  try {
    schema = Schema::parse(text);
  } catch (const SchemaError&) {
    return;
  }
  require_sound(*schema, response, {.strict = true});
  require_sound(*schema, response, {.accept = {true, true, true}});
}

}  // namespace holdform::fuzz
