#include "host/relay.hpp"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "provider/providers.hpp"

namespace holdform::host {
namespace {

/// A step with the tool `count`, whose `n` is at most 5, and a tool whose schema does not load.
json::Document relayed(std::string_view replies, std::string_view more = "") {
  const std::string step = R"({"options": {"model": "own/m"}, "run_id": "r", "tools": [
      {"name": "count", "schema": {"type": "object", "properties": {"n": {"maximum": 5}}}},
      {"name": "broken", "schema": {"type": 7}}], )" +
                           std::string(more) + R"("replies": [)" + std::string(replies) + "]}";
  return json::Document::parse(relay(step, [](std::uintptr_t) -> diagnosis::Arbiter& {
    throw std::logic_error("no schema has a context");
  }));
}

std::string relayed_at(const json::Document& decision, std::string_view pointer) {
  return json::to_string(decision.root().at(pointer).value_or(json::Value()));
}

constexpr std::string_view sound_and_faulty_calls = R"({"body": {"number": 0, "calls": [
    {"id": "a", "name": "count", "input": "{n: 1}"},
    {"id": "b", "name": "count", "input": "{\"n\": 9}"}]}})";

TEST(Relay, AnswersEachCallOfAFaultyStep) {
  const auto decision = relayed(sound_and_faulty_calls);

  EXPECT_EQ(relayed_at(decision, "/retry/turns/0"), R"({"role":"assistant","reply":0})");
  EXPECT_NE(relayed_at(decision, "/retry/turns/1/results/0").find("no fault"), std::string::npos);
  EXPECT_NE(relayed_at(decision, "/retry/turns/1/results/1").find("at most 5"), std::string::npos);
  EXPECT_EQ(decision.root().at("/lines").value_or(json::Value()).size(), 2U);
}

TEST(Relay, MendsACallInItsPlaceAndJournalsNoRepeat) {
  const auto decision = relayed(std::string(sound_and_faulty_calls) + R"(, {"body": {"calls": [
      {"name": "count", "input": "{\"n\":5}"}, {"name": "count", "input": "{\"n\":1}"}]}})");

  EXPECT_EQ(relayed_at(decision, "/calls"),
            R"([{"reply":0,"index":0,"tool":"count","input":"{\"n\":1}"},)"
            R"({"reply":0,"index":1,"tool":"count","input":"{\"n\":5}"}])");
  EXPECT_EQ(decision.root().at("/lines").value_or(json::Value()).size(), 1U);
}

TEST(Relay, TakesRewordedCallsThatAreLikeNoneInTheirOrder) {
  const auto decision = relayed(std::string(sound_and_faulty_calls) + R"(, {"body": {"calls": [
      {"name": "count", "input": "{\"n\":2}"}, {"name": "count", "input": "{\"n\":5}"}]}})");

  EXPECT_EQ(relayed_at(decision, "/calls/0/input"), R"("{\"n\":1}")");
  EXPECT_EQ(relayed_at(decision, "/calls/1/input"), R"("{\"n\":5}")");
  EXPECT_EQ(relayed_at(decision, "/calls/2"), "null");
}

TEST(Relay, JudgesTextOnlyWhereACallIsDemanded) {
  constexpr std::string_view text = R"({"body": {"text": "Hello."}})";

  EXPECT_EQ(relayed_at(relayed(text), ""), R"({"lines":[],"calls":[],"caveats":[]})");
  EXPECT_NE(relayed_at(relayed(text, R"("tool_choice": "required", )"), "/retry"), "null");
}

TEST(Relay, RefusesAStepThatCannotHaveHappened) {
  EXPECT_THROW(relayed(""), provider::ConfigError);
  EXPECT_THROW(relayed(R"({"body": {}}, {"body": {}})"), provider::ConfigError);
  EXPECT_THROW(relayed(R"({"body": {}})", R"("tool_choice": "some", )"), provider::ConfigError);
  EXPECT_THROW(relayed(R"({"body": {"calls": [{"name": "broken"}]}})"), SchemaError);
}

}  // namespace
}  // namespace holdform::host
