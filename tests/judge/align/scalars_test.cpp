#include "align/scalars.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "json/writer.hpp"

namespace holdform::align {
namespace {

using TextPairs = std::vector<std::pair<std::string, std::string>>;

bool are_same(const std::string& left, const std::string& right) {
  return same_scalar(json::Document::parse(left).root(), json::Document::parse(right).root());
}

TEST(Scalars, CaseSpaceAndTypographyDoNotCount) {
  const TextPairs pairs = {{"Acme, Inc.", " ACME  inc"},
                           {"STRASSE É", "straße e\u0301"},
                           {"IŞIK", "ışık"},
                           {"O’Neil — “ﬁne”", "o'neil - \"fine\""},
                           {"（０４５）１２－３", "(045) 12-3"},
                           {"平成 22 年。", "平成22年"},
                           {"ﾃﾞｨｽｸ", "ディスク"},
                           {"soft\u00ADly\u00A0", "softly"},
                           {"DE89 3704 0044 0", "DE89370400440"},
                           {"U.S. No. 5", "US No 5"},
                           {"−5 m²", "-5 m2"},
                           {"1½", "1 1/2"}};
  for (const auto& [left, right] : pairs)
    EXPECT_TRUE(are_same(json::quoted(left), json::quoted(right))) << left;
}

TEST(Scalars, DigitsSignsSymbolsAndTheMarksOfANumberDo) {
  const TextPairs pairs = {{"1.5", "15"},         {"1,5", "1.5"}, {".5", "5"},
                           {"-5", "5"},           {"(5)", "5"},   {"1.10", "1.1"},
                           {"007", "7"},          {"1 2", "12"},  {"1, 23", "123"},
                           {"1 15/16", "115/16"}, {"10³", "103"}, {"1½", "11/2"},
                           {"١.٥", "١٥"},         {"$5", "€5"},   {"A+", "A-"},
                           {"C#", "C"},           {"<5", ">5"},   {"j.doe@x.org", "jdoe@x.org"},
                           {"ab.com", "abcom"},   {"año", "ano"}, {".", ","}};
  for (const auto& [left, right] : pairs)
    EXPECT_FALSE(are_same(json::quoted(left), json::quoted(right))) << left;
}

TEST(Scalars, TypesStayApart) {
  EXPECT_FALSE(are_same("true", R"("true")"));
  EXPECT_FALSE(are_same("0", "null"));
  EXPECT_FALSE(are_same("false", "null"));
  EXPECT_FALSE(are_same(R"("\ud800")", R"("\ud801")"));
}

TEST(Scalars, NumbersAreTheSameExactlyWhenTheyAreEqual) {
  const std::vector<std::string> wholes = {
      "0", "-0", "1", "10", "-10", "100", "10000000000000000001"};
  const std::vector<std::string> fractions = {"", ".0", ".1", ".10", ".01"};
  const std::vector<std::string> exponents = {"", "e0", "E+1", "e-1", "e02", "e400"};
  std::mt19937 random(15);
  const auto number = [&] {
    std::string digits;
    for (const auto* part : {&wholes, &fractions, &exponents})
      digits += (*part)[random() % part->size()];
    return json::Document::parse(digits);
  };
  for (int round = 0; round < 20'000; ++round) {
    const json::Document left = number();
    const json::Document right = number();
    ASSERT_EQ(same_scalar(left.root(), right.root()), left.root() == right.root())
        << left.root().digits() << " " << right.root().digits();
  }
}

}  // namespace
}  // namespace holdform::align
