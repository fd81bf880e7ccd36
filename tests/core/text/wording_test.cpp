#include "text/wording.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace holdform::text {
namespace {

TEST(Wording, GroupsDigitsInReportsOnly) {
  EXPECT_EQ(counted(1, "attempt"), "1 attempt");
  EXPECT_EQ(counted(1'002'030, "attempt"), "1,002,030 attempts");
  EXPECT_EQ(with_noun(2000, "item"), "2000 items");
  EXPECT_EQ(with_noun("1e3", "item"), "1e3 items");
}

TEST(Wording, SaysHowMuchOfAListIsLeftOut) {
  const std::vector<std::string> entries{"a", "b", "c"};
  EXPECT_EQ(listing(entries), "a, b, c");
  EXPECT_EQ(listing(entries, 3), "a, b, c");
  EXPECT_EQ(listing(entries, 2), "a, b or 1 more");
}

}  // namespace
}  // namespace holdform::text
