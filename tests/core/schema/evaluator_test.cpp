#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>
#include <random>

#include "judge.hpp"

namespace holdform::schema {
namespace {

struct Case {
  std::string schema;
  std::string instance;
  std::string violations;
};

Judged judge(const std::string& schema, const std::string& instance) {
  return {requoted(schema), requoted(instance)};
}

void expect_all(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    const Judged judged = judge(each.schema, each.instance);
    EXPECT_EQ(judged.summary(), each.violations) << each.schema << " on " << each.instance;
    EXPECT_EQ(judged.valid, each.violations.empty());
  }
}

/// `count` pieces with commas between them.
std::string joined(int count, const std::function<std::string(std::string)>& piece) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    text += (index == 0 ? "" : ",") + piece(std::to_string(index));
  }
  return text;
}

std::string nested(std::size_t depth, const std::string& open, const std::string& inner,
                   const std::string& close) {
  std::string text;
  for (std::size_t level = 0; level < depth; ++level) text += open;
  text += inner;
  for (std::size_t level = 0; level < depth; ++level) text += close;
  return text;
}

std::string shapes() {
  return "{'$defs':{'circle':{'properties':{'v':{'const':1},'kind':{'const':'circle'},'r':{'"
         "minimum':0}},"
         "'required':['kind','r']},"
         "'rect':{'allOf':[{'properties':{'v':{'const':1},'kind':{'enum':['rect']}}},{'required':['"
         "kind','w','h']}]}},"
         "'oneOf':[{'$ref':'#/$defs/circle'},{'$ref':'#/$defs/rect'}]}";
}

TEST(Evaluator, ReportsEveryViolationOnce) {
  expect_all({
      {"{'properties':{'a':{'maxLength':1,'pattern':'x'},'b':{'minimum':2}},'required':['c','d'],"
       "'additionalProperties':false}",
       "{'b':1,'a':'éé','z':0}",
       "minimum@/b maxLength@/a pattern@/a additionalProperties@/z required@ required@"},
      {"{'allOf':[{'required':['a']},{'required':['a','b']}]}", "{}", "required@ required@"},
      {"{'allOf':[{'enum':[1]},{'type':'integer'},{'type':'number'}]}", "'x'", "type@"},
      {"{'uniqueItems':true}", "[1,2,1.0,2,1]", "uniqueItems@/2 uniqueItems@/3 uniqueItems@/4"},
      {"{'prefixItems':[true],'items':false}", "[1,2,3]", "items@"},
      {"{'if':{'required':['a']},'then':{'required':['b']},'else':{'maxProperties':0}}", "{'a':1}",
       "required@"},
      {"{'allOf':[{'properties':{'a':{'type':'null'}}}],'unevaluatedProperties':false}",
       "{'a':1,'b':2}", "type@/a unevaluatedProperties@/b"},
      {"{'propertyNames':{'maxLength':1},'dependentRequired':{'a':['b']}}", "{'a':1,'cc':2}",
       "propertyNames@/cc dependentRequired@"},
      {"{'contains':{'type':'null'},'not':{'minItems':1}}", "[1]", "contains@ not@"},
      {"{'format':'date'}", "'2023-02-29'", "format@"},
      {"{'maximum':9007199254740992}", "9007199254740993", "maximum@"},
  });
}

TEST(Evaluator, GivesOlderSpellingsTheirMeaning) {
  expect_all({
      {"{'items':[{'type':'null'}],'additionalItems':false}", "[1,2]", "type@/0 additionalItems@"},
      {"{'minimum':1,'exclusiveMinimum':true}", "1", "exclusiveMinimum@"},
      {"{'properties':{'a':{'required':true},'b':{'required':false}}}", "{}", "required@"},
      {"{'dependencies':{'a':['b'],'c':{'maxProperties':1}}}", "{'a':1,'c':1}",
       "dependencies@ maxProperties@"},
      {"{'definitions':{'a':{'id':'a.json','type':'null'}},'$ref':'a.json'}", "1", "type@"},
      {"{'definitions':{'n':{'type':'null'}},'items':{'id':'x','items':{'$ref':'#/definitions/"
       "n'}}}",
       "[[1]]", "type@/0/0"},
      {"{'$schema':'https://json-schema.org/draft-07/schema','prefixItems':[false]}", "[1]", ""},
      {"{'$schema':'http://json-schema.org/schema#','prefixItems':[{'const':2}]}", "[1]",
       "const@/0"},
      {"{'$ref':'http://json-schema.org/draft-04/schema#/definitions/positiveInteger'}", "-1",
       "minimum@"},
  });
}

TEST(Unions, ExplainTheBranchThatWasMeant) {
  const std::string contacts =
      "{'anyOf':[{'properties':{'id':{},'phone':{'type':'string'}},'required':['phone']},"
      "{'properties':{'id':{},'room':{'type':'integer'}},'required':['room']}]}";
  const std::string pets =
      "{'$defs':{'Cat':{'required':['lives']},'Dog':{'required':['bark']}},"
      "'oneOf':[{'$ref':'#/$defs/Cat'},{'$ref':'#/$defs/Dog'}],"
      "'discriminator':{'propertyName':'pet','mapping':{'dog':'#/$defs/Dog'}}}";
  expect_all({
      {shapes(), "{'kind':'rect','r':3,'w':1}", "required@"},
      {shapes(), "{'kind':'circle','r':-1}", "minimum@/r"},
      {shapes(), "{'kind':'oval','r':1}", "oneOf@"},
      {shapes(), "{'w':1,'h':1}", "required@"},
      {pets, "{'pet':'dog'}", "required@"},
      {pets, "{'pet':'Cat'}", "required@"},
      {pets, "{'pet':'dog','lives':9}", ""},
      {contacts, "{'id':1,'room':'a'}", "type@/room"},
      {contacts, "{'id':1}", "anyOf@"},
      {"{'anyOf':[{'type':'string','maxLength':1},{'type':'integer'}]}", "'ab'", "maxLength@"},
      {"{'anyOf':[{'type':'string'},{'type':'integer'}]}", "true", "anyOf@"},
      {"{'anyOf':[{'type':'null'},{'type':'integer'}]}", "'1'", "type@"},
      {"{'anyOf':[{'enum':['a']},{'type':'null'}]}", "'b'", "enum@"},
      {"{'oneOf':[{'const':1},{'enum':[1,2]}]}", "1", "oneOf@"},
  });
}

TEST(Unions, NameTheConstantsThatWouldHavePassed) {
  const Judged tagged = judge(shapes(), "{'kind':'oval'}");
  EXPECT_EQ(tagged.violations.at(0).choices.size(), 2U);
  EXPECT_EQ(tagged.violations.at(0).related.value_or(json::Value()).string(), "kind");
  EXPECT_EQ(
      judge("{'anyOf':[{'const':'a'},{'enum':['b','c']}]}", "'d'").violations.at(0).choices.size(),
      3U);
}

TEST(Evaluator, WantsOnlyTheTypesThatCouldPass) {
  const std::vector<std::pair<std::string, Types>> cases{
      {"{'enum':[1,2]}", types::integer},
      {"{'anyOf':[{'type':'integer'},{'type':'null'}]}", types::integer | types::null},
      {"{'anyOf':[{'type':'string','maxLength':1},{'type':'array'}]}",
       types::string | types::array},
      {"{'allOf':[{'type':['number','null']},{'type':['integer','string']}]}", types::integer},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(judge("{'items':" + each.first + "}", "['42']").violations.at(0).wanted, each.second)
        << each.first;
  }
}

TEST(Limits, AnUndecidedCheckIsNeverAPass) {
  const std::string slow = R"({'pattern':'^(?:(a+)+\\1b|a+!)$'})";
  for (const std::string& schema :
       {"{'not':" + slow + "}", "{'if':" + slow + "}", "{'anyOf':[" + slow + ",true]}"}) {
    EXPECT_EQ(judge(schema, "'" + std::string(5000, 'a') + "!'").summary(), "undecided@") << schema;
  }
}

TEST(Limits, DoublingReferencesAreDecided) {
  for (const std::string keyword : {"anyOf", "allOf", "oneOf"}) {
    const std::string definitions = joined(60, [&](const std::string& index) {
      const std::string next = "{'$ref':'#/$defs/" + std::to_string(std::stoi(index) + 1) + "'}";
      return std::string("'")
          .append(index)
          .append("':{'")
          .append(keyword)
          .append("':[")
          .append(next)
          .append(",")
          .append(next)
          .append("]}");
    });
    const Judged judged =
        judge("{'$ref':'#/$defs/0','$defs':{" + definitions + ",'60':{'minimum':2}}}", "1");
    EXPECT_EQ(judged.summary(), keyword == "allOf" ? "minimum@" : keyword + "@");
  }
}

TEST(Limits, RecursiveUnionsStayWithinALinearBudget) {
  // Both branches descend before either can fail, and the bulk lies at the very bottom.
  const std::string schema =
      "{'anyOf':[{'type':'object','properties':{'next':{'$ref':'#'},'a':{}},'required':['a']},"
      "{'type':'object','properties':{'next':{'$ref':'#'},'b':{}},'required':['b']},"
      "{'type':'array','items':{'minimum':0}}]}";
  const std::string bulk = "[" + joined(200'000, [](const std::string&) { return "0"; });
  EXPECT_TRUE(judge(schema, nested(500, "{'next':", bulk + "]", ",'b':1}")).valid);
  const Judged failed = judge(schema, nested(500, "{'next':", bulk + ",-1]", ",'b':1}"));
  ASSERT_EQ(failed.violations.size(), 1U);
  EXPECT_EQ(failed.violations[0].check, Check::minimum);
}

TEST(Limits, LargeHonestInputIsJudged) {
  const std::string numbers = "[" + joined(200'000, [](std::string index) { return index; }) + "]";
  EXPECT_TRUE(judge("{'uniqueItems':true,'items':{'enum':" + numbers + "}}", numbers).valid);
  EXPECT_EQ(judge("{'items':{'type':'object'}}", numbers).violations.size(), 200'000U);

  const auto members = [](const std::function<std::string(std::string)>& value) {
    return "{" +
           joined(50'000,
                  [&](const std::string& index) { return "'k" + index + "':" + value(index); }) +
           "}";
  };
  const std::string schema =
      "{'$defs':" + members([](const std::string& index) { return "{'const':" + index + "}"; }) +
      ",'properties':" +
      members([](const std::string& index) { return "{'$ref':'#/$defs/k" + index + "'}"; }) + "}";
  EXPECT_EQ(judge(schema, "{'k49999':49999,'k7':8}").summary(), "const@/k7");
}

void* judge_deep_values(void* /*unused*/) {
  const std::string arrays = nested(json::max_depth, "[", "", "]");
  const std::string objects = nested(json::max_depth, "{'not':", "true", "}");
  EXPECT_TRUE(
      judge("{'anyOf':[{'type':'null'},{'items':{'$ref':'#'},'uniqueItems':true}]}", arrays).valid);
  EXPECT_TRUE(judge("{'$ref':'https://json-schema.org/draft/2020-12/schema'}",
                    nested(json::max_depth / 2, "{'not':", "true", "}"))
                  .valid);
  EXPECT_TRUE(judge(objects, "1").valid);
  for (const std::string& endless :
       {nested(9, "{'anyOf':[{'maxItems':0},", "{'items':{'$ref':'#'}}", "]}"),
        nested(9, "{'if':", "{'contains':{'$ref':'#'}}", ",'unevaluatedItems':false}"),
        std::string("{'$dynamicAnchor':'a','$dynamicRef':'#a'}")}) {
    EXPECT_EQ(judge(endless, arrays).violations.back().check, Check::work_limit) << endless;
  }
  return nullptr;
}

TEST(Limits, TheDeepestValuesFitInASmallStack) {
#if defined(NDEBUG) && !defined(__SANITIZE_ADDRESS__)
  constexpr std::size_t stack_bytes = 1 << 20;
#else
  constexpr std::size_t stack_bytes = 32 << 20;
#endif
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, judge_deep_values, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

/// Replaces each "?" with a random form, and at the bottom with one that has no "?".
std::string expand(const std::vector<std::string>& forms, std::mt19937& random, int depth) {
  std::string form;
  do {
    form = forms[random() % forms.size()];
  } while (depth == 0 && form.find('?') != std::string::npos);
  std::string text;
  for (const char c : form) text += c == '?' ? expand(forms, random, depth - 1) : std::string(1, c);
  return text;
}

TEST(Unions, ShortcutsAgreeWithTryingEachBranchAlone) {
  const std::vector<std::string> schemas{"true",
                                         "false",
                                         "{'type':'null'}",
                                         "{'type':'integer'}",
                                         "{'const':1}",
                                         "{'enum':[2,'x',null]}",
                                         "{'required':['a']}",
                                         "{'properties':{'a':{'const':1},'b':?}}",
                                         "{'properties':{'a':{'enum':[2,'x']},'b':?}}",
                                         "{'properties':{'a':?},'unevaluatedProperties':?}",
                                         "{'items':?}",
                                         "{'not':?}",
                                         "{'allOf':[?,?]}",
                                         "{'anyOf':[?,?]}",
                                         "{'oneOf':[?,?,?]}",
                                         "{'if':?,'then':?,'else':?}"};
  const std::vector<std::string> values{"1",  "2",   "1.5",     "'x'",          "null",
                                        "{}", "[?]", "{'a':?}", "{'b':?,'a':?}"};
  std::mt19937 random(7);
  for (int round = 0; round < 5000; ++round) {
    const std::string value = expand(values, random, 2);
    int passed = 0;
    const std::string branches = joined(3, [&](const std::string&) {
      std::string branch = expand(schemas, random, 3);
      passed += judge(branch, value).valid ? 1 : 0;
      return branch;
    });
    const Judged one = judge("{'oneOf':[" + branches + "]}", value);
    ASSERT_EQ(one.valid, passed == 1) << branches << " on " << value;
    ASSERT_EQ(one.violations.empty(), one.valid) << branches << " on " << value;
    ASSERT_EQ(judge("{'not':{'anyOf':[" + branches + "]}}", value).valid, passed == 0)
        << branches << " on " << value;
  }
}

}  // namespace
}  // namespace holdform::schema
