#include "study/findings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "statistics/random.hpp"
#include "study/scores.hpp"

namespace holdform::study {

namespace {

constexpr std::size_t resamples = 2'000;
constexpr std::size_t tail = resamples / 40;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// One question's part in a ratio of sums.
using Term = std::pair<std::uint64_t, std::uint64_t>;
using RunPairs = std::vector<std::pair<const Run*, const Run*>>;

double ratio_of(std::size_t count, auto pick) {
  Term sum;
  for (std::size_t index = 0; index < count; ++index) {
    const Term& term = pick(index);
    sum.first += term.first;
    sum.second += term.second;
  }
  return sum.second == 0 ? unknown : double(sum.first) / double(sum.second);
}

/// Every series of one length is resampled by the same draws. That pairs the arms by question, and
/// lets an arm's resamples serve all of its pairs.
class PairedBootstrap {
 public:
  /// `term` takes a run and the other arm's.
  Difference compare(const RunPairs& runs, auto term) {
    std::vector<Term> first;
    std::vector<Term> second;
    for (const auto& [left, right] : runs) {
      first.push_back(term(*left, *right));
      second.push_back(term(*right, *left));
    }
    return subtract(ratios(first), ratios(second), runs.size() > 1);
  }

 private:
  /// Those of the resamples, and last that of the series itself.
  const std::vector<double>& ratios(const std::vector<Term>& terms) {
    std::vector<double>& found = known_[terms];
    if (!found.empty()) return found;
    statistics::Random random(1);
    const std::size_t count = terms.size();
    const auto draw = [&](std::size_t) {
      return terms[std::min(count - 1, std::size_t(random.uniform() * double(count)))];
    };
    while (found.size() < resamples) found.push_back(ratio_of(count, draw));
    found.push_back(ratio_of(count, [&](std::size_t index) { return terms[index]; }));
    return found;
  }

  static Difference subtract(const std::vector<double>& first, std::vector<double> second,
                             bool can_vary) {
    for (std::size_t index = 0; index < first.size(); ++index) second[index] -= first[index];
    const double value = second.back();
    second.pop_back();
    if (!can_vary ||
        std::any_of(second.begin(), second.end(), [](double each) { return std::isnan(each); })) {
      return {value, unknown, unknown};
    }
    std::sort(second.begin(), second.end());
    return {value, second[tail], second[resamples - 1 - tail]};
  }

  std::map<std::vector<Term>, std::vector<double>> known_;
};

std::uint64_t completions(const Run& run) {
  return run.state == Run::State::completed ? 1 : 0;
}

Violations compare_violations(const RunPairs& runs, PairedBootstrap& bootstrap) {
  const auto share = [&](Violation one, Violation another) {
    return bootstrap.compare(runs, [&](const Run& run, const Run& other) {
      Term term{0, std::min(run.first_answers.size(), other.first_answers.size())};
      for (std::size_t step = 0; step < term.second; ++step) {
        if (run.first_answers[step] == one || run.first_answers[step] == another) ++term.first;
      }
      return term;
    });
  };
  return {share(Violation::seen, Violation::seen), share(Violation::hidden, Violation::hidden),
          share(Violation::seen, Violation::hidden)};
}

Pair compare_arms(const Arm& first, const Arm& second, const RunPairs& runs,
                  PairedBootstrap& bootstrap) {
  const auto compare = [&](Term (*term)(const Run&)) {
    return bootstrap.compare(runs, [&](const Run& run, const Run&) { return term(run); });
  };
  Pair pair{.first = &first,
            .second = &second,
            .questions = runs.size(),
            .completed = compare([](const Run& run) { return Term(completions(run), 1); }),
            .calls_per_run = compare([](const Run& run) { return Term(run.calls, 1); }),
            .calls_per_completed =
                compare([](const Run& run) { return Term(run.calls, completions(run)); }),
            .tokens_per_completed =
                compare([](const Run& run) { return Term(run.tokens, completions(run)); })};
  for (std::size_t factor = 0; factor < factor_names.size(); ++factor) {
    if (first.levels[factor] != second.levels[factor]) pair.differ_in.push_back(factor);
  }
  if (pair.differ_in == std::vector{prompt_factor}) {
    pair.violations = compare_violations(runs, bootstrap);
  }
  return pair;
}

using RunScores = std::map<const Run*, RunScore>;

RunScores score_arms(const Design& design, const std::vector<Run>& runs, Findings& findings) {
  RunScores scores;
  for (ArmTotals& totals : findings.arms) {
    std::vector<RunScore> own;
    for (const Run& run : runs) {
      if (run.arm != totals.arm || run.state == Run::State::open) continue;
      if (const auto score = score_run(design, run)) own.push_back(scores[&run] = *score);
    }
    totals.accuracy = accuracy_of(own);
  }
  return scores;
}

void compare_scores(Pair& pair, RunPairs runs, const RunScores& scores,
                    PairedBootstrap& bootstrap) {
  std::erase_if(runs, [&](const auto& both) {
    return !scores.contains(both.first) || !scores.contains(both.second);
  });
  pair.accuracy = bootstrap.compare(runs, [&](const Run& run, const Run&) {
    return Term(scores.at(&run).values.right, scores.at(&run).values.all());
  });
  pair.perfect = bootstrap.compare(
      runs, [&](const Run& run, const Run&) { return Term(scores.at(&run).is_perfect, 1); });
}

void add_run(ArmTotals& totals, const Run& run) {
  ++totals.runs;
  totals.completed += completions(run);
  totals.calls += run.calls;
  totals.tokens += run.tokens;
  for (const auto& [category, found] : run.mix) {
    totals.mix[category].any += found.any;
    totals.mix[category].hidden += found.hidden;
  }
}

}  // namespace

Findings summarize(const Design& design, const std::vector<Run>& runs) {
  const std::vector<Arm>& arms = design.arms();
  const auto ended = [&](std::size_t index) { return runs[index].state != Run::State::open; };
  Findings findings{.questions = design.questions().size()};
  for (const Arm& arm : arms) findings.arms.push_back({.arm = &arm});
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (ended(index)) {
      add_run(findings.arms[index % arms.size()], runs[index]);
    } else {
      ++findings.runs_left;
    }
  }
  const RunScores scores = design.is_scored() ? score_arms(design, runs, findings) : RunScores();
  PairedBootstrap bootstrap;
  for (std::size_t first = 0; first < arms.size(); ++first) {
    for (std::size_t second = first + 1; second < arms.size(); ++second) {
      RunPairs both;
      for (std::size_t row = 0; row < runs.size(); row += arms.size()) {
        if (ended(row + first) && ended(row + second)) {
          both.emplace_back(&runs[row + first], &runs[row + second]);
        }
      }
      findings.pairs.push_back(compare_arms(arms[first], arms[second], both, bootstrap));
      if (design.is_scored()) compare_scores(findings.pairs.back(), both, scores, bootstrap);
    }
  }
  return findings;
}

}  // namespace holdform::study
