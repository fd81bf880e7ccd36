// The matchers, checked against each other on random patterns.
#include <gtest/gtest.h>

#include <initializer_list>
#include <random>
#include <string>

#include "regex/backtracker.hpp"
#include "regex/dfa.hpp"
#include "regex/nfa.hpp"

namespace holdform::regex {
namespace {

class Generator {
 public:
  explicit Generator(bool regular) : regular_(regular) {}

  std::string pattern(int depth = 0) {
    std::string text = depth == 0 ? pick({"", "^"}) : "";
    for (auto count = random_() % 4; count > 0; --count) text += term(depth);
    if (depth == 0) text += pick({"", "$"});
    return random_() % 4 == 0 ? text + '|' + pattern(depth) : text;
  }

  std::string subject() {
    std::string text;
    for (auto count = random_() % 7; count > 0; --count)
      text += pick({"a", "a", "b", "1", "\n", "\u00E9", "\U0001F600"});
    return text;
  }

 private:
  std::string term(int depth) {
    const auto choice = random_() % 12;
    if (choice == 0) return pick({"^", "$"});
    if (choice == 1 && !regular_) return pick({"\\b", "(?<!a)", "\\1", "\\p{L}+", "(?i:A)"});
    std::string atom = pick({"a", "b", ".", "[ab]", "[^a]", "\\d", "\\S", "\u00E9", "[]"});
    if (choice > 8 && depth < 2) {
      atom = regular_ ? "(" : pick({"(", "(?=", "(?!"});
      atom += pattern(depth + 1) + ')';
    }
    return atom + pick({"", "", "", "*", "+", "?", "{2}", "{0,2}", "{2,}",
                        depth == 0 ? "{1,33}" : "", "+?"});
  }

  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[random_() % options.size()];
  }

  bool regular_;
  std::mt19937 random_{1};
};

TEST(Engines, AutomataAgreeWithPcre2) {
  Generator generate(true);
  for (int round = 0; round < 3000; ++round) {
    const std::string source = generate.pattern();
    const Node root = parse(source, Flavour::ecma);
    const Backtracker backtracker(root, Jit::never);
    const Nfa nfa(root, Counts::exact);
    const auto dfa = Dfa::build(nfa);
    for (int trial = 0; trial < 20; ++trial) {
      const std::string subject = generate.subject();
      Budget budget;
      const Match expected = backtracker.search(subject, budget);
      if (expected == Match::undecided) continue;
      ASSERT_EQ(nfa.search(subject, budget), expected) << source << " on " << subject;
      ASSERT_TRUE(!dfa || dfa->matches(subject) == (expected == Match::yes))
          << source << " on " << subject;
    }
  }
}

TEST(Engines, JitChangesNeitherResultNorCost) {
  Generator generate(false);
  for (int round = 0; round < 2000; ++round) {
    const std::string source = generate.pattern();
    const Node root = parse(source, Flavour::ecma);
    const Backtracker interpreted(root, Jit::never);
    const Backtracker compiled(root);
    for (int trial = 0; trial < 10; ++trial) {
      const std::string subject = generate.subject();
      Budget first;
      Budget second;
      ASSERT_EQ(interpreted.search(subject, first), compiled.search(subject, second))
          << source << " on " << subject;
      ASSERT_EQ(first.steps, second.steps) << source << " on " << subject;
    }
  }
}

TEST(Engines, AMatchingSubjectIsNeverBlamed) {
  Generator generate(false);
  for (int round = 0; round < 2000; ++round) {
    const Pattern pattern(generate.pattern());
    for (int trial = 0; trial < 10; ++trial) {
      const std::string subject = generate.subject();
      Budget budget;
      if (pattern.search(subject, budget) != Match::yes) continue;
      ASSERT_TRUE(pattern.explain(subject).other) << pattern.source() << " on " << subject;
    }
  }
}

}  // namespace
}  // namespace holdform::regex
