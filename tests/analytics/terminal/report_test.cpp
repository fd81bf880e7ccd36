#include <gtest/gtest.h>

#include <array>
#include <random>

#include "holdform/diagnose.hpp"
#include "terminal/excerpt.hpp"
#include "terminal/findings.hpp"
#include "terminal/table.hpp"

namespace holdform::terminal {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string findings_of(std::string_view schema, std::string_view response) {
  return render_findings(diagnose(Schema::parse(schema), response), {"in.txt", response}, {});
}

TEST(Printable, SpellsOutWhatWouldSteerATerminal) {
  const std::string override_direction = {'\xE2', '\x80', '\xAE'};
  EXPECT_EQ(printable("\x1b[2J\n\x7f\xC2\x9B\x9B" + override_direction + " é한"),
            R"(\u001b[2J\n\u007f\u009b\x9b\u202e é한)");
  EXPECT_EQ(printable_lines("a\r\nb"), "a\\r\nb");
}

TEST(Text, IsMeasuredAndCutInColumns) {
  EXPECT_EQ(display_width("a한e\u0301"), 4U);
  EXPECT_EQ(keep_start("한국어다", 8), "한국어다");
  EXPECT_EQ(keep_start("한국어다", 6), "한국…");
  EXPECT_EQ(keep_end("한국어다", 6), "…어다");
  EXPECT_EQ(grouped(1'002'030), "1,002,030");
}

TEST(Table, AlignsWideCharactersAndLaysOutEveryRowAlike) {
  EXPECT_EQ(render_table({{"name", "n"}, {"한국", "100"}}, {}), "name    n\n한국  100\n");
  const std::string word(78, 'x');
  const std::string below = "\n" + std::string(79, ' ');
  EXPECT_EQ(render_table({{"name", "n"}, {word, "7"}, {"a", "8"}}, {}),
            "name" + std::string(75, ' ') + "n\n" + word + below + "7\na" + below + "8\n");
}

TEST(Excerpt, FitsItsWidthAndShowsTheMarkWhateverSurroundsIt) {
  constexpr std::array pieces = {"a", " ", "\t", "한", "😀", "e\u0301", "\x1b", "\xff"};
  std::mt19937 random(11);
  const auto filler = [&] {
    std::string text;
    for (auto left = random() % (1U << (random() % 11)); left > 0; --left) {
      text += pieces[random() % pieces.size()];
    }
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    std::string text = "above\n" + filler();
    const auto begin = std::uint32_t(text.size());
    text += "MARK" + filler();
    const auto end = std::uint32_t(text.size());
    text += filler() + "\r\nbelow";

    const Excerpt window = excerpt(text, {begin, end}, 70);
    const std::string line = window.before + window.marked + window.after;
    ASSERT_LE(display_width(line), 70U);
    ASSERT_TRUE(window.marked.starts_with("MARK")) << line;
    ASSERT_EQ(printable(line), line);
    ASSERT_FALSE(contains(line, "above") || contains(line, "below") || contains(line, "\\r"));
  }
}

TEST(Findings, UnderlineTheOffendingTextAfterTabsAndWideCharacters) {
  const std::string text =
      findings_of(R"({"additionalProperties": {"type": "integer"}})", "{\n\t\"이름\": \"한글\"\n}");
  EXPECT_TRUE(text.starts_with("in.txt:2:8: error[type_mismatch] at /이름: ")) << text;
  EXPECT_TRUE(
      text.ends_with("    2 |     \"이름\": \"한글\"\n"
                     "      |             ^~~~~~\n"
                     "invalid: no value; 1 error\n"))
      << text;
}

TEST(Findings, AreCappedWithoutNotesCrowdingOutErrors) {
  std::string response = "[";
  for (int item = 0; item < 30; ++item) response += "\"1\", ";
  const std::string text = findings_of(R"({"items": {"type": "integer"}})", response + "null]");
  EXPECT_TRUE(contains(text, "error[type_mismatch] at /30")) << text;
  EXPECT_TRUE(contains(text, "... and 11 more findings")) << text;
}

}  // namespace
}  // namespace holdform::terminal
