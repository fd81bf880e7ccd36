#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "incremental/prefix/watching.hpp"
#include "recover/reader.hpp"
#include "support/random_json.hpp"

namespace holdform::prefix {
namespace {

using testing::RandomJson;

template <typename... Texts>
std::string one_of(RandomJson& random, Texts... texts) {
  return random.pick(std::array<const char*, sizeof...(texts)>{texts...});
}

/// Near enough to the schemas below that many are valid, with deviations of every kind.
std::string sloppy_value(RandomJson& random, int depth, bool must_be_object = false) {
  const std::size_t kind =
      must_be_object ? 0 : random.below(depth > 0 ? 6 : 1) + (depth > 0 ? 0 : 2);
  if (kind > 1) {
    return one_of(random, "1", "2", "1", "30e-1", "null", "None", "true", "\"1\"", "\"x\"", "'x'",
                  "“X”", "\"y\"", R"("\"2\"")", R"("[1]")", R"("{\"a\":1}")", R"("\d")",
                  R"("\tan")", R"("\\ ")", R"("\frac")", "\"\"", "\"true\"", "\"True\"", "\"null\"",
                  "\" None\"", "\"'1'\"", "\"['x',]\"", "\"｛a：1｝\"", R"(\"x\")", R"(\"\\\\d\")",
                  R"("\b")", R"("\_")", R"("\/")", "＂x＂", "［1，2］");
  }
  std::string text = kind == 0 ? "{" : "[";
  for (std::size_t left = random.below(4); left > 0; --left) {
    if (kind == 0)
      text += one_of(random, "\"a\":", "\"a\": ", "b :", "'ab':", "\"k\":", "\"z\":", "\"a\"：",
                     R"(\"a\":)");
    text += sloppy_value(random, depth - 1);
    text += left > 1 ? one_of(random, ",", ", ", ",", "\n", " /* so */,", "，", ",\u00A0", ",\\n")
                     : one_of(random, "", ",");
  }
  if (kind == 0 && random.below(8) == 0) return "{" + text + "}}";
  return text + (kind == 0 ? "}" : "]");
}

TEST(WatcherProperty, NoStartOfAnAnswerIsGivenUpOnAndMostFailuresAre) {
  std::size_t answers = 0, failures = 0, stopped = 0;
  for (const char* const source : {
           R"({"type":"object","additionalProperties":false,"required":["a"],"properties":{
             "a":{"type":"integer","maximum":2},"ab":{"enum":["x","\\d","\\tan","\tan"]},
             "b":{"type":["array","null"],"maxItems":2,"uniqueItems":true},"k":{"maxLength":1}}})",
           R"({"type":"object","oneOf":[
             {"properties":{"k":{"const":"x"},"a":{"type":"number"}},"required":["k"],"additionalProperties":false},
             {"properties":{"k":{"const":"y"},"a":{"type":["string","null"]},"z":{}},"required":["k"]}]})",
           R"({"type":"object","maxProperties":2,"dependentRequired":{"z":["b"]},
             "properties":{"b":{"anyOf":[{"$ref":"#"},{"type":"null"}]},"a":{"enum":["X",1]},
             "z":{"type":"boolean"},"k":{"enum":["x",true]}}})",
       }) {
    const Schema schema = Schema::parse(source);
    RandomJson random(9);
    for (int round = 0; round < 6000; ++round) {
      std::string value = sloppy_value(random, 2, true);
      if (round % 8 == 0) value.insert(0, "{\"w\": ").append("}");
      if (round % 8 == 1) value.insert(0, "[").append(",]");
      const std::string text = one_of(random, "", "", "```json\n", "As [1] has {x}:\n",
                                      "<think>{\"a\": []}</think>", "<answer>") +
                               value + one_of(random, "", "\n```", "\nOK");
      const diagnosis::Options options{
          .accept = {random.below(4) == 0, random.below(4) == 0, random.below(4) == 0}};
      const Verdict verdict = diagnose(schema, text, options);
      const bool has_early_fault = bytes_to_fault(schema, text, options).has_value();
      if (!verdict.value()) {
        ++failures;
        stopped += has_early_fault ? 1 : 0;
        continue;
      }
      ++answers;
      const bool is_wrapped = std::ranges::any_of(verdict.findings(), [](const Finding& finding) {
        return finding.category() == Category::extra_wrapper;
      });
      ASSERT_TRUE(is_wrapped || !has_early_fault) << source << "\n"
                                                  << text << "\n"
                                                  << verdict.to_json();
      ASSERT_EQ(bytes_to_fault(schema, text, options, Scope::response), std::nullopt) << text;
    }
  }
  EXPECT_GT(answers, 2000U);
  EXPECT_GT(stopped, failures / 2);
}

TEST(WatcherProperty, ReadsSyntaxAsRecoveryDoesWhereverTheTextIsSplit) {
  const Schema anything = Schema::parse("true");
  RandomJson random(10);
  std::size_t broken = 0;
  for (int round = 0; round < 8000; ++round) {
    std::string value = round % 2 == 0 ? random.object() : sloppy_value(random, 3, true);
    for (std::size_t edits = random.below(3); edits > 0; --edits) {
      value.replace(1 + random.below(value.size()), random.below(2),
                    one_of(random, "", "\"", "'", "\\", ",", "\n", "/", "//a\n", "”", "e", "-", "]",
                           "{", "}", "，", "，480", "\u3000", "\\\"", "\\n"));
    }
    const std::string text = "```json\n" + value;
    json::Document document;
    json::Builder builder(document);
    std::vector<recover::Deviation> deviations;
    const recover::Reading reading = recover::Reader().read(value, 0, builder, deviations);
    if (reading.state == recover::State::cut_off) continue;
    const bool is_whole = reading.state == recover::State::whole;
    if (is_whole && !std::ranges::all_of(deviations, &recover::Deviation::is_recoverable)) continue;

    const std::string read = is_whole ? text.substr(0, 8 + reading.end) : text + " \n ?";
    Watcher watcher(anything, {}, Scope::first_value);
    for (std::size_t at = 0, size = 0; at < read.size(); at += size) {
      watcher.feed(read.substr(at, size = 1 + random.below(9)));
    }
    broken += is_whole ? 0 : 1;
    ASSERT_EQ(watcher.early_fault().has_value(), !is_whole) << value;
    ASSERT_EQ(bytes_to_fault(anything, read).has_value(), !is_whole) << value;
    if (is_whole) {
      ASSERT_EQ(watcher.partial_value(), json::to_string(document.root())) << value;
    }
  }
  EXPECT_GT(broken, 1000U);
}

TEST(WatcherProperty, APartialStringIsAlwaysTheStartOfTheWholeOne) {
  const Schema schema = Schema::parse(R"({"type": "array"})");
  const auto string_in = [](json::Value list) {
    return list.size() > 0 ? std::string((*list.items().begin()).string()) : "";
  };
  for (const std::string text : {
           R"(["So $a \neq b$ and $\tau = 1$ hold"])",
           R"(["5 \text{cm} and \frac{1}{2} \tan x"])",
           R"(["Flour\napprox. 3 eggs\n\tfrac = 1"])",
           R"(["\b\d{5}\b"])",
           R"(["C:\Users\_old"])",
           R"([\"caf\\u00e9 \\\"x\\\"\\n\"])",
           R"(［＂好＂，］)",
       }) {
    const Verdict verdict = diagnose(schema, text);
    ASSERT_TRUE(verdict.value()) << text;
    const std::string whole = string_in(*verdict.value());
    Watcher watcher(schema, {}, Scope::response);
    std::string shown;
    for (const char c : text) {
      watcher.feed({&c, 1});
      if (const std::string partial = watcher.partial_value(); !partial.empty()) {
        shown = string_in(json::Document::parse(partial).root());
        EXPECT_TRUE(whole.starts_with(shown)) << watcher.text() << " shows " << partial;
      }
    }
    EXPECT_EQ(shown, whole);
  }
}

}  // namespace
}  // namespace holdform::prefix
