// The official suite, and schemas from real projects and generators.

#include <gtest/gtest.h>

#include <set>

#include "schema/evaluator.hpp"
#include "support/test_data.hpp"

namespace holdform::schema {
namespace {

namespace fs = std::filesystem;
using testing::read_file;
using testing::test_data;

struct Tally {
  std::size_t total = 0;
  std::size_t misses = 0;
  std::string report;
};

/// Judges one {schema, tests} group.
void run_group(json::Value group, const SchemaOptions& options, Tally& tally) {
  const json::Value tests = group.find("tests").value_or(json::Value());
  tally.total += tests.size();
  try {
    const Schema schema = Schema::parse(json::to_string(*group.find("schema")), options);
    Evaluator evaluator;
    std::size_t index = 0;
    for (const json::Value test : tests.items()) {
      std::vector<Violation> violations;
      evaluator.start(0);
      const bool valid = evaluator.explain(schema.program(), *test.find("data"), violations);
      EXPECT_EQ(valid, violations.empty()) << options.name;
      if (valid != test.find("valid")->is_true()) {
        ++tally.misses;
        tally.report += options.name + ": test " + std::to_string(index);
        tally.report += valid ? " passed\n"
                              : " failed " + std::string(violations[0].keyword) + " " +
                                    json::to_string(violations[0].limit).substr(0, 40) + " " +
                                    json::to_string(violations[0].instance).substr(0, 60) + "\n";
      }
      ++index;
    }
  } catch (const SchemaError& error) {
    tally.misses += tests.size();
    tally.report += std::string(error.what()) + "\n";
  }
}

std::optional<std::string> read_remote(const std::string& uri) {
  const std::string site = "http://localhost:1234/";
  if (!uri.starts_with(site)) return std::nullopt;
  const fs::path path = test_data() / "json-schema-test-suite/remotes" / uri.substr(site.size());
  return fs::is_regular_file(path) ? std::optional(read_file(path)) : std::nullopt;
}

Tally run_suite(const std::string& folder, const std::set<std::string>& left_out) {
  const std::pair<const char*, Draft> drafts[] = {{"draft4", Draft::draft4},
                                                  {"draft6", Draft::draft6},
                                                  {"draft7", Draft::draft7},
                                                  {"draft2019-09", Draft::draft2019_09},
                                                  {"draft2020-12", Draft::draft2020_12}};
  Tally tally;
  for (const auto& [name, draft] : drafts) {
    for (const auto& file :
         fs::directory_iterator(test_data() / "json-schema-test-suite/tests" / name / folder)) {
      const std::string stem = file.path().stem();
      if (!file.is_regular_file() || left_out.contains(stem)) continue;
      const json::Document groups = json::Document::parse(read_file(file));
      for (const json::Value group : groups.root().items()) {
        const std::string label =
            name + ("/" + stem) + "/" + std::string(group.find("description")->string());
        run_group(group, {draft, !folder.empty(), label, "", read_remote}, tally);
      }
    }
  }
  return tally;
}

TEST(Suite, EveryRequiredTestPasses) {
  REQUIRE_TEST_DATA();
  const Tally tally = run_suite("", {});
  EXPECT_GE(tally.total, 4942U);
  EXPECT_EQ(tally.misses, 0U) << tally.report;
}

TEST(Suite, OptionalTestsPass) {
  REQUIRE_TEST_DATA();
  // Content keywords are annotations here, and 1.0 is an integer in every draft.
  const Tally tally = run_suite("optional", {"content", "zeroTerminatedFloats"});
  EXPECT_GT(tally.total, 500U);
  EXPECT_EQ(tally.misses, 0U) << tally.report;
}

TEST(RealSchemas, AtLeast995InAThousandVerdictsAgree) {
  REQUIRE_TEST_DATA();
  Tally tally;
  for (const auto& file : fs::directory_iterator(test_data() / "real-schemas")) {
    run_group(json::Document::parse(read_file(file)).root(), {.name = file.path().stem()}, tally);
  }
  RecordProperty("misses", tally.report);
  EXPECT_LT(tally.misses * 200, tally.total) << tally.report;
}

TEST(GeneratedSchemas, AllLoadAndPassTheMetaSchema) {
  REQUIRE_TEST_DATA();
  const Schema meta = Schema::parse(R"({"$ref": "https://json-schema.org/draft/2020-12/schema"})",
                                    {.assert_formats = false});
  std::size_t loaded = 0;
  for (const auto& file : fs::directory_iterator(test_data() / "generated-schemas")) {
    const Schema schema = Schema::parse(read_file(file), {.name = file.path().stem()});
    std::vector<Violation> violations;
    EXPECT_TRUE(Evaluator().explain(meta.program(), schema.source(), violations)) << file;
    ++loaded;
  }
  EXPECT_GE(loaded, 30U);
}

}  // namespace
}  // namespace holdform::schema
