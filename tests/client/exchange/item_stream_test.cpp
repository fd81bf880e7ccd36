#include "exchange/item_stream.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "client/exchange/stand_in.hpp"

namespace holdform::exchange {
namespace {

using Texts = std::vector<std::string>;

std::string list_schema_with(const std::string& keywords = "") {
  return R"({"type":"array",)" + keywords + R"("items":{"type":"object","required":["n"],
    "properties":{"n":{"type":"integer","maximum":99},"s":{"type":"string"}}}})";
}

struct WrittenAnswer {
  std::string text;
  /// Empty if the connection drops.
  std::string finish = "stop";
};

/// Plays answers to a task as OpenAI's events, and takes the items as a host does.
struct ItemHost {
  std::string schema = list_schema_with();
  Options options{.model = "openai/m", .mode = provider::Mode::prompt, .stream = true};
  std::optional<Source> source;
  /// The most bytes of an answer in one event.
  std::size_t piece = 1;
  std::mt19937 random{1};

  /// Those that came before the end.
  Texts early;
  std::optional<Texts> final;
  std::optional<std::size_t> retracted;

  ItemHost& play(const std::vector<WrittenAnswer>& answers) {
    const Plan plan({{Schema::parse(schema), "List"}}, options, stand_in::keys);
    exchange::Run run(plan);
    Prompt prompt = stand_in::question();
    prompt.source = source;
    Task task(run, std::move(prompt), 1);
    ItemStream items(task, nullptr);
    Instant now{};
    Action action = task.next(now).value().action;
    for (std::size_t sent = 0; !std::holds_alternative<Finished>(action);) {
      if (const auto* wait = std::get_if<WaitUntil>(&action)) {
        action = task.advance(0, Timer{}, now = wait->when);
      } else {
        action = deliver(answers.at(std::min(sent++, answers.size() - 1)), task, items, now);
      }
    }
    if (task.result().error || !task.result().last->has_value()) return *this;
    final.emplace();
    for (const json::Value item : task.result().last->verdict.value().value().items()) {
      final->push_back(json::to_string(item));
    }
    retracted = items.retracted();
    EXPECT_EQ(items.handed_out(), early.size());
    return *this;
  }

 private:
  [[nodiscard]] std::string event_for(std::string_view text, bool is_first) const {
    const std::string name = is_first ? R"("name":"List",)" : "";
    const std::string delta = options.mode == provider::Mode::tool
                                  ? R"({"tool_calls":[{"index":0,"id":"c","function":{)" + name +
                                        R"("arguments":)" + json::quoted(text) + "}}]}"
                                  : R"({"content":)" + json::quoted(text) + "}";
    return R"(data: {"choices":[{"index":0,"delta":)" + delta + "}]}\n\n";
  }

  Action deliver(const WrittenAnswer& answer, Task& task, ItemStream& items, Instant now) {
    static_cast<void>(task.advance(0, Head{200}, now));
    for (std::size_t at = 0, size = 0; at < answer.text.size(); at += size) {
      size = 1 + random() % piece;
      const std::string event = event_for(std::string_view(answer.text).substr(at, size), at == 0);
      if (std::holds_alternative<CloseStream>(task.advance(0, Body{event}, now))) {
        return task.advance(0, End{}, now);
      }
      while (const Verdict* const one = items.next()) {
        early.push_back(json::to_string(*one->value().value().items().begin()));
      }
    }
    if (answer.finish.empty()) return task.advance(0, Fault{"reset"}, now);
    const std::string last = R"(data: {"choices":[{"index":0,"delta":{},"finish_reason":")" +
                             answer.finish + "\"}]}\n\ndata: [DONE]\n\n";
    static_cast<void>(task.advance(0, Body{last}, now));
    return task.advance(0, End{}, now);
  }
};

const Texts one_item{R"({"n":1})"};
const Texts two_items{R"({"n":1})", R"({"n":2})"};
const Texts three_items{R"({"n":1})", R"({"n":2})", R"({"n":3})"};
constexpr const char* list_of_three = R"([{"n":1},{"n":2},{"n":3}])";

TEST(ItemStream, RestoresEachItemFromTheCompiledShape) {
  for (const provider::Mode mode : {provider::Mode::native, provider::Mode::tool}) {
    ItemHost host;
    host.options.mode = mode;
    host.play({{R"({"value":[{"n":1,"s":null},{"n":2,"s":null}]})"}});
    EXPECT_EQ(host.early, two_items);
    EXPECT_EQ(host.final, two_items);
  }
}

TEST(ItemStream, GoesOnWhereTheNextAnswerHasRepeatedWhatIsOut) {
  for (const WrittenAnswer& first :
       std::vector<WrittenAnswer>{{R"([{"n":1},{"n":200},{"n":3}])"},
                                  {R"([{"n":1},{"n":2},{"n)", ""},
                                  {R"([{"n":1},{"n":2},{"n":3)", "length"}}) {
    ItemHost host;
    host.play({first, {list_of_three}});
    EXPECT_EQ(host.early, three_items) << first.text;
    EXPECT_EQ(host.retracted, std::nullopt);
  }
}

TEST(ItemStream, SaysWhereTheFinalListDiffersAndGivesNothingOfIt) {
  for (const char* second : {R"([{"n":1},{"n":7},{"n":3}])", R"([{"n":1}])"}) {
    ItemHost host;
    host.play({{R"([{"n":1},{"n":2},{"n":200}])"}, {second}});
    EXPECT_EQ(host.early, two_items);
    EXPECT_EQ(host.retracted, 1);
  }
}

TEST(ItemStream, ADraftThatReasoningDisownsIsRetracted) {
  ItemHost host;
  host.play({{R"([{"n":1}] no, wait</think>[{"n":2}])"}});
  EXPECT_EQ(host.early, one_item);
  EXPECT_EQ(host.retracted, 0);
}

TEST(ItemStream, TakesNoItemFromProseOrReasoning) {
  for (const std::string before : {"For example:\n```json\n", "<example>", "// As in\n",
                                   "```python\n", R"({"sample":)", "<think>"}) {
    EXPECT_EQ(ItemHost().play({{before + R"([{"n":9},{"n":8}])"}}).early, Texts()) << before;
  }
  const std::string fenced = std::string("\n```json\n") + list_of_three + "\n```";
  EXPECT_EQ(ItemHost().play({{R"(<think>[{"n":9}]</think>)" + fenced}}).early, three_items);
}

TEST(ItemStream, KeepsToTheLimitsOfTheList) {
  const auto early = [](const std::string& keywords, const std::string& text) {
    return ItemHost{.schema = list_schema_with(keywords)}.play({{text}}).early;
  };
  EXPECT_EQ(early(R"("minItems":3,)", list_of_three), three_items);
  EXPECT_EQ(early(R"("maxItems":2,)", list_of_three), two_items);
  EXPECT_EQ(early(R"("uniqueItems":true,)", R"([{"n":1},{"n":1},{"n":2}])"), one_item);
  EXPECT_EQ(early(R"x("x-rules":[{"rule":"size(self) < 9"}],)x", list_of_three), Texts());
  EXPECT_EQ(early(R"("prefixItems":[{"required":["n"]}],)", list_of_three), Texts());
}

TEST(ItemStream, HoldsBackAnItemThatTheSourceLacks) {
  for (const Doubts doubts : {Doubts::reject, Doubts::warn}) {
    ItemHost host{.source = Source("rooms 1 and 3")};
    host.options.judging.doubts = doubts;
    EXPECT_EQ(host.play({{list_of_three}}).early, one_item);
  }
}

TEST(ItemStream, NeverGivesOutAKey) {
  const std::string key = stand_in::keys("OPENAI_API_KEY");
  EXPECT_EQ(ItemHost().play({{R"([{"n":1},{"n":2,"s":")" + key + R"("}])"}}).early, one_item);
}

TEST(ItemStream, AScalarWaitsForWhatFollowsIt) {
  const auto early = [](const std::string& text) {
    return ItemHost{.schema = R"({"type":"array"})"}.play({{text, ""}}).early;
  };
  EXPECT_EQ(early("[12, 34"), Texts{"12"});
  EXPECT_EQ(early(R"(["a", "He said "no"", "b"])"), Texts{R"("a")"});
  EXPECT_EQ(early("[[], true, [1]]"), (Texts{"[]", "true", "[1]"}));
}

TEST(ItemStream, RefusesASchemaThatIsNoList) {
  EXPECT_THROW(ItemHost{.schema = R"({"type":"object"})"}.play({{"{}"}}), ConfigError);
}

TEST(ItemStream, TheItemsBeginTheFinalValueHoweverTheBytesAreSplit) {
  const Texts items{R"({"n":1})",
                    R"({"n":"2"})",
                    R"({'n': 3, 's': 'a]b'})",
                    R"({n: 4,})",
                    R"({"n":5,"s":"},{\"n\":6}"})",
                    R"({"n":6,"s":"one\ntwo \u00e9"})",
                    R"("{\"n\":7}")",
                    R"({"n":8,"s":"C:\\x"})",
                    R"({"n":9,"x":[[1],{"n":0}]})",
                    R"({"n":10,"s":"$\\alpha$"})",
                    R"({"n":11,"s":"a\neq b"})",
                    R"({"n":12,"s":"\frac \d"})"};
  const Texts commas{",", ", ", ",\n  ", ", /* ] */ "};
  const std::vector<std::pair<std::string, std::string>> wrappers{
      {"[", "]"},
      {"\n[ ", ",]\n"},
      {"```json\n[", "]\n```"},
      {"Here:\n[", "]"},
      {"[", "]\nThat is all."},
      {R"(<think>[{"n":0}]</think>[)", "]"},
      {R"({"all":[)", "]}"},
      {"[[", "]]"}};
  std::mt19937 random(17);
  std::size_t compared = 0;
  for (int round = 0; round < 300; ++round) {
    const auto& [opening, closing] = wrappers[random() % wrappers.size()];
    std::string text = opening;
    for (std::size_t left = 1 + random() % 5; left > 0; --left) {
      text += items[random() % items.size()] + (left > 1 ? commas[random() % commas.size()] : "");
    }
    text += closing;
    std::optional<Texts> first;
    for (const std::size_t piece : {1U, 9U, 200U}) {
      ItemHost host{.piece = piece, .random = std::mt19937(random())};
      host.options.max_attempts = 1;
      if (!host.play({{text}}).final) continue;
      ASSERT_EQ(host.retracted, std::nullopt) << text;
      ASSERT_LE(host.early.size(), host.final->size()) << text;
      ASSERT_TRUE(std::equal(host.early.begin(), host.early.end(), host.final->begin())) << text;
      ASSERT_EQ(host.early, first.value_or(host.early)) << text;
      first = host.early;
      compared += host.early.size();
    }
  }
  EXPECT_GT(compared, 500);
}

}  // namespace
}  // namespace holdform::exchange
