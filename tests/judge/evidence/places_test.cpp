#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "evidence/search.hpp"
#include "judge/evidence/located.hpp"
#include "text/ascii.hpp"

namespace holdform::evidence {
namespace {

using Lines = std::vector<long>;

/// The line of each value, from 0, or -1.
Lines lines_of(const std::string& text, std::string_view answer) {
  Lines lines;
  for (const auto& place : places_of(Source(text), answer)) {
    lines.push_back(place ? std::count(text.data(), text.data() + place->begin, '\n') : -1);
  }
  return lines;
}

std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

TEST(Places, OffsetsCountCodePointsAndPagesCountFormFeeds) {
  const Source source("\uFEFF" + repeated("é😀", 100) + "\r\n\fone\f Acme");
  const Evidence found = evidence_at(source, places_of(source, R"("acme")").front().value());
  EXPECT_EQ(found.start, 209);
  EXPECT_EQ(found.end, 213);
  EXPECT_EQ(found.page, 3);
  EXPECT_EQ(evidence_at(Source("Acme"), {0, 4}).page, 0);
}

TEST(Places, ASourceIsUtf8AndWithinItsLimit) {
  EXPECT_THROW(Source("caf\xE9 au lait"), std::invalid_argument);
  EXPECT_THROW(Source(repeated("a", 127) + "\xE2\x82"), std::invalid_argument);
  EXPECT_THROW(Source(" \n"), std::invalid_argument);
  EXPECT_THROW(Source(std::string(max_source_bytes + 1, 'a')), std::invalid_argument);
}

TEST(Places, AValueStandsAfterItsFieldsName) {
  const std::string text = "Pen 40.00\nSubtotal 40.00\nTax 0.00\nTotal     40.00\n";
  EXPECT_EQ(lines_of(text, R"({"total": 40, "subtotal": 40})"), (Lines{3, 1}));
  EXPECT_EQ(lines_of("Bill to: Acme\nShip to: Acme\n", R"({"shipTo": "Acme"})"), Lines{1});
}

TEST(Places, AReportOfNoneIsZeroOnlyInAFieldThatCounts) {
  EXPECT_EQ(lines_of("Results\nNo serious faults were found.",
                     R"({"faults": 0, "faultCount": 0, "total": 0, "errors": 1})"),
            (Lines{1, 1, -1, -1}));
  EXPECT_EQ(lines_of("There were no deaths.", R"({"deaths": 0})"), Lines{0});
  EXPECT_EQ(lines_of("No worries, we were late too.", R"({"guests": 0})"), Lines{-1});
}

TEST(Places, AFieldsNameMayStandForTheMinusOrTheScale) {
  EXPECT_EQ(lines_of("Fuel -45.20", R"({"debitAmount": 45.2, "balance": 45.2, "profit_loss": 45.2,
      "withdrawals": [{"amount": 45.2}], "row": {"type": "Debit", "amount": 45.2}, "amount": 45.2})"),
            (Lines{0, -1, -1, 0, -1, 0, -1}));
  EXPECT_EQ(lines_of("Fuel 45.20", R"({"debit": -45.2})"), Lines{-1});
  EXPECT_EQ(lines_of("Sales of $1.2 million",
                     R"({"sales_in_millions": 1.2, "sales": 1.2, "sales_bn": 1.2})"),
            (Lines{0, -1, -1}));
}

TEST(Places, ColourCodesOfATerminalAreNoText) {
  EXPECT_EQ(lines_of("\x1b[1;31mFailed\x1b[0m after \x1b[32m42\x1b[0m tries",
                     R"(["Failed after 42 tries", "Failed", 42, 31, 0, 1])"),
            (Lines{0, 0, 0, -1, -1, -1}));
}

TEST(Places, AValueStandsNearItsSiblings) {
  EXPECT_EQ(lines_of("Pen 2 at 5\nInk 2 at 5\nPad 2 at 5\n",
                     R"([{"n": "Pad", "q": 2, "p": 5}, {"n": "Pen", "q": 2, "p": 5}])"),
            (Lines{2, 2, 2, 0, 0, 0}));
}

TEST(Places, AValueThatStandsOnceIsShared) {
  EXPECT_EQ(
      lines_of("In CHF\nPen\nPen\n", R"([{"c": "CHF", "n": "Pen"}, {"c": "CHF", "n": "Pen"}])"),
      (Lines{0, 1, 0, 2}));
  EXPECT_EQ(lines_of("Pen\n", R"(["Pen", "Pen", "Ink"])"), (Lines{0, 0, -1}));
}

TEST(Places, EachRowOfATableIsFoundOnItsOwnLine) {
  std::mt19937 random(15);
  for (int round = 0; round < 200; ++round) {
    std::string text;
    std::string answer = "[";
    Lines expected;
    for (long row = 0, rows = long(1 + random() % 40); row < rows; ++row) {
      const std::string name = std::vector{"Pen", "Ink", "Blue pad"}[random() % 3];
      const std::string count = std::to_string(1 + random() % 3);
      const std::string price = std::to_string(2 + random() % 3);
      text += name + "  " + count + "  " + price + "\n";
      answer +=
          R"({"name": ")" + name + R"(", "count": )" + count + R"(, "price": )" + price + "},";
      expected.insert(expected.end(), 3, row);
    }
    answer.back() = ']';
    ASSERT_EQ(lines_of(text, answer), expected) << text;
  }
}

TEST(Places, AQuotationIsFoundHoweverItIsBrokenButNotWithAnotherDigit) {
  std::mt19937 random(16);
  const std::vector<std::string> words{"alpha", "Beta", "gamma", "délta", "K7", "omega", "R25"};
  for (int round = 0; round < 500; ++round) {
    std::string text = "Start: ";
    std::string value;
    for (auto count = 1 + random() % 12; count-- > 0;) {
      std::string word = words[random() % words.size()];
      value += word + " ";
      if (word.size() == 5 && random() % 3 == 0) word.insert(3, "-\n");
      if (random() % 3 == 0) word[0] = text::to_lower(word[0]);
      text += word + std::vector{" ", "\r\n", ", ", "\u00A0", "  "}[random() % 5];
    }
    ASSERT_NE(finding(text, value), "nowhere") << value << " in " << text;
    const std::size_t digit = value.find_first_of("257");
    if (digit == std::string::npos) continue;
    ++value[digit];
    ASSERT_EQ(finding(text, value), "nowhere") << value << " in " << text;
  }
}

TEST(Search, AgreesWithTryingEveryRun) {
  std::mt19937 random(17);
  const auto draw = [&](std::string_view letters, std::size_t size) {
    std::string text;
    while (size-- > 0) text += letters[random() % letters.size()];
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const std::string text = draw("ab1 ", 60);
    const Words words(text);
    std::vector<std::string> patterns(12);
    for (std::string& pattern : patterns) pattern = draw("ab1", 1 + random() % 5);
    const Search search(words, std::vector<std::string_view>(patterns.begin(), patterns.end()));
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      std::vector<std::size_t> expected;
      for (std::size_t first = 0; first < words.size(); ++first) {
        std::string run;
        for (std::size_t at = first; at < words.size() && run.size() < 5; ++at) {
          if ((run += words.folded(at)) == patterns[index]) expected.push_back(first);
        }
      }
      std::vector<std::size_t> found;
      for (const auto run : search.runs(index)) found.push_back(run.first);
      ASSERT_EQ(found, expected) << patterns[index] << " in " << text;
    }
  }
}

TEST(Places, ARepetitiveSourceDoesNotHideAValue) {
  std::string answer = "[";
  for (std::size_t count = 1; count <= 100; ++count) answer += '"' + repeated("la ", count) + "\",";
  answer += R"("la la fin", "la la di"])";
  const auto places = places_of(Source(repeated("la ", 20'000) + "fin"), answer);
  EXPECT_EQ(std::ranges::count(places, true, &std::optional<Place>::has_value), 101);
  EXPECT_FALSE(places.back().has_value());
}

}  // namespace
}  // namespace holdform::evidence
