#include <algorithm>

#include "portability/compile/compiling.hpp"

namespace holdform::compile {
namespace {

using std::string;

string compact(std::string_view text) {
  return json::to_string(json::Document::parse(text).root());
}

string written(const Compilation& compilation, std::string_view value) {
  try {
    return compilation.write(json::Document::parse(value).root());
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

string at(const Compilation& compilation, std::string_view pointer) {
  const auto value = compilation.compiled().at(pointer);
  return !value ? "(none)" : value->is_string() ? string(value->string()) : json::to_string(*value);
}

string object_of(std::size_t count, const string& subschema) {
  string properties;
  for (std::size_t i = 0; i < count; ++i) {
    properties += (i == 0 ? "\"p" : ",\"p") + std::to_string(i) + "\":" + subschema;
  }
  return R"({"type": "object", "properties": {)" + properties + "}}";
}

constexpr std::string_view order = R"({"type": "object", "required": ["id"], "properties": {
    "id": {"type": "integer"}, "note": {"type": "string"}, "due": {"type": ["string", "null"]},
    "stock": {"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}},
    "meta": {},
    "buyer": {"type": "object", "required": ["name"],
              "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}}})";
constexpr std::string_view numbers = R"({"type": "array", "items": {"type": "integer"}})";

TEST(Compile, LeavesASchemaThatFitsAsItIs) {
  const string schema = R"({"$comment": "c", "type": "object", "additionalProperties": false,
      "properties": {"b": {"const": 1.50, "type": "number"}}, "required": ["b"]})";
  const Compilation compilation = compiled_for(schema, "openai-strict", 2);
  EXPECT_EQ(json::to_string(compilation.compiled()), compact(schema));
  EXPECT_TRUE(compilation.changes().empty());
  EXPECT_EQ(compilation.restorer(), nullptr);
}

TEST(Compile, SendsTheMessagesOfRulesAndNeverTheRules) {
  const string schema = R"({"type": "object", "properties": {"x-rules": {"type": "integer"}},
      "x-rules": [{"rule": "size(self) > 0", "message": "Give a field"}]})";
  for (const std::string_view dialect : {"anthropic-tool", "openai-strict"}) {
    const Compilation compilation = compiled_for(schema, dialect);
    EXPECT_EQ(at(compilation, "/x-rules"), "(none)");
    EXPECT_NE(at(compilation, "/properties/x-rules"), "(none)");
    EXPECT_EQ(at(compilation, "/description"), "Give a field.");
    EXPECT_FALSE(compilation.changes().empty());
  }
}

TEST(Compile, DescribesWhatTheDialectCannotCarryAndStillEnforcesIt) {
  const Compilation compilation =
      compiled_for(R"({"type": "object", "required": ["n"], "properties": {"n": {"allOf": [
      {"type": "integer", "description": "Stars.", "maximum": 9}, {"maximum": 5}]}}})",
                   "anthropic-strict");
  EXPECT_EQ(at(compilation, "/properties/n"),
            compact(R"({"type": "integer", "description": "Stars. At most 5."})"));
  EXPECT_EQ(restored(compilation, R"({"n": 6})").cause(), Category::range_bound);
  for (const std::string_view kind : {"closed", "merged", "described"}) {
    EXPECT_EQ(std::ranges::count(compilation.changes(), kind, &Change::kind), 1) << kind;
  }
}

TEST(Compile, WritesEachShapeAsTheManualSays) {
  struct Row {
    std::string_view schema;
    std::size_t flatten;
    std::string_view value;
    std::string_view expected;
  };
  const Row rows[] = {
      {order, 0, R"({"id": 1, "due": null, "stock": {"a": 2}, "meta": null})",
       R"({"id": 1, "note": null, "due": null, "stock": [{"key": "a", "value": 2}], "meta": "null", "buyer": null})"},
      {order, 1, R"({"id": 1, "due": "x", "buyer": {"name": "n"}})",
       R"({"id": 1, "note": null, "due": "x", "stock": null, "meta": null, "buyer": "present", "buyer.name": "n", "buyer.age": null})"},
      {numbers, 0, "[1]", R"({"value": [1]})"},
      {R"({"prefixItems": [{"type": "string"}, {"type": "null"}]})", 0, R"(["a", null])",
       R"({"item_0": "a", "item_1": {"value": null}})"},
      {R"({"properties": {"a": {"type": "integer"}}, "additionalProperties": {"type": "string"}})",
       0, R"({"a": 1, "b": "c"})",
       R"({"a": 1, "additional_properties": [{"key": "b", "value": "c"}]})"},
      {R"({"type": ["string", "object"]})", 0, R"({"a": 1})",
       R"({"value": {"option_1": "{\"a\":1}"}})"},
      {R"({"required": ["a", "a.b"], "properties": {"a.b": {"type": "integer"},
           "a": {"required": ["b"], "properties": {"b": {"type": "integer"}}}}})",
       1, R"({"a.b": 1, "a": {"b": 2}})", R"({"a.b": 1, "a.b_2": 2})"}};
  for (const Row& row : rows) {
    const Compilation compilation = compiled_for(row.schema, "openai-strict", row.flatten);
    EXPECT_EQ(written(compilation, row.value), compact(row.expected));
    const Verdict back = restored(compilation, row.expected, true);
    EXPECT_EQ(back.outcome(), Outcome::valid) << row.expected;
    EXPECT_EQ(back.value_text(), compact(row.value));
  }
}

TEST(Compile, SaysWhyAValueOrASchemaIsRefused) {
  const Compilation compilation = compiled_for(order, "openai-strict");
  EXPECT_TRUE(written(compilation, R"({"id": 1, "other": 2})")
                  .starts_with("cannot write /other: it is not declared"));
  EXPECT_TRUE(written(compilation, R"({"id": "1"})").starts_with("the value is not valid: /id: "));
  EXPECT_THROW(compiled_for(R"({"allOf": [{"const": 1}, {"const": 2}]})", "openai-strict"),
               Refusal);
}

TEST(Compile, LeavesRoomForFieldsThatOnlyAConditionDeclares) {
  const Compilation compilation =
      compiled_for(R"({"properties": {"kind": {"type": "string"}}, "required": ["kind"],
      "if": {"properties": {"kind": {"const": "box"}}},
      "then": {"properties": {"size": {"type": "integer"}}, "required": ["size"]}})",
                   "openai-strict");
  EXPECT_EQ(restored(compilation, R"({"kind": "bag", "size": null})").value_text(),
            compact(R"({"kind": "bag"})"));
  EXPECT_EQ(restored(compilation, R"({"kind": "box", "size": null})").cause(),
            Category::missing_field);
}

TEST(Compile, PutsRecursionIntoAStringAndTellsItsShape) {
  const Compilation compilation =
      compiled_for(R"({"type": "object", "required": ["n"], "properties": {
      "n": {"type": "integer"}, "next": {"$ref": "#"}}})",
                   "anthropic-strict");
  EXPECT_EQ(written(compilation, R"({"n": 1, "next": {"n": 2}})"),
            compact(R"({"n": 1, "next": "{\"n\":2}"})"));
  EXPECT_TRUE(at(compilation, "/properties/next/description")
                  .ends_with(R"({"n": integer, "next"?: this whole shape again}.)"));
}

TEST(Compile, TellsTheConstraintsAndDescriptionsInsideAString) {
  const Compilation compilation =
      compiled_for(R"({"type": "object", "properties": {"next": {"$ref": "#"},
      "n": {"type": "integer", "minimum": 1, "description": "Stars."}}})",
                   "anthropic-strict");
  EXPECT_TRUE(at(compilation, "/properties/next/description")
                  .ends_with(R"("n"?: integer (Stars. At least 1.)}.)"));
}

TEST(Compile, RewritesWhatAProviderWouldAcceptAndMisread) {
  struct Row {
    std::string_view dialect;
    std::string_view schema;
    std::string_view pointer;
    std::string_view expected;
  };
  const Row rows[] = {
      {"llamacpp", R"({"type": "object", "properties": {"a": {"type": "string"}},
           "anyOf": [{"required": ["a"]}, {"maxProperties": 0}]})",
       "/anyOf", "(none)"},
      {"llamacpp", R"({"prefixItems": [{"type": "string"}], "items": {"type": "integer"}})",
       "/properties/item_0/type", "string"},
      {"llamacpp", R"({"properties": {"a": {}}, "required": ["b"]})", "/properties/b", "{}"},
      {"gemini-response-schema", R"({"type": "string", "format": "uri"})", "/format", "(none)"},
      {"gemini-response-schema", R"({"type": "string", "format": "date-time"})", "/format",
       "date-time"},
      {"openai-tool", R"({"type": "array", "prefixItems": [{"type": "string"}]})",
       "/properties/item_0/type", "string"},
      {"openai-tool",
       R"({"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "null"}})",
       "/properties/value/prefixItems/0/type", "string"}};
  for (const Row& row : rows) {
    EXPECT_EQ(at(compiled_for(row.schema, row.dialect), row.pointer), row.expected) << row.schema;
  }
}

TEST(Compile, KeepsEveryFieldPastTheLimitsOnOptionalFieldsAndUnions) {
  const Compilation compilation =
      compiled_for(object_of(60, R"({"type": "integer"})"), "anthropic-strict");
  EXPECT_EQ(at(compilation, "/properties/p0/type"), "integer");
  EXPECT_EQ(at(compilation, "/properties/p59/items/type"), "integer");
  EXPECT_EQ(restored(compilation, written(compilation, R"({"p59": 1})")).value_text(),
            compact(R"({"p59": 1})"));
}

TEST(Compile, BoundsSchemasThatMultiply) {
  const auto chain = [](int length, const string& before, const string& between,
                        const string& after) {
    string definitions;
    for (int i = 0; i < length; ++i) {
      const string next = R"({"$ref": "#/$defs/d)" + std::to_string(i + 1) + "\"}";
      definitions +=
          "\"d" + std::to_string(i) + "\":" + before + next + between + next + after + ",";
    }
    return R"({"$ref": "#/$defs/d0", "$defs": {)" + definitions + "\"d" + std::to_string(length) +
           R"(": {"type": "string"}}})";
  };
  for (const string& schema :
       {chain(300, R"({"properties": {"a":)", R"(,"b":)", "}}"),
        chain(300, R"({"minLength": 1, "oneOf": [)", ",", "]}"),
        chain(300, R"({"allOf": [{"anyOf": [{"minLength": 1},)", R"(]}, {"items":)", "}]}"),
        object_of(6000, R"({"enum": ["a", "b"]})")}) {
    for (const std::string_view name :
         {"openai-strict", "anthropic-strict", "gemini-response-schema"}) {
      const Compilation compilation = compiled_for(schema, name, 2);
      EXPECT_TRUE(is_accepted(compilation, *dialect::find_built_in(name)));
      EXPECT_LT(json::to_string(compilation.compiled()).size(), std::size_t{8} << 20);
    }
  }
}

TEST(Restore, LeavesRecoveryItsWork) {
  struct Row {
    std::string_view schema;
    std::string_view response;
    std::optional<Category> primary;
    std::string_view value;
  };
  const Row rows[] = {
      {order, "```json\n{\"id\": 1, \"note\": null}\n```", Category::markdown_wrap, R"({"id": 1})"},
      {order, R"({"id": "1", "note": null})", Category::type_mismatch, R"({"id": 1})"},
      {order, R"({"id": 1, "buyer": "{\"name\": \"n\", \"age\": null}"})",
       Category::stringified_json, R"({"id": 1, "buyer": {"name": "n"}})"},
      {order, R"({"result": {"id": 1, "note": null}})", Category::extra_wrapper, R"({"id": 1})"},
      {order, R"({"id": 1, "meta": "[\"\\frac\"]"})", Category::lost_backslash,
       R"({"id": 1, "meta": ["\\frac"]})"},
      {order, R"({"id": 1, "stock": {"a": 2}, "meta": [1]})", std::nullopt,
       R"({"id": 1, "stock": {"a": 2}, "meta": [1]})"},
      {numbers, "[1]", std::nullopt, "[1]"},
      {numbers, R"("{\"value\": [1]}")", Category::stringified_json, "[1]"}};
  for (const Row& row : rows) {
    const Verdict verdict = restored(compiled_for(row.schema, "openai-strict"), row.response);
    EXPECT_EQ(verdict.primary(), row.primary) << row.response;
    EXPECT_EQ(verdict.value_text(), compact(row.value));
  }
}

TEST(Restore, ReportsEachFaultOnceAtBothPathsAndInTheText) {
  struct Row {
    std::string_view schema;
    std::size_t flatten;
    std::string_view response;
    Category category;
    std::string_view path;
    std::string_view written_path;
    std::string_view text;
  };
  const Row rows[] = {
      {order, 0, R"({"id": 1, "stock": [{"key": "a", "value": -1}]})", Category::range_bound,
       "/stock/a", "/stock/0/value", "-1"},
      {order, 0, R"({"id": 1, "stock": [{"key": "a", "value": 1}, {"key": "a", "value": 2}]})",
       Category::duplicate_key, "/stock", "/stock/1/key", R"("a")"},
      {order, 0, R"({"id": 1, "stock": [{"key": "a"}]})", Category::type_mismatch, "/stock",
       "/stock/0", R"({"key": "a"})"},
      {order, 0, R"({"id": 1, "meta": "{oops"})", Category::parse_error, "/meta", "/meta",
       R"("{oops")"},
      {order, 1, R"({"id": 1, "buyer": "absent", "buyer.name": "n"})", Category::extra_field, "",
       "/buyer.name", R"("buyer.name")"},
      {order, 1, R"({"id": 1, "buyer": "present", "buyer.age": 3})", Category::missing_field,
       "/buyer/name", "/buyer.name", R"("buyer.age": 3)"},
      {numbers, 0, R"({"value": [1], "more": [2]})", Category::extra_field, "", "/more",
       R"("more")"},
      {numbers, 0, R"({"value": [true]})", Category::type_mismatch, "/0", "/value/0", "true"},
      {R"({"prefixItems": [{"type": "integer"}, {"type": "integer"}]})", 0,
       R"({"item_0": null, "item_1": 7})", Category::item_count, "", "/item_1", "7"}};
  for (const Row& row : rows) {
    SCOPED_TRACE(row.response);
    const Verdict verdict =
        restored(compiled_for(row.schema, "openai-strict", row.flatten), row.response);
    ASSERT_EQ(verdict.findings().size(), 1) << verdict.to_json();
    const Finding& finding = verdict.findings().front();
    EXPECT_EQ(verdict.cause(), row.category);
    EXPECT_EQ(finding.path(), row.path);
    EXPECT_EQ(finding.written_path(), row.written_path);
    EXPECT_EQ(row.response.substr(finding.span().begin, finding.span().end - finding.span().begin),
              row.text);
    EXPECT_NE(verdict.feedback().find(row.written_path), string::npos);
  }
}

TEST(Restore, DoesNotTakeAnEntryWithoutItsListForAMap) {
  const string map = R"("properties": {"m": {"additionalProperties": {"type": "string"}}})";
  for (const string& schema : {"{" + map + "}", "{" + map + R"(, "required": ["m"]})"}) {
    const Compilation compilation = compiled_for(schema, "openai-strict");
    EXPECT_EQ(restored(compilation, R"({"m": {"key": "a", "value": "b"}})").cause(),
              Category::type_mismatch);
    EXPECT_EQ(restored(compilation, R"({"m": {"key": "a"}})").outcome(), Outcome::valid);
  }
}

TEST(Restore, DoesNotGuessBetweenBranchesThatDisagree) {
  const Compilation compilation = compiled_for(R"({"anyOf": [
      {"type": "object", "properties": {"a": {"type": "object"}, "b": {"type": "integer"}}, "required": ["a"]},
      {"type": "object", "properties": {"a": {"type": "string"}, "c": {"type": "integer"}}, "required": ["a", "c"]}]})",
                                               "openai-strict");
  EXPECT_EQ(restored(compilation, R"({"value": {"a": "{}", "b": null}})").value_text(),
            compact(R"({"a": {}})"));
  EXPECT_EQ(restored(compilation, R"({"value": {"a": "{}", "c": 1}})").value_text(),
            compact(R"({"a": "{}", "c": 1})"));
  EXPECT_NE(restored(compilation, R"({"value": {"a": "{}"}})").outcome(), Outcome::valid);
}

}  // namespace
}  // namespace holdform::compile
