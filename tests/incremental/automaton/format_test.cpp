#include <gtest/gtest.h>

#include "holdform/json.hpp"
#include "incremental/automaton/strings.hpp"
#include "support/format_names.hpp"
#include "support/test_data.hpp"

namespace holdform::automaton {
namespace {

void expect_between(const format::Format& format, std::string_view text) {
  ASSERT_TRUE(format.accepts(text) ? has(covering(format), text) : !has(within(format), text))
      << format.name << ": " << text;
}

TEST(Formats, LieBetweenTheirTwoLanguages) {
  std::mt19937 random(1);
  for (const std::string_view name : testing::format_names) {
    const format::Format& format = *format::find(name);
    EXPECT_TRUE(has(within(format), format.example)) << name;
    for (int round = 0; round < 600 && !HasFailure(); ++round) {
      std::string text = random_member(round % 3 == 0 ? covering(format) : within(format), random);
      for (int change = 0; change < 4; ++change, text = mutated(text, random))
        expect_between(format, text);
    }
  }
}

TEST(Formats, TakeOrdinaryValues) {
  const std::pair<std::string_view, std::string_view> values[] = {
      {"date-time", "2024-02-29t23:59:59.123456-08:00"},
      {"duration", "PT1.5S"},
      {"email", "first.o'last+tag@mail.sub-domain.example.org"},
      {"idn-email", "jos\u00E9@b\u00FCcher-welt.example"},
      {"hostname", "a-load-balancer-0123456789abcdef0123456789.elb.eu-west-2.example.com"},
      {"idn-hostname", "\u4F8B\u3048.\u30C6\u30B9\u30C8"},
      {"uri", "https://user@[::ffff:192.0.2.1]:8080/a%20b?q=1#top"},
      {"regex", R"(^(?:[a-z0-9-_]{2,63}\.)+\w*$)"}};
  for (const auto& [name, text] : values)
    EXPECT_TRUE(has(within(*format::find(name)), text)) << text;
}

TEST(Formats, KnowEveryLeapYear) {
  const format::Format& date = *format::find("date");
  for (int year = 10'000; year < 20'000; ++year)
    expect_between(date, std::to_string(year).substr(1) + "-02-29");
  EXPECT_EQ(within(date).fit, Fit::exact);
}

TEST(Formats, HonourTheLimitsOfHostNames) {
  for (const std::size_t size : {62U, 63U, 64U}) {
    const std::string label(size, 'a');
    const std::string three = label + '.' + label + '.' + label + '.';
    for (const std::string& host :
         {label, three + label.substr(2), three + label, "xn--" + label.substr(9)}) {
      for (const char* name : {"hostname", "idn-hostname"})
        expect_between(*format::find(name), host);
      for (const char* name : {"email", "idn-email"})
        expect_between(*format::find(name), "a@" + host);
    }
  }
}

TEST(Formats, AgreeWithTheirParsersOnTheSuite) {
  REQUIRE_TEST_DATA();
  const auto folder =
      testing::test_data() / "json-schema-test-suite/tests/draft2020-12/optional/format";
  std::mt19937 random(1);
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const format::Format* const format = format::find(file.path().stem().string());
    if (format == nullptr) continue;
    const std::string text = testing::read_file(file.path());
    const auto document = json::Document::parse(text);
    for (const json::Value group : document.root().items()) {
      for (const json::Value test : group.find("tests").value().items()) {
        const json::Value data = test.find("data").value();
        if (!data.is_string()) continue;
        ++count;
        expect_between(*format, data.string());
        for (int trial = 0; trial < 30; ++trial)
          expect_between(*format, mutated(data.string(), random));
      }
    }
  }
  EXPECT_GT(count, 300);
}

}  // namespace
}  // namespace holdform::automaton
