#include "analysis/counts.hpp"

namespace holdform::analysis {

namespace {

void add_each(CategoryCounts& counts, CategorySet categories) {
  if (categories.none()) return;
  for (std::size_t index = 0; index < category_count; ++index) {
    if (categories[index]) ++counts[index];
  }
}

template <std::size_t Size>
void add_each(std::array<std::uint64_t, Size>& sums, const std::array<std::uint64_t, Size>& more) {
  for (std::size_t index = 0; index < Size; ++index) sums[index] += more[index];
}

}  // namespace

Attempt summarise(const Verdict& verdict) {
  Attempt attempt{verdict.outcome(), verdict.primary(), verdict.cause()};
  for (const Finding& finding : verdict.findings()) {
    const auto category = std::size_t(finding.category());
    attempt.any.set(category);
    if (finding.hidden()) attempt.hidden.set(category);
  }
  return attempt;
}

void Counts::add(const Attempt& attempt) {
  ++attempts;
  ++outcomes[std::size_t(attempt.outcome)];
  if (attempt.primary) ++primary[std::size_t(*attempt.primary)];
  if (attempt.cause) ++cause[std::size_t(*attempt.cause)];
  add_each(any, attempt.any);
  add_each(hidden, attempt.hidden);
  if (attempt.primary == Category::markdown_wrap && attempt.any.count() == 1) ++fenced_pure;
}

void Counts::merge(const Counts& other) {
  attempts += other.attempts;
  add_each(outcomes, other.outcomes);
  add_each(primary, other.primary);
  add_each(cause, other.cause);
  add_each(any, other.any);
  add_each(hidden, other.hidden);
  fenced_pure += other.fenced_pure;
}

Rate Counts::failure_rate() const {
  return wilson(attempts - of(Outcome::valid), attempts);
}

Rate Counts::residual_rate() const {
  return wilson(attempts - of(Outcome::valid) - of(Outcome::recovered), attempts);
}

}  // namespace holdform::analysis
