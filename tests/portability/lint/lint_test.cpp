#include "lint/lint.hpp"

#include <gtest/gtest.h>

#include "core/schema/judge.hpp"
#include "lint/advice.hpp"
#include "support/random_json.hpp"

namespace holdform::lint {
namespace {

using schema::requoted;

Linter linter_of(const std::string& text) {
  return {"schema", requoted(text), [](std::string_view edited) { return Schema::parse(edited); }};
}

std::string summary(const std::vector<Problem>& problems, Level level) {
  std::string all;
  for (const Problem& problem : problems) {
    if (problem.level == level) all += (all.empty() ? "" : " ") + problem.rule + "@" + problem.path;
  }
  return all;
}

std::string advice_on(const std::string& text) {
  return summary(linter_of(text).overview().advice, Level::advice);
}

std::string rejections(const std::string& text, std::string_view dialect) {
  return summary(linter_of(text).problems(*dialect::find_built_in(dialect)), Level::rejected);
}

TEST(Advice, WarnsOfEachLimitThatTheProviderEnforces) {
  const auto advice = [](std::string_view dialect) {
    const Linter linter = linter_of(
        "{'additionalProperties':false,'properties':{'a':{'type':'integer','maximum':9},'b':{'type'"
        ":'number','minimum':0},"
        "'c':{'type':'string','format':'date'}}}");
    return summary(linter.problems(*dialect::find_built_in(dialect)), Level::advice);
  };
  EXPECT_EQ(advice("llamacpp"), "limit_bends_answer@/properties/a/maximum");
  EXPECT_EQ(advice("openai-tool"), "");
}

TEST(Advice, NamesEachFaultOfDesignAndNothingElse) {
  const std::string four =
      "{'properties':{'a':{'properties':{'a':{'properties':{'a':{'type':'object'}}}}}}}";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{'pattern':'^[a-z]{3,30}$'}", "length_in_pattern@/pattern"},
      {"{'pattern':'^[A-Z]{3}$'}", ""},
      {four, ""},
      {"{'properties':{'a':" + four + "}}",
       "deep_nesting@/properties/a/properties/a/properties/a/properties/a"},
      {"{'type':'string','description':'One of: a, b'}", "choices_in_description@/description"},
      {"{'anyOf':[{'type':'string'},{'type':'null'}],'description':'Either a or b'}",
       "choices_in_description@/description"},
      {"{'type':'string','description':'One of: a, b','enum':['a','b']}", ""},
      {"{'properties':{'shortSummary':{'type':'string','maxLength':80}}}",
       "tight_cap@/properties/shortSummary/maxLength"},
      {"{'properties':{'answer':{'type':'string','maxLength':400}}}",
       "tight_cap@/properties/answer/maxLength"},
      {"{'properties':{'answer':{'type':'string','maxLength':1}}}", ""},
      {"{'properties':{'notes':{'items':{'type':'string','maxLength':250}}}}",
       "tight_cap@/properties/notes/items/maxLength"},
      {"{'properties':{'why':{'type':'string','maxLength':90,'description':'Explain it'}}}",
       "tight_cap@/properties/why/maxLength"},
      {"{'properties':{'verdict':{},'reason':{}}}", "answer_before_reasoning@/properties/verdict"},
      {"{'properties':{'answer':{},'steps':{}}}", "answer_before_reasoning@/properties/answer"},
      {"{'properties':{'category':{},'steps':{},'cancel_reason':{}}}", ""},
      {"{'type':'array','maxLength':3}", "misplaced_keyword@/maxLength"},
      {"{'type':['integer','string'],'minimum':1,'maxLength':3,'format':'int64'}", ""},
      {"{'properties':{'zip':{'type':'string','maxLength':10}}}", ""},
      {"{'properties':{'final_answer':{},'reasoning':{}}}",
       "answer_before_reasoning@/properties/final_answer"},
      {"{'properties':{'reasoning':{},'answer':{},'explanation':{}}}", ""},
      {"{'maxlength':3,'gt':1,'requried':[]}",
       "unknown_keyword@/maxlength unknown_keyword@/gt unknown_keyword@/requried"},
      {"{'x-order':1,'markdownDescription':'a','properties':{'gt':{}}}", ""},
      {"{'type':'string','minLength':3,'maxLength':2}", "unsatisfiable@"},
      {"{'minLength':3,'maxLength':2}", ""},
      {"{'type':'string','enum':[1]}", "unsatisfiable@"},
      {"{'type':'integer','exclusiveMinimum':1,'exclusiveMaximum':2}", "unsatisfiable@"},
      {"{'type':'number','exclusiveMinimum':1,'exclusiveMaximum':2}", ""},
      {"{'type':'object','required':['a'],'additionalProperties':false}", "unsatisfiable@"},
      {"{'type':'object','required':['a'],'properties':{'a':{'$ref':'#'}}}", "unsatisfiable@"},
      {"{'type':'object','required':['a'],'properties':{'a':{'const':1,'enum':[2]}}}",
       "unsatisfiable@/properties/a"},
      {"{'properties':{'a':false,'b':{'not':{}}}}", ""},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(advice_on(text), expected) << text;
}

TEST(Advice, TellsAClosedListFromExamplesAndProse) {
  const std::vector<std::pair<std::string_view, std::size_t>> cases{
      {"Priority: low, medium, or high.", 3},
      {"Allowed values are 'in progress' and 'done'", 2},
      {"Size (s | m | l)", 3},
      {"Priority (low/medium/high)", 3},
      {"Due (YYYY/MM/DD)", 0},
      {"A colour, e.g. one of red, green", 0},
      {"One of the files in the folder", 0},
      {"The first, middle or last name of a person", 0},
      {"Must be short and unique.", 0},
  };
  for (const auto& [text, count] : cases) EXPECT_EQ(listed_choices(text).size(), count) << text;
}

std::string random_schema(testing::RandomJson& random, int depth) {
  static const std::vector<std::vector<std::string>> groups{
      {"'type':'string'", "'type':'integer'", "'type':'number'", "'type':'object'",
       "'type':'array'"},
      {"'minLength':2", "'minimum':1", "'exclusiveMinimum':1", "'minItems':1", "'required':['a']"},
      {"'maxLength':1", "'maximum':1", "'exclusiveMaximum':2", "'maxItems':0", "'maxProperties':0"},
      {"'enum':[1,'aa',{}]", "'const':1", "'pattern':'^a$'", "'additionalProperties':false"},
      {"'properties':{'a':@}", "'patternProperties':{'a':@}", "'items':@", "'not':@"},
      {"'allOf':[@,@]", "'anyOf':[@,@]", "'oneOf':[@,@]", "'if':@,'then':@"},
  };
  std::string text;
  for (const auto& group : groups) {
    if (random.below(2) == 0) continue;
    text += text.empty() ? "" : ",";
    for (const char letter : random.pick(group)) {
      text += letter != '@' ? std::string(1, letter)
                            : (depth > 0 ? random_schema(random, depth - 1) : "true");
    }
  }
  return "{" + text + "}";
}

TEST(Advice, NeverCallsASchemaUnsatisfiableThatSomeValueSatisfies) {
  testing::RandomJson random(5);
  int alarms = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string text = requoted(random_schema(random, 2));
    const auto document = json::Document::parse(text);
    for (const Problem& problem : linter_of(text).overview().advice) {
      if (problem.rule != "unsatisfiable") continue;
      ++alarms;
      const auto part = json::to_string(document.root().at(problem.path).value_or(json::Value()));
      for (const char* const value : {"null", "0", "1", "1.5", "2", "''", "'a'", "'aa'", "[]",
                                      "[1]", "['a']", "{}", "{'a':1}", "{'a':'a'}", "{'a':{}}"}) {
        ASSERT_FALSE(schema::Judged(part, requoted(value)).valid) << part << " " << value;
      }
    }
  }
  EXPECT_GT(alarms, 200);
}

TEST(Lint, ListsEveryFaultThatStopsASchemaFromLoading) {
  EXPECT_EQ(rejections("{'type':'object','properties':{'a':{'type':'text','minLength':-1},"
                       "'b':'string','c':{'$ref':'#/$defs/c'}}}",
                       "anthropic-tool"),
            "invalid_schema@/properties/a/type invalid_schema@/properties/a/minLength "
            "invalid_schema@/properties/b invalid_schema@/properties/c/$ref");
  EXPECT_EQ(rejections("7", "llamacpp"), "invalid_schema@");
  EXPECT_EQ(rejections("[]", "llamacpp"), "invalid_schema@");
}

TEST(Lint, GivesPathsFromTheSchemaInsideATool) {
  EXPECT_EQ(
      rejections("{'name':'f','parameters':{'type':'object','properties':{'a':{'type':'array'}}}}",
                 "openai-tool"),
      "arrays_need_items@/properties/a");
}

TEST(Lint, TakesTheOpenApiFormOnlyWhereTheDialectDoes) {
  const std::string text = "{'any_of':[{'type':'STRING','max_length':'5'},{'type':'TEXT'}]}";
  EXPECT_EQ(rejections(text, "gemini-response-schema"), "invalid_schema@/any_of/1/type");
  EXPECT_EQ(rejections("{'type':'STRING'}", "llamacpp"), "invalid_schema@/type");
  EXPECT_EQ(rejections("{'responseSchema':{'type':'STRING'}}", "llamacpp"), "open_api@/type");
}

}  // namespace
}  // namespace holdform::lint
