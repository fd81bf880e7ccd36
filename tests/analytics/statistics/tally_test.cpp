#include "statistics/tally.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "holdform/diagnose.hpp"
#include "statistics/random.hpp"

namespace holdform::statistics {
namespace {

const std::string right = R"({"name": "ok"})";
const std::string too_long = R"({"name": "long"})";
const std::string cut_off = R"({"name": "o)";

std::string fenced(const std::string& text) {
  return "```json\n" + text + "\n```";
}

const Schema& person() {
  static const Schema schema = Schema::parse(R"({
    "type": "object", "additionalProperties": false,
    "properties": {"name": {"maxLength": 2}, "tags": {"items": {"type": "string"}},
                   "scores": {"additionalProperties": {"maximum": 5}}, "boss": {"$ref": "#"},
                   "from": {}, "to": {}},
    "x-rules": [{"rule": "!has(self.to) || self.from < self.to", "message": "wrong order"}]})");
  return schema;
}

struct Logged {
  std::string response;
  std::optional<std::uint16_t> number;
  std::string question;
  std::string feedback;
  std::uint64_t line = 0;
};

Tally tally_of(const std::vector<Logged>& log, bool redact = false) {
  Tally tally({{"parity"}, redact});
  for (const Logged& record : log) {
    const Verdict verdict = diagnose(person(), record.response);
    tally.add({std::to_string(record.line % 2)}, {.summary = summarise(verdict),
                                                  .schema = &person(),
                                                  .response = record.response,
                                                  .verdict = &verdict,
                                                  .line = record.line,
                                                  .question = record.question,
                                                  .number = record.number,
                                                  .chain = fingerprint(record.question),
                                                  .feedback = record.feedback});
  }
  return tally;
}

TEST(Tally, OfShuffledPartsThatWereSavedAndMergedIsThatOfTheWhole) {
  std::mt19937 random(7);
  std::vector<Logged> log;
  for (std::uint64_t line = 1; line <= 600; ++line) {
    const std::string response =
        R"({"name": ")" + std::string(random() % 9, 'x') + (random() % 9 == 0 ? "" : "\"}");
    log.push_back({random() % 3 == 0 ? fenced(response) : response, 1 + random() % 3,
                   random() % 8 == 0 ? "" : std::to_string(random() % 40),
                   random() % 2 == 0 ? "" : "bad JSON", line});
  }
  const std::string whole = to_json(tally_of(log).report());
  for (const std::ptrdiff_t part : {1, 75, 300}) {
    std::shuffle(log.begin(), log.end(), random);
    Tally merged = tally_of({});
    for (auto first = log.begin(); first != log.end(); first += part) {
      merged.merge(Tally::load(tally_of({first, first + part}).save()));
    }
    EXPECT_EQ(to_json(merged.report()), whole) << part;
  }
}

TEST(Tally, KeepsTheSameExampleOfEachGroupsCausesHoweverTheLogIsSplit) {
  std::vector<Logged> log;
  for (std::uint64_t line = 1; line <= 60; ++line) {
    const std::string start = R"({"name": "long)" + std::to_string(line % 20);
    log.push_back({.response = line % 3 == 0 ? start : start + "\"}", .line = line});
  }
  const auto examples_of = [](Tally tally) {
    std::vector<std::pair<std::string, std::uint64_t>> found;
    for (const Group& group : tally.report().groups) {
      for (const Example& example : group.examples) {
        EXPECT_EQ(group.key, GroupKey{std::to_string(example.line % 2)});
        EXPECT_EQ(example.category, example.line % 3 == 0 ? "truncated" : "length_bound");
        found.emplace_back(example.marked, example.line);
      }
    }
    return found;
  };
  const auto whole = examples_of(tally_of(log));
  EXPECT_EQ(whole.size(), 4);
  std::shuffle(log.begin(), log.end(), std::mt19937(3));
  Tally merged = tally_of({});
  for (const Logged& record : log) merged.merge(Tally::load(tally_of({record}).save()));
  EXPECT_EQ(examples_of(merged), whole);
}

TEST(Tally, RefusesBytesThatAreCutShortAndOtherOptions) {
  const std::string bytes = tally_of({{too_long, 1, "q"}}).save();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(static_cast<void>(Tally::load(bytes.substr(0, size))), std::invalid_argument);
  }
  EXPECT_THROW(tally_of({}, true).merge(tally_of({})), std::invalid_argument);
}

TEST(Tally, GivesFirstAttemptRatesWhetherALogCountsFromOneOrZero) {
  for (const std::uint16_t first : {0, 1}) {
    const Group total =
        tally_of({{right, first}, {too_long, first}, {too_long, first + 1}, {too_long, first + 2}})
            .report()
            .total;
    EXPECT_EQ(total.failure_rate.value, 0.75);
    EXPECT_EQ(total.first.value().failure_rate.value, 0.5);
  }
}

TEST(Tally, TakesARecordWithoutAQuestionForAClusterOfItsOwn) {
  const Group total =
      tally_of({{right, {}, "q"}, {too_long, {}, "q"}, {right}, {right}}).report().total;
  EXPECT_EQ(total.clusters, 3);
  EXPECT_EQ(total.failure_rate.method, "cluster_bootstrap");
  EXPECT_EQ(total.categories.at(0).rate.value, 0.25);
  EXPECT_EQ(total.categories.at(0).share.value, 1);
}

TEST(Fields, FoldIndicesMadeUpKeysAndDepth) {
  std::vector<Logged> log;
  std::string nested = too_long;
  for (int index = 0; index < 30; ++index) {
    const std::string key = "\"k" + std::to_string(index) + '"';
    log.push_back(
        {(R"({"tags": [1, 2], "scores": {)" + key).append(": 9}, " + key).append(": 0}")});
    nested.insert(0, R"({"boss": )").append("}");
    if (index > 10) log.push_back({nested});
  }
  std::map<std::string, std::uint64_t> found;
  for (const FieldRow& row : tally_of(log).report().fields) {
    found[row.field] = row.attempts;
    EXPECT_EQ(row.examples.size(), 3);
  }
  EXPECT_EQ(found, (decltype(found){
                       {"/*", 30}, {"/tags/*", 30}, {"/scores/*", 30}, {"/**/boss/name", 19}}));
}

TEST(Fields, MarkTheFaultInAnExample) {
  const Example example =
      tally_of({{.response = too_long, .line = 4}}).report().fields.at(0).examples.at(0);
  EXPECT_EQ(example.before + "<" + example.marked + ">" + example.after, R"({"name": <"long">})");
  EXPECT_EQ(example.line, 4);
}

TEST(Retries, AreAuditedInAnyOrder) {
  const RetryAudit audit = tally_of({{right, 3, "a"},
                                     {fenced(right), 1, "a", "bad JSON"},
                                     {too_long, 2, "a", "name is too long"},
                                     {cut_off, 2, "b"},
                                     {fenced(too_long), 1, "b", "bad JSON"},
                                     {fenced(too_long), 1, "c"},
                                     {right, 2, "c"},
                                     {right, 1, "d"}})
                               .report()
                               .retries.value();
  EXPECT_EQ(audit.completed, 3);
  EXPECT_EQ(audit.exhausted, 1);
  EXPECT_EQ(audit.attempts_per_success(), 8.0 / 3);
  EXPECT_EQ(audit.died_of.at(0).name, "truncated");
  EXPECT_EQ(audit.messages, 3);
  EXPECT_EQ(audit.messages_incomplete, 1);
  EXPECT_EQ(audit.estimated_incomplete, 1);
  EXPECT_EQ(audit.calls_saved, 2);
}

TEST(Retries, KeepRepeatedSamplesOfAQuestionApart) {
  const RetryAudit audit =
      tally_of({{right, 1, "q"}, {fenced(right), 1, "q"}, {too_long, 1, "q"}, {right, 2, "q"}})
          .report()
          .retries.value();
  EXPECT_EQ(audit.chains, 3);
  EXPECT_EQ(audit.completed, 3);
  EXPECT_EQ(audit.calls_saved, 0);
  EXPECT_FALSE(tally_of({{too_long, {}, "q"}, {right, {}, "q"}}).report().retries);
}

TEST(Retries, NeedEachFieldNamedAsAWholeWord) {
  const std::string two_faults = R"({"name": "long", "tags": [1]})";
  const std::string broken_rule = R"({"from": 2, "to": 1})";
  for (const auto& [response, feedback, left_out] :
       std::vector<std::tuple<std::string, std::string, bool>>{
           {too_long, "'name': too long", false},
           {too_long, "username and name_2 are too long", true},
           {two_faults, "name is too long", true},
           {two_faults, "name; tags.0", false},
           {two_faults, diagnose(person(), two_faults).feedback(), false},
           {broken_rule, "`from` is late", false},
           {broken_rule, "Value error, wrong order", false},
           {broken_rule, "bad JSON", true},
           {cut_off, "bad JSON", false}}) {
    EXPECT_EQ(leaves_out_a_violation(feedback, diagnose(person(), response)), left_out) << feedback;
  }
}

}  // namespace
}  // namespace holdform::statistics
