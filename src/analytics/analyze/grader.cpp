#include "analyze/grader.hpp"

#include <vector>

#include "accuracy/cells.hpp"
#include "diagnose/place_finder.hpp"
#include "diagnose/verdict_state.hpp"
#include "statistics/random.hpp"

namespace holdform::analyze {

namespace {

/// A log may bring a new schema on every line.
constexpr std::size_t most_scorers = 1024;

/// Nothing unless doubts are all that could keep the answer from having a value.
std::optional<std::vector<json::Value>> doubted_values(const Verdict& verdict) {
  const std::optional<json::Value> judged = verdict.state().judged;
  if (!judged) return std::nullopt;
  std::vector<json::Value> doubted;
  diagnosis::PlaceFinder finder(*judged);
  for (const Finding& finding : verdict.findings()) {
    if (finding.category() == Category::ungrounded || finding.category() == Category::disputed) {
      const std::string path = finding.path();
      const auto [reached, rest] = finder.follow(path);
      // A doubt about what the answer lacks is about none of its values.
      if (rest.empty()) doubted.push_back(reached.value);
    } else if (finding.withholds_value()) {
      return std::nullopt;
    }
  }
  return doubted;
}

}  // namespace

const statistics::Grade* Grader::grade(const logs::Record& record,
                                       const statistics::Attempt& attempt) {
  // The last line of a prompt in a batch holds the result, which is all there is of merged parts.
  std::optional<json::Value> merged;
  if (record.is_journal()) {
    const bool is_part = record.field("part").has_value();
    if (is_part) merged = record.field("output_line");
    if (!merged && (is_part || record.field("opinion"))) return nullptr;
  }
  grade_ = {.id = accuracy::id_key(attempt.id ? *attempt.id : record.label("question_id"))};
  const json::Value expected = right_answer(record, *attempt.schema);
  if (attempt.number && !merged) grade_.chain = chain_of(record, attempt, expected);
  if (expected.is_null()) return &grade_;
  if (scorers_.size() > most_scorers) scorers_.clear();
  accuracy::Scorer& scorer =
      scorers_.try_emplace(&attempt.schema->program(), *attempt.schema).first->second;
  if (merged) {
    grade_.card = &scorer.score(merged->find("value"), expected);
  } else {
    score(scorer, record, *attempt.verdict, expected);
  }
  return &grade_;
}

json::Value Grader::right_answer(const logs::Record& record, const Schema& schema) {
  if (job_.expected) {
    const json::Value found = job_.expected->answer(grade_.id, schema, buffers_);
    grade_.is_joined = !found.is_null();
    return found;
  }
  try {
    return accuracy::answer_in_cell(record.field("expected").value_or(json::Value()), schema,
                                    buffers_.answer);
  } catch (const accuracy::BadAnswer&) {
    return {};  // One bad line does not end the analysis of a log. The report counts it.
  }
}

std::uint64_t Grader::chain_of(const logs::Record& record, const statistics::Attempt& attempt,
                               json::Value expected) const {
  if (!attempt.question.empty() || record.field("run_id")) return attempt.chain;
  // Nothing else tells the questions of this model and task apart.
  return statistics::fingerprint(grade_.id.empty() ? json::to_string(expected) : grade_.id,
                                 attempt.chain);
}

void Grader::score(accuracy::Scorer& scorer, const logs::Record& record, const Verdict& verdict,
                   json::Value expected) {
  if (const auto doubted = doubted_values(verdict)) {
    const statistics::Scorecard& card = scorer.score(verdict.state().judged, expected, *doubted);
    const bool is_checked = !doubted->empty() || verdict.state().source ||
                            (record.is_journal() && record.field("with_source"));
    grade_.doubts = {.wrong = card.values.wrong + card.values.invented,
                     .caught = card.doubted.wrong + card.doubted.invented,
                     .right = card.values.right,
                     .cost = card.doubted.right,
                     .withheld = verdict.value() ? 0 : card.values.right,
                     .checked = std::uint64_t(is_checked)};
    grade_.card = &card;
    if (verdict.value()) return;
  }
  grade_.card = &scorer.score(verdict.value(), expected);
}

}  // namespace holdform::analyze
