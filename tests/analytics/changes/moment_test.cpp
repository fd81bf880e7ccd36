#include "changes/moment.hpp"

#include <gtest/gtest.h>

#include <random>

#include "changes/timeline.hpp"

namespace holdform::changes {
namespace {

TEST(Moment, IsTheSameInEverySpelling) {
  for (const char* text : {"2026-03-09T14:05:00Z",
                           "2026-03-09T14:05:00.123456789z",
                           "2026-03-09 14:05:00,123",
                           "2026-03-09T14:05",
                           "2026-03-09T16:05:00+02:00",
                           "2026-03-09 08:35:00-0530",
                           "2026-03-09 15:05:00+01",
                           "2026-03-09 14:05:00 UTC",
                           "2026-03-09 15:05:00.5 +0100 CET",
                           "2026/3/9 2:05:00 PM",
                           "20260309T140500Z",
                           "20260309140500",
                           "Mon, 09 Mar 2026 14:05:00 GMT",
                           "March 9, 2026, 2:05 pm",
                           "09/Mar/2026:14:05:00 +0000",
                           "1773065100",
                           "1773065100.25",
                           "1.7730651e9",
                           "1773065100000",
                           "1773065100000000",
                           " 1773065100000000000 "}) {
    const Moment moment = read_moment(text);
    EXPECT_EQ(moment.kind, Moment::Kind::certain) << text;
    EXPECT_EQ(iso_text(moment.seconds), "2026-03-09T14:05:00Z") << text;
  }
}

TEST(Moment, IsNotGuessed) {
  for (const char* text : {"", "yesterday", "14:05:00", "1.53", "-5", "nan", "1e400", "2026-02-30",
                           "2026-03-09 25:00", "2026-03-09 14:05 CST", "03/04/26", "13/13/2026"}) {
    EXPECT_EQ(read_moment(text).kind, Moment::Kind::unreadable) << text;
  }
  for (const char* text : {"0", "1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z", "9999-12-31"}) {
    EXPECT_EQ(read_moment(text).kind, Moment::Kind::implausible) << text;
  }
  const Moment either = read_moment("03/04/2026 9:30");
  EXPECT_EQ(either.kind, Moment::Kind::day_or_month);
  EXPECT_EQ(minute_text(either.day_first.value_or(0)), "2026-04-03 09:30 UTC");
  EXPECT_EQ(minute_text(either.month_first.value_or(0)), "2026-03-04 09:30 UTC");
  EXPECT_FALSE(read_moment("25.03.2026").month_first);
}

TEST(Moment, ReadsBackWhatIsWritten) {
  std::mt19937_64 bits(1);
  for (int round = 0; round < 1000; ++round) {
    const auto time = std::int64_t(100'000'000 + bits() % 7'000'000'000);
    ASSERT_EQ(read_moment(iso_text(time)).seconds, time);
    ASSERT_EQ(read_moment(std::to_string(time) + "000").seconds, time);
  }
}

}  // namespace
}  // namespace holdform::changes
