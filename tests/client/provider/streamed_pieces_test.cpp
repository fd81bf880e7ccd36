#include <gtest/gtest.h>

#include <random>

#include "json/writer.hpp"
#include "provider/stream.hpp"
#include "support/wire_formats.hpp"

namespace holdform::provider {
namespace {

/// What stands at `pointer` in the body that these events make; empty if the stream counts as cut.
std::string assembled(const WireFormat& format, const std::vector<std::string>& events,
                      std::string_view pointer) {
  StreamDecoder decoder(format);
  for (const std::string& event : events) decoder.feed("data: " + event + "\n\n");
  const Streamed streamed = decoder.finish();
  if (streamed.ending == Ending::cut) return "";
  return json::to_string(
      json::Document::parse(streamed.body).root().at(pointer).value_or(json::Value()));
}

std::string call_event(const std::string& members, const std::string& reason = "") {
  return R"({"candidates":[{"finishReason":")" + reason +
         R"(","content":{"parts":[{"functionCall":{)" + members + "}}]}}]}";
}

std::string arguments_from(const std::vector<std::string>& values, bool ends = true) {
  std::vector<std::string> events{call_event(R"("name":"f","willContinue":true)")};
  for (const std::string& value : values) {
    events.push_back(call_event(R"("willContinue":true,"partialArgs":[{)" + value + "}]"));
  }
  events.push_back(call_event(ends ? "" : R"("willContinue":true)", "STOP"));
  return assembled(gemini_format, events, "/candidates/0/content/parts/0/functionCall/args");
}

/// Writes a random value, and adds the pieces that Vertex AI would send for it.
void make_value(std::mt19937& random, const std::string& path, int depth, json::Writer& out,
                std::vector<std::string>& pieces) {
  const std::string start = R"("jsonPath":)" + json::quoted(path) + ",";
  const auto kind = depth == 0 ? 0 : depth > 3 ? 2 + random() % 4 : random() % 6;
  const auto size = 1 + random() % 3;
  if (kind == 0) {
    out.begin_object();
    for (unsigned index = 0; index < size; ++index) {
      const std::string name = index == 1 ? "a.b" : "k" + std::to_string(index);
      make_value(random, path + (index == 1 ? "['a.b']" : "." + name), depth + 1, out.key(name),
                 pieces);
    }
    out.end_object();
  } else if (kind == 1) {
    out.begin_array();
    for (unsigned index = 0; index < size; ++index) {
      make_value(random, path + "[" + std::to_string(index) + "]", depth + 1, out, pieces);
    }
    out.end_array();
  } else if (kind == 2) {
    out.string("a\"b");
    pieces.push_back(start + R"("stringValue":"a\"","willContinue":true)");
    pieces.push_back(start + R"("stringValue":"b")");
  } else {
    out.raw(kind == 3 ? "0" : kind == 4 ? "false" : "null");
    pieces.push_back(start + (kind == 3   ? R"("numberValue":0)"
                              : kind == 4 ? R"("boolValue":false)"
                                          : R"("nullValue":null)"));
  }
}

TEST(PartialArguments, MakeTheValueThatTheyWereTakenFrom) {
  std::mt19937 random(17);
  for (int round = 0; round < 200; ++round) {
    std::string value;
    json::Writer out(value);
    std::vector<std::string> pieces;
    make_value(random, "$", 0, out, pieces);
    ASSERT_EQ(arguments_from(pieces), value);
  }
}

TEST(PartialArguments, ThatAreUnfinishedOrLostMakeNoObject) {
  EXPECT_EQ(arguments_from({R"("jsonPath":"$.a","numberValue":1)"}, false), R"("{\"a\":1")");
  for (const std::string path : {"$.a[1]", "$.a[", "$['a", "a", "$", "$.b.c", "$[0]"}) {
    EXPECT_EQ(arguments_from({R"("jsonPath":"$.b","numberValue":1)",
                              R"("numberValue":1,"jsonPath":")" + path + '"'}),
              "")
        << path;
  }
}

TEST(ReasoningDetails, AreJoinedOnlyWithinOneBlock) {
  std::vector<std::string> events;
  for (const std::string piece :
       {R"("index":0,"type":"s","summary":"a")", R"("index":1,"type":"t","text":"c")",
        R"("index":0,"type":"s","summary":"b")", R"("index":1,"type":"t","signature":"x")",
        R"("index":1,"type":"t","text":"d")", R"("index":0,"type":"e","data":"y")",
        R"("index":0,"type":"e","data":"z")"}) {
    events.push_back(R"({"choices":[{"delta":{"reasoning_details":[{)" + piece + "}]}}]}");
  }
  events.emplace_back("[DONE]");
  EXPECT_EQ(
      assembled(openai_chat_format, events, "/choices/0/message/reasoning_details"),
      R"([{"index":0,"summary":"ab","type":"s"},{"index":1,"signature":"x","text":"c","type":"t"},)"
      R"({"index":1,"text":"d","type":"t"},{"data":"y","index":0,"type":"e"},{"data":"z","index":0,"type":"e"}])");
}

TEST(ContinuationToken, IsDroppedOnceLaterPartsHavePassedIt) {
  EXPECT_EQ(
      assembled(
          gemini_format,
          {R"({"candidates":[{"continuationToken":"t","content":{"parts":[{"text":"a"}]}}]})",
           R"({"candidates":[{"finishReason":"CONTINUATION","content":{"parts":[{"text":"b"}]}}]})"},
          "/candidates/0/continuationToken"),
      "null");
}

}  // namespace
}  // namespace holdform::provider
