// What threads share. `make sanitize` runs this under ThreadSanitizer.
#include "analyze/survey.hpp"

#include <gtest/gtest.h>

#include <future>
#include <latch>

#include "json/writer.hpp"
#include "support/scratch_folder.hpp"

namespace holdform::analyze {
namespace {

/// A pattern for each engine that is built on first use: the DFA, PCRE2's JIT and the NFA.
constexpr std::string_view lazy_schema = R"({
  "properties": {"a": {"pattern": "^[a-z]{2,5}$"}, "b": {"pattern": "^(?=.*\\d)\\p{L}"},
                 "c": {"pattern": "^[ab]*a[ab]{20}$"}, "d": {"format": "idn-hostname"}},
  "x-rules": [{"rule": "self.a.matches('^a') || self.b == 'x'"}]})";

constexpr std::string_view responses[] = {
    R"({"a": "abc", "b": "é1", "d": "한국.kr"})",
    "```json\n{\"a\": \"A\", \"b\": \"x\", \"c\": \"abc\",}\n```",
    R"({"a": "bcd", "b": "y2", "d": "-"})",
    R"({"a": "abc)",
};

std::string verdicts_on(const Schema& schema) {
  std::string all;
  for (const std::string_view response : responses) all += diagnose(schema, response).to_json();
  return all;
}

TEST(Threads, ThoseThatMeetAFreshSchemaAtOnceGetTheVerdictsOfOne) {
  constexpr int threads = 4;
  const Schema schema = Schema::parse(lazy_schema);
  std::latch start(threads);
  std::future<std::string> results[threads];
  for (auto& result : results) {
    result = std::async(std::launch::async, [&] {
      start.arrive_and_wait();
      return verdicts_on(schema);
    });
  }
  const std::string expected = verdicts_on(Schema::parse(lazy_schema));
  for (auto& result : results) EXPECT_EQ(result.get(), expected);
}

class ThreadedSurvey : public ::testing::Test {
 protected:
  ThreadedSurvey() {
    for (const char* name : {"schemas/0.json", "schemas/1.json"}) scratch_.write(name, lazy_schema);
    // A batch never spans files, so each file is a turn of its own.
    for (int file = 0; file < 24; ++file) {
      std::string log = "{\"response\": \"\"}\n";
      for (int line = 0; line < 20; ++line) {
        json::Writer record(log);
        record.begin_object().key("schema").string(std::to_string(file % 2));
        record.key("question_id").integer(line).key("response");
        record.string(responses[(file + line) % std::size(responses)]).end_object();
        log += '\n';
      }
      job_.logs.push_back(scratch_.write(std::to_string(file) + ".jsonl", log));
    }
  }

  /// All that the observer is told, and then the report or the fault.
  std::string run(std::size_t threads) {
    job_.threads = threads;
    logs::SchemaSet schemas(scratch_.path() / "schemas", {{}, {}});
    std::string told;
    const auto tell = [&](std::string_view text) { told += text; };
    try {
      const statistics::Report report = analyze(job_, schemas, {tell, tell, {}}).report();
      told += statistics::to_json(report);
      told += statistics::to_json(compare(job_, schemas, schemas).report());
    } catch (const FileError& error) {
      told += error.what();
    }
    return told;
  }

  testing::ScratchFolder scratch_;
  Job job_;
};

TEST_F(ThreadedSurvey, GivesTheResultsOfOneThread) {
  const std::string expected = run(1);
  EXPECT_NE(expected.find("\"records\":480"), std::string::npos);
  EXPECT_EQ(run(4), expected);
}

TEST_F(ThreadedSurvey, StopsAtTheFaultThatComesFirstInTheInput) {
  for (const char* name : {"9.jsonl", "11.jsonl"}) scratch_.write(name, "\x1F\x8B not gzip");
  const std::string expected = run(1);
  EXPECT_NE(expected.find("9.jsonl: "), std::string::npos);
  EXPECT_EQ(run(4), expected);
}

}  // namespace
}  // namespace holdform::analyze
