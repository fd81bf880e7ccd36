// A limit reaches the model as words, so that the provider cannot bend an answer to fit it.
#include <string>
#include <vector>

#include "portability/compile/compiling.hpp"

namespace holdform::compile {
namespace {

struct Breach {
  std::string schema;
  /// What a model would honestly write, and the schema does not allow.
  std::string honest;
  std::string words;
};

const std::vector<Breach>& breaches() {
  static const std::vector<Breach> all{
      {R"({"type":"integer","maximum":100})", "150", "At most 100."},
      {R"({"type":"integer","description":"Boxes.","exclusiveMinimum":0})", "0",
       "Boxes. Greater than 0."},
      {R"({"type":"number","multipleOf":5})", "12", "A multiple of 5."},
      {R"({"type":"string","maxLength":2})", R"("abc")", "At most 2 characters."},
      {R"({"type":"string","pattern":"^[0-9]{4}$"})", R"("204187")", "^[0-9]{4}$"},
      {R"({"type":"array","items":{"type":"integer"},"minItems":1})", "[]", "At least 1 item."},
      {R"({"type":"array","items":{"type":"integer"},"uniqueItems":true})", "[1,1]", "No two"},
      {R"({"type":"array","items":{"type":"integer"},"contains":{"const":1}})", "[2]", "be 1"},
      {R"({"type":"array","prefixItems":[{"type":"integer"},{"type":"integer"}],"minItems":2,
           "maxItems":2})",
       "[1,2,3]", ""},
      {R"({"type":"array","prefixItems":[{"type":"integer"}],"items":false})", "[1,2]", ""},
      {R"({"anyOf":[{"type":"integer","maximum":9},{"type":"null"}]})", "10", "At most 9."},
      {R"({"oneOf":[{"type":"integer","maximum":9},{"type":"integer","minimum":20}]})", "15",
       "At least 20."},
      {R"({"type":"integer","not":{"$ref":"#/$defs/small"}})", "5", "Must not"},
      {R"({"$ref":"#/$defs/small"})", "10", "At most 9."}};
  return all;
}

Schema with_field(const std::string& schema) {
  return Schema::parse(R"({"type":"object","required":["a"],"additionalProperties":false,
      "$defs":{"small":{"type":"integer","maximum":9}},"properties":{"a":)" +
                       schema + "}}");
}

TEST(Limits, AreToldInWordsAndJudgedAfterwardsInEveryDialect) {
  for (const dialect::Dialect& dialect : dialect::built_in_dialects()) {
    for (const Breach& breach : breaches()) {
      const Compilation compilation(with_field(breach.schema), dialect);
      const std::string sent = json::to_string(compilation.compiled());
      const std::string answer = R"({"a":)" + breach.honest + "}";
      SCOPED_TRACE(dialect.name + " " + sent);
      EXPECT_TRUE(is_accepted(compilation, dialect));
      EXPECT_NE(sent.find(breach.words), std::string::npos);
      EXPECT_TRUE(fits_compiled(compilation, dialect, answer));
      EXPECT_EQ(restored(compilation, answer).outcome(), Outcome::invalid);
    }
  }
}

TEST(Limits, AreRestoredAlikeWhetherOrNotTheyWereEnforced) {
  for (const dialect::Dialect& dialect : dialect::built_in_dialects()) {
    for (const Breach& breach : breaches()) {
      const Schema schema = with_field(breach.schema);
      const Compilation told(schema, dialect);
      const Compilation enforced(schema, dialect, {.enforce_limits = true});
      const std::string answer = R"({"a":)" + breach.honest + "}";
      EXPECT_EQ(told.restorer() == nullptr, enforced.restorer() == nullptr);
      EXPECT_EQ(restored(told, answer).feedback(), restored(enforced, answer).feedback());
    }
  }
}

TEST(Limits, StayKeywordsOnRequest) {
  const Schema schema = with_field(R"({"type":"integer","maximum":100})");
  const Compilation compilation(schema, *dialect::find_built_in("openai-strict"),
                                {.enforce_limits = true});
  EXPECT_EQ(compilation.compiled(), schema.source());
}

TEST(Limits, LeaveKeysTheirTypesButNotTheirPatterns) {
  const dialect::Dialect& dialect = *dialect::find_built_in("llamacpp");
  const Compilation compilation = compiled_for(R"({"type":"object","maxProperties":1,
      "patternProperties":{"^[a-z]{2}$":{"type":"integer"}},"additionalProperties":false})",
                                               dialect.name);
  EXPECT_TRUE(fits_compiled(compilation, dialect, R"({"eng":1,"fr":2})"));
  EXPECT_FALSE(fits_compiled(compilation, dialect, R"({"en":"x"})"));
  EXPECT_NE(json::to_string(compilation.compiled()).find("^[a-z]{2}$"), std::string::npos);
}

TEST(Limits, AreNotTakenFromNamesOrData) {
  const Compilation compilation = compiled_for(R"({"type":"object","default":{"maximum":1},
      "properties":{"pattern":{"const":{"minItems":1}},"day":{"type":"string","format":"date"}}})",
                                               "llamacpp");
  EXPECT_EQ(compilation.compiled(), compilation.original().source());
  EXPECT_TRUE(compilation.changes().empty());
}

}  // namespace
}  // namespace holdform::compile
