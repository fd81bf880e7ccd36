#include "recover/word_filter.hpp"

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "recover/clauses.hpp"
#include "support/random_json.hpp"

namespace holdform::recover {
namespace {

constexpr auto doubts =
    phrases(" if ", " e.g ", " of the form ", " illustrat", "beispiel", " don't ", "示例");
constexpr WordFilter doubt_filter(doubts);

TEST(WordFilter, NeverRulesOutATextThatHasAPhrase) {
  constexpr auto pieces = std::to_array<const char*>({" ", " ", " ", ".", "_", "**", "\n", "7", "x",
                                                      "If", "E.g", "of the", "FORM", "Illustrated",
                                                      "Beispiel", "don't", "don’t", "示例"});
  testing::RandomJson random(3);
  std::size_t found = 0, ruled_out = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (int count = 0; count <= round % 6; ++count) text += random.pick(pieces);
    const bool occurs = doubts.occurs_in(clauses_of(text));
    ASSERT_TRUE(!occurs || doubt_filter.may_occur_in(text)) << text;
    found += occurs ? 1 : 0;
    ruled_out += doubt_filter.may_occur_in(text) ? 0 : 1;
  }
  EXPECT_GT(found, 500U);
  EXPECT_GT(ruled_out, 500U);
}

}  // namespace
}  // namespace holdform::recover
