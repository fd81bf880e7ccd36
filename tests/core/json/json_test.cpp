#include "holdform/json.hpp"

#include <gtest/gtest.h>

#include "json/builder.hpp"
#include "json/compare.hpp"
#include "json/lexical.hpp"
#include "json/number.hpp"
#include "json/pointer.hpp"
#include "json/scan.hpp"
#include "json/writer.hpp"
#include "support/random_json.hpp"
#include "text/utf8.hpp"

namespace holdform::json {
namespace {

std::optional<Fault> fault_of(std::string_view text) {
  const auto error = Document().read(text);
  return error ? std::optional(error->fault) : std::nullopt;
}

TEST(Parser, KeepsDigitsKeyOrderAndSpans) {
  const std::string text = R"({"z": 1.50, "a": [true, null, "x\ny"], "big": 1e400})";
  const Document document = Document::parse(text);
  EXPECT_EQ(to_string(document.root()), R"({"z":1.50,"a":[true,null,"x\ny"],"big":1e400})");
  const Span span = document.root().at("/a/2")->span();
  EXPECT_EQ(text.substr(span.begin, span.end - span.begin), R"("x\ny")");
}

TEST(Parser, NamesEachFault) {
  const std::pair<std::string_view, Fault> cases[] = {
      {"", Fault::unexpected_end},
      {"[1,]", Fault::expected_value},
      {"[1}", Fault::expected_comma},
      {"{a:1}", Fault::expected_key},
      {R"({"a":1,})", Fault::expected_key},
      {R"({"a" 1})", Fault::expected_colon},
      {"1 2", Fault::trailing_text},
      {std::string_view("1\0", 2), Fault::trailing_text},
      {"01", Fault::bad_number},
      {"[1.]", Fault::bad_number},
      {"truth", Fault::expected_value},
      {R"("\d")", Fault::bad_escape},
      {R"("\u12")", Fault::bad_escape},
      {R"("\u-123")", Fault::bad_escape},
      {"\"a\nb\"", Fault::control_character},
      {"\"\xff\"", Fault::bad_utf8},
      {"\"\xc0\x80\"", Fault::bad_utf8},
      {"\"\xed\xa0\x80\"", Fault::bad_utf8},
      {"1e1000000000000000", Fault::huge_exponent},
  };
  for (const auto& [text, fault] : cases) EXPECT_EQ(fault_of(text), fault) << text;
}

TEST(Parser, JudgesUtf8InChunksAsItIsJudgedByteByByte) {
  constexpr auto edges =
      std::to_array<int>({'a',  0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2,
                          0xDF, 0xE0, 0xE1, 0xED, 0xEF, 0xF0, 0xF1, 0xF4, 0xF5, 0xFF});
  testing::RandomJson random(4);
  for (int round = 0; round < 100'000; ++round) {
    std::string text = "é" + std::string(random.below(18), 'a');
    for (std::size_t count = 1 + random.below(4); count > 0; --count)
      text += char(random.pick(edges));
    std::string_view rest = text;
    while (const std::size_t length = rest.starts_with('a') ? 1 : text::sequence_length(rest))
      rest.remove_prefix(length);
    ASSERT_EQ(fault_of('"' + text + '"'),
              rest.empty() ? std::nullopt : std::optional(Fault::bad_utf8));
  }
}

TEST(Parser, StopsAtTheDepthLimit) {
  const auto nested = [](std::size_t n) { return std::string(n, '[') + std::string(n, ']'); };
  EXPECT_EQ(fault_of(nested(max_depth)), std::nullopt);
  EXPECT_EQ(fault_of(nested(max_depth + 1)), Fault::too_deep);
}

TEST(Parser, JoinsSurrogatePairsAndKeepsLoneOnes) {
  const Document document = Document::parse(R"(["\ud83e\udd68", "\ud83e!"])");
  EXPECT_EQ(document.root().at("/0")->string(), "🥨");
  EXPECT_EQ(string_length(*document.root().at("/1")), 2U);
  EXPECT_EQ(to_string(document.root()), R"(["🥨","\ud83e!"])");
}

TEST(Parser, NoticesDuplicateKeysInSmallAndLargeObjects) {
  std::string members;
  for (int count = 0; count < 100; ++count) {
    members += "\"k" + std::to_string(count) + "\":0,";
    EXPECT_FALSE(Document::parse("{" + members + R"("k":1})").has_duplicate_keys());
    EXPECT_TRUE(Document::parse("[{" + members + R"("\u006b0":1}])").has_duplicate_keys());
  }
}

TEST(Parser, ReadsBackWhatTheWriterWrote) {
  testing::RandomJson random(1);
  Document again;
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random.value(4);
    const Document document = Document::parse(text);
    ASSERT_EQ(again.read(to_string(document.root(), round % 4)), std::nullopt) << text;
    EXPECT_EQ(to_string(again.root()), text);
    EXPECT_EQ(hash(again.root()), hash(Document::copy_of(document.root()).root()));
  }
}

TEST(Parser, RefusesEveryProperPrefixOfAnObject) {
  testing::RandomJson random(2);
  for (int round = 0; round < 200; ++round) {
    const std::string text = random.object();
    for (std::size_t cut = 0; cut < text.size(); ++cut) {
      const auto fault = fault_of(std::string_view(text).substr(0, cut));
      EXPECT_EQ(fault, Fault::unexpected_end);
    }
  }
}

TEST(Compare, IgnoresSpellingAndKeyOrder) {
  const Document values = Document::parse(
      R"([{"a":1,"b":[100]}, {"b":[1e2],"a":1.0}, {"a":true,"b":[100]}, {"a":1,"c":[100]}])");
  const Value root = values.root();
  EXPECT_TRUE(*root.at("/0") == *root.at("/1"));
  EXPECT_EQ(hash(*root.at("/0")), hash(*root.at("/1")));
  EXPECT_FALSE(*root.at("/0") == *root.at("/2"));
  EXPECT_FALSE(*root.at("/0") == *root.at("/3"));
}

TEST(Compare, KeepsTheLastValueOfARepeatedKeyInItsFirstPlace) {
  const Document document = Document::parse(R"([{"a":1,"b":{"c":1,"c":2},"a":2,"a":3}])");
  Document kept;
  keep_last_of_repeated_keys(document.root(), kept);
  EXPECT_EQ(to_string(kept.root()), R"([{"a":3,"b":{"c":2}}])");
}

TEST(Number, OrdersExactly) {
  const std::string_view rising[] = {"-1e400",
                                     "-10",
                                     "-9.99",
                                     "-1e-400",
                                     "0",
                                     "1e-400",
                                     "0.1",
                                     "0.10000000000000000000001",
                                     "0.1000000000000000000001",
                                     "1",
                                     "18446744073709551615",
                                     "18446744073709551616",
                                     "18446744073709551616.5",
                                     "1e999999999"};
  for (std::size_t a = 0; a < std::size(rising); ++a) {
    for (std::size_t b = 0; b < std::size(rising); ++b) {
      EXPECT_TRUE((Number(rising[a]) <=> Number(rising[b])) == (a <=> b)) << a << " " << b;
    }
  }
  EXPECT_TRUE(Number("-0.0") == Number("0"));
  EXPECT_TRUE(Number("0.0120e+3") == Number("12"));
}

TEST(Number, ConvertsOnlyWholeNumbersThatFit) {
  EXPECT_EQ(Number("1.20e1").to_integer(), 12);
  EXPECT_EQ(Number("-9223372036854775808").to_integer(), INT64_MIN);
  EXPECT_EQ(Number("9223372036854775808").to_integer(), std::nullopt);
  EXPECT_EQ(Number("0.5").to_integer(), std::nullopt);
  EXPECT_EQ(Document::parse("-1e400").root().to_double(), -HUGE_VAL);
}

TEST(Number, DividesExactly) {
  EXPECT_EQ(Number("19.99").is_multiple_of(Number("0.01")), true);
  EXPECT_EQ(Number("1e999999999").is_multiple_of(Number("7")), false);
  EXPECT_EQ(Number("1e999999999").is_multiple_of(Number("1024")), true);
  const Number long_divisor("123456789012345678901234567");
  EXPECT_EQ(Number("864197523086419752308641969").is_multiple_of(long_divisor), true);
  EXPECT_EQ(Number("864197523086419752308641968").is_multiple_of(long_divisor), false);

  testing::RandomJson random(3);
  for (int round = 0; round < 5000; ++round) {
    const std::size_t cents = random.below(5000);
    const std::size_t step = 1 + random.below(60);
    const std::string value = std::to_string(cents) + "e-2";
    const std::string divisor = std::to_string(step * 10) + "e-3";
    EXPECT_EQ(Number(value).is_multiple_of(Number(divisor)), cents % step == 0);
  }
}

TEST(Locator, GivesPointersThatLeadBack) {
  const Document document = Document::parse(R"({"a/b": [0, {"~": 1}]})");
  const Locator locator(document.root());
  const Value inner = *document.root().at("/a~1b/1/~0");
  EXPECT_EQ(locator.pointer(inner), "/a~1b/1/~0");
  EXPECT_EQ(locator.pointer(inner, true), "/a~1b/*/~0");
  EXPECT_EQ(locator.parent(inner)->node(), document.root().at("/a~1b/1")->node());
  EXPECT_FALSE(locator.contains(Value()));
  EXPECT_FALSE(document.root().at("/a~1b/01"));
}

TEST(Builder, ForgetsWhatFollowsAMark) {
  Document document;
  Builder builder(document);
  builder.begin_array();
  builder.number("1");
  const Builder::Mark mark = builder.mark();
  builder.begin_object();
  builder.key("dropped");
  builder.rewind(mark);
  builder.string("kept");
  builder.end();
  EXPECT_EQ(to_string(document.root()), R"([1,"kept"])");
  EXPECT_EQ(document.root().size(), 2U);
}

TEST(Scan, APrintableRunEndsAtTheFirstOtherCharacter) {
  constexpr auto printable = std::to_array<std::string_view>({"a", "'", "\u00a0", "é", "한", "😀"});
  constexpr auto others = std::to_array<std::string_view>(
      {"\"", "\\", "\n", "\x7f", "\xc2\x9f", "\x80", "\xc0\x80", "\xc3", "\xe0\x9f\xbf", "\xed\x95",
       "\xed\xa0\x80", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xff"});
  testing::RandomJson random(18);
  const auto run = [&] {
    std::string text;
    for (std::size_t count = random.below(30); count > 0; --count) text += random.pick(printable);
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    std::string text = run();
    const std::size_t length = text.size();
    ASSERT_EQ(printable_length(text), length) << text;
    text += random.pick(others);
    text += run();
    ASSERT_EQ(printable_length(text), length) << text;
  }
}

TEST(Writer, LetsNoControlCharacterOrBrokenByteThrough) {
  EXPECT_EQ(quoted(std::string_view("\x1b\x7f\xc2\x9b\xff")), "\"\\u001b\\u007f\\u009b\uFFFD\"");
}

}  // namespace
}  // namespace holdform::json
