#include "statistics/wording.hpp"

#include <gtest/gtest.h>

#include "statistics/attempt.hpp"

namespace holdform::statistics {
namespace {

TEST(Wording, EveryCategoryOfBothTaxonomiesHasWordsWithoutItsCode) {
  for (std::size_t label = 1; label < label_count; ++label) {
    const FaultWords words = words_for(name(Label(label)));
    for (const std::string_view text : {words.title, words.clause}) {
      EXPECT_FALSE(text.empty());
      EXPECT_EQ(text.find('_'), std::string_view::npos) << text;
    }
  }
}

TEST(Wording, AnIntervalIsRoundedOutwards) {
  EXPECT_EQ(interval_text({0.25, 0.196, 0.301}), "19-31");
  EXPECT_EQ(interval_text({0.001, 0, 0.00401}), "0.0-0.5");
  EXPECT_EQ(interval_text({0.5, 0.29, 0.57}), "29-57");
}

}  // namespace
}  // namespace holdform::statistics
