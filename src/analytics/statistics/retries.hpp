#pragma once

#include <optional>
#include <string_view>

#include "statistics/attempt.hpp"
#include "statistics/ledger.hpp"
#include "statistics/report.hpp"

namespace holdform::statistics {

/// Whether `feedback` fails to name the field of an unrecovered finding, as a whole word. A rule is
/// named by its message or by any field that it read. A fault without a field cannot be left out.
[[nodiscard]] bool leaves_out_a_violation(std::string_view feedback, const Verdict& verdict);

/// The retry chains of a log, whose attempts may come in any order.
///
/// Repeated samples of a question share a chain's key, so chains are told apart by counting: of
/// five attempts numbered 1 and two numbered 2, the two likeliest were retried and three ended.
class Chains {
 public:
  void add(const Attempt& attempt);
  void merge(const Chains& other) { attempts_.merge(other.attempts_); }
  [[nodiscard]] std::optional<RetryAudit> finish();

  void archive(auto& each) { each(attempts_); }

 private:
  Ledger attempts_;
};

}  // namespace holdform::statistics
