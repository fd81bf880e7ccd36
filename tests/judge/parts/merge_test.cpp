#include "parts/merge.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "judge/parts/reading.hpp"

namespace holdform::parts {
namespace {

/// A source of two parts: `first` and `shared`, then `shared` and `last`.
struct Halves {
  std::string first;
  std::string shared;
  std::string last;

  [[nodiscard]] Verdict merged(const std::string& schema, const std::string& earlier,
                               const std::string& later, Doubts doubts = Doubts::reject) const {
    const std::string text = first + shared + last;
    const std::vector<Part> parts{{0, first.size() + shared.size(), Source(first + shared)},
                                  {first.size(), text.size(), Source(shared + last)}};
    diagnosis::Options options;
    options.doubts = doubts;
    return merge_answers(Schema::parse(schema), Source(text), parts, {earlier, later}, options);
  }

  /// The value, or why there is none.
  [[nodiscard]] std::string result(const std::string& schema, const std::string& earlier,
                                   const std::string& later) const {
    const Verdict verdict = merged(schema, earlier, later);
    if (verdict.value()) return verdict.value_text();
    return std::string(name(*verdict.cause())) + " " + verdict.findings().front().path();
  }
};

const std::string words = R"({"type":"array","items":{"type":"string"}})";
const std::string rows = R"({"type":"array","items":{"type":"object","required":["a","n"],
  "properties":{"a":{"type":"string"},"n":{"type":"integer"},"note":{"type":"string"},
    "kind":{"enum":["hot","cold"]},"gist":{"type":"string","x-grounded":false}}}})";
const std::string head = R"({"type":"object","required":["shop","rows"],"properties":{
  "shop":{"type":"string"},"paid":{"type":"boolean"},"rows":{"type":"array"}}})";
const Halves drinks{"tea 1\n", "milk 2\n", "soda 3\n"};

TEST(Merge, GivesARowInTheOverlapOnceAndARowThatStandsTwiceTwice) {
  const Halves text{"tea\n", "tea\ntea\n", "tea\n"};
  const Verdict verdict = text.merged(words, R"(["tea","tea","tea"])", R"(["tea","tea","tea"])");
  EXPECT_EQ(verdict.value_text(), R"(["tea","tea","tea","tea"])");
  std::vector<std::size_t> starts;
  for (const Evidence& found : verdict.evidence()) starts.push_back(found.start);
  EXPECT_EQ(starts, (std::vector<std::size_t>{0, 4, 8, 12}));
  EXPECT_EQ((Halves{"tea\n", "and\n", "tea\n"}.result(words, R"(["tea"])", R"(["tea"])")),
            R"(["tea","tea"])");
}

TEST(Merge, KeepsAnItemThatOnlyOnePartReports) {
  EXPECT_EQ(drinks.result(words, R"(["tea"])", R"(["soda","milk"])"), R"(["tea","milk","soda"])");
  EXPECT_EQ(drinks.result(words, R"(["tea","milk"])", R"(["soda"])"), R"(["tea","milk","soda"])");
}

TEST(Merge, DoesNotDoubleAnItemThatIsMentionedElsewhere) {
  const Halves text{"All about tea.\n", "- tea\n", "- soda\n"};
  EXPECT_EQ(text.result(words, R"(["tea"])", R"(["tea","soda"])"), R"(["tea","soda"])");
}

TEST(Merge, JoinsACutItemToItsWholeTwin) {
  const Halves cut_at_end{"tea 1\n", "green\n", "milk 2\n"};
  EXPECT_EQ(cut_at_end.result(rows, R"([{"a":"tea","n":1},{"a":"green","n":null,"kind":"hot"}])",
                              R"([{"a":"green milk","n":2,"kind":"cold"}])"),
            R"([{"a":"tea","n":1},{"a":"green milk","n":2,"kind":"cold"}])");
  const Halves cut_at_start{"green\n", "milk 2\n", "tea 1\n"};
  EXPECT_EQ(cut_at_start.result(rows, R"([{"a":"green milk","n":2}])",
                                R"([{"a":null,"note":"milk","n":2},{"a":"tea","n":1}])"),
            R"([{"a":"green milk","n":2},{"a":"tea","n":1}])");
}

TEST(Merge, JoinsTheHalvesOfAnItemThatIsLongerThanTheOverlap) {
  const Halves text{"tea\n", "and so on\n", "7\n"};
  EXPECT_EQ(text.result(rows, R"([{"a":"tea","n":null}])", R"([{"a":null,"n":7}])"),
            R"([{"a":"tea","n":7}])");
  EXPECT_EQ(text.result(R"({"type":"array"})", R"([{"a":"tea"}])", R"([{"n":7}])"), "disputed ");
}

TEST(Merge, DisputesARowThatTwoPartsReadDifferently) {
  EXPECT_EQ(drinks.result(rows, R"([{"a":"milk","n":2,"kind":"hot"}])",
                          R"([{"a":"milk","n":2,"kind":"cold"}])"),
            "disputed /0/kind");
  EXPECT_EQ(drinks.result(rows, R"([{"a":"milk","n":2,"gist":"A drink"}])",
                          R"([{"a":"milk","n":2,"gist":"A white drink"}])"),
            R"([{"a":"milk","n":2,"gist":"A white drink"}])");
}

TEST(Merge, JoinsASectionThatSpansParts) {
  const std::string sections = R"({"type":"array","items":{"required":["title","rows"],
    "properties":{"title":{"type":"string"},"rows":{"type":"array","minItems":3}}}})";
  EXPECT_EQ((Halves{"Drinks\ntea\n", "milk\n", "soda\n"}.result(
                sections, R"([{"title":"Drinks","rows":["tea","milk"]}])",
                R"([{"title":null,"rows":["milk","soda"]}])")),
            R"([{"title":"Drinks","rows":["tea","milk","soda"]}])");
}

TEST(Merge, PlacesItemsThatNeedNoEvidenceIfTheSourceSpellsThem) {
  const Halves text{"up\n", "up\n", "up\ndown\n"};
  EXPECT_EQ(
      text.result(R"({"items":{"enum":["up","down"]}})", R"(["up","up"])", R"(["up","up","down"])"),
      R"(["up","up","up","down"])");
}

TEST(Merge, JoinsItemsWithoutAPlaceOnlyIfTheirOrderLeavesOneWay) {
  const std::string free = R"({"type":"array","x-grounded":false})";
  EXPECT_EQ(drinks.result(free, R"(["Hot","White"])", R"(["White","Sweet"])"),
            R"(["Hot","White","Sweet"])");
  EXPECT_EQ(drinks.result(free, R"(["Hot"])", R"(["Sweet"])"), R"(["Hot","Sweet"])");
  EXPECT_EQ(drinks.result(free, "[true,true]", "[true,true]"), "disputed ");
}

TEST(Merge, GivesEachItemOfASetOnce) {
  EXPECT_EQ((Halves{"tea\n", "and\n", "milk\ntea\n"}.result(R"({"uniqueItems":true})", R"(["tea"])",
                                                            R"(["milk","tea"])")),
            R"(["tea","milk"])");
}

TEST(Merge, JoinsMapsByKeyAndTuplesByPosition) {
  EXPECT_EQ(drinks.result(R"({"additionalProperties":{"type":"integer"}})", R"({"tea":1,"milk":2})",
                          R"({"milk":2.0,"soda":3})"),
            R"({"tea":1,"milk":2,"soda":3})");
  EXPECT_EQ(drinks.result(R"({"prefixItems":[{},{}]})", R"([null,"tea"])", R"(["soda",null])"),
            R"(["soda","tea"])");
}

TEST(Merge, TakesAScalarFromThePartsThatHaveOne) {
  EXPECT_EQ(drinks.result(head, R"({"shop":null,"rows":[]})", R"({"shop":"soda"})"),
            R"({"shop":"soda","rows":[]})");
  EXPECT_EQ(drinks.result(head, R"({"shop":"milk","rows":null})", R"({"shop":"Milk","rows":[]})"),
            R"({"shop":"milk","rows":[]})");
}

TEST(Merge, DisputesAScalarOnWhichThePartsDisagree) {
  const Verdict verdict = drinks.merged(head, R"({"shop":"tea","rows":[]})", R"({"shop":"soda"})");
  EXPECT_EQ(verdict.outcome(), Outcome::invalid);
  ASSERT_EQ(verdict.findings().size(), 1);
  EXPECT_EQ(verdict.findings()[0].path(), "/shop");
  EXPECT_NE(verdict.findings()[0].message().find(R"(part 1 gives "tea", part 2 gives "soda")"),
            std::string::npos);
  EXPECT_EQ(drinks.result(head, R"({"shop":"tea","paid":false})", R"({"paid":true})"),
            "disputed /paid");
}

TEST(Merge, ListsDoubtsAsWarningsOnRequest) {
  // "soda" is in the source, but not in the part that gave it.
  const Verdict verdict = drinks.merged(head, R"({"shop":"soda","paid":false})",
                                        R"({"paid":true,"rows":[]})", Doubts::warn);
  EXPECT_EQ(verdict.value_text(), R"({"shop":"soda","paid":false,"rows":[]})");
  ASSERT_EQ(verdict.findings().size(), 2);
  EXPECT_EQ(verdict.findings()[0].category(), Category::ungrounded);
  EXPECT_EQ(verdict.findings()[1].category(), Category::disputed);
}

TEST(Merge, NamesAFieldThatNoPartFound) {
  EXPECT_EQ(drinks.result(head, "null", "null"), "not_found /shop");
  EXPECT_EQ(drinks.merged(head, "{}", R"({"shop":null})").outcome(), Outcome::not_found);
  EXPECT_EQ(drinks.result(rows, "null", R"([{"a":null,"n":null}])"), "[]");
}

TEST(Merge, MakesUpNoEmptyListWhereNoPartGaveOne) {
  EXPECT_EQ(drinks.result(head, R"({"shop":"tea","rows":null})", "{}"), "not_found /rows");
  EXPECT_EQ(drinks.result(rows, "null", "null"), "not_found ");
}

TEST(Merge, JudgesLimitsOnTheMergedValue) {
  EXPECT_EQ(drinks.result(R"({"minItems":2})", "[1]", "[3]"), "[1,3]");
  EXPECT_EQ(drinks.result(R"({"maxItems":1})", "[1]", "[3]"), "item_count ");
}

TEST(Merge, ReportsWhatWasRecoveredInAPart) {
  const Verdict verdict = drinks.merged(words, R"(["tea"])", "```json\n[\"soda\"]\n```");
  EXPECT_EQ(verdict.outcome(), Outcome::recovered);
  EXPECT_EQ(verdict.primary(), Category::markdown_wrap);
}

}  // namespace
}  // namespace holdform::parts
