#include <gtest/gtest.h>
#include <zstd.h>

#include <random>

#include "holdform/files.hpp"
#include "json/writer.hpp"
#include "logs/record.hpp"
#include "records/log_reader.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace holdform::logs {

using namespace records;
namespace {

using Found = std::vector<std::string>;

/// "LINE RESPONSE" for each attempt, and "LINE !" for each that is skipped.
Found read_all(std::string_view text, const FieldMap& fields = {}) {
  const testing::ScratchFolder scratch;
  LogReader reader(scratch.write("log", text), fields);
  Record record(fields);
  Found found;
  for (Batch batch; reader.next(batch);) {
    for (const Entry& entry : batch.entries) {
      record.read(entry);
      do {
        found.push_back(std::to_string(record.line()) + " " +
                        std::string(record.skip() ? "!" : record.response()));
      } while (record.next());
    }
  }
  EXPECT_EQ(reader.bytes_consumed(), text.size());
  EXPECT_EQ(reader.total_bytes(), text.size());
  return found;
}

std::string zstd(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

TEST(LogReader, DamageCostsOnlyItsOwnRecordAndIsPlacedOnItsLine) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, Found>>{
           {"", {}},
           {"\xEF\xBB\xBF{\"response\":\"a\"}\r\n \r\n\xEF\xBB\xBF{\"response\":\"b\"}",
            {"1 a", "3 b"}},
           {"{\"respo\n{\"response\":\"a\"}\n", {"1 !", "2 a"}},
           {"se\": \"x\"}\n{\"response\":\"a\"}\n", {"1 !", "2 a"}},
           {"{\"response\":\"a\"}{\"response\":\"b\"}\r{\"response\":\"c\"}",
            {"1 a", "1 b", "1 c"}},
           {"{\n \"response\": \"a\n}\n{\n \"response\": \"b\"\n}", {"1 !", "4 b"}},
           {"[\n {\"response\": \"a,\n {\"response\": \"b\"},\n 7\n]", {"2 !", "3 b", "4 !"}},
           {"[{\"response\": \"a\"},\n", {"1 a", "2 !"}},
           {"{\"data\": [\n{\"response\": \"a\"},\n{\"x\": 1}]}", {"2 a", "3 !"}},
           {"sep=;\r\n[Draft]\r\n;\r\nID; Response\r\n1;\"a\nb\"\r\n2;c;d\r\n3\r\n4;e;;",
            {"5 a\nb", "7 !", "8 !", "9 e"}},
           {"id,response\r1,\"a\"b\"\r2,\xE9\r3,42\r4,\"open", {"2 !", "3 !", "4 42", "5 !"}},
           {"response\n{\"a\": 1}\n", {"2 {\"a\": 1}"}}}) {
    EXPECT_EQ(read_all(text), expected) << text;
  }
}

TEST(LogReader, RecordsOfAnyLengthSurviveTheEdgesOfBatches) {
  std::mt19937 random(7);
  std::string lines;
  std::string array = "[";
  std::string table = "id,response";
  Found expected;
  Found expected_rows;
  for (int number = 1; number <= 300; ++number) {
    std::string response = "x";
    std::string cell = "x";
    for (auto size = random() % (number % 100 == 0 ? 3'000'000 : 9'000); size > 0; --size) {
      response += "a\"\\{}[], "[random() % 9];
      cell.append(response.back() == '"' ? 2 : 1, response.back());
    }
    const std::string object = "{\"response\": " + json::quoted(response) + "}";
    lines += object + "\n";
    array += object + (number < 300 ? ",\n" : "]");
    table += "\n1,\"" + cell + "\"";
    expected.push_back(std::to_string(number) + " " + response);
    expected_rows.push_back(std::to_string(number + 1) + " " + response);
  }
  EXPECT_TRUE(read_all(lines) == expected);
  EXPECT_TRUE(read_all(array) == expected);
  EXPECT_TRUE(read_all(table) == expected_rows);
  EXPECT_TRUE(read_all(zstd(lines.substr(0, 999)) + zstd(lines.substr(999))) == expected);
}

TEST(LogReader, AZstdArchiveThatIsCutAnywhereIsAnError) {
  const std::string whole = zstd("{\"response\": \"a\"}\n{\"response\": \"b\"}\n");
  for (std::size_t size = 4; size < whole.size(); ++size) {
    EXPECT_THROW(read_all(whole.substr(0, size)), FileError) << size;
  }
  EXPECT_THROW(read_all(whole + "rubbish"), FileError);
}

TEST(Record, TakesAnObjectAsItIsWritten) {
  EXPECT_EQ(read_all(R"({"response": {"a": 1.50,  "a": "\n"}, "id": 1})"),
            Found{R"(1 {"a": 1.50,  "a": "\n"})"});
}

TEST(Record, FollowsTheFieldMapIntoStringsAndKeepsNothingOfTheRecordBefore) {
  const FieldMap fields = {{"response", "/out/0"}, {"finish_reason", "why"}};
  Record record(fields);
  record.read({R"({"out": "[\"hi\"]", "WHY": "max_tokens", "Id": 1, "id": 2})"});
  EXPECT_EQ(record.response(), "hi");
  EXPECT_EQ(record.finish(), Finish::length);
  EXPECT_EQ(record.text("id"), "2");

  record.read({R"({"out": [""]})"});
  EXPECT_FALSE(record.skip().has_value());
  EXPECT_EQ(record.finish(), Finish::unknown);
  EXPECT_FALSE(record.field("id").has_value());
}

TEST(Record, TellsTheKindsOfSkipApart) {
  using Kind = Skip::Kind;
  const FieldMap fields;
  Record record(fields);
  for (const auto& [text, kind] : std::vector<std::pair<const char*, Kind>>{
           {R"({"response": 200})", Kind::unreadable},
           {R"({"response": {"object": "chat.completion.chunk"}})", Kind::unreadable},
           {R"({"response": "{\"a\": ... (litellm_truncated 9 chars) ..."})", Kind::clipped},
           {R"({"response": "{\"id\": \"chatcmpl-1\", \"choi"})", Kind::clipped},
           {R"({"type": "GENERATION", "output": "<truncated due to size exceeding limit>"})",
            Kind::clipped},
           {R"({"attributes": {"gen_ai.output.messages": "[{\"ro"}})", Kind::clipped},
           {R"({"response": null})", Kind::not_recorded},
           {R"({"response": "redacted-by-litellm"})", Kind::not_recorded},
           {R"({"type": "GENERATION", "output": ""})", Kind::not_recorded},
           {R"({"run_type": "llm", "outputs": {}})", Kind::not_recorded},
           {R"({"attributes": {"gen_ai.request.model": "m"}})", Kind::not_recorded},
           {R"({"response": null, "error": "timeout"})", Kind::provider_error},
           {R"({"custom_id": "1", "response": {"status_code": 429, "body": {}}})",
            Kind::provider_error},
           {R"({"custom_id": "1", "result": {"type": "expired"}})", Kind::provider_error},
           {R"({"key": "1", "error": {"code": 3}})", Kind::provider_error},
           {R"({"request": {"contents": []}, "status": "bad", "response": {}})",
            Kind::provider_error},
           {R"({"object": "response", "status": "failed", "output": []})", Kind::provider_error},
           {R"({"call_type": "completion", "spend": 0, "status": "failure", "response": {}})",
            Kind::provider_error},
           {R"({"testIdx": 0, "provider": {"id": "m"}, "error": "401"})", Kind::provider_error},
           {R"({"type": "SPAN", "traceId": "t", "output": "x"})", Kind::not_a_call},
           {R"({"type": "SPAN", "output": "x"})", Kind::unreadable},
           {R"({"run_type": "chain", "outputs": {"a": 1}})", Kind::not_a_call},
           {R"({"call_type": "embedding", "spend": 0, "response": {}})", Kind::not_a_call},
           {R"({"span_id": "1", "attributes": {"http.method": "GET"}})", Kind::not_a_call}}) {
    record.read({text});
    ASSERT_TRUE(record.skip().has_value()) << text;
    EXPECT_EQ(record.skip()->kind, kind) << text;
  }
}

TEST(Record, ReadsTheRecordedBatchesOfEachProvider) {
  REQUIRE_TEST_DATA();
  for (const std::string name : {"17-openai-batch-output-lines", "26-anthropic-batch-output-lines",
                                 "37-gemini-batch-inline-results"}) {
    const auto recording = json::Document::parse(
        testing::read_file(testing::test_data() / "providers/wire" / (name + ".json")));
    const json::Value body = recording.root().find("response").value_or(json::Value());
    EXPECT_EQ(read_all(json::to_string(body.find("lines").value_or(body))),
              (Found{"1 4", "1 Jupiter"}))
        << name;
  }
}

TEST(FindLogs, ListsTheLogsOfAFolderInOrderAndOnce) {
  const testing::ScratchFolder scratch;
  for (const auto* other : {".hidden.jsonl", ".git/a.json", "README.md", "page.html"}) {
    scratch.write(other, "");
  }
  scratch.write("schemas/s.json", R"({"type": "object"})");
  const std::vector logs{scratch.write("A.CSV", ""), scratch.write("b.jsonl.1.gz", ""),
                         scratch.write("c/d.json", R"({"response": ""})")};
  EXPECT_EQ(find_logs({scratch.path(), logs[1]}), logs);
  EXPECT_THROW((void)find_logs({scratch.path() / "schemas"}), FileError);
}

TEST(Record, FindsEachFieldWhateverKeysCameBefore) {
  // A key, and the field that it gives. Several share their first letters.
  const std::vector<std::pair<std::string, std::string>> keys = {
      {"model", "model"}, {"mode", "mode"},         {"Question-ID", "question_id"},
      {"_id", "id"},      {"ts", "time"},           {"stop_reason", "finish_reason"},
      {"spend", "cost"},  {"task", "task"},         {"tokens_in", "input_tokens"},
      {"v_2", "v2"},      {"tag.name", "tag.name"}, {"attempt", "attempt"}};
  std::mt19937 random(16);
  const FieldMap fields;
  Record record(fields);
  auto chosen = random();
  for (int round = 1; round <= 500; ++round) {
    if (random() % 2 == 0) chosen = random();
    const auto has = [&](std::size_t key) { return (chosen >> key & 1U) != 0; };
    const auto value = [&](std::size_t key) { return std::to_string(100 * round + int(key)); };
    std::string text = R"({"response":"a")";
    for (std::size_t key = 0; key < keys.size(); ++key) {
      if (has(key)) text.append(",").append(json::quoted(keys[key].first) + ":" + value(key));
    }
    text += "}";
    record.read({text, 1});
    for (std::size_t key = 0; key < keys.size(); ++key) {
      ASSERT_EQ(record.text(keys[key].second), has(key) ? value(key) : "") << text;
    }
  }
}

}  // namespace
}  // namespace holdform::logs
