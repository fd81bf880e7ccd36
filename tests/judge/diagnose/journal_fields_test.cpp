#include "diagnose/journal_fields.hpp"

#include <gtest/gtest.h>

#include <string>

namespace holdform::diagnosis {
namespace {

std::string journal_fields_of(const Options& options) {
  std::string line;
  json::Writer out(line);
  write_journal_fields(out.begin_object(), options);
  out.end_object();
  return line;
}

TEST(JournalFields, AreWrittenAsTheyWereRead) {
  const std::string line =
      R"({"tools_offered":2,"tool_call":true,"strict":true,"strict_rules":true,)"
      R"("accept_enum_case":true,"accept_null_as_absent":true,"accept_extra_fields":true,)"
      R"("cancelled":{"category":"item_count","offset":7,"path":"/a","message":"too many"},)"
      R"("rule_variables":{"year":2026},"forced":[{"pointer":"/a","limit":"maxLength"}],)"
      R"("cut_lists":{"/a":3}})";
  const auto document = json::Document::parse(line);
  Options options;
  read_journal_fields(document.root(), options);
  EXPECT_EQ(journal_fields_of(options), line);
}

TEST(JournalFields, LeaveOutWhatHasNoEffect) {
  EXPECT_EQ(journal_fields_of({}), "{}");
  EXPECT_EQ(journal_fields_of({.rules_when_strict = true}), "{}");
}

TEST(JournalFields, LeadToTheSameVerdict) {
  const Schema schema = Schema::parse(R"({"type": "string"})");
  for (const Options& given : {Options{.tools_offered = 2}, Options{.forced = {{"", "maxLength"}}},
                               Options{.early_fault = EarlyFault{.category = Category::length_bound,
                                                      .message = "long"}}}) {
    Options read;
    read_journal_fields(json::Document::parse(journal_fields_of(given)).root(), read);
    const Verdict verdict = diagnose(schema, R"("abc")", read);
    EXPECT_FALSE(verdict.value());
    EXPECT_EQ(verdict.to_json(), diagnose(schema, R"("abc")", given).to_json());
  }
}

}  // namespace
}  // namespace holdform::diagnosis
