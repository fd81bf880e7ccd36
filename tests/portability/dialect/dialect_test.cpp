#include "dialect/dialect.hpp"

#include <gtest/gtest.h>

#include "core/schema/judge.hpp"
#include "dialect/check.hpp"

namespace holdform::dialect {
namespace {

using schema::requoted;

/// Each problem of the level as "RULE@PATH", with spaces between them.
std::string found(const Dialect& dialect, const std::string& text, Level level = Level::rejected) {
  const auto document = json::Document::parse(requoted(text));
  std::string all;
  for (const Problem& problem : check(document.root(), dialect)) {
    if (problem.level == level) all += (all.empty() ? "" : " ") + problem.rule + "@" + problem.path;
  }
  return all;
}

Dialect with_rule(const std::string& rule, const std::string& value, const std::string& more = "") {
  return parse_dialect(
      requoted("{'name':'t','date':'2026-01-01','keywords':[{'support':'enforced','names':['*']}],"
               "'rules':{" +
               more + "'" + rule + "':{'value':" + value + "}}}"),
      "t");
}

TEST(Rules, EachFindsItsFaultAndPassesTheNearestSoundSchema) {
  struct Case {
    const char* rule;
    const char* value;
    const char* faulty;
    const char* path;
    const char* sound;
  };
  const std::vector<Case> cases{
      {"root_object", "true", "{'type':['object']}", "", "{'type':'object'}"},
      {"root_forbids", "['not']", "{'not':{}}", "/not", "{'items':{'not':{}}}"},
      {"root_property_names", "'^a$'", "{'properties':{'b/':{}}}", "/properties/b~1",
       "{'properties':{'a':{'properties':{'b':{}}}}}"},
      {"boolean_schemas", "false", "{'items':true}", "/items", "{'additionalProperties':true}"},
      {"typed_by", "['type']", "{'title':'a'}", "", "{'type':'null','allOf':[{}]}"},
      {"type_arrays", "false", "{'type':['null']}", "/type", "{'type':'null'}"},
      {"type_array_forbids", "['enum']", "{'type':['null'],'enum':[1]}", "/enum", "{'enum':[1]}"},
      {"keywords_match_type", "true", "{'type':'string','items':{}}", "/items",
       "{'type':'array','items':{}}"},
      {"value_types", "['string']", "{'enum':['a',1]}", "/enum/1", "{'const':'a'}"},
      {"closed_objects", "true", "{'type':['object','null']}", "",
       "{'type':'object','additionalProperties':false}"},
      {"all_required", "true", "{'properties':{'a':{}}}", "/properties/a",
       "{'properties':{'a':{}},'required':['a']}"},
      {"undeclared_required", "'rejected'", "{'type':'object','required':['a']}", "/required/0",
       "{'properties':{'a':{}},'required':['a']}"},
      {"empty_objects", "false", "{'items':{'type':'object'}}", "/items", "{'type':'object'}"},
      {"arrays_need_items", "true", "{'type':'array'}", "", "{'type':'array','items':{}}"},
      {"tuple_items", "false", "{'items':[{}]}", "/items", "{'prefixItems':[{}]}"},
      {"boolean_bounds", "false", "{'exclusiveMinimum':true}", "/exclusiveMinimum",
       "{'exclusiveMinimum':1}"},
      {"pattern_forbids", "['lookaround']", "{'pattern':'(?<!a)'}", "/pattern",
       "{'pattern':'[(?=]'}"},
      {"pattern_forbids", "['unicode_property']", R"({'pattern':'\\p{L}'})", "/pattern",
       R"({'pattern':'\\\\p'})"},
      {"pattern_forbids", "['word_boundary']", R"({'pattern':'\\b'})", "/pattern",
       R"({'pattern':'[\\b]'})"},
      {"pattern_forbids", "['backreference']", R"({'pattern':'(a)\\1'})", "/pattern",
       "{'pattern':'(a)'}"},
      {"anchored_patterns", "true", "{'pattern':'^a'}", "/pattern", "{'pattern':'^a$'}"},
      {"max_pattern_repeat", "5", "{'pattern':'a{6,}'}", "/pattern", "{'pattern':'a{5}b*'}"},
      {"any_of_forbids", "['type']", "{'anyOf':[{}],'type':'null'}", "/type", "{'type':'null'}"},
      {"all_of_merges", "true", "{'allOf':[{'const':1},{'const':2}]}", "/allOf/1/const",
       "{'allOf':[{'const':1,'title':'a'},{'const':1,'title':'b'}]}"},
      {"all_of_member_forbids", "['not']", "{'allOf':[{},{'not':{}}]}", "/allOf/1/not",
       "{'allOf':[{'not':{}}]}"},
      {"refs_to_definitions_only", "true", "{'items':{},'$ref':'#/items'}", "/$ref",
       "{'$defs':{'a b':{}},'$ref':'#/$defs/a%20b'}"},
      {"refs_to_root", "false", "{'$ref':'#'}", "/$ref", "{'$ref':'#/a'}"},
      {"external_refs", "false", "{'$ref':'a.json'}", "/$ref", "{'$ref':'#'}"},
      {"recursion", "'none'", "{'items':{'$ref':'#'}}", "/items/$ref",
       "{'$defs':{'a':{}},'anyOf':[{'$ref':'#/$defs/a'},{'$ref':'#/$defs/a'}]}"},
      {"recursion", "'finite'", "{'minItems':1,'items':{'$ref':'#'}}", "/items/$ref",
       "{'minItems':1,'items':{'anyOf':[{'$ref':'#'},{'type':'null'}]}}"},
      {"recursion", "'finite'", "{'properties':{'a':{'$ref':'#'}},'required':['a']}",
       "/properties/a/$ref", "{'properties':{'a':{'$ref':'#'}}}"},
      {"max_min_items", "1", "{'minItems':2}", "/minItems", "{'minItems':1}"},
      {"max_length_bound", "9", "{'maxLength':1e1}", "/maxLength", "{'maxLength':9}"},
      {"max_optional_per_object", "1", "{'properties':{'a':{},'b':{}}}", "",
       "{'properties':{'a':{'properties':{'b':{}}}}}"},
      {"max_optional", "1", "{'properties':{'a':{'properties':{'b':{}}}}}", "",
       "{'properties':{'a':{},'b':{}},'required':['a']}"},
      {"max_unions", "0", "{'properties':{'a':{'anyOf':[{}]}}}", "", "{'properties':{'a':{}}}"},
      {"max_unions_per_object", "0", "{'properties':{'a':{'type':['null','string']}}}", "", "{}"},
      {"max_depth", "1",
       "{'properties':{'a':{'$ref':'#/$defs/b'}},'$defs':{'b':{'type':'object'}}}", "/$defs/b",
       "{'type':'object','allOf':[{'type':'object'}]}"},
      {"max_properties", "1", "{'properties':{'a':{},'b':{}}}", "", "{'properties':{'a':{}}}"},
      {"max_enum_values", "2", "{'enum':[1,2],'items':{'enum':[3]}}", "", "{'enum':[1,2]}"},
      {"max_characters", "2", "{'properties':{'a':{'const':'bc'}}}", "", "{'enum':['éé']}"},
      {"max_items_total", "9", "{'maxItems':5,'items':{'maxItems':5}}", "", "{'maxItems':9}"},
  };
  for (const Case& one : cases) {
    const Dialect dialect = with_rule(one.rule, one.value);
    EXPECT_EQ(found(dialect, one.faulty), std::string(one.rule) + "@" + one.path) << one.faulty;
    EXPECT_EQ(found(dialect, one.sound), "") << one.sound;
  }
}

TEST(Rules, ALongEnumIsLimitedOnlyPastItsCount) {
  const Dialect dialect =
      with_rule("max_long_enum_characters", "2", "'long_enum_values':{'value':1},");
  EXPECT_EQ(found(dialect, "{'enum':['ab','c']}"), "max_long_enum_characters@/enum");
  EXPECT_EQ(found(dialect, "{'enum':['abc']}"), "");
}

TEST(Check, SaysWhatIsAcceptedButNotEnforced) {
  const Dialect& dialect = *find_built_in("llamacpp");
  EXPECT_EQ(found(dialect,
                  "{'title':'a','anyOf':[{'type':'number','minimum':1},{'format':'email'},"
                  "{'type':'integer','minimum':1,'multipleOf':2}],'maxLength':3}",
                  Level::unenforced),
            "integer_bounds_only@/anyOf/0/minimum formats@/anyOf/1/format "
            "keyword@/anyOf/2/multipleOf unions_hide_siblings@/maxLength");
}

TEST(Check, TakesNoPropertyNameOrDefaultForAKeyword) {
  EXPECT_EQ(found(*find_built_in("gemini-response-schema"),
                  "{'type':'OBJECT','properties':{'const':{'type':'STRING','max_length':'5'}},"
                  "'default':{'$ref':'#'}}"),
            "");
}

TEST(Check, ReadsALongChainOfDoublingReferencesOnce) {
  std::string text = "{'$ref':'#/$defs/0','$defs':{";
  constexpr int links = 20000;
  for (int link = 0; link < links; ++link) {
    const std::string next = "{'$ref':'#/$defs/" + std::to_string(link + 1) + "'}";
    text += "'" + std::to_string(link) + "':{'properties':{'a':" + next + ",'b':" + next + "}},";
  }
  text += "'" + std::to_string(links) + "':{}}}";
  EXPECT_EQ(found(with_rule("max_depth", "10", "'recursion':{'value':'finite'},"), text),
            "max_depth@/$defs/10");
}

TEST(Table, ChangesOnlyWhatItNamesInTheDialectThatItExtends) {
  const Dialect mine = parse_dialect(
      requoted("{'name':'mine','date':'2027-02-01','extends':'openai-strict','keywords':"
               "[{'support':'enforced','names':['oneOf']}],'rules':{'max_depth':{'value':null}}}"),
      "mine.json");
  EXPECT_EQ(mine.support("oneOf"), Support::enforced);
  EXPECT_EQ(mine.support("allOf"), Support::rejected);
  EXPECT_EQ(mine.rules.max_depth, unlimited);
  EXPECT_TRUE(mine.rules.all_required);
}

TEST(Table, IsRefusedWithThePlaceOfItsMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"'rules':{'max_dept':{'value':1}}", "/rules/max_dept"},
      {"'rules':{'max_depth':3}", "/rules/max_depth"},
      {"'rules':{'max_depth':{'value':-1}}", "/rules/max_depth/value"},
      {"'rules':{'all_required':{'value':true,'source':'a'}}", "/rules/all_required/source"},
      {"'rules':{'pattern_forbids':{'value':['lookahead']}}", "/rules/pattern_forbids/value/0"},
      {"'rules':{'root_property_names':{'value':'('}}", "/rules/root_property_names/value"},
      {"'keywords':[{'support':'yes','names':[]}]", "/keywords/0/support"},
      {"'keywords':[{'support':'rejected','names':['oneof']}]", "/keywords/0/names/0"},
      {"'keywords':[{'support':'rejected','names':['if','if']}]", "/keywords/0/names/1"},
      {"'limits':{}", "/limits"},
  };
  for (const auto& [part, place] : mistakes) {
    try {
      std::ignore = parse_dialect(
          requoted("{'name':'t','date':'2026-01-01','extends':'llamacpp'," + part + "}"), "t.json");
      ADD_FAILURE() << part;
    } catch (const DialectError& error) {
      const std::string message = error.what();
      EXPECT_TRUE(message.starts_with("t.json:1:") && message.ends_with("(at " + place + ")"))
          << message;
    }
  }
}

TEST(Table, EveryBuiltInRuleNamesItsSource) {
  ASSERT_EQ(built_in_dialects().size(), 7U);
  for (const Dialect& dialect : built_in_dialects()) {
    const auto table = json::Document::parse(built_in_table(dialect.name));
    for (const json::Value group : table.root().find("keywords").value_or(json::Value()).items()) {
      EXPECT_TRUE(group.find("source")) << dialect.name;
    }
    for (const json::Member rule : table.root().find("rules").value_or(json::Value()).members()) {
      EXPECT_TRUE(rule.value.find("source")) << dialect.name << " " << rule.name();
    }
  }
}

}  // namespace
}  // namespace holdform::dialect
