// Errors that are answers, answers that are errors, and answers that come in pieces.
#include <gtest/gtest.h>

#include "exchange/policy.hpp"
#include "stand_in.hpp"

namespace holdform::exchange::stand_in {
namespace {

Served rejected_by_groq(const std::string& generated, const std::string& code = "tool_use_failed") {
  return {R"({"error":{"message":"Does not match the schema","type":"invalid_request_error",)"
          R"("code":")" +
              code + R"(","failed_generation":)" + json::quoted(generated) + "}}",
          400};
}

Outcome last_outcome(const Played& played) {
  return played.exchange.result().last->outcome();
}

Served stopped(const std::string& text, const std::string& reason, const std::string& more = "") {
  return {R"({"candidates":[{"finishReason":")" + reason + "\"," + more +
          R"("content":{"parts":[{"text":)" + json::quoted(text) +
          R"(}]}}],"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":5}})"};
}

Served to_be_continued(const std::string& text, const std::string& token) {
  return stopped(text, "CONTINUATION", R"("continuationToken":")" + token + "\",");
}

Served paused_turn(const std::string& text) {
  return {filled(answer({text}, anthropic_format).body, "end_turn", "pause_turn")};
}

Served as_event(const Served& served) {
  return {"data: " + served.body + "\n\n"};
}

TEST(FailedGeneration, IsJudgedInEverySpellingOfACall) {
  const std::pair<const char*, Outcome> cases[] = {
      {R"({"name": "person", "arguments": {"age": 200}})", Outcome::invalid},
      {R"({"name": "person", "arguments": "{\"age\": 200}"})", Outcome::invalid},
      {R"([{"name": "person", "parameters": {"age": 30}}])", Outcome::valid},
      {R"({"name": "person", "arguments": {age: 30}})", Outcome::recovered},
      {R"(<function=person>{"age": 200}</function>)", Outcome::invalid},
      {R"(<function=person{"age": 30}></function>)", Outcome::valid},
      {R"(<function=person>{"age": 30}</function><function=person>{"age": 31}</function>)",
       Outcome::invalid},
      {R"({"name": "other", "arguments": {"age": 30}})", Outcome::invalid},
      {R"(<function=other>{"age": 30}</function>)", Outcome::invalid},
      {R"({"name": "person", "arguments": {"age": 3})", Outcome::truncated},
      {R"({"name": "person", "arguments": {"age": 30, "nick": "Al"})", Outcome::truncated},
      {R"(<function=person>{"age": 3)", Outcome::truncated},
      {"", Outcome::invalid},
  };
  Rig rig({.model = "groq/m", .mode = Mode::tool, .max_attempts = 1}, {{person(), "person"}});
  for (const auto& [generated, outcome] : cases) {
    const Played played = rig.play({rejected_by_groq(generated)});
    ASSERT_FALSE(played.exchange.result().error) << generated;
    EXPECT_EQ(name(last_outcome(played)), name(outcome)) << generated;
  }
}

TEST(FailedGeneration, IsFedBackAndLeavesTheModeAlone) {
  Rig rig({.model = "groq/m"});
  const Played played = rig.play({rejected_by_groq(bad, "json_validate_failed"), answer({good})});
  EXPECT_EQ(played.value, good);
  EXPECT_EQ(played.sent(0, "/response_format"), played.sent(1, "/response_format"));
  EXPECT_TRUE(holds(played.sent(1, "/messages"), json::quoted(bad)));
  EXPECT_TRUE(holds(played.sent(1, "/messages"), "/age"));
  EXPECT_TRUE(played.notices.empty());
}

TEST(FailedGeneration, ThatMetTheCapGetsAHigherOne) {
  Rig rig({.model = "groq/m"});
  const Played played =
      rig.play({rejected_by_groq("max completion tokens reached before generating a valid document",
                                 "json_validate_failed"),
                answer({good})});
  EXPECT_TRUE(holds(played.journal[0], R"("outcome":"truncated")"));
  EXPECT_TRUE(holds(played.requests[1].body, "tokens\":16384"));
}

TEST(FailedGeneration, GivesNoValueFromADraftInReasoning) {
  Rig rig({.model = "groq/m"});
  const Served draft = rejected_by_groq(R"(Maybe {"age":31}. Or not.)", "output_parse_failed");
  EXPECT_EQ(rig.play({draft, answer({good})}).value, good);
}

TEST(FilteredPrompt, IsRefusedWhoeverReportsItAndHow) {
  const std::pair<const char*, Served> cases[] = {
      {"openai/m", failure(400, "The response was filtered", "content_filter")},
      {"openai/m", failure(400, "Invalid prompt: your prompt was flagged", "invalid_prompt")},
      {"openai/m", failure(200, "No", "content_policy_violation")},
      {"openai/m", {R"({"choices":[{"finish_reason":"content_filter: PROHIBITED_CONTENT"}]})"}},
      {"openai-responses/m",
       {R"({"status":"failed","output":[],"error":{"code":"bio_policy","message":"No"}})"}},
      {"openrouter/m", failure(403, "m requires moderation. Your input was flagged for harm")},
      {"openrouter/m",
       {R"({"choices":[{"finish_reason":"error","native_finish_reason":"SAFETY"}]})"}},
      {"deepseek/m", failure(400, "Content Exists Risk")},
      {"xai/m", {R"({"code":"denied","error":"Content violates usage guidelines."})", 403}},
      {"anthropic/m", failure(400, "Output blocked by content filtering policy")},
      {"anthropic/m", {R"({"message":"Output blocked by content filtering policy"})", 400}},
      {"gemini/m", {R"({"promptFeedback":{"blockReason":"OTHER"}})"}},
  };
  for (const auto& [model, served] : cases) {
    for (const bool stream : {false, true}) {
      Rig rig({.model = model, .fallbacks = {"openai/other"}, .stream = stream});
      const Played played = rig.play({served});
      EXPECT_TRUE(holds(played.result, R"("outcome":"refused")")) << served.body << played.result;
    }
  }
}

TEST(FilteredPrompt, DoesNotVouchForAWeakerMode) {
  Rig rig({.model = "openai/m"});
  rig.play({failure(400, "Invalid schema"), failure(400, "No", "content_filter")});
  EXPECT_EQ(rig.run.standing(0).stage, 0U);
}

TEST(ProviderStop, ADisabledAccountIsAnErrorThatAFallbackAnswers) {
  const Served disabled = stopped(good, "PUP_LIMITED_DISABLED");
  const Played alone = Rig({.model = "gemini/m"}).play({disabled});
  EXPECT_EQ(alone.error().kind, Error::Kind::quota);
  EXPECT_TRUE(alone.error().ends_run);
  EXPECT_TRUE(alone.journal.empty());
  EXPECT_EQ(
      Rig({.model = "gemini/m", .fallbacks = {"openai/m"}}).play({disabled, answer({good})}).value,
      good);
}

TEST(ProviderStop, EndsAsAnErrorWithOrWithoutText) {
  for (const auto* reason : {"OTHER", "FINISH_REASON_UNSPECIFIED", "NO_IMAGE", "IMAGE_OTHER",
                             "server_timeout", "insufficient_system_resource"}) {
    for (const auto* text : {"", good}) {
      Rig rig({.model = "gemini/m", .max_attempts = 2, .max_transport_retries = 1});
      const Played played = rig.play({stopped(text, reason), stopped(text, reason)});
      EXPECT_EQ(played.error().kind, Error::Kind::unavailable) << reason;
      EXPECT_EQ(played.requests[0].body, played.requests[1].body);
      EXPECT_EQ(played.exchange.result().attempts, *text == 0 ? 0U : 2U);
    }
  }
  EXPECT_EQ(
      Rig({.model = "gemini/m"}).play({stopped("", "MISSING_THOUGHT_SIGNATURE")}).error().kind,
      Error::Kind::bad_request);
}

TEST(ProviderStop, APermanentFailureOfAResponseIsNotRetried) {
  for (const std::string code :
       {"invalid_prompt", "data_residency_mismatch", "invalid_image", "invalid_image_format",
        "invalid_base64_image", "invalid_image_url", "image_too_large", "image_too_small",
        "image_parse_error", "invalid_image_mode", "image_file_too_large",
        "unsupported_image_media_type", "empty_image_file", "failed_to_download_image",
        "image_file_not_found"}) {
    const std::string response = R"({"status":"failed","output":[],"usage":{"input_tokens":7},)"
                                 R"("error":{"message":"No","code":")" +
                                 code + "\"}}";
    for (const bool stream : {false, true}) {
      const Served event = as_event({R"({"type":"response.failed","response":)" + response + "}"});
      const Played played = Rig({.model = "openai-responses/m", .stream = stream})
                                .play({stream ? event : Served{response}});
      EXPECT_EQ(played.error().kind, Error::Kind::bad_request) << code;
      EXPECT_EQ(played.exchange.result().usage.input_tokens, 7U);
    }
  }
}

TEST(ProviderStop, AWaitOfNothingGivesWayToTheBackOff) {
  const Served busy{"{}", 429, {{"retry-after-ms", "0"}, {"retry-after", "0"}}};
  const Played played = Rig({.model = "openai/m"}).play({busy, busy, answer({good})});
  EXPECT_GE(played.times[1], 375);
  EXPECT_GE(played.times[2] - played.times[1], 750);
}

Served can_afford(int tokens) {
  return failure(402,
                 "This request requires more credits, or fewer max_tokens. You requested up to "
                 "16384 tokens, but can only afford " +
                     std::to_string(tokens) + ".");
}

TEST(Credit, ThatIsShortOfARaisedCapBringsTheEarlierOneBack) {
  Rig rig({.model = "openrouter/m"});
  const Played played =
      rig.play({answer({"{", {}, Finish::length}), can_afford(9000), answer({good})});
  EXPECT_EQ(played.value, good);
  EXPECT_EQ(played.sent(1, "/max_tokens"), "16384");
  EXPECT_EQ(played.sent(2, "/max_tokens"), "");
}

TEST(Credit, ThatIsShortOfTheModelsMaximumSetsACap) {
  Rig rig({.model = "openrouter/m", .max_attempts = 1});
  EXPECT_EQ(rig.play({can_afford(4000), answer({good})}).sent(1, "/max_tokens"), "3000");
  const Played cut = rig.play({can_afford(4000), answer({"{", {}, Finish::length})});
  EXPECT_EQ(cut.error().kind, Error::Kind::quota);
  EXPECT_FALSE(cut.error().ends_run);
}

TEST(Credit, IsSpentIfNoUsefulCapIsLeftOrTheCapIsTheUsers) {
  EXPECT_TRUE(Rig({.model = "openrouter/m"}).play({can_afford(100)}).error().ends_run);
  EXPECT_TRUE(
      Rig({.model = "openrouter/m"}).play({can_afford(4000), can_afford(2000)}).error().ends_run);
  EXPECT_TRUE(
      Rig({.model = "openrouter/m", .max_tokens = 9000}).play({can_afford(4000)}).error().ends_run);
}

std::vector<AnswerType> list_of_ages() {
  return {{Schema::parse(R"({"type":"array","items":{"type":"object","required":["age"],)"
                         R"("properties":{"age":{"type":"integer","maximum":150}}}})"),
           "ages"}};
}

Served parallel_calls(const std::vector<std::string>& inputs) {
  std::string calls;
  for (const std::string& input : inputs) {
    calls += (calls.empty() ? R"({"id":"c)" : R"(,{"id":"c)") + std::to_string(calls.size()) +
             R"(","type":"function","function":{"name":"ages","arguments":)" + json::quoted(input) +
             "}}";
  }
  return {
      R"({"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[)" +
      calls + "]}}]}"};
}

TEST(ParallelCalls, ARetryWithOnlyTheMendedCallIsNotTheList) {
  const std::string one = R"({"age":1})";
  const std::string two = R"({"age":2})";
  Rig rig({.model = "openai/m", .mode = Mode::tool}, list_of_ages());
  for (const char* faulty : {R"({"age":200})", R"({"age":)"}) {
    const Served first = parallel_calls({one, faulty});
    const Played played = rig.play({first, parallel_calls({two}), parallel_calls({one, two})});
    EXPECT_EQ(played.value, R"([{"age":1},{"age":2}])") << faulty;
    EXPECT_TRUE(holds(played.journal.at(1), R"("cut_lists":{"":2})"));
    EXPECT_EQ(rig.play({first, parallel_calls({one})}).value, R"([{"age":1}])");
  }
}

TEST(FailedGeneration, IsCutOffIfItsMessageSaysSoOrItsLastTagIsOpen) {
  Rig rig({.model = "groq/m", .mode = Mode::tool, .max_attempts = 1}, list_of_ages());
  const std::string call = R"(<function=ages>{"age":1})";
  EXPECT_EQ(last_outcome(rig.play({rejected_by_groq(call + "</function>" + call)})),
            Outcome::truncated);
  Served capped = rejected_by_groq(call + "</function>");
  capped.body = filled(capped.body, "Does not match the schema", "Max completion tokens reached");
  EXPECT_EQ(last_outcome(rig.play({capped})), Outcome::truncated);
}

TEST(RefusedRequest, IsSentUnforcedInWhateverWordsForcingIsRefused) {
  for (const char* words : {"Tool choice 'required' is not allowed", "Forced tool calls are off"}) {
    Rig rig({.model = "openai/m", .mode = Mode::tool}, list_of_ages());
    const Played played = rig.play({failure(400, words), parallel_calls({R"({"age":1})"})});
    EXPECT_EQ(played.value, R"([{"age":1}])") << words;
    EXPECT_EQ(played.sent(1, "/tool_choice"), "");
  }
}

TEST(RefusedRequest, BlamesTheBaseUrlOnlyIfNoReasonIsKnown) {
  const auto blames_url = [](const char* words) {
    return holds(Rig({.model = "openrouter/m"}).play({failure(404, words)}).error().message,
                 "base URL");
  };
  EXPECT_FALSE(blames_url("No endpoints found that support image input"));
  EXPECT_TRUE(blames_url("Not Found"));
}

TEST(PausedAnswer, IsOneAttemptWhereverItIsCutAndThoughAPieceFailsOnce) {
  const std::string text = R"({"nick":"A b","age":130})";
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    for (const bool stream : {false, true}) {
      std::vector<Served> script = {to_be_continued(text.substr(0, at), "t1"),
                                    to_be_continued(text.substr(at, 1), "t2"),
                                    stopped(text.substr(at + 1), "STOP")};
      if (stream) std::ranges::transform(script, script.begin(), as_event);
      script.insert(script.begin() + 2, failure(503, "busy"));
      Rig rig({.model = "gemini/m", .max_attempts = 1, .stream = stream});
      const Played played = rig.play(script);
      ASSERT_EQ(played.value, text);
      ASSERT_EQ(played.journal.size(), 1U);
      EXPECT_TRUE(holds(played.journal[0], R"("usage":{"input_tokens":30,"output_tokens":15})"));
      EXPECT_EQ(played.exchange.result().usage, (provider::Usage{30, 15}));
      EXPECT_EQ(played.sent(1, "/continuationToken"), R"("t1")");
      EXPECT_EQ(played.sent(3, "/continuationToken"), R"("t2")");
      EXPECT_EQ(played.sent(3, "/contents"), played.sent(0, "/contents"));
    }
  }
}

TEST(PausedAnswer, IsWatchedAsOneStream) {
  Rig rig({.model = "gemini/m", .stream = true});
  Exchange exchange(rig.run, question(), 1);
  ASSERT_TRUE(std::holds_alternative<Send>(exchange.start({})));
  ASSERT_TRUE(std::holds_alternative<Send>(
      deliver(exchange, as_event(to_be_continued(R"({"age":30,"nick":"A)", "t")), {})));
  static_cast<void>(exchange.advance(Head{200}, {}));
  EXPECT_TRUE(
      std::holds_alternative<Listen>(exchange.advance(Body{as_event(stopped("[l", "")).body}, {})));
  EXPECT_EQ(exchange.take_partial(), R"({"age":30,"nick":"A[l"})");
}

TEST(PausedAnswer, GoesBackAsOneTurnToContinueAndAgainWithFeedback) {
  Rig rig({.model = "anthropic/m"});
  const Played played = rig.play({paused_turn(R"({"age":2)"), answer({"00}"}, anthropic_format),
                                  answer({good}, anthropic_format)});
  EXPECT_EQ(played.value, good);
  EXPECT_EQ(played.sent(1, "/messages/1/content/0/signature"), R"("sig")");
  EXPECT_EQ(played.sent(1, "/messages/2"), "");
  EXPECT_EQ(played.sent(2, "/messages/1/content/3/text"), R"("00}")");
  EXPECT_TRUE(holds(played.sent(2, "/messages/2"), "/age"));
  EXPECT_EQ(played.sent(2, "/messages/3"), "");
}

TEST(PausedAnswer, IsCutOffIfItNeverEndsRepeatsItsTokenOrIsRefusedItsRest) {
  Rig anthropic({.model = "anthropic/m", .max_attempts = 1});
  EXPECT_EQ(last_outcome(anthropic.play(std::vector(most_pieces, paused_turn("So")))),
            Outcome::truncated);
  EXPECT_EQ(last_outcome(anthropic.play(
                {paused_turn("{"), failure(400, "No prefill with an output format")})),
            Outcome::truncated);
  Rig gemini({.model = "gemini/m", .max_attempts = 1});
  EXPECT_EQ(last_outcome(gemini.play({to_be_continued("{", "t"), to_be_continued("\"", "t")})),
            Outcome::truncated);
}

}  // namespace
}  // namespace holdform::exchange::stand_in
