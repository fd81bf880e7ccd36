#include <gtest/gtest.h>

#include <algorithm>
#include <initializer_list>
#include <set>

#include "incremental/automaton/strings.hpp"

namespace holdform::automaton {
namespace {

class Generator {
 public:
  std::string pattern(int depth = 0) {
    std::string text = depth == 0 ? pick({"", "^", "^"}) : "";
    for (auto count = random() % 4; count > 0; --count) text += term(depth);
    if (depth == 0) text += pick({"", "$", "$"});
    return random() % 5 == 0 ? text + '|' + pattern(depth) : text;
  }

  std::string subject() {
    std::string text;
    for (auto count = random() % 7; count > 0; --count)
      text += pick({"a", "a", "b", "A", "1", " ", "\n", "\u00E9", "\u00C9", "\xED\xA0\x80"});
    return text;
  }

  std::mt19937 random{1};

 private:
  std::string term(int depth) {
    const auto choice = random() % 12;
    if (choice == 0) return pick({"^", "$", "\\b", "\\B", "(?m:^)", "(?m:$)", "(?=.{1,4}$)"});
    if (choice == 1) return pick({"(?<!a)", "(?<=ab|^1)", "(?<!\\b.)", "\\1", "(?=^[^b]{2,}$)"});
    std::string atom = pick({"a", "b", ".", "[ab]", "[^a]", "\\d", "\\S", "\\p{Lu}", "(?i:a)",
                             "(?i:\u00E9)", "\\uD800", "[]"});
    if (choice > 8 && depth < 2) atom = pick({"(", "(", "(?=", "(?!"}) + pattern(depth + 1) + ')';
    return atom +
           pick({"", "", "", "*", "+", "?", "{2}", "{0,2}", "{2,}", depth == 0 ? "{3,33}" : ""});
  }

  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[random() % options.size()];
  }
};

Shared whole(std::string_view source) {
  return of_pattern(source, Lengths::within).automaton;
}

void expect_agreement(const regex::Pattern& pattern, const Language& language,
                      const std::string& subject) {
  regex::Budget budget;
  const regex::Match match = pattern.search(subject, budget);
  if (match == regex::Match::yes || (match == regex::Match::no && language.fit == Fit::exact)) {
    ASSERT_EQ(has(language, subject), match == regex::Match::yes)
        << pattern.source() << " on " << subject;
  }
}

TEST(Patterns, AgreeWithTheSearchWhenExactAndNeverAcceptLess) {
  Generator generate;
  int exact = 0;
  for (int round = 0; round < 3000 && !HasFailure(); ++round) {
    const regex::Pattern pattern(generate.pattern());
    const Language language =
        of_pattern(pattern.source(), round % 2 == 0 ? Lengths::apart : Lengths::within);
    exact += language.fit == Fit::exact ? 1 : 0;
    for (int trial = 0; trial < 15; ++trial)
      expect_agreement(pattern, language, generate.subject());
    if (!language.automaton->can_finish(language.automaton->start(), language.lengths)) continue;
    for (int trial = 0; trial < 3; ++trial) {
      const std::string member = random_member(language, generate.random);
      expect_agreement(pattern, language, member);
      expect_agreement(pattern, language, mutated(member, generate.random));
    }
  }
  EXPECT_GT(exact, 2400);
}

TEST(Patterns, ResolvePropertiesAndCasesAsTheSearchDoes) {
  for (const char* source : {R"(^[\p{L}\d]$)", R"(^[^\P{Cn}a]$)", R"(^\p{Co}$)", R"((?i)^\W$)",
                             R"((?i)^[^k-s]$)", R"((?i)^[\u0399\u2167\u24B6\u1E9E\p{Lt}]$)"}) {
    const regex::Pattern pattern(source);
    const Language language = of_pattern(source, Lengths::apart);
    ASSERT_EQ(language.fit, Fit::exact);
    for (char32_t code = 0; code <= regex::max_code_point; code += code < 0x2500 ? 1 : 257)
      expect_agreement(pattern, language, utf8(code));
    for (const Edge edge : language.automaton->edges(language.automaton->start())) {
      for (const char32_t code :
           {edge.first, edge.last, std::min<char32_t>(edge.last + 1, 0x10FFFF)})
        expect_agreement(pattern, language, utf8(code));
    }
  }
}

TEST(Patterns, AreExactForEverydayLookArounds) {
  for (const char* source :
       {R"(^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[^\w\s]).{8,64}$)", R"(^(?!foo)\w+$)", R"(\bcat\b)",
        R"(^((?!\.\.).)*$)", R"(^(?=.{1,253}$)((?!-)[a-z0-9-]{1,63}(?<!-)\.)+[a-z]{2,6}$)"})
    EXPECT_EQ(of_pattern(source, Lengths::apart).fit, Fit::exact) << source;
}

TEST(Patterns, KeepLongCountsInTheWindow) {
  const Language language = of_pattern("^.{1,5000}$", Lengths::apart);
  EXPECT_EQ(language.fit, Fit::exact);
  EXPECT_EQ(language.automaton->size(), 3U);
  EXPECT_EQ(language.lengths.max, 5000U);
}

TEST(Patterns, WidenWhatIsTooLarge) {
  const Language loose = of_pattern("^a{2,90000}b{3,90000}$", Lengths::apart);
  EXPECT_EQ(loose.fit, Fit::wider);
  EXPECT_TRUE(*loose.automaton == *whole("^a+b+$"));
  EXPECT_EQ(loose.lengths.min, 5U);
  EXPECT_EQ(loose.lengths.max, 180000U);

  const Language negative = of_pattern("^(?![ab]*a[ab]{30}$)[ab]+$", Lengths::within);
  EXPECT_EQ(negative.fit, Fit::wider);
  EXPECT_TRUE(has(negative, "aab"));
  EXPECT_FALSE(has(negative, "c"));
}

TEST(Automata, AreEqualWhenTheirLanguagesAre) {
  const Shared left = whole("^(a|b)*c(?:d|e)?$");
  const Shared right = whole("^(?!x)[ab]*(c|c[de])$");
  EXPECT_TRUE(*left == *right);
  EXPECT_EQ(left->hash(), right->hash());
  EXPECT_FALSE(*left == *whole("^[ab]*c[d-f]?$"));
  EXPECT_EQ(whole("a*"), anything());
  EXPECT_EQ(whole("a^")->start(), dead);
}

TEST(Automata, KnowWhereEveryStringOrOnlyAFewAreLeft) {
  const Shared automaton = whole("^(a|bc?$)");
  const State start = automaton->start();
  EXPECT_TRUE(automaton->is_free(automaton->next(start, 'a')));
  EXPECT_TRUE(automaton->is_finite(automaton->next(start, 'b')));
  EXPECT_FALSE(automaton->is_free(start) || automaton->is_free(dead) ||
               automaton->is_finite(start));
}

void expect_exact_lengths(const Automaton& automaton, std::mt19937& random) {
  constexpr std::size_t horizon = 120;
  std::vector<std::array<bool, horizon>> accepts(automaton.size());
  for (std::size_t length = 0; length < horizon; ++length) {
    for (State state = 0; state < automaton.size(); ++state) {
      bool found = length == 0 && automaton.label(state) != 0;
      for (const Edge edge : automaton.edges(state))
        found |= length > 0 && accepts[edge.target][length - 1];
      accepts[state][length] = found;
    }
  }
  for (int trial = 0; trial < 200; ++trial) {
    const auto state = static_cast<State>(random() % automaton.size());
    const std::size_t min = random() % (trial % 2 == 0 ? 8 : horizon - 8);
    const std::size_t max = min + random() % 5;
    const bool* const row = accepts[state].data();
    ASSERT_EQ(automaton.can_finish(state, {min, max}),
              std::count(row + min, row + max + 1, true) > 0);
    ASSERT_EQ(automaton.can_finish(state, {min, unlimited}),
              automaton.can_finish(state, {min, min + automaton.longest_way()}));
    ASSERT_FALSE(automaton.can_finish(state, {max + 1, min}));
  }
}

TEST(Automata, CanFinishExactlyWhereAStringOfSuchALengthExists) {
  Generator generate;
  const auto count = [&] { return "{" + std::to_string(generate.random() % 8) + "}"; };
  for (int round = 0; round < 150; ++round) {
    const std::string loops = "^(x" + count() + "(a" + count() + ")*|y(b" + count() + ")+z" +
                              count() + "|c" + count() + ")$";
    for (const std::string& source : {loops, generate.pattern()}) {
      SCOPED_TRACE(source);
      const Shared automaton = whole(source);
      if (automaton->size() < 40) expect_exact_lengths(*automaton, generate.random);
    }
  }
  const Shared sevens = whole("^(a{7})*$");
  EXPECT_TRUE(sevens->can_finish(sevens->start(), {7'000'000'000, 7'000'000'000}));
  EXPECT_FALSE(sevens->can_finish(sevens->start(), {7'000'000'001, 7'000'000'006}));
}

std::vector<std::string> endings(std::string_view source, Window window, std::size_t tries) {
  std::vector<std::string> offered;
  const Shared automaton = whole(source);
  const auto refuse = [&](std::string_view text) { return offered.emplace_back(text), false; };
  EXPECT_FALSE(automaton->ending(automaton->start(), window, refuse, tries));
  return offered;
}

TEST(Endings, ComeShortestAndPlainestFirst) {
  using Strings = std::vector<std::string>;
  EXPECT_EQ(endings(R"(^["\-1a]?$|^bb$)", {}, 99), (Strings{"", "a", "1", "-", "\"", "bb"}));
  EXPECT_EQ(endings("^(ab)*$", {1, 7}, 99), (Strings{"ab", "abab", "ababab"}));
  EXPECT_EQ(endings(R"(^(a\uD800|bbb|\uDC00)$)", {}, 99), Strings{"bbb"});
  EXPECT_EQ(endings(R"(^\uD800$)", {}, 99), Strings{"\xED\xA0\x80"});
  EXPECT_EQ(endings("^a*b$", {100'000, unlimited}, 1), Strings{std::string(99'999, 'a') + 'b'});

  const Strings all = endings("^[ -~]{0,2}$", {}, 99'999);
  EXPECT_EQ(all.size(), 1U + 95 + 95 * 95);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
}

TEST(Combine, LabelsEachStringByThePartsThatAcceptIt) {
  Generator generate;
  int combined_count = 0;
  for (int round = 0; round < 200; ++round) {
    std::vector<Shared> parts(generate.random() % 4);
    for (Shared& part : parts) part = whole(generate.pattern());
    std::set<std::uint64_t> asked;
    const auto label = [](std::uint64_t accepted) {
      return static_cast<Label>((accepted + 1) % 3);
    };
    const Shared combined = combine(parts, [&](std::uint64_t accepted) {
      EXPECT_TRUE(asked.insert(accepted).second);
      return label(accepted);
    });
    if (!combined) continue;
    ++combined_count;
    for (int trial = 0; trial < 30; ++trial) {
      const std::string subject = generate.subject();
      std::uint64_t accepted = 0;
      for (std::size_t index = 0; index < parts.size(); ++index)
        accepted |= std::uint64_t{label_of(*parts[index], subject)} << index;
      ASSERT_EQ(label_of(*combined, subject), label(accepted));
    }
  }
  EXPECT_GT(combined_count, 190);
}

TEST(Combine, GivesNothingPastItsLimit) {
  std::vector<Shared> parts;
  for (char letter = 'a'; letter <= 'z'; ++letter) parts.push_back(whole(std::string(1, letter)));
  EXPECT_EQ(combine(parts, [](std::uint64_t) { return Label{1}; }), nullptr);
}

}  // namespace
}  // namespace holdform::automaton
