#include "diagnose/categories.hpp"

#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "holdform/diagnose.hpp"

namespace holdform::diagnosis {
namespace {

TEST(Categories, OfAKeywordAreThoseThatAWholeValueGets) {
  for (const auto& [keywords, value] : {
           std::pair<std::string, std::string>{R"("type": "string")", "1"},
           {R"("const": 2)", "1"},
           {R"("minLength": 2)", R"("a")"},
           {R"("pattern": "b")", R"("a")"},
           {R"("exclusiveMaximum": 1)", "1"},
           {R"("multipleOf": 2)", "1"},
           {R"("items": false)", "[1]"},
           {R"("contains": {"type": "string"})", "[1, 2]"},
           {R"("uniqueItems": true)", "[1, 1]"},
           {R"("dependentRequired": {"a": ["b"]})", R"({"a": 1})"},
           {R"("patternProperties": {"^a": false})", R"({"a": 1, "b": 2})"},
           {R"("oneOf": [{}, {}])", "1"},
           {R"("not": {})", "1"},
       }) {
    const Verdict verdict = holdform::diagnose(Schema::parse("{" + keywords + "}"), value);
    ASSERT_EQ(verdict.findings().size(), 1U) << keywords;
    const Finding& finding = verdict.findings()[0];
    EXPECT_EQ(category_of_keyword(finding.keyword()), finding.category()) << keywords;
  }
  EXPECT_EQ(category_of_keyword(""), Category::other_constraint);
}

}  // namespace
}  // namespace holdform::diagnosis
