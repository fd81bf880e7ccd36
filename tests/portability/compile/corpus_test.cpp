// Schemas from real projects and generators, in every dialect.
#include <algorithm>
#include <cstdio>

#include "json/writer.hpp"
#include "portability/compile/compiling.hpp"
#include "support/test_data.hpp"

namespace holdform::compile {
namespace {

namespace fs = std::filesystem;

struct Totals {
  std::size_t schemas = 0;
  std::size_t compiled = 0;
  std::size_t values = 0;
  std::size_t written = 0;
};

/// A schema that became one string has not kept its structure.
bool keeps_a_property(const Compilation& compilation) {
  const json::Value properties =
      compilation.original().source().find("properties").value_or(json::Value());
  const std::string text = json::to_string(compilation.compiled());
  return properties.size() == 0 ||
         std::ranges::any_of(properties.members(), [&](json::Member member) {
           return text.find(json::quoted(member.name()) + ":") != std::string::npos;
         });
}

void write_values(const Compilation& compilation, const dialect::Dialect& dialect,
                  json::Value tests, Totals& totals) {
  for (const json::Value test : tests.items()) {
    const json::Value value = *test.find("data");
    if (!test.find("valid")->is_true() || (value.find("$schema") && value.find("properties")))
      continue;
    ++totals.values;
    try {
      const std::string written = compilation.write(value);
      ++totals.written;
      EXPECT_TRUE(fits_compiled(compilation, dialect, written));
      const Verdict back = restored(compilation, written);
      EXPECT_TRUE(back.value()) << back.feedback();
    } catch (const Refusal& refusal) {
      EXPECT_STRNE(refusal.what(), "the value would come back changed");
    }
  }
}

TEST(CompileCorpus, RealSchemasCompileAndTheirValuesComeBack) {
  REQUIRE_TEST_DATA();
  const auto dialects = dialect::built_in_dialects();
  std::vector<Totals> totals(dialects.size());
  for (const auto& file : fs::directory_iterator(testing::test_data() / "real-schemas")) {
    if (file.path().extension() != ".json") continue;
    const auto group = json::Document::parse(testing::read_file(file.path()));
    std::optional<Schema> schema;
    for (Totals& total : totals) ++total.schemas;
    try {
      schema = Schema::parse(json::to_string(*group.root().find("schema")));
    } catch (const SchemaError&) {
      continue;
    }
    for (std::size_t index = 0; index < dialects.size(); ++index) {
      SCOPED_TRACE(file.path().stem().string() + " " + dialects[index].name);
      try {
        const Compilation compilation(*schema, dialects[index]);
        EXPECT_TRUE(is_accepted(compilation, dialects[index]));
        totals[index].compiled += keeps_a_property(compilation) ? 1 : 0;
        write_values(compilation, dialects[index],
                     group.root().find("tests").value_or(json::Value()), totals[index]);
      } catch (const Refusal& refusal) {
        EXPECT_STREQ(refusal.what(), "no value can satisfy this schema");
      }
    }
  }
  for (std::size_t index = 0; index < dialects.size(); ++index) {
    const Totals& total = totals[index];
    std::printf("%s: %zu of %zu schemas compile, %zu of %zu values are written\n",
                dialects[index].name.c_str(), total.compiled, total.schemas, total.written,
                total.values);
    EXPECT_GE(total.compiled * 100, total.schemas * 95);
    EXPECT_GE(total.written * 100, total.values * 80);
  }
}

TEST(CompileCorpus, GeneratedSchemasCompileOnceAndForAll) {
  REQUIRE_TEST_DATA();
  std::size_t count = 0;
  for (const auto& file : fs::directory_iterator(testing::test_data() / "generated-schemas")) {
    if (file.path().extension() != ".json") continue;
    ++count;
    const auto group = json::Document::parse(testing::read_file(file.path()));
    const Schema schema =
        Schema::parse(json::to_string(group.root().find("schema").value_or(group.root())));
    for (const dialect::Dialect& dialect : dialect::built_in_dialects()) {
      SCOPED_TRACE(file.path().stem().string() + " " + dialect.name);
      const Compilation compilation(schema, dialect);
      EXPECT_TRUE(is_accepted(compilation, dialect));
      EXPECT_TRUE(keeps_a_property(compilation));
      const Compilation again(Schema::parse(json::to_string(compilation.compiled())), dialect);
      EXPECT_TRUE(again.changes().empty());
    }
  }
  EXPECT_EQ(count, 30);
}

}  // namespace
}  // namespace holdform::compile
