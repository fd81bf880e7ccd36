#include <span>
#include <string>
#include <vector>

#include "diagnose/arbiter.hpp"
#include "diagnose/journal_fields.hpp"
#include "diagnose/verdict_state.hpp"
#include "judging.hpp"

namespace holdform::testing {
namespace {

constexpr std::string_view order = R"({"type": "object", "required": ["item", "qty"],
  "properties": {"item": {"type": "string"}, "qty": {"type": "integer", "minimum": 1},
    "size": {"enum": ["S", "M"]}, "note": {"type": ["string", "null"]},
    "buyer": {"$ref": "#/$defs/person"}, "others": {"type": "array", "items": {"$ref": "#/$defs/person"}},
    "stock": {"type": "object", "additionalProperties": {"type": "integer"}}},
  "$defs": {"person": {"type": "object", "required": ["name"],
    "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}}})";

DiagnoseOptions from_a_source(bool strict = false) {
  return {.strict = strict, .source = Source("Ada wants a bolt, or 3, or 0, or 5.")};
}

TEST(NotFound, ANullIsAValueAnAbsenceOrNotFound) {
  for (const bool strict : {false, true}) {
    expect_all(
        order,
        {{R"({"item": null, "qty": null})", "not_found not_found/item! not_found/qty!"},
         {R"({"size": null, "item": "bolt", "qty": null})", "not_found not_found/qty!"},
         {R"({"size": null, "item": "bolt", "qty": 3, "note": null, "buyer": null})",
          R"({"item":"bolt","qty":3,"note":null})"},
         {R"({"item": "bolt", "qty": 3, "stock": {"a": null, "b": 5}})",
          R"({"item":"bolt","qty":3,"stock":{"b":5}})"},
         {R"({"item": "bolt", "qty": 3, "others": [{"age": null, "name": "Ada"}, {"name": null}]})",
          "not_found not_found/others/1/name!"},
         {R"({"item": "bolt", "qty": 3, "others": [null]})", "invalid type_mismatch/others/0!"},
         {R"({"item": "bolt"})", "invalid missing_field/qty!"},
         {"null", "not_found not_found!"}},
        from_a_source(strict));
  }
}

TEST(NotFound, NeedsASource) {
  const Schema schema = Schema::parse(order);
  for (const diagnosis::Options& options :
       {diagnosis::Options(), diagnosis::Options{.source = Source("bolt"), .marked_only = true}}) {
    EXPECT_EQ(summary(diagnose(schema, R"({"item": "bolt", "qty": null, "size": null})", options)),
              "invalid type_mismatch/qty! enum_violation/size!");
  }
}

TEST(NotFound, StandsBesideOtherFaultsAndRecoveries) {
  expect_all(
      order,
      {{R"({"item": null, "qty": 0})", "not_found range_bound/qty! not_found/item!"},
       {R"({"item": "screw", "qty": null})", "not_found ungrounded/item! not_found/qty!"},
       {R"({"item": null, "qty": "3"})", "not_found type_mismatch/qty not_found/item!"},
       {"```\n{item: None, qty: 3}\n```",
        "not_found markdown_wrap parse_error parse_error not_found/item!"},
       {R"({"result": {"item": null, "qty": 3}})", "not_found extra_wrapper not_found/item!"},
       {R"({"item": "bolt", "qty": 3, "buyer": "{\"name\": null}"})",
        "not_found stringified_json/buyer not_found/buyer/name!"}},
      from_a_source());
}

TEST(NotFound, IsNotSaidOfANullThatMayNotBeTheAnswer) {
  const Schema schema = Schema::parse(order);
  for (const char* response :
       {"{\"item\": null, \"qty\": 3}\n{\"item\": \"bolt\", \"qty\": 3}",
        R"({"item": null, "item": "bolt", "qty": 3})", R"({"item": null, "qty": 3)",
        R"(I cannot help with that. {"item": null, "qty": null})"}) {
    const Verdict verdict = diagnose(schema, response, from_a_source());
    EXPECT_FALSE(verdict.value());
    EXPECT_EQ(summary(verdict).find("not_found"), std::string::npos) << summary(verdict);
  }
  const diagnosis::Options closed_early{.forced = {{"", "max_tokens"}}, .had_source = true};
  EXPECT_EQ(diagnose(schema, R"({"item": null, "qty": 3})", closed_early).outcome(),
            Outcome::truncated);
  EXPECT_EQ(diagnose(schema, "{\"item\": \"bolt\", \"qty\": 3}\nI had no need to write null.",
                     from_a_source())
                .outcome(),
            Outcome::recovered);
}

TEST(NotFound, LooksIntoUnions) {
  expect_all(R"({"type": "array", "items": {"oneOf": [
      {"type": "object", "required": ["kind", "iban"], "additionalProperties": false,
       "properties": {"kind": {"const": "bank"}, "iban": {"type": "string"}}},
      {"type": "object", "required": ["kind"], "additionalProperties": false,
       "properties": {"kind": {"const": "card"}, "last": {"type": "integer"}}}]}})",
             {{R"([{"kind": "bank", "iban": null}])", "not_found not_found/0/iban!"},
              {R"([{"kind": "card", "last": null}])", R"([{"kind":"card"}])"},
              {R"([{"kind": null, "last": 3}])", "not_found not_found/0/kind!"},
              {R"([{"kind": null}])", "not_found not_found/0/kind!"},
              {"[]", "[]"}},
             from_a_source());
  expect_all(R"({"anyOf": [
      {"type": "object", "required": ["a"], "properties": {"a": {"type": "string"}}},
      {"type": "object", "required": ["a"], "properties": {"a": {"type": "integer"}}}]})",
             {{R"({"a": null})", "not_found not_found/a!"}}, from_a_source());
}

TEST(NotFound, AnOptionalFieldIsNeededIfSomethingElseDependsOnIt) {
  const auto with = [](const std::string& keywords) {
    return R"({"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}, )" +
           keywords + "}";
  };
  const auto rule = [&](const std::string& text) {
    return with(R"("x-rules": [{"rule": ")" + text + R"(", "message": "no"}])");
  };
  const char* const lacks_b = R"({"a": 3, "b": null})";
  const char* const lacks_both = R"({"a": null, "b": null})";
  const char* const needs_b = "not_found not_found/b!";
  expect_all(with(R"("dependentRequired": {"a": ["b"]})"), {{lacks_b, needs_b}, {lacks_both, "{}"}},
             from_a_source());
  expect_all(with(R"("if": {"required": ["a"]}, "then": {"required": ["b"]})"),
             {{lacks_b, needs_b}, {lacks_both, "{}"}}, from_a_source());
  expect_all(with(R"("minProperties": 2)"), {{lacks_b, needs_b}}, from_a_source());
  expect_all(with(R"("anyOf": [{"required": ["b"]}, {"required": ["a"]}])"),
             {{lacks_b, R"({"a":3})"}, {lacks_both, needs_b}}, from_a_source());
  expect_all(rule("self.a < self.b"), {{lacks_b, needs_b}}, from_a_source());
  expect_all(rule("has(self.a) || has(self.b)"),
             {{lacks_b, R"({"a":3})"}, {lacks_both, "not_found not_found/a! not_found/b!"}},
             from_a_source());
  expect_all(rule("self.a == (has(self.b) ? self.b : 5)"), {{lacks_b, "invalid rule_violation!"}},
             from_a_source());
}

TEST(NotFound, AnArbiterSeesNoNullThatStandsForSomethingElse) {
  struct Witness : diagnosis::Arbiter {
    void begin() override {}
    std::span<const diagnosis::Objection> review(json::Value /*value*/,
                                                 std::string_view json) override {
      seen.emplace_back(json);
      return {};
    }
    std::vector<std::string> seen;
  } witness;
  const Schema schema = Schema::parse(order);
  const diagnosis::Options options{.arbiter = &witness, .had_source = true};
  EXPECT_EQ(diagnose(schema, R"({"item": null, "qty": 3})", options).outcome(), Outcome::not_found);
  EXPECT_TRUE(diagnose(schema, R"({"item": "a", "qty": 3, "size": null})", options).value());
  EXPECT_EQ(witness.seen, std::vector<std::string>{R"({"item":"a","qty":3})"});
}

TEST(NotFound, TheJudgedValueKeepsItsNeededNullsAndAJournalReachesItAgain) {
  std::string line;
  json::Writer out(line);
  diagnosis::write_journal_fields(out.begin_object(), {.source = Source("bolt")});
  out.end_object();
  ASSERT_EQ(line, R"({"with_source":true})");
  diagnosis::Options options;
  diagnosis::read_journal_fields(json::Document::parse(line).root(), options);

  const Verdict verdict =
      diagnose(Schema::parse(order), R"({"size": null, "item": "bolt", "qty": null})", options);
  EXPECT_EQ(summary(verdict), "not_found not_found/qty!");
  EXPECT_EQ(json::to_string(verdict.state().judged.value_or(json::Value())),
            R"({"item":"bolt","qty":null})");
}

}  // namespace
}  // namespace holdform::testing
