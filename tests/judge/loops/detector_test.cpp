#include "loops/detector.hpp"

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <random>
#include <string>

namespace holdform::loops {
namespace {

std::string repeated(std::string_view unit, std::size_t times) {
  std::string text;
  while (times-- > 0) text += unit;
  return text;
}

TEST(Loops, ACertainLoopIsLikelyTooHoweverTheStreamWasSplit) {
  constexpr std::array pieces{"{", "[",  "]", "}",  "\"",     "\\", "\\\"", ",",
                              " ", "\n", "é", "12", "\"a\":", "'",  "=",    "let me try again. "};
  std::mt19937 random(16);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the cases must repeat.
  const auto some = [&] {
    std::string text;
    for (auto left = 1 + random() % 6; left > 0; --left) text += pieces[random() % pieces.size()];
    return text;
  };
  int certain = 0;
  for (int round = 0; round < 300; ++round) {
    std::string text = some();
    const std::string unit = some();
    text += repeated(unit, 9000 / unit.size());
    const auto at_once = Detector().read_until_certain(text);
    Detector detector;
    std::optional<std::size_t> in_pieces;
    for (std::size_t end = 0; end < text.size();) {
      end += 1 + random() % 40;
      in_pieces = detector.read_until_certain(std::string_view(text).substr(0, end));
    }
    ASSERT_EQ(in_pieces, at_once) << text.substr(0, 200);
    if (!at_once) continue;
    ++certain;
    EXPECT_TRUE(find_loop(text.substr(0, *at_once))) << text.substr(0, 200);
  }
  EXPECT_GT(certain, 20);
}

TEST(Loops, RandomLabelsAreNoLoopWhereverTheyAreCut) {
  constexpr std::array labels{R"("very good", )", R"("very bad", )", R"("so so", )"};
  std::mt19937 random(17);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the cases must repeat.
  for (int round = 0; round < 20; ++round) {
    std::string text = R"({"labels": [)";
    Detector detector;
    for (int item = 0; item < 300; ++item) {
      text += labels[random() % labels.size()];
      detector.read(text);
      ASSERT_FALSE(detector.likely_loop(text)) << text;
    }
  }
}

TEST(Loops, ALoopIsFoundBehindTheEndingThatMasksForced) {
  const std::string text = R"({"a": ")" + repeated("It is what it is. ", 40) + R"(It:","b":0})";
  EXPECT_FALSE(find_loop(text));
  EXPECT_TRUE(find_loop(text, true));
}

TEST(Loops, ALoopThatTheModelLeftIsNone) {
  EXPECT_FALSE(find_loop(R"({"a": ")" + repeated("It is what it is. ", 40) +
                         "Or is it? On second thoughts, the total comes to"));
}

}  // namespace
}  // namespace holdform::loops
