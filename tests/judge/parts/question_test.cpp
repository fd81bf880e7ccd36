#include "parts/question.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "judge/parts/reading.hpp"

namespace holdform::parts {
namespace {

std::string relaxed(const std::string& schema) {
  return json::to_string(part_schema(Schema::parse(schema)).source());
}

bool passes(const std::string& schema, const std::string& answer) {
  const Schema own = part_schema(Schema::parse(schema));
  return judge_part(own, Source("tea 1 2 30"), answer).value().has_value();
}

const std::string order = R"({"type":"object","required":["shop","rows"],"minProperties":2,
  "x-rules":[{"rule":"size(self.rows) > 2"}],"dependentRequired":{"shop":["rows"]},
  "properties":{"shop":{"type":"string"},"rows":{"type":"array","minItems":3,"maxItems":1,
    "contains":{"const":7},"items":{"type":"object","required":["name","count"],
      "x-rules":[{"rule":"self.count != 2"}],
      "properties":{"name":{"type":"string"},"count":{"type":"integer","maximum":9}}}}}})";

TEST(PartSchema, TellsNoLimitOnTheWhole) {
  const std::string text = relaxed(order);
  for (const char* limit : {"minItems", "maxItems", "contains", "minProp", "size(", "dependent"}) {
    EXPECT_EQ(text.find(limit), std::string::npos) << limit;
  }
  EXPECT_TRUE(passes(order, R"({"shop":null,"rows":[{"name":"tea","count":1}]})"));
}

TEST(PartSchema, KeepsTheLimitsOnOneItem) {
  EXPECT_FALSE(passes(order, R"({"shop":null,"rows":[{"name":"tea","count":30}]})"));
  EXPECT_FALSE(passes(order, R"({"shop":null,"rows":[{"name":"tea","count":2}]})"));
  EXPECT_FALSE(passes(order, R"({"shop":null,"rows":[{"name":"tea"}]})"));
}

TEST(PartSchema, LetsAPartLackAnything) {
  for (const char* answer : {"null", "{}", R"({"shop":null,"rows":null})", R"({"rows":[]})",
                             R"({"rows":[{"name":"tea","count":null}]})"}) {
    EXPECT_TRUE(passes(order, answer)) << answer;
  }
}

TEST(PartSchema, DoesNotTakeAnErrorForAPartWithoutItems) {
  EXPECT_FALSE(passes(order, R"({"error":"tea"})"));
}

TEST(PartSchema, RelaxesAnItemThatHoldsAList) {
  EXPECT_EQ(
      relaxed(R"({"items":{"x-rules":[{"rule":"size(self.a) == self.n"},{"rule":"self.n > 0"}],
              "properties":{"a":{"minItems":2,"maxItems":5},"n":{"type":"integer"}}}})"),
      R"({"items":{"x-rules":[{"rule":"self.n > 0"}],)"
      R"("properties":{"a":{"maxItems":5},"n":{"type":"integer"}}}})");
}

TEST(PartSchema, LeavesATupleAndAFieldThatIsNamedLikeALimit) {
  const std::string schema = R"({"properties":{"minItems":{"prefixItems":[{},{}],"minItems":2}}})";
  EXPECT_EQ(relaxed(schema), schema);
}

TEST(PartSchema, DropsAConditionUnlessItDeclaresFields) {
  EXPECT_EQ(relaxed(R"({"type":"object","if":{"required":["a"]},"then":{"required":["b"]},
                        "oneOf":[{"required":["a"]},{"required":["c"]}]})"),
            R"({"type":"object"})");
  const std::string telling = R"({"if":{"required":["a"]},"then":{"properties":{"b":{}}}})";
  EXPECT_EQ(relaxed(telling), telling);
}

TEST(PartSchema, FollowsAReferenceToAnotherDocument) {
  SchemaOptions options;
  options.resolve = [](const std::string&) { return R"({"type":"array","minItems":3})"; };
  const Schema whole = Schema::parse(R"({"$ref":"urn:rows"})", options);
  EXPECT_TRUE(judge_part(part_schema(whole), Source("tea"), R"(["tea"])").value());
  EXPECT_FALSE(judge_part(whole, Source("tea"), R"(["tea"])").value());
}

TEST(PartInstructions, CountFromOne) {
  EXPECT_NE(part_instructions(0, 3).find("part 1 of 3"), std::string::npos);
}

}  // namespace
}  // namespace holdform::parts
