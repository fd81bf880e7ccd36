#include <gtest/gtest.h>

#include "judge.hpp"
#include "schema/uri.hpp"

namespace holdform::schema {
namespace {

std::string refusal(const std::string& text, const SchemaOptions& options = {}) {
  try {
    return "loaded " + json::to_string(Schema::parse(requoted(text), options).source());
  } catch (const SchemaError& error) {
    return error.what();
  }
}

TEST(Load, AnErrorGivesTheLineColumnAndPointer) {
  EXPECT_EQ(refusal("{'properties': {\n  'a/b': {'minLength': '3'}}}", {.name = "s.json"}),
            "s.json:2:24: \"minLength\" must be a whole number, 0 or more, not \"3\" "
            "(at /properties/a~1b/minLength)");
}

TEST(Load, AnErrorInAnotherDocumentNamesIt) {
  const SchemaOptions options{.base_uri = "file:///a/main.json", .resolve = [](const std::string&) {
                                return std::optional<std::string>(R"({"type": 1})");
                              }};
  EXPECT_TRUE(refusal("{'$ref':'../b.json'}", options).starts_with("file:///b.json:1:10: "));
}

TEST(Load, ABadSchemaIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not JSON"},
      {"3", "an object or a boolean"},
      {"{'type':'str'}", "unknown type \"str\""},
      {"{'required':'a'}", "array of strings"},
      {"{'items':{'required':true}}", "array of strings"},
      {"{'properties':{'a':'string'}}", "(at /properties/a)"},
      {"{'pattern':'('}", "bad pattern"},
      {"{'multipleOf':0}", "above 0"},
      {"{'anyOf':[]}", "one schema or more"},
      {"{'exclusiveMaximum':true}", "beside \"maximum\""},
      {"{'divisibleBy':2}", "multipleOf"},
      {"{'$ref':'https://example.com/a.json'}", "copy it into \"$defs\""},
      {"{'$ref':'#/$defs/a'}", "leads nowhere"},
      {"{'$ref':'#'}", "circle"},
      {"{'anyOf':[{'type':'null'},{'not':{'$ref':'#'}}]}", "circle"},
      {"{'$ref':'#a','$defs':{'x':{'$anchor':'a'},'y':{'$anchor':'a','type':'null'}}}",
       "different schemas"},
      {"{'type':'null','type':'string'}", "stands twice"},
      {"{'$schema':'http://json-schema.org/draft-03/schema#'}", "unknown \"$schema\""},
      {R"({'properties':{'\u001b':{'type':'\u001b'}}})", R"((at "/properties/\u001b/type"))"},
      {"[{'name':'a','parameters':{'type':'object'}},{'name':'b'}]", "list of 2"},
      {"{'type':'function','function':{'name':'f'}}", "holds no schema"},
      {"{'type':'json_object'}", "holds no schema"},
      {"{'name':'f','parameters':{'city':{'type':'string'}}}", "holds no schema"},
      {"{'name':'f','parameters':{'type':'object'},'required':['a']}", "move it into"},
      {"{'text':{'type':'string'}}", "fields belong under"},
  };
  for (const auto& each : cases) {
    const std::string message = refusal(each.first);
    EXPECT_NE(message.find(each.second), std::string::npos) << each.first << ": " << message;
  }
}

TEST(Load, FindsTheSchemaInAWrapper) {
  const std::string schema = "{'type':'object','required':['a']}";
  for (std::string wrapper :
       {"?", "\xEF\xBB\xBF?",
        "{'type':'function','function':{'name':'f','parameters':?,'strict':true}}",
        "{'type':'function','name':'f','description':'d','parameters':?}",
        "{'type':'json_schema','json_schema':{'name':'f','schema':?}}",
        "{'model':'m','text':{'format':{'type':'json_schema','name':'f','schema':?}}}",
        "{'output_config':{'format':{'type':'json_schema','schema':?}}}",
        "[{'name':'f','input_schema':?}]",
        "{'name':'f','title':'F','inputSchema':?,'outputSchema':{'type':'null'}}",
        "{'tools':[{'functionDeclarations':[{'name':'f','parametersJsonSchema':?}]}]}"}) {
    wrapper.replace(wrapper.find('?'), 1, schema);
    EXPECT_EQ(refusal(wrapper), "loaded " + requoted(schema)) << wrapper;
  }
}

TEST(Load, ASchemaIsNeverTakenForAWrapper) {
  for (const std::string text :
       {"{}", "{'description':'anything'}", "{'name':'n','properties':{},'schema':{'type':'null'}}",
        "{'type':'object','parameters':{'type':'null'}}",
        "{'required':['a'],'schema':{'type':'null'}}"}) {
    EXPECT_EQ(refusal(text), "loaded " + requoted(text));
  }
}

TEST(Load, ReadsAGeminiDeclarationAsOpenApi) {
  const std::string tool = requoted(
      "{'name':'f','parameters':{'type':'ARRAY','items':{'type':'STRING','nullable':true}}}");
  EXPECT_EQ(Judged(tool, R"(["a", null, 1])").summary(), "type@/2");
}

TEST(Load, AKeyRepeatedWithTheSameValueIsHarmless) {
  EXPECT_EQ(Judged(R"({"type": "null", "type": "null"})", "1").summary(), "type@");
}

TEST(Program, KnowsWhichNamesAreDeclaredAndWhere) {
  const Schema schema =
      Schema::parse(requoted("{'$ref':'#/$defs/a','$defs':{'a':{'anyOf':[{'required':['x']},"
                             "{'properties':{'y':{'properties':{'z':true}}}}]}}}"));
  const Program& program = schema.program();
  EXPECT_TRUE(program.declares_at_root("x") && program.declares_at_root("y"));
  EXPECT_TRUE(program.declares("z"));
  EXPECT_FALSE(program.declares_at_root("z"));
  EXPECT_FALSE(program.declares("a"));
}

TEST(Uri, ReferencesResolveAgainstTheirBase) {
  EXPECT_EQ(resolve_uri("http://h/a/b/c?q", "../d"), "http://h/a/d");
  EXPECT_EQ(resolve_uri("http://h/a", "../../d/./"), "http://h/d/");
  EXPECT_EQ(resolve_uri("http://h", "d"), "http://h/d");
  EXPECT_EQ(resolve_uri("https://h/a", "//other/d"), "https://other/d");
  EXPECT_EQ(resolve_uri("", "../d"), "../d");
  EXPECT_EQ(percent_decode("a%25%2Fb%2"), "a%/b%2");
}

}  // namespace
}  // namespace holdform::schema
