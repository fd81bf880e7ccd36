#include "exchange/task.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "client/exchange/stand_in.hpp"

namespace holdform::exchange {
namespace {

using namespace stand_in;

constexpr int row_count = 30;

Schema ledger() {
  return Schema::parse(R"({"type":"object","required":["rows"],"properties":{
    "rows":{"type":"array","minItems":30,"items":{"type":"integer"}}}})");
}

Prompt ledger_prompt() {
  std::string text;
  for (int row = 0; row < row_count; ++row) text += "Größe #" + std::to_string(100 + row) + "\n";
  return {.source = Source(text)};
}

/// What a careful model reads in `text`.
std::string rows_in(std::string_view text) {
  std::string rows;
  for (auto at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    rows.append(rows.empty() ? "" : ",").append(text.substr(at + 1, 3));
  }
  return R"({"rows":[)" + rows + "]}";
}

Action serve(Task& task, std::size_t number, const Served& served) {
  if (served.status == 0) return task.advance(number, Fault{"connection refused"}, {});
  static_cast<void>(task.advance(number, Head{served.status}, {}));
  static_cast<void>(task.advance(number, Body{served.body}, {}));
  return task.advance(number, End{}, {});
}

/// Drives a task with several connections, whose replies come in a random order.
struct Driven {
  using Reply = std::function<Served(const Prompt&, const provider::Request&)>;

  Driven(Run& run, Prompt prompt, std::uint32_t seed, const Reply& reply,
         std::size_t stop_after = SIZE_MAX)
      : task(run, std::move(prompt), seed) {
    std::mt19937 dice(seed);
    const std::size_t connections = 1 + dice() % 5;
    std::vector<Step> flights;
    Instant now{};
    for (std::size_t replies = 0; !task.is_finished(); collect()) {
      if (replies == stop_after) task.stop(now);
      while (flights.size() < connections) {
        std::optional<Step> step = task.next(now);
        if (!step) break;
        flights.push_back(std::move(*step));
      }
      if (flights.empty()) {
        EXPECT_TRUE(task.is_finished()) << "nothing is under way, and there is nothing to begin";
        break;
      }
      const auto flight = flights.begin() + std::ptrdiff_t(dice() % flights.size());
      if (const auto* wait = std::get_if<WaitUntil>(&flight->action)) {
        flight->action = task.advance(flight->exchange, Timer{}, now = std::max(now, wait->when));
      } else {
        const Served served =
            reply(task.exchange(flight->exchange).prompt(), std::get<Send>(flight->action).request);
        ++replies;
        if (served.status == 200) ++answers[flight->exchange];
        flight->action = serve(task, flight->exchange, served);
      }
      if (std::holds_alternative<Finished>(flight->action)) flights.erase(flight);
    }
    collect();
    EXPECT_TRUE(flights.empty());
  }

  void collect() {
    for (const Attempt& attempt : task.take_attempts()) journal.push_back(journal_line(attempt));
    for (const Notice& notice : task.take_notices()) told += notice.message + "\n";
  }

  Task task;
  /// By exchange.
  std::map<std::size_t, std::size_t> answers;
  std::vector<std::string> journal;
  std::string told;
};

Served read_well(const Prompt& prompt, const provider::Request& /*request*/) {
  return answer({rows_in(prompt.source.value().text())});
}

Options random_options(std::mt19937& dice) {
  Options options{.model = "openai/main", .max_transport_retries = 1};
  options.second_opinions.resize(dice() % 3, dice() % 2 == 0 ? "openai/main" : "openai/other");
  options.chunk = dice() % 4 == 0 ? 0 : 60 + dice() % 300;
  options.think_first = dice() % 5 == 0;
  return options;
}

TEST(Task, GivesTheWholeValueOrNoneWhateverFailsAndInWhateverOrder) {
  std::set<std::string> endings;
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    Rig rig(random_options(dice), {{ledger()}});
    const auto mishaps = 4 + dice() % 40;
    const auto reply = [&](const Prompt& prompt, const provider::Request& request) {
      if (dice() % mishaps > 1) return read_well(prompt, request);
      const std::vector<Served> faults{answer({"No."}), answer({R"({"rows":[999]})"}),
                                       answer({R"({"rows":[1)", {}, Finish::length}),
                                       failure(500, "Oops"), Served{.status = 0}};
      return dice() % 50 == 0 ? failure(401, "Incorrect API key") : faults[dice() % faults.size()];
    };
    const Driven driven(rig.run, ledger_prompt(), seed, reply,
                        dice() % 4 == 0 ? dice() % 8 : SIZE_MAX);

    const Result& result = driven.task.result();
    const std::string value = value_json(result);
    EXPECT_TRUE(value.empty() || value == rows_in(ledger_prompt().source.value().text())) << value;
    endings.emplace(result.error ? name(result.error->kind) : name(result.last->outcome()));
    std::size_t paid = 0;
    for (const auto& [exchange, count] : driven.answers) paid += count;
    EXPECT_EQ(driven.journal.size(), paid);
    EXPECT_EQ(result.usage.input_tokens, 10 * paid);
    std::set<std::string> chains;
    for (const std::string& line : driven.journal) {
      chains.emplace(json::Document::parse(line).root().at("/run_id").value().string());
    }
    EXPECT_EQ(chains.size(), driven.answers.size());
    EXPECT_FALSE(json::Document().read(result_json(result)));
  }
  for (const char* ending : {"valid", "invalid", "cancelled", "unavailable", "bad_key"}) {
    EXPECT_TRUE(endings.contains(ending)) << ending;
  }
}

TEST(Task, ResumesFromAnyPointWithoutPayingTwice) {
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    const Options options = random_options(dice);
    Rig rig(options, {{ledger()}});
    const Driven stopped(rig.run, ledger_prompt(), seed, read_well, dice() % 12);
    Prompt prompt = ledger_prompt();
    prompt.earlier_lines = stopped.journal;
    // A kill loses the answers that were not yet written.
    if (dice() % 2 == 0) prompt.earlier_lines.resize(dice() % (stopped.journal.size() + 1));
    const std::size_t kept = prompt.earlier_lines.size();
    const Driven resumed(rig.run, std::move(prompt), seed + 1000, read_well);

    const std::size_t calls = resumed.task.size() * (options.think_first ? 2 : 1);
    EXPECT_EQ(kept + resumed.journal.size(), calls);
    EXPECT_EQ(resumed.task.result().usage.input_tokens, 10 * calls);
    EXPECT_EQ(value_json(resumed.task.result()), rows_in(ledger_prompt().source.value().text()));
  }
}

TEST(Task, DoesNotAskAgainForTheOpinionThatAFinishedPartWentWithout) {
  Rig rig({.model = "openai/main", .second_opinions = {"openai/other"}, .chunk = 200},
          {{ledger()}});
  const Driven first(rig.run, ledger_prompt(), 1, [](const Prompt& prompt, const auto& request) {
    return prompt.opinion > 0 ? answer({"No."}) : read_well(prompt, request);
  });
  Prompt prompt = ledger_prompt();
  prompt.earlier_lines = first.journal;
  const Driven second(rig.run, std::move(prompt), 2, read_well);

  EXPECT_TRUE(second.answers.empty());
  EXPECT_EQ(second.task.result().left_out.size(), second.task.result().parts);
}

TEST(Task, TakesNoLineAboutAPartThatWasCutOtherwise) {
  Rig before({.model = "openai/main", .chunk = 100}, {{ledger()}});
  Rig now({.model = "openai/main", .chunk = 200}, {{ledger()}});
  Prompt prompt = ledger_prompt();
  prompt.earlier_lines = Driven(before.run, ledger_prompt(), 1, read_well).journal;
  const Driven driven(now.run, std::move(prompt), 2, read_well);

  EXPECT_EQ(driven.journal.size(), driven.task.size());
}

TEST(Task, FeedsADisputeBackAndAsksEachOpinionOnce) {
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    Rig rig({.model = "openai/main", .second_opinions = {"openai/other", "openai/main"}});
    std::string retry;
    const Driven driven(rig.run, question(), seed, [&](const Prompt& prompt, const auto& request) {
      if (prompt.opinion > 0) return answer({prompt.opinion == 1 ? R"({"age":77})" : good});
      if (!holds(request.body, "assistant")) return answer({R"({"age":31})"});
      retry = request.body;
      return answer({good});
    });

    EXPECT_EQ(value_json(driven.task.result()), good);
    EXPECT_EQ(driven.answers, (std::map<std::size_t, std::size_t>{{0, 2}, {1, 1}, {2, 1}}));
    EXPECT_EQ(driven.task.result().attempts, 2U);
    EXPECT_TRUE(holds(retry, "/age"));
    EXPECT_FALSE(holds(retry, "77") || holds(retry, "30")) << retry;
  }
}

TEST(Task, GivesNoValueThatItsOpinionsWereNotThereToCheck) {
  Rig rig({.model = "openai/main", .second_opinions = {"openai/other"}});
  Task task(rig.run, question(), 1);
  ASSERT_EQ(task.next({}).value().exchange, 0U);
  EXPECT_TRUE(std::holds_alternative<Finished>(serve(task, 0, answer({good}))));
  EXPECT_TRUE(task.take_attempts().empty());
  task.stop({});

  ASSERT_TRUE(task.is_finished());
  EXPECT_EQ(value_json(task.result()), "");
  EXPECT_TRUE(task.take_attempts().at(0).get().unjudged);
}

}  // namespace
}  // namespace holdform::exchange
