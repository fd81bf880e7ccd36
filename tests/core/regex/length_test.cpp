#include "regex/length.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace holdform::regex {
namespace {

bool is_match(const Pattern& pattern, const std::string& subject) {
  Budget budget;
  return pattern.search(subject, budget) == Match::yes;
}

TEST(SeparateLength, MovesTheCountsOutOfAnIdentifier) {
  const SeparatedLength moved = separate_length("^[a-z][a-z0-9_]{2,30}$").value();
  EXPECT_EQ(moved.pattern, "^[a-z][a-z0-9_]+$");
  EXPECT_EQ(moved.lengths.min, 3U);
  EXPECT_EQ(moved.lengths.max, 31U);
}

TEST(SeparateLength, LeavesAPatternWhoseLengthDoesNotDecideItsCounts) {
  for (const char* const source :
       {"^a{1,3}", "a{1,3}$", "^a{1,3}b{1,3}$", "^(a|bb){1,3}$", "^a{1,3}$|^b$", "^a{3}$", "^a+$",
        "^a?$", "(?m)^a{1,3}$", R"(^(a{1,3})\1$)", "^(a{1,3}|b)$", "^(a{1,2}){2}$", ""}) {
    EXPECT_FALSE(separate_length(source)) << source;
  }
}

TEST(SeparateLength, AcceptsExactlyTheSameStrings) {
  std::vector<std::string> subjects{""};
  for (std::size_t at = 0; subjects[at].size() < 8; ++at) {
    for (const char letter : {'a', 'b'}) subjects.push_back(subjects[at] + letter);
  }
  const std::vector<std::string> atoms{"a",      "[ab]",       "(ab)",     "(a|b)",
                                       "(a|bb)", "(?:b{1,3})", "((?!bb).)"};
  const std::vector<std::string> counts{"", "", "", "{2}", "{0,3}", "{2,4}?", "{3,}", "?"};
  std::mt19937 random(7);
  int separated = 0;
  for (int round = 0; round < 400; ++round) {
    std::string source = "^";
    for (auto parts = 1 + random() % 3; parts > 0; --parts) {
      source += atoms[random() % atoms.size()];
      source += counts[random() % counts.size()];
    }
    source += "$";
    const auto moved = separate_length(source);
    if (!moved) continue;
    ++separated;
    const Pattern before(source);
    const Pattern after(moved->pattern);
    for (const std::string& subject : subjects) {
      const bool fits = subject.size() >= moved->lengths.min &&
                        subject.size() <= moved->lengths.max.value_or(SIZE_MAX);
      ASSERT_EQ(is_match(before, subject), fits && is_match(after, subject)) << source << subject;
    }
  }
  EXPECT_GT(separated, 80);
}

}  // namespace
}  // namespace holdform::regex
