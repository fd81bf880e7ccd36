#include "rules/rule.hpp"

#include <gtest/gtest.h>

#include <random>

namespace holdform::rules {
namespace {

constexpr std::string_view order = R"({"id": "añb😀", "note": null, "total": 0.30, "huge": 1e9999,
  "lines": [{"price": 0.1, "qty": 1}, {"price": 0.05, "qty": 4}], "odd key": [1, [2, {"a": 3}]]})";

std::string result_of(std::string_view source, std::int64_t steps = 1'000'000) {
  const auto self = json::Document::parse(order);
  const auto variables = json::Document::parse(R"({"earlier": {"ids": [7]}})");
  const std::string names[] = {"earlier", "unset"};
  regex::Budget budget;
  try {
    const Rule rule(source, names);
    const Result result = rule.run({self.root(), variables.root(), steps, budget});
    if (result.status == Status::past_limit) return "past the limit";
    if (result.fault.problem == nullptr) return result.status == Status::holds ? "true" : "false";
    return std::string(result.fault.part()) + " " + result.fault.problem;
  } catch (const RuleError& error) {
    return error.what();
  }
}

void expect_true(std::initializer_list<std::string> sources) {
  for (const std::string& source : sources) {
    EXPECT_EQ(result_of(source), "true") << source;
    EXPECT_EQ(result_of("!(" + source + "\n)"), "false") << source;
  }
}

void expect_starts(std::initializer_list<std::pair<std::string, std::string>> examples) {
  for (const auto& example : examples) {
    EXPECT_EQ(result_of(example.first).substr(0, example.second.size()), example.second)
        << example.first.substr(0, 80);
  }
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(Rule, ReadsEveryFormOfLiteral) {
  expect_true({R"('a' == "a" && '''a'b''' == """a'b""" && '' == "")", R"(r'\d' == '\\d')",
               R"(R"""\""" == "\\")", R"('\x41\101\u0041\U00000041' == 'AAAA')",
               R"('\xe9' == 'é' && '\U0001F600' == '😀' && size('\a\?\`\n') == 4)",
               "0x1F == 31 && 31u == 031 && .5 == 5e-1 && 0.0 == -0 && 1E+2 == 100 // comment",
               "[1, 2,] == [1.0, 2] && {'a': 1, 2: null} == {2: null, 'a': 1} && [] != {}"});
}

TEST(Rule, NeverRounds) {
  expect_true({"0.1 + 0.2 == 0.3", "7 / 2 == 3.5", "1 / 3 * 3 == 1",
               "1 / 3 > 0.33333333333333333333333333333333333333", "-7 % 2 == -1 && 7 % -2 == 1",
               "5.5 % 0.25 == 0", "9007199254740993 - 9007199254740992 == 1", "1e40 + 1e-40 > 1e40",
               "self.huge > 1e9998", "-1 / 3 < -1 / 4",
               "sum(self.lines.map(l, l.price * l.qty)) == self.total", "[].sum() == 0"});
}

TEST(Rule, FollowsThePrecedenceOfCel) {
  expect_true({"1 + 2 * 3 == 7", "8 - 4 - 2 == 2 && 8 / 4 / 2 == 1", "true || false && false",
               "(false ? 1 : true ? 2 : 3) == 2", "1 + 1 in [2]", "--1 == 1 && !!true",
               "1 < 2 == true", "1 <= 1 && 1 >= 1 && 'a' < 'b' && false < true"});
}

TEST(Rule, ReadsFieldsListsAndStrings) {
  expect_true({"self['odd key'][3 - 2][1].a == 3", "self['odd key'] == [1, [2, {'a': 3}]]",
               "has(self.note) && !has(self.other) && 'id' in self && self.note == null",
               "size(self.id) == 4 && self.lines.size() == 2 && size({'a': 1}) == 1",
               "self.id.contains('ñb') && self.id.startsWith('a') && !self.id.endsWith('a')",
               "self.id.matches('^a..😀$') && matches('abc', 'b' + '+') && 1 != '1'",
               "[1] + [2] == [1, 2] && 'a' + 'b' == 'ab'", "7 in earlier.ids"});
}

TEST(Rule, RunsMacrosOverItemsAndKeys) {
  expect_true({"self.lines.all(l, l.qty > 0) && [].all(x, false) && ![].exists(x, true)",
               "[1, 2].exists_one(x, x > 1) && ![1, 2].exists_one(x, x > 0)",
               "[1, 2, 3].filter(x, x != 2) == [1, 3] && [1, 2].map(x, x > 1, x * 2) == [4]",
               "{'a': 1, 'b': 2}.map(k, k) == ['a', 'b'] && self.exists(k, k == 'total')",
               "[[1], [2]].all(x, x.all(y, y in x) && x.all(x, x > 0))"});
}

TEST(Rule, AbsorbsAnErrorOnlyWhereTheOtherSideDecides) {
  expect_true({"self.other > 0 || true", "!(1 / 0 > 0 && false)", "[0, 1].exists(x, 1 / x == 1)",
               "![0, 1].all(x, 1 / x == 2)", "true ? true : self.other"});
  expect_starts({{"self.other > 0 || false", "self.other is missing"},
                 {"true && 1 % 0 == 0", "1 % 0 divides by zero"},
                 {"[1, 0].exists_one(x, 1 / x == 1)", "1 / x divides by zero"},
                 {"self.total", "self.total is neither true nor false"},
                 {"self.id < 1", "self.id < 1 meets a value of the wrong type"},
                 {"self.note.a == 1", "self.note.a looks inside null"},
                 {"[1][1] == 1", "[1][1] is outside"},
                 {"[1][-1] == 1", "[1][-1] is outside"},
                 {"[1][0.5] == 1", "[1][0.5] is outside"},
                 {"self.id.all(x, true)", "self.id is neither a list nor a map"},
                 {"{1: 1, 1.0: 2} == {}", "{1: 1, 1.0: 2} repeats a key"},
                 {"'a'.matches('(' + '')", "'a'.matches('(' + '') has a bad pattern"},
                 {"unset == 1", "unset has no value"}});
}

TEST(Rule, RefusesWhatItDoesNotKnowAndSaysWhere) {
  expect_starts({{"", "column 1: expected a value, not the end"},
                 {"self.a = 1", "column 8: expected an operator"},
                 {"self.a and self.b", "column 8: expected an operator"},
                 {"'é' == total", "column 8: unknown variable \"total\""},
                 {"[1].all(x, true) &&\n x", "line 2, column 2: unknown variable"},
                 {"len(self) > 1", "column 1: unknown function \"len\""},
                 {"size(1, 2)", "column 1: expected the form size(value)"},
                 {"has(self)", "column 1: expected the form has("},
                 {"self.all(1, true)", "column 6: expected the form list.all("},
                 {"self.matches('(')", "column 14: bad pattern"},
                 {R"('\d')", "column 2: bad escape"},
                 {R"('\ud800')", "column 2: bad escape"},
                 {"'a", "column 1: a string is not closed"},
                 {"1e > 0", "column 1: bad number"},
                 {repeated("(", 5000), "column 101: expressions nest"},
                 {repeated("!", 5000), "column 100: expressions nest"},
                 {"1" + repeated("+1", 5000), "column 1: expressions nest"},
                 {repeated(" ", 70'000), "column 1: the rule is longer"}});
  expect_true({repeated("false || ", 500) + "true"});
}

TEST(Rule, NothingAbsorbsALimit) {
  expect_starts({{"self.huge + 1 > 0 || true", "past the limit"},
                 {"1e1000 * 1e1000 > 0", "past the limit"},
                 {repeated("[1, 2, 3, 4].all(x, ", 20) + "true" + repeated(")", 20) + " || true",
                  "past the limit"},
                 {"['ab']" + repeated(".map(x, x + x)", 60) + " == []", "past the limit"}});
}

TEST(Rule, ArithmeticKeepsItsLawsOnLongNumbers) {
  std::mt19937 random(1);
  const auto number = [&] {
    std::string digits = random() % 2 == 0 ? "-1" : "9";
    for (auto left = random() % 40; left > 0; --left) digits += "0099123457"[random() % 10];
    return digits + "e" + std::to_string(int(random() % 30) - 20);
  };
  for (int round = 0; round < 500; ++round) {
    expect_true({"[[" + number() + "," + number() + "," + number() +
                 "]].all(n, n[0] + n[1] - n[0] == n[1] && n[0] / n[1] * n[1] == n[0]"
                 " && (n[0] + n[1]) / n[2] == n[0] / n[2] + n[1] / n[2]"
                 " && 1 / n[0] + 1 / n[1] == (n[0] + n[1]) / (n[0] * n[1])"
                 " && (n[0] - n[0] % n[1]) / n[1] % 1 == 0"
                 " && (n[0] % n[1]) * (n[0] % n[1]) < n[1] * n[1])"});
    const auto a = std::int64_t(random() >> 1) - (1 << 30);
    const auto b = std::int64_t(random() % 100'000) + 1;
    const auto text = [](std::int64_t value) { return std::to_string(value); };
    expect_true({text(a) + " * " + text(b) + " == " + text(a * b),
                 text(a * a) + " % " + text(b * b) + " == " + text(a * a % (b * b))});
  }
}

}  // namespace
}  // namespace holdform::rules
