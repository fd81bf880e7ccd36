#include "numeric/number_set.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "json/lexical.hpp"
#include "json/number.hpp"
#include "text/ascii.hpp"

namespace holdform::numeric {
namespace {

using Words = std::vector<std::string_view>;
using json::Number;

Words split(std::string_view text, char separator = ' ') {
  Words words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(words.back().size() + 1, text.size()));
  }
  return words;
}

/// Limits are written `[1` and `(1` from below, `]1` and `)1` from above, `%1` for multiples,
/// `~1` for all others, `=1,2` for a list and `!1,2` for all but a list.
NumberSet set_of(std::string_view limits) {
  NumberSet set;
  for (const std::string_view limit : split(limits)) {
    const char kind = limit[0];
    const std::string_view value = limit.substr(1);
    if (kind == '[' || kind == '(') set.at_least(value, kind == '(');
    if (kind == ']' || kind == ')') set.at_most(value, kind == ')');
    if (kind == '%') set.multiple_of(value);
    if (kind == '~') set.no_multiple_of(value);
    if (kind == '=') set.one_of(split(value, ','));
    if (kind == '!') set.none_of(split(value, ','));
  }
  return set;
}

/// The same limits in the validator's arithmetic.
class Reference {
 public:
  explicit Reference(std::string_view limits) {
    for (const std::string_view limit : split(limits)) {
      limits_.push_back({limit[0], {}});
      for (const std::string_view value : split(limit.substr(1), ','))
        limits_.back().values.emplace_back(value);
    }
  }

  [[nodiscard]] bool contains(std::string_view text) const {
    const Number number(text);
    for (const Limit& limit : limits_) {
      if (!keeps(limit, number)) return false;
    }
    return true;
  }

 private:
  struct Limit {
    char kind;
    std::vector<Number> values;
  };

  static bool keeps(const Limit& limit, const Number& number) {
    const Number& value = limit.values[0];
    switch (limit.kind) {
      case '[': return number >= value;
      case '(': return number > value;
      case ']': return number <= value;
      case ')': return number < value;
      case '%': return *number.is_multiple_of(value);
      case '~': return !*number.is_multiple_of(value);
      default:
        return (std::count(limit.values.begin(), limit.values.end(), number) > 0) ==
               (limit.kind == '=');
    }
  }

  std::vector<Limit> limits_;
};

bool is_number(const std::string& text) {
  const auto token = json::scan_number(text.c_str(), [](const char* at) { return *at; });
  return !token.fault && token.end == text.c_str() + text.size();
}

bool is_start(const std::string& text) {
  return is_number(text) || is_number(text + '0');
}

bool passes(const NumberSet& set, std::string_view text, Spelling spelling) {
  for (std::size_t size = 1; size <= text.size(); ++size) {
    if (!set.admits(text.substr(0, size), spelling)) return false;
  }
  return true;
}

std::optional<std::string> first_ending(const NumberSet& set, std::string_view start) {
  return set.ending(
      start, [](std::string_view) { return true; }, 1);
}

std::vector<std::string> all_endings(const NumberSet& set, std::string_view start,
                                     std::size_t tries) {
  std::vector<std::string> offered;
  const auto refuse = [&](std::string_view number) {
    offered.emplace_back(number);
    return false;
  };
  EXPECT_FALSE(set.ending(start, refuse, tries));
  return offered;
}

std::string random_limits(std::mt19937& random, const Words& values, const Words& steps) {
  const auto pick = [&](const Words& words) { return std::string(words[random() % words.size()]); };
  std::string limits;
  for (auto count = random() % 5; count > 0; --count) {
    const char kind = std::string_view("[[((]]))%%%~!!=")[random() % 15];
    limits += kind + pick(kind == '%' || kind == '~' ? steps : values);
    if (kind == '=' || kind == '!') limits += ',' + pick(values) + ',' + pick(values);
    limits += ' ';
  }
  return limits;
}

struct Example {
  std::string_view limits;
  std::string_view alive;
  std::string_view dead;
};

void check_examples(Spelling spelling, std::initializer_list<Example> examples) {
  for (const Example& example : examples) {
    const NumberSet set = set_of(example.limits);
    EXPECT_TRUE(set.is_exact()) << example.limits;
    for (const std::string_view start : split(example.alive))
      EXPECT_TRUE(passes(set, start, spelling)) << example.limits << ": " << start;
    for (const std::string_view start : split(example.dead))
      EXPECT_FALSE(passes(set, start, spelling)) << example.limits << ": " << start;
  }
}

TEST(NumberSet, AStartLivesWhileAnyExponentCouldSaveIt) {
  check_examples(Spelling::any,
                 {{"", "1e999999999999999 1e-0000000000000000000001", "1e1000000000000000"},
                  {"[0", "- -0 -0.00e5", "-1 -0.01"},
                  {"(0", "0 0.000", "- 0e"},
                  {"]10", "999 999e-2 999e-0", "999e+ 999e0"},
                  {"%1", "1.5 1.5e1 1.5e0 100e-2 0e-9", "1.5e- 100e-3"},
                  {"[30 ]40", "0 0.03 3 40 4e001 3999", "2 41 3e2 3e10 -"},
                  {"%3", "1 1.2e1", "1e"},
                  {"~1", "1e-1 0.0", "1e+ 0e"},
                  {"=0,25,1e-9", "0e 2.5e1 100e-11", "26 25e1 1e-8"},
                  {"[5e-324 ]1.7976931348623157e308", "5e-324 1.7976931348623157e308",
                   "4e-324 1.7976931348623158e308"}});
}

TEST(NumberSet, GenerationTakesOrdinarySpellingsButNeverCountsOnAnExponent) {
  check_examples(Spelling::plain, {{"", "1e-07 1E+2 1.7976931348623157e+308 -0.0 5e-324 0e0",
                                    "1e309 2e308 1e-324 1e0001"},
                                   {"%1", "1.0 1E+2 18446744073709551616 -0 10e-1", "1.5 1e-1"},
                                   {"%3", "3e18 9e15 9007199254740993 300.0",
                                    "3e19 21e87 9007199254740993. 90071992547409931e1"},
                                   {"[0 ]10", "10.00 1e1 9.99 -0.0", "11 999 10.01 1e2"},
                                   {"[0 ]1", "1e-07 0.5e-3", "5"},
                                   {"[1e308", "1e308 15e307", "0 1.5"},
                                   {"%0.01 (0", "0.01 12.340", "0.00 0.011"},
                                   {"%5 [-12 ]103", "-10 100 9", "-11 -2 11 101"}});
}

TEST(NumberSet, KnowsWhenNothingIsLeft) {
  for (const std::string_view limits :
       split("(1 ]1;(1 )2 %1;%4 ~2;[1 ]2 %1 !1,2;=1,2 =3;[0 ]0 ~7;[1 ]9 %2 %5;(0 ]5e-324 %1", ';'))
    EXPECT_TRUE(set_of(limits).is_empty()) << limits;
  for (const std::string_view limits : split("[1 ]1;(0 )5e-324;%2 ~4;(1e308 %0.01;[-0 ]0", ';'))
    EXPECT_FALSE(set_of(limits).is_empty()) << limits;
}

TEST(NumberSet, AnExtremeLimitOnlyWidensTheSet) {
  for (const std::string_view limit :
       split("]1e999999999 (1e-999999999 %1e-999999999 =6,1e999999999 ~1.0000000000000000001")) {
    NumberSet set = set_of("%1");
    set.intersect(set_of(limit));
    EXPECT_FALSE(set.is_exact()) << limit;
    EXPECT_TRUE(set.contains("6")) << limit;
  }
}

TEST(NumberSet, AMillionDigitsAreLeftToTheLastCheck) {
  const NumberSet set = set_of("%3");
  const std::string ones(1'000'000, '1');
  EXPECT_TRUE(passes(set, ones, Spelling::any));
  EXPECT_FALSE(set.contains(ones));
  EXPECT_TRUE(set.contains(ones + "11"));
}

TEST(NumberSet, ChangingACopyLeavesTheOriginal) {
  const NumberSet original = set_of("[0");
  NumberSet copy = original;
  copy.at_most("5", false);
  EXPECT_TRUE(original.contains("6"));
  EXPECT_FALSE(copy.contains("6"));
}

TEST(NumberSet, EndingsListAFiniteSetOnceWithShortOnesFirst) {
  using Texts = std::vector<std::string>;
  EXPECT_EQ(all_endings(set_of("[-1 ]1 %0.5"), "", 99), (Texts{"0", "1", "0.5", "-1", "-0.5"}));
  EXPECT_EQ(all_endings(set_of("]100 %5"), "1", 99), (Texts{"10", "15", "100"}));
  EXPECT_EQ(all_endings(set_of("[0.1 ]10"), "1e", 99), (Texts{"1e0", "1e1", "1e-1"}));
  EXPECT_EQ(all_endings(set_of("=1e-50,1e-60,1e50,1e60"), "", 99).size(), 4U);
  EXPECT_EQ(all_endings(set_of(""), "7", 3), (Texts{"7", "70", "71"}));
}

TEST(NumberSet, OrdinarySetsLeaveDigitsFreeAndEndSoon) {
  EXPECT_EQ(set_of("").free_digits("12", Spelling::plain), max_digits - 2);
  EXPECT_EQ(set_of("%1 [1").free_digits("1", Spelling::plain), max_digits - 1);
  EXPECT_EQ(set_of("[0 ]1").free_digits("0.", Spelling::plain), max_digits - 1);
  EXPECT_EQ(set_of("%1 ]2147483647").free_digits("1", Spelling::plain), 9U);
  EXPECT_EQ(set_of("%0.01").free_digits("3.", Spelling::plain), 2U);
  for (const std::string_view limits :
       split("%1;[0 ]100;(0 )1;%0.01 [1;[5e-324 ]1.7976931348623157e308", ';'))
    EXPECT_LE(set_of(limits).longest_ending(), 6U) << limits;
}

TEST(Canonical, IsEqualJustForEqualNumbers) {
  const Words numbers = split("0 -0.0 0e7 1 1.0 10e-1 -1 10 1E+1 0.1 1e-01 101 1.01e2 1e999999999");
  for (const std::string_view a : numbers) {
    for (const std::string_view b : numbers)
      EXPECT_EQ(canonical(a) == canonical(b), Number(a) == Number(b)) << a << ' ' << b;
  }
}

/// Whether up to `depth` more digits or a point, and then perhaps an exponent, lead into the set.
bool can_end(const Reference& reference, const std::string& start, int depth, bool exponent) {
  const bool has_exponent = start.find('e') != std::string::npos;
  if (is_number(start)) {
    if (reference.contains(start)) return true;
    for (int shift = -6; exponent && !has_exponent && shift <= 6; ++shift) {
      if (reference.contains(start + 'e' + std::to_string(shift))) return true;
    }
  }
  if (depth == 0) return false;
  for (const char byte : std::string_view("0123456789.-")) {
    const int left = text::is_digit(byte) ? depth - 1 : depth;
    if (is_start(start + byte) && can_end(reference, start + byte, left, exponent)) return true;
  }
  return false;
}

TEST(NumberSetProperty, AdmitsJustWhatBruteForceCanEnd) {
  // Limits this coarse leave every live start an ending within three digits.
  const Words values = split("-12 -3 -0.5 0 0.5 1 2 2.5 7 10 19 30");
  const Words steps = split("0.5 1 2 3 5");
  std::mt19937 random(9);
  for (int round = 0; round < 150; ++round) {
    const std::string limits = random_limits(random, values, steps);
    const NumberSet set = set_of(limits);
    const Reference reference(limits);
    for (const Spelling spelling : {Spelling::any, Spelling::plain}) {
      std::string start;
      for (int turn = 0; turn < 10 && start.size() < 4; ++turn) {
        const std::string longer = start + std::string_view("--..e0001123579")[random() % 15];
        if (!is_start(longer)) continue;
        // Large whole numbers have a rule of their own, which the examples cover.
        if (spelling == Spelling::plain && is_number(longer) && std::abs(std::stod(longer)) > 1e15)
          continue;
        const bool admitted = set.admits(longer, spelling);
        const int depth = longer.find('e') != std::string::npos ? 1 : admitted ? 3 : 2;
        ASSERT_EQ(admitted, can_end(reference, longer, depth, spelling == Spelling::any))
            << limits << ": " << longer << " in spelling " << int(spelling);
        if (admitted) start = longer;
      }
    }
  }
}

void check_endings(const NumberSet& set, const Reference& reference, const std::string& start) {
  const std::optional<std::string> first = first_ending(set, start);
  ASSERT_TRUE(first);
  ASSERT_LE(first->size() - start.size(), set.longest_ending()) << *first;
  if (is_number(start) && reference.contains(start)) {
    ASSERT_EQ(*first, start);
  }
  std::set<std::string> values;
  for (const std::string& ending : all_endings(set, start, 3)) {
    ASSERT_TRUE(ending.starts_with(start) && is_number(ending) && reference.contains(ending) &&
                values.insert(canonical(ending)).second)
        << ending;
    ASSERT_TRUE(passes(set, ending, Spelling::plain) && passes(set, ending, Spelling::any))
        << ending;
  }
}

void check_free_digits(const NumberSet& set, const std::string& start, std::mt19937& random) {
  for (const Spelling spelling : {Spelling::any, Spelling::plain}) {
    const std::size_t count = set.free_digits(start, spelling);
    std::string mixed;
    while (mixed.size() < count) mixed += char('0' + random() % 10);
    for (const std::string& digits : {std::string(count, '0'), std::string(count, '9'), mixed})
      ASSERT_TRUE(count == 0 || (is_start(start + digits) && set.admits(start + digits, spelling)))
          << digits;
  }
}

/// The bytes that may follow, checked against `ending`.
std::string next_bytes(const NumberSet& set, const std::string& start) {
  std::string bytes;
  for (const char byte : std::string_view("0123456789.eE+-")) {
    if (!is_start(start + byte)) continue;
    const bool admitted = set.admits(start + byte, Spelling::plain);
    EXPECT_EQ(admitted, first_ending(set, start + byte).has_value()) << byte;
    if (admitted) bytes += byte;
  }
  return bytes;
}

TEST(NumberSetProperty, EveryWalkInPlainSpellingEndsInsideTheSet) {
  const Words values = split(
      "-1e308 -2147483648 -7.25 -1 -1e-45 0 5e-324 1e-45 0.00099 0.001 0.5 0.999 1 1.0001 12 100 "
      "255 9223372036854775807 1e45 1.7976931348623157e308 "
      "1.00000000000000000000000000000000000000000001");
  const Words steps = split("1 1 2 3 5 7 0.01 0.25 1.5 1e-8 1024 1e20 0.123456789");
  std::mt19937 random(9);
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const std::string some = random_limits(random, values, steps);
    const std::string more = round % 2 == 0 ? "" : random_limits(random, values, steps);
    const std::string limits = some + more;
    NumberSet set = set_of(some);
    set.intersect(set_of(more));
    const Reference reference(limits);
    SCOPED_TRACE(limits);
    if (!set.is_exact()) continue;
    for (const std::string_view value : values) {
      ASSERT_EQ(set.contains(value), reference.contains(value)) << value;
      ASSERT_TRUE(!reference.contains(value) || passes(set, value, Spelling::any)) << value;
    }
    ASSERT_EQ(set.is_empty(), next_bytes(set, "").empty());
    if (set.is_empty()) continue;
    std::string start;
    for (bool ended = false; !ended && !HasFailure();) {
      SCOPED_TRACE(start);
      ASSERT_LT(start.size(), 1000U);
      if (start.size() < 44) check_endings(set, reference, start);
      check_free_digits(set, start, random);
      const std::string bytes = next_bytes(set, start);
      ended = bytes.empty();
      // Taking the first byte makes runs of zeros, which reach the digit cap.
      if (!ended) start += bytes[random() % 3 < unsigned(round % 4) ? 0 : random() % bytes.size()];
    }
    ASSERT_TRUE(is_number(start) && reference.contains(start)) << start;
  }
}

}  // namespace
}  // namespace holdform::numeric
