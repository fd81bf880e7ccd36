// Several prompts share a run, against providers that do whatever the dice say.
#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include "client/exchange/stand_in.hpp"

namespace holdform::exchange::stand_in {
namespace {

class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : dice_(seed), rig_(random_options()) {}

  /// Every action and output, in order.
  std::string play(std::set<std::string>& seen) {
    std::vector<Flight> flights;
    for (int index = 0; index < 3; ++index) {
      flights.push_back({Exchange(rig_.run, question(), dice_())});
      flights.back().action = flights.back().exchange.start(now_);
      note(flights.back());
    }
    for (int steps = 0; !flights.empty(); ++steps) {
      if (steps == 1000) throw std::runtime_error("the exchanges do not end");
      const auto flight = flights.begin() + std::ptrdiff_t(roll(flights.size()));
      if (std::holds_alternative<Finished>(flight->action)) {
        seen.insert(check_result(*flight));
        flights.erase(flight);
      } else {
        step(*flight);
        note(*flight);
      }
    }
    EXPECT_FALSE(holds(output_, "sk-secret")) << output_;
    return output_;
  }

 private:
  struct Spent {
    unsigned attempts = 0, faults = 0;
  };
  struct Flight {
    Exchange exchange;
    Action action;
    std::map<const Model*, Spent> spent;
    /// Of the last request: all but its turns and its cap, and its turns.
    std::string setting, turns;
    const Model* model = nullptr;
    bool must_end = false;
  };

  std::size_t roll(std::size_t sides) { return dice_() % sides; }

  Options random_options() {
    const char* const models[] = {"openai/", "openai-responses/", "anthropic/", "gemini/", "vllm/"};
    Options options{.model = models[roll(5)] + std::string("first")};
    if (roll(2) == 0) options.fallbacks = {models[roll(5)] + std::string("second")};
    if (roll(3) == 0) options.mode = std::array{Mode::native, Mode::tool, Mode::prompt}[roll(3)];
    if (roll(4) == 0) options.max_tokens = 99;
    options.max_attempts = unsigned(1 + roll(4));
    options.max_transport_retries = unsigned(roll(4));
    options.feedback = Feedback(roll(3));
    options.think_first = roll(5) == 0;
    return options;
  }

  void step(Flight& flight) {
    now_ += Duration(roll(300));
    if (roll(100) == 0) {
      flight.action = flight.exchange.advance(Cancel{}, now_);
      flight.must_end = true;
    } else if (const auto* wait = std::get_if<WaitUntil>(&flight.action)) {
      // Timers also fire early.
      if (roll(5) > 0) now_ = std::max(now_, wait->when);
      flight.action = flight.exchange.advance(Timer{}, now_);
    } else {
      const Served served = roll(5) < 2 ? random_failure(flight) : random_answer(flight);
      flight.action = deliver(flight.exchange, served, now_);
    }
  }

  Served random_failure(Flight& flight) {
    const std::string key = flight.model->target.secrets.back();
    if (roll(3) > 0) {
      ++flight.spent[flight.model].faults;
      const Served passing[] = {{"", 0},
                                failure(500, key),
                                {"<html>", 502},
                                {"{\"cho"},
                                {.body = "{}", .drops = true},
                                {"{}", 429, {{"retry-after", "2"}}}};
      const Served& served = passing[roll(std::size(passing))];
      if (served.status == 429) quiet_until_[flight.model] = now_ + std::chrono::seconds(2);
      return served;
    }
    const Served lasting[] = {failure(400, "Invalid schema " + key),
                              failure(400, "Invalid schema"),
                              failure(400, "tool_choice: no"),
                              failure(400, "max_tokens is too large"),
                              failure(400, "prompt is too long"),
                              failure(429, key, "insufficient_quota"),
                              failure(401, key)};
    const Served& served = lasting[roll(std::size(lasting))];
    flight.must_end = served.status == 401;
    return served;
  }

  Served random_answer(Flight& flight) {
    const std::string key = flight.model->target.secrets.back();
    const std::string values[] = {good,
                                  bad,
                                  R"({"age":13})",
                                  "{}",
                                  R"({"age":")" + key + "\"}",
                                  R"({"age":1,"nick":")" + key + "\"}"};
    const std::string& value = values[roll(std::size(values))];
    const Said sayings[] = {{value},
                            {"```json\n" + value + "\n```"},
                            {""},
                            {.calls = {{"answer", value}}},
                            {.calls = {{"answer", value}, {"answer", bad}}},
                            {.calls = {{"answer", R"({"age":2})"}}, .finish = Finish::length},
                            {.text = R"({"age":2)", .finish = Finish::length}};
    flight.must_end = roll(25) == 0;
    return answer(flight.must_end ? Said{.text = R"({"age":2})", .finish = Finish::refusal}
                                  : sayings[roll(std::size(sayings))],
                  flight.model->target.provider->wire_format);
  }

  void note(Flight& flight) {
    const Options& options = rig_.plan.options();
    for (const Attempt& attempt : flight.exchange.take_attempts()) {
      output_ += journal_line(attempt) + "\n";
      if (attempt.number > 0) ++flight.spent[attempt.model].attempts;
    }
    for (const Notice& notice : flight.exchange.take_notices()) output_ += notice.message + "\n";
    EXPECT_TRUE(!flight.must_end || std::holds_alternative<Finished>(flight.action));
    if (const auto* wait = std::get_if<WaitUntil>(&flight.action)) {
      EXPECT_GT(wait->when, now_);
      output_ += std::to_string(wait->when.count()) + "\n";
    }
    const auto* send = std::get_if<Send>(&flight.action);
    if (send == nullptr) return;

    const provider::Request& request = send->request;
    output_ += request_json(rig_.plan, request) + "\n";
    flight.model = &rig_.plan.models()[holds(request.url + request.body, "second") ? 1 : 0];
    EXPECT_LT(flight.spent[flight.model].attempts, options.max_attempts);
    EXPECT_LE(flight.spent[flight.model].faults, options.max_transport_retries);
    EXPECT_GE(now_, quiet_until_[flight.model]);
    check_history(flight, request);
  }

  /// Under one model and mode the turns only grow. Under another, no reply is carried over.
  static void check_history(Flight& flight, const provider::Request& request) {
    const auto body = json::Document::parse(request.body);
    std::string setting = request.url, turns;
    for (const json::Member member : body.root().members()) {
      const std::string_view name = member.name();
      if (name == "messages" || name == "input" || name == "contents") {
        turns = json::to_string(member.value);
        const json::Value first = member.value.at("/0").value();
        if (first.find("role").value().string() != "user") setting += json::to_string(first);
      } else if (name == "generationConfig") {
        setting += member.value.find("responseMimeType") ? "json" : "";
        setting += member.value.find("responseJsonSchema") ? "schema" : "";
      } else if (!name.starts_with("max_")) {
        setting += json::to_string(member.value);
      }
    }
    turns.pop_back();
    if (setting == flight.setting) {
      EXPECT_TRUE(turns.starts_with(flight.turns)) << flight.turns << "\n" << turns;
    } else {
      EXPECT_FALSE(holds(turns, "could not be used") || holds(turns, "signature")) << turns;
    }
    flight.setting = setting;
    // On Chat, feedback that no turn of the model's precedes goes on inside the last turn.
    flight.turns = turns.substr(0, turns.size() - (turns.ends_with("\"}") ? 2 : 0));
  }

  std::string check_result(const Flight& flight) {
    const std::string result = result_json(flight.exchange.result());
    output_ += result + "\n";
    const auto document = json::Document::parse(result);
    if (const auto value = document.root().find("value")) {
      // Every other age was wrong, cut off or refused.
      const std::string_view age = value->find("age").value().digits();
      EXPECT_TRUE(age == "30" || age == "1") << result;
    }
    const auto& error = flight.exchange.result().error;
    return std::string(error ? name(error->kind) : document.root().find("outcome")->string());
  }

  std::mt19937_64 dice_;
  Rig rig_;
  Instant now_{};
  std::map<const Model*, Instant> quiet_until_;
  std::string output_;
};

TEST(Simulation, HoldsItsInvariantsUnderRandomFaults) {
  std::set<std::string> seen;
  for (std::uint64_t seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_EQ(Simulation(seed).play(seen), Simulation(seed).play(seen));
  }
  EXPECT_EQ(seen, (std::set<std::string>{"valid", "recovered", "invalid", "truncated", "refused",
                                         "bad_key", "quota", "rejected", "bad_request",
                                         "unavailable", "cancelled"}));
}

}  // namespace
}  // namespace holdform::exchange::stand_in
