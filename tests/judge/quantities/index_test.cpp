#include "quantities/index.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "support/test_data.hpp"

namespace holdform::quantities {
namespace {

using Texts = std::vector<std::string_view>;

Places find(const Index& index, const json::Value& value) {
  if (!value.is_string()) return index.find_number(value.digits());
  return index.find_string(value.string()).value_or(Places());
}

/// The stretches of `text` that spell this JSON value.
Texts spellings(std::string_view text, std::string_view value) {
  const Index index(text);
  const auto document = json::Document::parse(value);
  Texts texts;
  for (const Span place : find(index, document.root())) {
    texts.push_back(text.substr(place.begin, place.end - place.begin));
  }
  return texts;
}

TEST(Quantities, FindsWhatEachCaseSpellsAndNothingThatItDoesNot) {
  std::istringstream cases(
      testing::read_file(HOLDFORM_SOURCE_DIR "/tests/judge/quantities/cases.txt"));
  int count = 0;
  for (std::string line; std::getline(cases, line);) {
    if (line.empty() || line[0] == '#') continue;
    std::istringstream columns(line);
    std::string text;
    std::getline(columns, text, '|');
    for (std::size_t at = 0; (at = text.find("\\n")) != std::string::npos;)
      text.replace(at, 2, "\n");
    const Index index(text);
    for (const bool is_spelt : {true, false}) {
      std::string values;
      std::getline(columns, values, '|');
      const auto document = json::Document::parse("[" + values + "]");
      for (const json::Value value : document.root().items()) {
        EXPECT_EQ(!find(index, value).empty(), is_spelt)
            << value.string() << value.digits() << " in " << text;
        ++count;
      }
    }
  }
  EXPECT_GT(count, 300);
}

TEST(Quantities, GivesEachPlaceOnceAndInOrder) {
  EXPECT_EQ(spellings("twelve, 12.0 or 1 dozen; 120", "12"), (Texts{"twelve", "12.0", "1 dozen"}));
  EXPECT_EQ(spellings("rose to $1.2 million.", "1200000"), Texts{"1.2 million"});
  EXPECT_EQ(spellings("net (1,200) and -$1,200", "-1200"), (Texts{"(1,200)", "-$1,200"}));
  EXPECT_EQ(spellings("총액은 3만 2천 원", "32000"), Texts{"3만 2천"});
  EXPECT_EQ(spellings("on 3 May 2018 at 9am.", R"("2018-05-03T09:00")"),
            Texts{"3 May 2018 at 9am"});
}

TEST(Quantities, TellsAStringThatIsNoQuantityFromOneThatIsNotThere) {
  const Index index("the first of 7 on 3 May 2018");
  for (const char* const other : {"", "Acme", "May", "First", "007", "7 chairs", "$7", "P", "P7"}) {
    EXPECT_FALSE(index.find_string(other).has_value()) << other;
  }
  for (const char* const absent : {"8", "2019-05-03", "14:30", "P7D"}) {
    EXPECT_TRUE(index.find_string(absent).has_value()) << absent;
    EXPECT_TRUE(index.find_string(absent).value_or(Places()).empty()) << absent;
  }
}

TEST(Quantities, KnowsWhereAQuoteWouldSplitANumber) {
  const auto joints = [](std::string text) {
    const Index index(text);
    for (std::size_t at = text.size(); at-- > 0;) {
      if (index.splits_number(at)) text.insert(at, "_");
    }
    return text;
  };
  EXPECT_EQ(joints("a 1,480.5 b"), "a 1_,_4_8_0_._5 b");
  EXPECT_EQ(joints("1,2,3 and 10-20"), "1,2,3 and 1_0-2_0");
  EXPECT_EQ(joints("sum 2 000 in all"), "sum 2_ _0_0_0 in all");
}

TEST(Quantities, ANumberInAnyStyleIsFoundWholeAndNeverInPart) {
  struct Style {
    const char* group;
    const char* point;
  };
  constexpr Style styles[] = {{",", "."}, {".", ","}, {"'", "."}, {"\u202F", ","}, {"", "."}};
  std::mt19937 random(15);
  const auto digits = [&](unsigned least, unsigned most) {
    return std::to_string(least + random() % (most - least + 1));
  };
  for (int round = 0; round < 2000; ++round) {
    const Style& style = styles[random() % std::size(styles)];
    const std::string head = digits(1, 999);
    const std::string group = digits(100, 999);
    const std::string cents = digits(10, 99);
    const std::string text = "Total " + head + style.group + group + style.point + cents + " due";
    const Index index(text);
    EXPECT_EQ(index.find_number(head + group + "." + cents).size(), 1U) << text;
    for (const std::string& part : {head, group, cents, group + "." + cents, head + "." + group}) {
      EXPECT_TRUE(index.find_number(part).empty()) << part << " in " << text;
    }
  }
}

TEST(Quantities, AnyMixOfPiecesGivesPlacesInsideTheText) {
  const Texts pieces = {"1",  "12",          "03", "000",     "2018", "999999999999999999",
                        ",",  ".",           "-",  "/",       ":",    " ",
                        " ",  "  ",          "\n", "twelve",  "May",  "(",
                        ")",  "%",           "$",  "million", "and",  "half",
                        "年", "zweihundert", "月", "日",      "万",   "pm",
                        "T",  "Z",           "+",  "e",       "in",   "令和",
                        "½",  "days",        "\\", "\xE2",    "\x80", "h",
                        "to", "'",           "時", "dozen",   "三",   "point"};
  std::mt19937 random(15);
  std::size_t found = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 14; count > 0; --count) text += pieces[random() % pieces.size()];
    const Index index(text);
    for (const Places places : {index.find_number("12"), index.find_number("-1"),
                                index.find_string(text).value_or(Places())}) {
      EXPECT_TRUE(std::ranges::is_sorted(places, {}, &Span::begin)) << text;
      for (const Span place : places)
        EXPECT_TRUE(place.begin < place.end && place.end <= text.size()) << text;
      found += places.size();
    }
  }
  EXPECT_GT(found, 500U);
}

}  // namespace
}  // namespace holdform::quantities
