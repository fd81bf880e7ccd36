#include "parts/cut.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::parts {
namespace {

std::string repeated(const std::string& piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

bool stands_whole(const std::vector<Part>& found, std::size_t begin, std::size_t end) {
  return std::ranges::any_of(found, [&](auto& p) { return p.begin <= begin && end <= p.end; });
}

/// Also checks what every cutting promises.
std::vector<Part> checked_cut(const std::string& text, std::size_t size) {
  std::vector<Part> found = cut(Source(text), size);
  std::size_t done = 0;
  for (std::size_t index = 0; index < found.size(); ++index) {
    const Part& part = found[index];
    EXPECT_EQ(part.source.text(), text.substr(part.begin, part.end - part.begin));
    EXPECT_LE(text::count_code_points(part.source.text()), size);
    EXPECT_FALSE(text::is_continuation(text[part.begin]));
    EXPECT_GT(part.end, done);
    EXPECT_GE(part.begin, index < 2 ? 0 : found[index - 2].end);
    EXPECT_LE(part.begin, text.find_first_not_of(" \r\n\f", done));
    done = part.end;
  }
  EXPECT_EQ(text.find_first_not_of(" \r\n\f", done), std::string::npos);
  return found;
}

TEST(Cut, LeavesASourceThatFitsWhole) {
  EXPECT_EQ(checked_cut(repeated("가", 100), 100).size(), 1);
}

TEST(Cut, RefusesASizeThatHoldsNoRow) {
  EXPECT_THROW(static_cast<void>(cut(Source("text"), 0)), std::invalid_argument);
  EXPECT_THROW(check_part_size(min_part_size - 1), std::invalid_argument);
}

TEST(Cut, PrefersAPageToAParagraphAndAParagraphToALine) {
  const std::string lines = repeated("a line of text\n", 10);
  EXPECT_TRUE(checked_cut(lines + "\fone\n\ntwo\n" + lines, 200)[0].source.text().ends_with("\f"));
  EXPECT_TRUE(checked_cut(lines + "one\n\ntwo\n" + lines, 200)[0].source.text().ends_with("e\n\n"));
  const std::string crlf = repeated("a line of text\r\n", 10);
  EXPECT_TRUE(checked_cut(crlf + "\r\n" + crlf, 200)[0].source.text().ends_with("\r\n\r\n"));
}

TEST(Cut, CutsAnEndlessLineAtSentences) {
  for (const char* sentence : {"It cost 1 250.50 in all. ", "代金は1,250円でした。"}) {
    const std::string one = sentence;
    const auto found = checked_cut(repeated(one, 100), 150);
    for (const Part& part : found) EXPECT_EQ(part.begin % one.size() + part.end % one.size(), 0);
    EXPECT_LT(found[1].begin, found[0].end);
  }
}

TEST(Cut, KeepsNumbersAndAccentsWhole) {
  for (std::size_t size = 50; size < 70; ++size) {
    for (const Part& part : checked_cut(repeated("代金1,250.50円e\u0301", 40), size)) {
      const std::string_view text = part.source.text();
      EXPECT_EQ(std::string_view(",250.").find(text.front()), std::string::npos) << text;
      EXPECT_FALSE(text.starts_with("\u0301"));
    }
    for (const Part& part : checked_cut(repeated("sum 1 250 000 ", 40), size)) {
      EXPECT_EQ(std::string_view("20").find(part.source.text().front()), std::string::npos);
    }
  }
}

TEST(Cut, MakesNoPartOfBlankPages) {
  const std::string blank = repeated(" \n\f", 300);
  EXPECT_EQ(checked_cut(blank + "first" + blank + "second" + blank, 100).size(), 2);
  EXPECT_EQ(cut(Source("first" + repeated("\u3000\u00A0", 300)), 100).size(), 1);
}

TEST(Cut, CutsTextWithoutAnyBreak) {
  EXPECT_LE(checked_cut(repeated("7", 10'000), 100).size(), 200);
}

TEST(Cut, EveryLineThatFitsAndEveryShortParagraphStandsWholeInSomePart) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t size = 50 + random() % 400;
    const char* const newline = std::vector{"\n", "\r\n", "\r"}[random() % 3];
    const char* const word = std::vector{"word ", "語", "é. "}[random() % 3];
    std::string text;
    std::vector<std::pair<std::size_t, std::size_t>> units;
    const auto add_unit = [&](std::size_t begin, std::size_t most) {
      if (text::count_code_points(text.substr(begin)) <= most) {
        units.emplace_back(begin, text::trim_end(text).size());
      }
    };
    for (int paragraph = 0; paragraph < 20; ++paragraph) {
      const std::size_t begin = text.size();
      for (std::size_t lines = 1 + random() % 5; lines > 0; --lines) {
        const std::size_t line = text.size();
        text += repeated(word, 1 + random() % (random() % 8 == 0 ? 120 : 8)) + newline;
        add_unit(line, size);
      }
      text += random() % 6 == 0 ? "\f" : newline;
      add_unit(begin, size / 3);
    }
    const auto found = checked_cut(text, size);
    for (const auto& [begin, end] : units) {
      ASSERT_TRUE(stands_whole(found, begin, end)) << "round " << round << ", at " << begin;
    }
  }
}

}  // namespace
}  // namespace holdform::parts
