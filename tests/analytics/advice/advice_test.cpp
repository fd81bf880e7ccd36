#include "advice/advice.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "advice/archive.hpp"
#include "advice/evidence.hpp"
#include "advice/suggest.hpp"

namespace holdform::advice {
namespace {

using Responses = std::vector<std::string>;

constexpr std::string_view ticket = R"({"type": "object", "required": ["name"],
  "additionalProperties": false, "properties": {
    "name": {"type": "string", "maxLength": 5},
    "tags": {"type": "array", "maxItems": 2, "items": {"$ref": "#/$defs/tag"}},
    "level": {"enum": ["low", "very_high"]},
    "score": {"type": "number", "maximum": 1},
    "notes": {"additionalProperties": {"type": "integer"}}},
  "$defs": {"tag": {"type": "string", "pattern": "^[a-z]{2,4}$"}}})";

Evidence gather(std::string_view schema_text, const Responses& responses) {
  const Schema schema = Schema::parse(schema_text);
  Evidence evidence;
  for (const std::string& response : responses)
    evidence.add("", schema, diagnose(schema, response));
  return evidence;
}

std::string words(const Advice& advice) {
  std::string text;
  for (const Item& item : advice.items) {
    text += item.action + "\n";
    for (const Line& line : item.evidence) text += line.text + ": " + line.sent + "\n";
  }
  return text;
}

std::string ranking(const Responses& responses, const Context& context = {}) {
  std::string text;
  for (const Item& item : advise(gather(ticket, responses), context).items) {
    text += std::string(item.kind) + "=" + std::to_string(item.saved) + " ";
  }
  return text;
}

std::string suggested(std::string_view text, const Responses& responses) {
  return suggest("", Schema::parse(text), text, advise(gather(text, responses)).items).text;
}

std::string letters(std::size_t count) {
  return '"' + std::string(count, 'a') + '"';
}

std::string saved(const Evidence& evidence) {
  Saver saver;
  saver(evidence);
  return saver.take();
}

TEST(Advice, NamesTheRemedyAndTheEvidenceOfEachFault) {
  const std::string cases[][3] = {
      {"```json\n{\"name\": \"a\"}\n```", "adopt_recovery", "Markdown fence"},
      {R"({"name": "abcdefg"})", "raise_caps", "/name from 5 to 7"},
      {R"({"name": )" + letters(51) + "}", "state_sizes", "too far over"},
      {R"({"name": "a", "tags": ["abcde"]})", "patterns",
       "^[a-z]+$ with minLength 2 and maxLength 4"},
      {R"({"name": "a", "tags": ["a-b"]})", "patterns", R"({2,4}$": "-")"},
      {R"({"name": "a", "level": "LOW"})", "enums", "--accept enum-case"},
      {R"({"name": "a", "level": "Very high"})", "enums", "but for separators"},
      {R"({"name": "a", "level": "very_hihg"})", "enums", "but for spelling"},
      {R"({"name": "a", "level": "how"})", "enums", "not near any choice"},
      {R"({"name": "a", "score": 85})", "ranges", "a percentage"},
      {R"({"name": "a", "age": 1})", "extra_fields", R"("age")"},
      {R"({"title": "a", "score": 1})", "field_names", "/name: missing"},
      {R"({"score": 1, "level": "low"})", "missing_fields", "Ask for /name"},
      {R"({"name": null})", "nulls", "Allow null for /name"},
      {R"({"name": 1})", "types", "a JSON number"},
      {std::string(ticket), "schema_echoes", "repeats the schema"},
      {R"({"name": "a)", "truncation", "token cap"},
      {R"({"name": "a "b" c"})", "syntax", "a quote inside a string"},
      {R"({"name": "a"} {"name": "b"})", "rival_values", "exactly one"},
      {"", "no_answer", "empty"},
  };
  for (const auto& [response, kind, evidence] : cases) {
    EXPECT_EQ(ranking({response}), kind + "=1 ") << response;
    const std::string text = words(advise(gather(ticket, {response})));
    EXPECT_NE(text.find(evidence), std::string::npos) << text;
  }
}

TEST(Advice, CreditsNoChangeWithAnAttemptThatWouldStillFail) {
  EXPECT_EQ(ranking({R"({"name": "abcdefg", "score": 7})"}), "raise_caps=0 ranges=0 ");
  EXPECT_EQ(ranking({R"(Here: {"name": "abcdefg"})"}), "raise_caps=1 adopt_recovery=0 ");
}

TEST(Advice, RanksAllCapsAsOneChange) {
  const std::string wrapped = R"(Here: {"name": "a"})";
  EXPECT_EQ(ranking({wrapped, wrapped, R"({"name": "abcdefg"})",
                     R"({"name": "a", "tags": ["aa", "bb", "cc"]})",
                     R"({"name": "abcdefg", "tags": ["aa", "bb", "cc"]})"}),
            "raise_caps=3 adopt_recovery=2 ");
}

TEST(Advice, RanksIncompleteFeedbackAmongTheRest) {
  EXPECT_EQ(ranking({""}, {.retry_messages = 5, .incomplete_messages = 2}),
            "complete_feedback=2 no_answer=1 ");
}

TEST(Advice, BlamesNoTokenCapWhenTheModelStoppedByItself) {
  const Schema schema = Schema::parse(ticket);
  Evidence evidence;
  evidence.add("", schema, diagnose(schema, R"({"name": "a")"), Finish::stop);
  EXPECT_EQ(advise(evidence).items.at(0).kind, "syntax");
}

TEST(Advice, KeepsResponseTextApart) {
  const Evidence evidence = gather(ticket, {R"({"name": "a", "level": "SECRET", "SECRET": 1,
      "tags": ["SECRET"], "notes": {"SECRET": "SECRET"}})"});
  EXPECT_NE(words(advise(evidence)).find("SECRET"), std::string::npos);
  EXPECT_EQ(words(advise(evidence, {.redact = true})).find("SECRET"), std::string::npos);
}

TEST(Lengths, IncludePassingValuesBehindReferencesAndUnions) {
  Responses responses;
  for (std::size_t length = 1; length <= 100; ++length) {
    responses.push_back("[null, " + letters(length) + "]");
  }
  const Advice advice = advise(gather(R"({"items": {"anyOf": [{"type": "null"},
      {"$ref": "#/$defs/s"}]}, "$defs": {"s": {"type": "string", "maxLength": 77}}})",
                                      responses));
  const Histogram& lengths = advice.histograms.at(0);
  EXPECT_EQ(lengths.field, "/*");
  EXPECT_EQ((std::vector{lengths.values, lengths.over, lengths.p50, lengths.p95, lengths.max}),
            (std::vector<std::uint64_t>{100, 23, 50, 95, 100}));
  std::uint64_t within = 0;
  for (const Histogram::Bin& bin : lengths.bins) within += bin.last <= 77 ? bin.count : 0;
  EXPECT_EQ(within, 77U);
}

TEST(Evidence, IsBoundedAndTheSameForAnyOrderOrSplit) {
  std::mt19937 random(3);
  Responses responses;
  for (int index = 0; index < 600; ++index) {
    responses.push_back(R"({"name": )" + letters(random() % 9) + R"(, "level": "x)" +
                        std::to_string(random() % 300) + R"("})");
  }
  const Evidence whole = gather(ticket, responses);
  EXPECT_EQ(whole.need(Remedy::enums).notes.begin()->second.sent.size(), 100U);

  std::shuffle(responses.begin(), responses.end(), random);
  Evidence merged;
  for (auto part = responses.begin(); part != responses.end(); part += 200) {
    const std::string bytes = saved(gather(ticket, {part, part + 200}));
    Evidence loaded;
    Loader{bytes}(loaded);
    merged.merge(loaded);
  }
  EXPECT_EQ(saved(merged), saved(whole));
}

TEST(Suggest, EditsOnlyTheAdvisedKeywordsOfAToolDefinition) {
  const auto tool = [](const std::string& tag, const std::string& cap) {
    return "\xEF\xBB\xBF{\"name\": \"f\", \"input_schema\": {\"maxItems\":  " + cap +
           ", \"items\": {\"$ref\": \"#/$defs/a~1b\"},\r\n \"$defs\": {\"a/b\": {\r\n\t" + tag +
           "\r\n}}}}\n";
  };
  EXPECT_EQ(suggested(tool(R"("pattern": "^\\w{2,4}$")", "1"), {R"(["abcde", "ab"])"}),
            tool("\"pattern\": \"^\\\\w+$\",\r\n\t\"minLength\": 2,\r\n\t\"maxLength\": 4", "2"));
}

TEST(Suggest, ListsWhatItReplacesAndWhatItAdds) {
  const std::string_view text = R"({"minLength": 1, "pattern": "^a{2,3}$"})";
  std::string listed;
  const Advice advice = advise(gather(text, {letters(4)}));
  for (const Change& change : suggest("", Schema::parse(text), text, advice.items).changes) {
    listed += describe(change) + "\n";
  }
  EXPECT_EQ(listed,
            "the top level: pattern \"^a{2,3}$\" -> \"^a+$\"\n"
            "the top level: minLength 1 -> 2\nthe top level: maxLength 3 added\n");
}

TEST(Suggest, KeepsThePatternsBoundWhenTheCapBesideItIsRaised) {
  EXPECT_EQ(suggested(R"({"maxLength": 3, "pattern": "^a{0,5}$"})", {letters(9)}),
            R"({"maxLength": 5, "pattern": "^a*$"})");
}

TEST(Suggest, RaisesNoCapThatCarriesMeaning) {
  for (const char* const text : {R"({"minLength": 2, "maxLength": 2})",
                                 R"({"maxLength": 2, "properties": {"a": {"not": {"$ref": "#"}}}})",
                                 R"({"oneOf": [{"maxLength": 2}, {"minLength": 4}]})"}) {
    EXPECT_EQ(suggested(text, {letters(3)}), text);
  }
}

TEST(Suggest, FixesWhatItPromisesAndBreaksNothing) {
  std::mt19937 random(11);
  Responses responses;
  for (int index = 0; index < 300; ++index) {
    std::string response = random() % 2 == 0 ? "Here: " : "";
    response += R"({"name": )" + letters(random() % 12) + R"(, "tags": ["ab")";
    for (auto tags = random() % 4; tags > 0; --tags) response += ", " + letters(1 + random() % 5);
    responses.push_back(response + "]}");
  }
  const Schema before = Schema::parse(ticket);
  const Schema after = Schema::parse(suggested(ticket, responses));
  std::uint64_t fixed = 0;
  for (const std::string& response : responses) {
    const bool passed = diagnose(before, response).value().has_value();
    const bool passes = diagnose(after, response).value().has_value();
    EXPECT_TRUE(passes || !passed) << response;
    fixed += passes && !passed ? 1 : 0;
  }
  const Item first = advise(gather(ticket, responses)).items.at(0);
  EXPECT_EQ(first.kind, "raise_caps");
  EXPECT_EQ(first.saved, fixed);
}

}  // namespace
}  // namespace holdform::advice
