#include "regex/pattern.hpp"

#include <gtest/gtest.h>

#include <string>
#include <thread>
#include <vector>

namespace holdform::regex {
namespace {

Match search(std::string_view source, std::string_view subject) {
  Budget budget;
  return Pattern(source).search(subject, budget);
}

std::string times(std::size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string causes(std::string_view source, std::string_view subject) {
  EXPECT_EQ(search(source, subject), Match::no) << source;
  const Mismatch found = Pattern(source).explain(subject);
  std::string text = std::string(found.too_long ? "long " : "") +
                     (found.too_short ? "short " : "") + (found.other ? "other " : "");
  if (found.bad_character)
    text += std::string(found.character) + '@' + std::to_string(found.position) + ' ';
  return text.substr(0, text.size() - 1);
}

TEST(Pattern, ReadsSyntaxAsEcmaScriptDoes) {
  const struct {
    const char* source;
    const char* yes;
    const char* no;
  } cases[] = {
      {"^a$", "a", "a\n"},
      {R"(^\s$)", "\uFEFF", "\xC2\x85"},
      {R"(^[^\S\n]$)", "\u00A0", "\n"},
      {"^.$", "\U0001F600", "\u2028"},
      {"^.$", "\xED\xA0\x80", "ab"},
      {R"(^(?=\uD800).$)", "\xED\xA0\x80", "a"},
      {R"(^\v$)", "\v", "\n"},
      {R"(^\d$)", "7", "\u0667"},
      {R"(^\p{Letter}\P{gc=Lu}$)", "\u00E9a", "aA"},
      {R"(^\p{Script=Greek}$)", "\u03B1", "a"},
      {R"(^\uD83D\uDE00{2}$)", "\U0001F600\U0001F600", "\U0001F600"},
      {R"(^[\w-.]+$)", "a-.", "a,"},
      {"^a{,2}$", "a{,2}", "aa"},
      {R"(^\_\-{]$)", "_-{]", "_-"},
      {"^[[:alpha:]]$", ":]", "b"},
      {"^[^]$|[]", "\n", "ab"},
      {R"((?i)^(?P<x>a)(?P=x)\z)", "aA", "ab"},
      {R"((?i)^[\W_]$)", "_", "k"},
      {"^(?i:a)b$", "Ab", "AB"},
      {"(?m)^b$", "a\nb\nc", "ab"},
      {R"(^\k<x>(?<x>a)\1\2$)", "aa\2", "aa"},
      {R"(^\Qa\K$)", "QaK", "a"},
      {R"((?<=a|bc)d\b)", "bcd", "bcde"},
      {R"(^(?:(?!x)(\p{L}|\s)){2,1000}b$)", "a b", "axb"},
      {"^.{2,100000}$", "ab", "a"},
  };
  for (const auto& entry : cases) {
    EXPECT_EQ(search(entry.source, entry.yes), Match::yes) << entry.source;
    EXPECT_EQ(search(entry.source, entry.no), Match::no) << entry.source;
  }
}

TEST(Pattern, RefusesBadSyntaxAndPcreExtensionsAtLoad) {
  for (const char* source :
       {"(",     ")",      "[a",        "[b-a]",     "a{2,1}",         "*",          "a**",
        "a++",   "^*",     "\\",        "(*ACCEPT)", "(?C1)",          "(?R)",       "(?)",
        "(?>a)", "\\k<x>", "\\p{Nope}", "(?<=a+)b",  "(?<x>a)(?<x>b)", "\\u{110000}"}) {
    EXPECT_THROW(Pattern{source}, PatternError) << source;
  }
  EXPECT_THROW(Pattern(times(5000, "(") + times(5000, ")")), PatternError);
}

TEST(Pattern, PassesAMegabyteOfHonestText) {
  const std::string words = times(200'000, "abba ");
  for (const char* source : {"^[a-z ]+$", "^(?:[a-z]+ ?)*$", "^(a|b| )*$", "^(?=a)(a|b| )*$",
                             R"(^(?:\p{L}+ ?)*$)", "^(?:(?!--).)*$"}) {
    EXPECT_EQ(search(source, words), Match::yes) << source;
  }
}

TEST(Pattern, DecidesRegularPatternsThatWouldBacktrack) {
  EXPECT_EQ(search("^(a+)+$", times(5000, "a") + '!'), Match::no);
  EXPECT_EQ(search("^(?:(a+)+b|a+!)$", times(5000, "a") + '!'), Match::yes);
}

TEST(Pattern, GivesUpOnExponentialAndQuadraticWork) {
  for (const char* source :
       {"^(?=a)(a+)+$", R"((?=.*\d)[a-z])", R"((a*)\1b)", "(?!b)a{30000}", "a{1,9000}b"}) {
    EXPECT_EQ(search(source, times(20'000, "a") + '!'), Match::undecided) << source;
  }
}

TEST(Pattern, SharesOneBudgetYetStillPassesHonestStrings) {
  const Pattern pattern("^(?=a)(a+)+$");
  const std::string slow = times(12, "a") + '!';
  Budget budget;
  ASSERT_EQ(pattern.search(slow, budget), Match::no);
  Match last = Match::no;
  for (int count = 0; count < 1000; ++count) last = pattern.search(slow, budget);
  EXPECT_EQ(last, Match::undecided);
  EXPECT_EQ(pattern.search("aaa", budget), Match::yes);
}

TEST(Pattern, MayFirstBeUsedByManyThreadsAtOnce) {
  for (const char* source : {"^[a-z]{2,200}$", "^(?=a)[a-z]+$"}) {
    const Pattern pattern(source);
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
      thread = std::thread([&pattern] {
        Budget budget;
        EXPECT_EQ(pattern.search("abc", budget), Match::yes);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
}

TEST(Explain, TellsLengthFromCharacters) {
  const char* const id = "^[a-z][a-z0-9_]{2,30}$";
  EXPECT_EQ(causes(id, times(40, "a")), "long");
  EXPECT_EQ(causes(id, "Ab"), "short A@0");
  EXPECT_EQ(causes(id, times(35, "a") + "-aaaa"), "long -@35");
  EXPECT_EQ(causes("^[A-Z]{2}-[0-9]{3}$", "kt-204"), "k@0");
  EXPECT_EQ(causes("^[A-Z]{2}-[0-9]{3}$", "KTX-20"), "X@2");
  EXPECT_EQ(causes("^[A-Z]{2}-[0-9]{3}$", "K-204"), "short");
  EXPECT_EQ(causes("^(cat|dog)$", "cats"), "long");
  EXPECT_EQ(causes("^cat$|^dog$", "dot"), "t@2");
  EXPECT_EQ(causes("^[a-z]+(-[a-z]+)*$", "ab--c"), "-@3");
  EXPECT_EQ(causes(R"(^\p{L}+$)", "\u00E9t\u00E9\u20AC"), "\u20AC@3");
}

TEST(Explain, BlamesNoCharacterWhereNoneIsWrong) {
  EXPECT_EQ(causes(R"(^(?=.*\d)\w{4,}$)", "abcdef"), "other");
  EXPECT_EQ(causes(R"(\d{3})", "abcdef"), "other");
  EXPECT_EQ(causes(R"(^\d+-\d+$)", "1234"), "other");
  EXPECT_EQ(causes(R"(^(a|b)\1$)", "ab"), "other");
}

TEST(Pattern, HasAGreatestLengthOnlyWhenAnchoredAtBothEnds) {
  EXPECT_EQ(Pattern("^a(bc|d){1,3}$").lengths().min, 2U);
  EXPECT_EQ(Pattern("^a(bc|d){1,3}$").lengths().max, 7U);
  EXPECT_EQ(Pattern("^a|b$").lengths().max, std::nullopt);
}

TEST(EqualIgnoringCase, FoldsOneCodePointToOne) {
  EXPECT_TRUE(equal_ignoring_case("\u00C9t\u00C9 \u03A3k", "\u00E9T\u00E9 \u03C2\u212A"));
  EXPECT_FALSE(equal_ignoring_case("\u00DF", "ss"));
  EXPECT_FALSE(equal_ignoring_case("\u00E9", "e"));
  EXPECT_FALSE(equal_ignoring_case("a", "ab"));
  EXPECT_FALSE(equal_ignoring_case("[", "{"));
}

}  // namespace
}  // namespace holdform::regex
