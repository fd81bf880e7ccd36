#include "client/exchange/stand_in.hpp"
#include "diagnose/arbiter.hpp"

namespace holdform::exchange::stand_in {
namespace {

#define EXPECT_HOLDS(text, part) EXPECT_PRED2(holds, text, part)

Served claude(const Said& said) {
  return answer(said, anthropic_format);
}
Said call(const std::string& input, const std::string& tool = "answer") {
  return {.calls = {{tool, input}}};
}
Served schema_rejection() {
  return failure(400, "Invalid schema for response_format", "invalid_json_schema");
}
Served spent_quota() {
  return failure(429, "no credit", "insufficient_quota");
}
Served slow_down(const std::string& seconds) {
  return {"{}", 429, {{"Retry-After", seconds}}};
}

TEST(Exchange, RecoversAFenceWithoutAnotherCall) {
  Rig rig({"openai/m"});
  const auto played = rig.play({answer({"```json\n{\"age\":30}\n```"})});
  EXPECT_EQ(played.value, good);
  EXPECT_TRUE(played.result.starts_with(R"({"id":7,"outcome":"recovered")")) << played.result;
}

TEST(Exchange, UndoesTheCompiledShapeAndCallsThatValid) {
  Rig rig({"openai/m"});
  const auto played = rig.play({answer({R"({"age":30,"nick":null})"})});
  EXPECT_EQ(played.value, good);
  EXPECT_HOLDS(played.result, R"("outcome":"valid")");
  EXPECT_HOLDS(played.journal.at(0), R"("dialect":"openai-strict")");
}

TEST(Exchange, SendsBackEveryViolationAndAddsUpUsage) {
  Rig rig({"openai/m"});
  const auto played =
      rig.play({answer({"```\n{\"age\":200}\n```"}), answer({R"({"age":13})"}), answer({good})});
  EXPECT_HOLDS(played.sent(1, "/messages/2/content"), "/age");
  EXPECT_HOLDS(played.sent(2, "/messages/4/content"), "unlucky");
  EXPECT_HOLDS(played.journal.at(0), "\"feedback\":" + played.sent(1, "/messages/2/content"));
  EXPECT_HOLDS(played.result, R"("attempts":3,"usage":{"input_tokens":30,"output_tokens":15})");
}

TEST(Exchange, NeverSendsRulesAndShowsTheSchemaWhereTheModelWouldNotSeeIt) {
  for (const provider::Provider& each : provider::providers()) {
    for (const provider::Route& route : each.routes()) {
      for (const bool as_written : {false, true}) {
        Rig rig({.model = std::string(each.name) + "/m",
                 .access = {.base_url = "http://h"},
                 .mode = route.mode,
                 .as_written = as_written});
        const std::string body = rig.play({failure(400, "no")}).requests[0].body;
        EXPECT_FALSE(holds(body, "x-rules")) << body;
        // Bedrock takes a native schema as a string too.
        EXPECT_EQ(holds(body, R"(\"age\")") && holds(body, "conforms to this JSON Schema"),
                  each.local || each.shows_schema || route.mode >= Mode::json)
            << body;
      }
    }
  }
}

TEST(Exchange, StepsDownSaysSoOnceAndRemembers) {
  Rig rig({"openai/m"});
  const auto first = rig.play({answer({bad}), schema_rejection(), answer(call(good))});
  EXPECT_EQ(first.sent(2, "/messages"), first.sent(0, "/messages")) << "a fresh conversation";
  EXPECT_EQ(first.sent(2, "/tools/0/function/strict"), "") << "the same schema is not sent again";
  ASSERT_EQ(first.notices.size(), 1U);
  EXPECT_HOLDS(first.notices[0].message, "Invalid schema");

  const auto second = rig.play({answer(call(good))});
  EXPECT_EQ(second.sent(0, "/tool_choice"), R"("required")");
  EXPECT_TRUE(second.notices.empty());
}

TEST(Exchange, DoesNotLetOneBadPromptWeakenTheRun) {
  Rig rig({"gemini/m"});
  const Served bare = failure(400, "Request contains an invalid argument.");
  EXPECT_FALSE(rig.play({bare, bare, bare, bare}).error().ends_run);
  EXPECT_NE(
      rig.play({answer({good}, gemini_format)}).sent(0, "/generationConfig/responseJsonSchema"),
      "");
}

TEST(Exchange, StepsDownNeitherForAnUnrelatedErrorNorFromAnExplicitMode) {
  EXPECT_EQ(Rig({"openai/m"}).play({failure(400, "bad temperature")}).error().kind,
            Error::Kind::bad_request);
  for (const Mode mode : {Mode::native, Mode::tool, Mode::json}) {
    Rig rig({.model = "openai/m", .mode = mode});
    EXPECT_EQ(rig.play({schema_rejection()}).error().kind, Error::Kind::rejected);
  }
}

TEST(Exchange, StopsForcingAToolWhereThatIsRefused) {
  Rig rig({.model = "anthropic/m", .mode = Mode::tool});
  const auto played = rig.play({failure(400, "tool_choice: not supported"), claude(call(good))});
  EXPECT_EQ(played.sent(1, "/tool_choice"), R"({"type":"auto"})");
  EXPECT_EQ(played.value, good);

  Rig thinking({.model = "anthropic/m",
                .extra_body = R"({"thinking":{"type":"enabled"}})",
                .mode = Mode::tool});
  EXPECT_EQ(thinking.play({claude(call(good))}).sent(0, "/tool_choice"), R"({"type":"auto"})");
}

TEST(Exchange, TreatsSeveralCallsAsSeveralValuesAndAnswersEach) {
  Rig rig({.model = "anthropic/m", .mode = Mode::tool});
  const auto played = rig.play({claude({.calls = {{"answer", good}, {"answer", R"({"age":31})"}}}),
                                claude({.calls = {{"answer", good}, {"answer", good}}})});
  EXPECT_HOLDS(played.sent(1, "/messages/1/content/0"), R"("signature":"sig")");
  EXPECT_EQ(played.sent(1, "/messages/2/content/1/tool_use_id"), R"("call1")");
  EXPECT_HOLDS(played.result, R"("primary":"multiple_values")");
  EXPECT_EQ(played.value, good);
}

TEST(Exchange, TakesAValueInTextForAToolCallButNotAnExcuse) {
  Rig rig({.model = "openai/m", .mode = Mode::tool, .max_attempts = 1});
  EXPECT_HOLDS(rig.play({answer({good})}).result,
               R"("outcome":"recovered","value":{"age":30},"primary":"no_tool_call")");
  EXPECT_HOLDS(rig.play({answer({"Which person?"})}).result,
               R"("outcome":"invalid","primary":"no_tool_call","cause":"no_tool_call")");
}

TEST(Exchange, LetsTheModelPickOneOfSeveralTools) {
  Rig rig({.model = "openai/m", .max_attempts = 4},
          {{person(), "person"}, {Schema::parse(R"({"type":"array"})"), "a list"}});
  const auto played = rig.play({answer({good}), answer(call(good, "other")),
                                answer({.calls = {{"person", good}, {"a_list", good}}}),
                                answer(call(good, "person"))});
  EXPECT_EQ(played.sent(0, "/tools/1/function/parameters/type"), R"("object")");
  EXPECT_HOLDS(played.result, R"("tool":"person")");
  EXPECT_EQ(played.value, good);
}

TEST(Exchange, RaisesItsOwnCapButNotTheUsers) {
  const Said cut{.calls = {{"answer", good}}, .finish = Finish::length};
  Rig own({.model = "anthropic/m", .mode = Mode::tool});
  const auto raised = own.play({claude(cut), claude(cut), claude(cut)});
  EXPECT_EQ(raised.sent(1, "/max_tokens") + " " + raised.sent(2, "/max_tokens"), "16384 32768");
  EXPECT_HOLDS(raised.result, R"("outcome":"truncated")");

  for (const Options& options :
       {Options{.model = "anthropic/m", .mode = Mode::tool, .max_tokens = 50},
        Options{
            .model = "anthropic/m", .extra_body = R"({"max_tokens":50})", .mode = Mode::tool}}) {
    Rig fixed(options);
    const auto kept = fixed.play({claude(cut), claude(call(good))});
    EXPECT_EQ(kept.sent(1, "/max_tokens"), "50");
    EXPECT_HOLDS(kept.sent(1, "/messages/1"), "Keep every fact and item");
  }
}

TEST(Exchange, NeverShowsAModelTheValueThatMasksCutShort) {
  Served cut = answer({R"({"age":30,"nick":"The sun-"})"});
  cut.body.insert(1, R"("holdform_forced":[{"pointer":"/nick","limit":"maxLength"}],)");
  Rig rig({.model = "gguf/m"});
  const auto played = rig.play({cut, answer({good})});
  EXPECT_HOLDS(played.sent(1, "/messages/1"), "/nick");
  EXPECT_EQ(played.sent(1, "/messages/2"), "");

  Prompt interrupted = question();
  interrupted.earlier_lines = {played.journal[0]};
  Exchange resumed(rig.run, interrupted, 1);
  EXPECT_EQ(std::get<Send>(resumed.start({})).request.body, played.requests[1].body);
}

TEST(Exchange, DoesNotAskAModelToFitTheLimitThatForcedItsValue) {
  Served bent = answer({R"({"age":15})"});
  bent.body.insert(1, R"("holdform_forced":[{"pointer":"/age","limit":"maximum"}],)");
  Rig rig({.model = "gguf/m"});
  const auto played = rig.play({bent});
  EXPECT_EQ(played.requests.size(), 1U);
  EXPECT_HOLDS(played.result, R"("outcome":"invalid")");
  EXPECT_HOLDS(played.result, R"("keyword":"maximum")");
}

TEST(Exchange, FallsBackAtOnceWhenAModelInProcessFails) {
  Rig rig({.model = "gguf/m", .fallbacks = {"openai/m"}});
  const auto played = rig.play({failure(200, "timed out", "server_error"), answer({good})});
  EXPECT_HOLDS(played.result, R"("model":"openai/m")");
}

TEST(Exchange, TakesBackACapThatTheProviderRefuses) {
  Rig rig({"openai/m"});
  const auto played = rig.play({answer({.text = "{", .finish = Finish::length}),
                                failure(400, "max_tokens is too large"), answer({good})});
  EXPECT_EQ(played.sent(1, "/max_completion_tokens"), "16384");
  EXPECT_EQ(played.requests[2].body, played.requests[0].body);
}

TEST(Exchange, KeepsTheVerdictWhenRetriesOutgrowTheContext) {
  Rig rig({"llamacpp/m"});
  EXPECT_HOLDS(rig.play({answer({bad}), failure(400, "", "exceed_context_size_error")}).result,
               R"("outcome":"invalid")");
}

TEST(Exchange, BacksOffWithinABudgetOfItsOwn) {
  Rig rig({.model = "openai/m", .max_attempts = 2, .max_transport_retries = 3});
  Served dropped = answer({good});
  dropped.drops = true;
  const auto played =
      rig.play({{"", 0}, answer({bad}), dropped, {"{\"choi"}, failure(500, "oops")});
  const auto& at = played.times;
  EXPECT_TRUE(at[1] >= 375 && at[1] <= 500 && at[2] == at[1]);
  EXPECT_TRUE(at[3] - at[2] >= 750 && at[4] - at[3] >= 1500 && at[4] - at[3] <= 2000);
  EXPECT_HOLDS(played.result, R"("outcome":"error")");
  EXPECT_EQ(played.error().message, "openai/m: HTTP 500: oops");
}

TEST(Exchange, MakesEveryCallObeyRetryAfter) {
  Rig rig({"openai/m"});
  EXPECT_GE(rig.play({slow_down("20"), answer({good})}).times[1], 20'000);
  EXPECT_GE(rig.play({answer({good})}, Instant(5)).times[0], 20'000);
  EXPECT_TRUE(rig.play({slow_down("3600")}).error().ends_run);
}

TEST(Exchange, NeverRetriesABadKeySpentQuotaOrRefusal) {
  Rig key({"openai/m", {"anthropic/m"}});
  const Error error = key.play({failure(401, "wrong: " + keys("OPENAI_API_KEY"))}).error();
  EXPECT_EQ(error.message, "openai/m: HTTP 401: wrong: [redacted] (check OPENAI_API_KEY)");
  EXPECT_TRUE(error.ends_run);

  Rig quota({"openai/m"});
  EXPECT_TRUE(quota.play({spent_quota()}).error().ends_run);
  EXPECT_EQ(quota.play({}).error().kind, Error::Kind::quota);

  Rig refusal({"openai/m", {"anthropic/m"}});
  const auto played =
      refusal.play({{R"({"choices":[{"finish_reason":"stop","message":{"refusal":"No."}}]})"}});
  EXPECT_HOLDS(played.result, R"("refusal":"No.")");
  EXPECT_HOLDS(played.journal.at(0),
               R"("finish_reason":"refusal","provider_finish_reason":"stop")");
}

TEST(Exchange, FallsBackAfreshAndTakesNoAddressHeaderOrFieldAlong) {
  Rig rig({.model = "openai/m",
           .fallbacks = {"anthropic/n"},
           .access = {"http://gateway/v1", "given-secret", {{"X-Team", "a"}}},
           .extra_body = R"({"seed":1})",
           .max_attempts = 2});
  const auto played = rig.play({answer({bad}), answer({bad}), claude({good})});
  const provider::Request& request = played.requests[2];
  EXPECT_EQ(request.url, "https://api.anthropic.com/v1/messages");
  ASSERT_EQ(request.headers.size(), 3U);
  EXPECT_EQ(request.headers[2].value, keys("ANTHROPIC_API_KEY"));
  EXPECT_EQ(played.sent(2, "/seed") + played.sent(2, "/messages/1"), "");
  EXPECT_HOLDS(played.result, R"("model":"anthropic/n","mode":"native","attempts":3)");

  EXPECT_EQ(rig.play({spent_quota(), claude({good})}).value, good);
  EXPECT_EQ(rig.play({claude({good})}).value, good);
  EXPECT_EQ(rig.play({answer({good})}, std::chrono::hours(1)).value, good);
}

TEST(Exchange, PassesOverAModelThatWasJustDown) {
  Rig rig({.model = "openai/m", .fallbacks = {"openai/n"}, .max_transport_retries = 0});
  EXPECT_EQ(rig.play({{"", 0}, answer({good})}).value, good);
  EXPECT_EQ(rig.play({answer({good})}).sent(0, "/model"), R"("n")");
}

TEST(Exchange, ThinksFreelyAndThenFormats) {
  Rig rig({.model = "openai/m", .max_attempts = 1, .think_first = true});
  const auto played = rig.play({answer({"Born thirty years ago."}), answer({good})});
  EXPECT_EQ(played.sent(0, "/response_format"), "");
  EXPECT_EQ(played.sent(1, "/messages/1/content"), R"("Born thirty years ago.")");
  EXPECT_HOLDS(played.journal.at(0), R"("reasoning":"Born)");
  EXPECT_HOLDS(played.result, R"("attempts":1,"usage":{"input_tokens":20)");
}

TEST(Exchange, GivesTheFeedbackThatThePolicyAllows) {
  const std::vector script{answer({"```\n{\"age\":200}\n```"}), answer({good})};
  Rig none({.model = "openai/m", .feedback = Feedback::none});
  const auto silent = none.play(script);
  EXPECT_EQ(silent.requests[1].body, silent.requests[0].body);

  Rig parser({.model = "openai/m", .feedback = Feedback::parser});
  const std::string feedback = parser.play(script).sent(1, "/messages/2/content");
  EXPECT_HOLDS(feedback, "line 1");
  EXPECT_FALSE(holds(feedback, "150"));
}

TEST(Exchange, SendsASchemaAsWrittenOnce) {
  Rig rig({.model = "gemini/m", .as_written = true},
          {{Schema::parse(R"({"oneOf":[{"const":1}]})")}});
  EXPECT_EQ(rig.play({answer({"2"}, gemini_format)}).sent(0, "/generationConfig/responseSchema"),
            R"({"oneOf":[{"const":1}]})");
  EXPECT_EQ(rig.play({schema_rejection()}).error().kind, Error::Kind::rejected);
}

TEST(Exchange, GivesAnArbiterTheLastWord) {
  struct Contrary final : diagnosis::Arbiter {
    void begin() override {}
    std::span<const diagnosis::Objection> review(json::Value /*value*/,
                                                 std::string_view json) override {
      return {&objection, json == good ? 1U : 0U};
    }
    diagnosis::Objection objection{Category::rule_violation, "/age", "Too young."};
  } contrary;
  Rig rig({.model = "openai/m", .judging = {.arbiter = &contrary}});
  const auto played = rig.play({answer({good}), answer({bad})});
  EXPECT_HOLDS(played.sent(1, "/messages/2/content"), "Too young.");
  EXPECT_HOLDS(played.journal.at(0), "Too young.");
  EXPECT_EQ(played.value, bad);
}

TEST(Exchange, DiscardsAnAnswerThatItsProviderDisowns) {
  Rig rig({"anthropic/m"});
  const Served disowned{
      filled(claude({R"({"age":1})"}).body, "end_turn", "schema_enforcement_failed")};
  EXPECT_EQ(rig.play({disowned, claude({good})}).value, good);
}

TEST(Exchange, ReadsAStreamAndRetriesOneThatStopsEarly) {
  Rig rig({.model = "openai/m", .stream = true});
  const std::string start = R"(data: {"choices":[{"delta":{"content":"{\"age\":30}"}}]})"
                            "\n\n";
  const std::string end = R"(data: {"choices":[{"delta":{},"finish_reason":"stop"}]})"
                          "\n\ndata: [DONE]\n\n";
  EXPECT_EQ(rig.play({{start}, {.body = start + end, .drops = true}}).value, good);
}

TEST(Exchange, LeavesAPlaceholderKeyInAValue) {
  Rig rig({.model = "vllm/m", .access = {.key = "EMPTY"}});
  const std::string value = R"({"age":30,"nick":"EMPTY"})";
  EXPECT_EQ(rig.play({answer({value})}).value, value);
}

TEST(Exchange, RefusesAnEventOutOfTurnAndCanAlwaysBeCancelled) {
  Rig rig({"openai/m"});
  Exchange exchange(rig.run, question(), 1);
  (void)exchange.start({});
  EXPECT_THROW((void)exchange.advance(End{}, {}), std::logic_error);
  EXPECT_TRUE(std::holds_alternative<Finished>(exchange.advance(Cancel{}, {})));
  EXPECT_HOLDS(result_json(exchange.result(), 2), "\"kind\": \"cancelled\"");
}

TEST(Plan, RefusesOptionsThatCannotWork) {
  for (const Options& options :
       std::vector<Options>{{.model = "anthropic/m", .mode = Mode::json},
                            {.model = "openai/m", .max_attempts = 0},
                            {.model = "openai/m", .fallbacks = {"m"}},
                            {.model = "openai/m", .extra_body = "[]"},
                            {.model = "openai/m", .extra_body = R"({"stream":true})"}}) {
    EXPECT_THROW(Rig{options}, ConfigError);
  }
}

}  // namespace
}  // namespace holdform::exchange::stand_in
