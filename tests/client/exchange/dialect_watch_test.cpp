#include <gtest/gtest.h>

#include <vector>

#include "incremental/prefix/watching.hpp"
#include "provider/route_schema.hpp"
#include "support/test_data.hpp"

namespace holdform::exchange {
namespace {

/// What a model may write for `value`: the compiled form, if there is one, and the value itself.
std::vector<std::string> spellings(const compile::Compilation& compilation, json::Value value) {
  try {
    return {compilation.write(value), json::to_string(value)};
  } catch (const compile::Refusal&) {
    return {json::to_string(value)};
  }
}

std::size_t watch_valid_answers(json::Value group, std::string_view dialect,
                                std::size_t flatten) try {
  const Schema schema =
      Schema::parse(json::to_string(group.find("schema").value_or(json::Value())));
  const auto compilation =
      provider::compile_for(schema, {provider::Mode::native, dialect}, {flatten});
  const diagnosis::Options options{.restorer = compilation.restorer()};
  std::size_t watched = 0;
  for (const json::Value test : group.find("tests").value_or(json::Value()).items()) {
    for (const std::string& text :
         spellings(compilation, test.find("data").value_or(json::Value()))) {
      if (diagnose(schema, text, options).outcome() != Outcome::valid) continue;
      ++watched;
      EXPECT_EQ(prefix::bytes_to_fault(schema, text, options), std::nullopt)
          << dialect << ": " << text;
    }
  }
  return watched;
} catch (const compile::Refusal&) {
  return 0;
}

TEST(DialectWatch, NoValidAnswerToACompiledRealSchemaIsDoomed) {
  REQUIRE_TEST_DATA();
  const std::vector<std::filesystem::path> files = testing::real_schema_files();
  std::size_t watched = 0;
  for (std::size_t index = 0; index < files.size(); index += 4) {
    SCOPED_TRACE(files[index]);
    const auto group = json::Document::parse(testing::read_file(files[index]));
    watched += watch_valid_answers(group.root(), "openai-strict", index % 2);
    watched += watch_valid_answers(group.root(), "anthropic-strict", 0);
  }
  EXPECT_GT(watched, 500U);
}

TEST(DialectWatch, AWrappedRootIsJudgedWithItsWrapperOrWithout) {
  const Schema schema = Schema::parse(R"({"type": "array", "items": {"type": "object",
    "properties": {"e": {"enum": ["red"]}, "n": {"type": "integer"}}, "required": ["e"]}})");
  const auto compilation =
      provider::compile_for(schema, {provider::Mode::native, "openai-strict"}, {});
  const auto faulty_at = [&](std::string_view text) {
    return prefix::bytes_to_fault(schema, text, {.restorer = compilation.restorer()},
                                  prefix::Scope::response);
  };
  for (const std::string_view text : {R"({"value": [{"n": null, "e": "z)", R"([{"e": "z)",
                                      "Here it is:\n{\"value\": [1", R"({"rows": [1)"}) {
    EXPECT_EQ(faulty_at(text), text.size()) << text;
  }
  for (const std::string_view text :
       {R"({"value": [{"n": null, "e": "red"}], "value": [{"n": null, "e": "red"}]})",
        R"([{"e": "red"}])", R"({"value": "[]"})", R"("{\"value\": []}")",
        R"({"rows": [{"e": "red"}]})", R"({"result": {"value": []}})"}) {
    ASSERT_TRUE(diagnosis::diagnose(schema, text, {.restorer = compilation.restorer()}).value())
        << text;
    EXPECT_EQ(faulty_at(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace holdform::exchange
