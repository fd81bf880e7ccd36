#pragma once

#include <map>
#include <optional>

#include "accuracy/answers.hpp"
#include "accuracy/scorer.hpp"
#include "analyze/survey.hpp"
#include "logs/record.hpp"
#include "statistics/attempt.hpp"

namespace holdform::analyze {

/// Holds judged records against their right answers. Keep one for each thread.
class Grader {
 public:
  explicit Grader(const Job& job) : job_(job) {}

  /// Lives until the next call. Null if the record is no answer to its question.
  [[nodiscard]] const statistics::Grade* grade(const logs::Record& record,
                                               const statistics::Attempt& attempt);

 private:
  /// Null if it has none.
  [[nodiscard]] json::Value right_answer(const logs::Record& record, const Schema& schema);
  [[nodiscard]] std::uint64_t chain_of(const logs::Record& record,
                                       const statistics::Attempt& attempt,
                                       json::Value expected) const;
  void score(accuracy::Scorer& scorer, const logs::Record& record, const Verdict& verdict,
             json::Value expected);

  const Job& job_;
  std::map<const schema::Program*, accuracy::Scorer> scorers_;
  accuracy::RightAnswers::Buffers buffers_;
  statistics::Grade grade_;
};

}  // namespace holdform::analyze
