// Made-up logs of a fortnight, with and without changes. The tests run a few of each, and
// `make bench PARTS=changes` many.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "changes/history.hpp"

namespace holdform::changes::simulation {

inline constexpr std::int64_t start = 1'772'409'600;
inline constexpr double day = 86'400;

struct Scenario {
  std::string name;
  int questions = 5000;
  double usual_rate = 0.02;
  /// The share of the calls that the prompt's second version has on a day, and how often it fails.
  std::function<double(double)> new_share = [](double) { return 0.0; };
  double new_rate = 0.28;
  /// The days on which a change begins.
  std::vector<double> changes = {};
  /// A failure is retried twice, and mostly fails again.
  bool retries = false;
  /// Each question is asked so many times in a row, and mostly ends alike.
  int repeats = 1;
  /// So many times, one question is sent 50 times within a minute, and always fails.
  int bursts = 0;
  /// Whether the log says which attempts belong to one question.
  bool names_questions = false;
};

inline Timeline simulate(const Scenario& scenario, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto uniform = [&] { return double(bits() >> 11U) * 0x1p-53; };
  // Five times as many calls come by day as by night.
  const auto some_day = [&] {
    while (true) {
      const double when = 14 * uniform();
      if (5 * uniform() < 3 - 2 * std::cos(6.283185307 * when)) return when;
    }
  };
  History history;
  std::uint64_t attempts = 0;
  std::vector<Trait> traits = {{"prompt_version"}, {"model"}, {"region"}, {"tenant"}};
  std::optional<std::uint64_t> question;
  const auto ask = [&](bool is_new) {
    traits[0].value = is_new ? "2" : "1";
    traits[1].value = std::to_string(10 + bits() % 2);
    traits[2].value = std::to_string(20 + bits() % 3);
    traits[3].value = std::to_string(30 + bits() % 20);
    if (scenario.names_questions) question = bits();
  };
  const auto log = [&](double seconds, bool lost) {
    history.add({Moment::Kind::certain, start + std::int64_t(seconds)}, traits, lost, question);
    ++attempts;
  };
  for (int index = 0; index < scenario.questions; ++index) {
    const double when = some_day();
    const bool is_new = uniform() < scenario.new_share(when);
    ask(is_new);
    const double rate = is_new ? scenario.new_rate : scenario.usual_rate;
    const bool is_hard = uniform() < rate;
    for (int repeat = 0; repeat < scenario.repeats; ++repeat) {
      bool lost = uniform() < 0.8 ? is_hard : uniform() < rate;
      // Repeats come at the pace of the whole log, so that they do not stand out as a burst.
      const double seconds = day * (when + 14.0 * repeat / (scenario.questions * scenario.repeats));
      log(seconds, lost);
      for (int retry = 1; scenario.retries && lost && retry <= 2; ++retry) {
        lost = uniform() < 0.8;
        log(seconds + 5 * retry, lost);
      }
    }
  }
  for (int burst = 0; burst < scenario.bursts; ++burst) {
    const double when = some_day();
    ask(uniform() < scenario.new_share(when));
    for (int second = 0; second < 50; ++second) log(day * when + second, true);
  }
  return history.finish(attempts).value_or(Timeline());
}

inline std::vector<Scenario> steady_scenarios() {
  return {
      {.name = "200 independent calls, 10% lost", .questions = 200, .usual_rate = 0.1},
      {.name = "5,000 independent calls, 2% lost"},
      {.name = "20,000 independent calls, 30% lost", .questions = 20'000, .usual_rate = 0.3},
      {.name = "Retry chains", .retries = true},
      {.name = "Retry chains in 500 calls", .questions = 500, .retries = true},
      {.name = "500 questions, 10 times each", .questions = 500, .usual_rate = 0.1, .repeats = 10},
      {.name = "100 questions, 30 times each", .questions = 100, .usual_rate = 0.1, .repeats = 30},
      {.name = "The same, with `question_id`",
       .questions = 100,
       .usual_rate = 0.1,
       .repeats = 30,
       .names_questions = true},
      {.name = "One burst of 50 failures", .bursts = 1},
      {.name = "Ten bursts, and retry chains", .retries = true, .bursts = 10},
  };
}

inline std::vector<Scenario> changing_scenarios() {
  const auto during = [](double from, double to) {
    return [=](double when) { return when >= from && when < to ? 1.0 : 0.0; };
  };
  const auto deploy = [&](const char* name, int questions, double before, double after) {
    return Scenario{name, questions, before, during(8.6, 15), after, {8.6}};
  };
  Scenario noisy = deploy("2% to 10%, with retry chains and three bursts", 5000, 0.02, 0.1);
  noisy.retries = true;
  noisy.bursts = 3;
  return {
      deploy("1% to 28%", 5000, 0.01, 0.28),
      deploy("1% to 28%, in 300 calls", 300, 0.01, 0.28),
      deploy("2% to 6%", 5000, 0.02, 0.06),
      deploy("2% to 4%", 5000, 0.02, 0.04),
      noisy,
      {"1% to 28%, rolled back after six hours", 5000, 0.01, during(5.4, 5.65), 0.28, {5.4, 5.65}},
      {"1% to 28%, three times for a day",
       5000,
       0.01,
       [](double when) { return int(when) % 4 == 3 ? 1.0 : 0.0; },
       0.28,
       {3, 4, 7, 8, 11, 12}},
      {"1% to 28%, rolled out over four days",
       5000,
       0.01,
       [](double when) { return std::clamp((when - 5.5) / 4, 0.0, 1.0); },
       0.28,
       {5.5}},
  };
}

struct Score {
  /// Logs with as many changes as there are, and those of them that blame the version for each.
  int right = 0;
  int explained = 0;
  /// For each change of the former.
  std::vector<double> minutes_off;
};

inline Score score(const Scenario& scenario, int logs, std::uint64_t first_seed) {
  Score sum;
  for (int index = 0; index < logs; ++index) {
    const auto found = simulate(scenario, first_seed + std::uint64_t(index)).changes;
    if (found.size() != scenario.changes.size()) continue;
    ++sum.right;
    sum.explained += std::all_of(found.begin(), found.end(), [](const Change& change) {
      return change.explained_by && change.explained_by->field == "prompt_version";
    });
    for (std::size_t at = 0; at < found.size(); ++at) {
      sum.minutes_off.push_back(
          std::abs(double(found[at].at - start) - day * scenario.changes[at]) / 60);
    }
  }
  std::sort(sum.minutes_off.begin(), sum.minutes_off.end());
  return sum;
}

}  // namespace holdform::changes::simulation
