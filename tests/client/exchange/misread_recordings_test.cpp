// Real replies that were once misread, played to a whole exchange.
#include <gtest/gtest.h>

#include "stand_in.hpp"
#include "support/test_data.hpp"

namespace holdform::exchange::stand_in {
namespace {

Served misread(int number) {
  std::string text;
  for (const auto& file :
       std::filesystem::directory_iterator(testing::test_data() / "providers/misread")) {
    if (std::stoi(file.path().filename()) == number) text = testing::read_file(file);
  }
  const auto document = json::Document::parse(text);
  const json::Cursor root(document.root(), text);
  Served served{std::string(root["stream"].otherwise(root["response"]).written()),
                int(root["status"]->to_integer().value())};
  for (const json::Member header : root["headers"]->members()) {
    served.headers.push_back({std::string(header.name()), std::string(header.value.string())});
  }
  return served;
}

/// Its input needs an age, which no recorded call has.
std::vector<AnswerType> tool_named(const std::string& name) {
  return {{person(), name}};
}

Served good_call(const std::string& tool) {
  return answer({"", {{tool, good}}});
}

/// A turn of the second request, counted from its last.
std::string said_back(const Played& played, std::size_t from_end = 0) {
  const std::size_t turns = json::Document::parse(played.sent(1, "/messages")).root().size();
  return played.sent(1, "/messages/" + std::to_string(turns - 1 - from_end));
}

TEST(MisreadRecordings, GroqsRejectedCallIsAnAttemptWithFeedback) {
  REQUIRE_TEST_DATA();
  const std::string tool = "get_something_by_name";
  for (const int number : {1, 3}) {
    Rig rig({.model = "groq/m", .mode = Mode::tool, .stream = number == 3}, tool_named(tool));
    const Played played = rig.play({misread(number), good_call(tool)});
    EXPECT_EQ(played.value, good);
    EXPECT_TRUE(holds(played.journal[0], R"("outcome":"invalid")"));
    EXPECT_TRUE(holds(said_back(played, 1), tool)) << said_back(played, 1);
    EXPECT_TRUE(holds(said_back(played), R"("role":"tool")") && holds(said_back(played), "age"));
    EXPECT_EQ(played.sent(0, "/tools"), played.sent(1, "/tools"));
  }
}

TEST(MisreadRecordings, GroqsRejectedTextIsNoToolCall) {
  REQUIRE_TEST_DATA();
  for (const int number : {2, 4}) {
    Options options{.model = "groq/m", .mode = Mode::tool, .stream = number == 4};
    const Played played = Rig(options, tool_named("f")).play({misread(number), good_call("f")});
    EXPECT_EQ(played.value, good);
    EXPECT_TRUE(holds(said_back(played, 1), "maybe"));
    options.max_attempts = 1;
    EXPECT_TRUE(holds(Rig(options).play({misread(number)}).result, R"("primary":"no_tool_call")"));
  }
}

TEST(MisreadRecordings, GroqsChannelDoesNotGoBack) {
  REQUIRE_TEST_DATA();
  Rig rig({.model = "groq/m", .mode = Mode::tool, .stream = true}, tool_named("f"));
  const Played played = rig.play({misread(5), good_call("f")});
  EXPECT_TRUE(holds(said_back(played, 1), R"("role":"assistant")"));
  EXPECT_FALSE(holds(played.requests[1].body, "channel"));
}

TEST(MisreadRecordings, ReasoningDetailsGoBackJoinedAndSigned) {
  REQUIRE_TEST_DATA();
  Rig rig({.model = "openrouter/m", .mode = Mode::tool, .stream = true}, tool_named("lookup"));
  const auto turn =
      json::Document::parse(said_back(rig.play({misread(6), good_call("lookup")}), 1));
  EXPECT_EQ(turn.root().at("/reasoning_details").value().size(), 1U);
  EXPECT_TRUE(turn.root()
                  .at("/reasoning_details/0/text")
                  .value()
                  .string()
                  .starts_with("The user wants me to:\n1. Think"));
  EXPECT_EQ(turn.root().at("/reasoning_details/0/signature").value().string(),
            "signature_REDACTED_1");
}

TEST(MisreadRecordings, AZeroWaitGivesWayToTheOtherHeader) {
  REQUIRE_TEST_DATA();
  EXPECT_GE(Rig({.model = "openai/m"}).play({misread(7), answer({good})}).times[1], 1000);
}

TEST(MisreadRecordings, AnErrorAfterTheCapIsATruncatedAnswer) {
  REQUIRE_TEST_DATA();
  const Played played =
      Rig({.model = "openrouter/m", .max_attempts = 1, .stream = true}).play({misread(8)});
  EXPECT_TRUE(holds(played.result, R"("outcome":"truncated")"));
  EXPECT_EQ(played.exchange.result().usage, (provider::Usage{43, 10, 0, 0, 10}));
}

TEST(MisreadRecordings, DeepSeeksUnknownModelGetsAFallback) {
  REQUIRE_TEST_DATA();
  EXPECT_EQ(Rig({.model = "deepseek/m"}).play({misread(9)}).error().kind,
            Error::Kind::unknown_model);
  EXPECT_EQ(Rig({.model = "deepseek/m", .fallbacks = {"openai/m"}})
                .play({misread(9), answer({good})})
                .value,
            good);
}

TEST(MisreadRecordings, DeepSeekIsOfferedTheToolUnforced) {
  REQUIRE_TEST_DATA();
  for (const char* model : {"deepseek/m", "openai/m"}) {
    Rig rig({.model = model, .mode = Mode::tool}, tool_named("f"));
    const Played played = rig.play({misread(10), good_call("f")});
    EXPECT_EQ(played.value, good);
    EXPECT_NE(played.sent(1, "/tools"), "");
    EXPECT_NE(played.sent(1, "/tool_choice"), R"("required")");
  }
}

TEST(MisreadRecordings, ABadAttachmentIsOneErrorDespiteItsHelpLink) {
  REQUIRE_TEST_DATA();
  EXPECT_EQ(Rig({.model = "openai-responses/m"}).play({misread(11)}).error().kind,
            Error::Kind::bad_request);
}

TEST(MisreadRecordings, ReasoningAndToolPromptsAreCounted) {
  REQUIRE_TEST_DATA();
  const auto usage_in = [](int number, const char* model) {
    Rig rig({.model = model, .mode = Mode::tool, .max_attempts = 1, .stream = number == 13});
    return rig.play({misread(number)}).exchange.result().usage;
  };
  EXPECT_EQ(usage_in(12, "xai/m"), (provider::Usage{291, 215, 244, 0, 189}));
  EXPECT_EQ(usage_in(13, "xai/m"), (provider::Usage{12, 291, 11, 0, 290}));
  EXPECT_EQ(usage_in(14, "openai/m"), (provider::Usage{35, 74, 0, 0, 62}));
  EXPECT_EQ(usage_in(15, "gemini/m"), (provider::Usage{111, 37, 0, 0, 21}));
}

TEST(MisreadRecordings, PartialArgumentsMakeWholeCalls) {
  REQUIRE_TEST_DATA();
  Rig rig({.model = "gemini/m", .mode = Mode::tool, .max_attempts = 1, .stream = true},
          tool_named("getWeather"));
  EXPECT_EQ(rig.play({misread(16)}).exchange.result().last->response,
            "{\"location\":\"Boston\"}\n{\"location\":\"San Francisco\"}");
}

}  // namespace
}  // namespace holdform::exchange::stand_in
