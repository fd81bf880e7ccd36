#include "statistics/spending.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace holdform::statistics {

namespace {

void put_dearest_first(std::vector<NamedSpend>& rows) {
  std::ranges::stable_sort(rows, std::greater(), [](const NamedSpend& row) {
    return std::pair(row.spend.cost, row.spend.tokens());
  });
}

}  // namespace

void Spending::add(const Attempt& attempt) {
  spent_ += attempt.spend;
  if (!attempt.summary.has_value()) lost_[attempt.summary.cause] += attempt.spend;
}

void Spending::merge(const Spending& other) {
  spent_ += other.spent_;
  for (const auto& [cause, spend] : other.lost_) lost_[cause] += spend;
  for (const auto& [remedy, spend] : other.saved_) saved_[remedy] += spend;
}

std::optional<Money> Spending::finish(std::uint64_t attempts) const {
  if (!spent_.is_known()) return std::nullopt;
  Money money{.spent = spent_,
              .without_tokens = attempts - spent_.with_tokens,
              .without_cost = attempts - spent_.with_cost};
  for (const auto& [cause, spend] : lost_) {
    money.lost += spend;
    money.lost_by_cause.push_back({std::string(name(cause)), spend});
  }
  for (const auto& [remedy, spend] : saved_) {
    money.saved_by_advice.push_back({std::string(advice::kind_of(remedy)), spend});
  }
  put_dearest_first(money.lost_by_cause);
  put_dearest_first(money.saved_by_advice);
  return money;
}

}  // namespace holdform::statistics
