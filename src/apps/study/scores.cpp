#include "study/scores.hpp"

#include <map>
#include <utility>

#include "accuracy/scorer.hpp"

namespace holdform::study {

std::optional<RunScore> score_run(const Design& design, const Run& run) {
  const Schema& schema = run.arm->steps.back().plan->answer_types().front().schema;
  json::Document buffer;
  const json::Value expected = design.right_answer(*run.question, schema, buffer);
  if (expected.is_null()) return std::nullopt;
  const bool has_value = run.state == Run::State::completed;
  const auto got = json::Document::parse(has_value ? run.values.back() : "null");
  accuracy::Scorer scorer(schema);
  const statistics::Scorecard& card =
      scorer.score(has_value ? std::optional(got.root()) : std::nullopt, expected);
  return RunScore{card.values, card.is_perfect()};
}

statistics::Accuracy accuracy_of(const std::vector<RunScore>& scores) {
  statistics::Accuracy accuracy{.records = scores.size()};
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> alike;
  for (const RunScore& score : scores) {
    accuracy.values.add(score.values);
    accuracy.perfect += std::uint64_t(score.is_perfect);
    if (score.values.all() > 0) ++alike[{score.values.right, score.values.all()}];
  }
  std::vector<statistics::Clusters> clusters;
  clusters.reserve(alike.size());
  for (const auto& [ratio, times] : alike) clusters.push_back({ratio.first, ratio.second, times});
  accuracy.rate = statistics::cluster_bootstrap(clusters);
  accuracy.perfect_rate = statistics::wilson(accuracy.perfect, accuracy.records);
  return accuracy;
}

}  // namespace holdform::study
