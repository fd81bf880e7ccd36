#include "advice/cap.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace holdform::advice {
namespace {

constexpr std::uint64_t exact_lengths = 10'000;
/// A value this many times its cap is a runaway, which no cap should be fitted to.
constexpr std::uint64_t runaway_factor = 10;
constexpr std::uint64_t bins_wanted = 36;

std::uint64_t divided_up(std::uint64_t number, std::uint64_t divisor) {
  return (number + divisor - 1) / divisor;
}

/// Rounds up until the significant digits are below `ceiling`.
std::uint64_t rounded_up(std::uint64_t number, std::uint64_t ceiling) {
  std::uint64_t unit = 1;
  while (number / unit >= ceiling) unit *= 10;
  return divided_up(number, unit) * unit;
}

/// By nearest rank.
std::uint64_t percentile(const Cap& cap, std::uint64_t values, std::uint64_t percent) {
  const std::uint64_t rank = divided_up(values * percent, 100);
  std::uint64_t seen = 0;
  for (const auto& [length, count] : cap.lengths) {
    seen += count;
    if (seen >= rank) return std::min(length, cap.longest);
  }
  return cap.longest;
}

/// Bins are counted off from the cap, so that one of them ends on it. Runaways share the last.
std::vector<Histogram::Bin> bins_of(const Cap& cap, std::uint64_t limit) {
  const std::uint64_t ordinary = std::min(cap.longest, (limit + 1) * runaway_factor);
  const std::uint64_t end = std::max(ordinary, limit + limit / 8 + 1);
  const std::uint64_t width = divided_up(end, bins_wanted);
  std::vector<Histogram::Bin> bins{{0, limit % width}};
  while (bins.back().last < end) bins.push_back({bins.back().last + 1, bins.back().last + width});
  bins.back().last = std::max(bins.back().last, cap.longest);

  auto bin = bins.begin();
  for (const auto& [length, count] : cap.lengths) {
    while (std::min(length, cap.longest) > bin->last) ++bin;
    bin->count += count;
  }
  return bins;
}

constexpr std::size_t most_merged_caps = 100;

auto identity_of(const Cap& cap) {
  return std::tie(cap.field, cap.pointer, cap.kind, cap.limit, cap.raisable, cap.pattern,
                  cap.min_length, cap.max_length);
}

}  // namespace

void Cap::count(std::uint64_t length) {
  std::uint64_t kept = length;
  if (length > exact_lengths) {
    kept = rounded_up(length, 1000);
    if (length <= limit) kept = std::min(kept, *limit);
  }
  ++lengths[kept];
  longest = std::max(longest, length);
  if (length > limit && should_pass(length)) longest_raisable = std::max(longest_raisable, length);
}

void Cap::merge(const Cap& other) {
  for (const auto& [length, values] : other.lengths) lengths[length] += values;
  longest = std::max(longest, other.longest);
  longest_raisable = std::max(longest_raisable, other.longest_raisable);
  failed = failed || other.failed;
}

bool Cap::should_pass(std::uint64_t length) const {
  return raisable && divided_up(length, runaway_factor) <= limit;
}

std::optional<std::uint64_t> Cap::advised_limit() const {
  if (longest_raisable == 0) return std::nullopt;
  return rounded_up(longest_raisable, 100);
}

Histogram Cap::histogram(const std::string& schema) const {
  constexpr const char* keywords[] = {"maxLength", "maxItems", "pattern"};
  Histogram result{.schema = schema,
                   .field = field,
                   .keyword = keywords[std::size_t(kind)],
                   .unit = kind == Kind::max_items ? "items" : "characters",
                   .cap = *limit,
                   .advised_cap = advised_limit(),
                   .max = longest,
                   .bins = bins_of(*this, *limit)};
  for (const auto& [length, values] : lengths) {
    result.values += values;
    if (length > *limit) result.over += values;
  }
  result.p50 = percentile(*this, result.values, 50);
  result.p95 = percentile(*this, result.values, 95);
  return result;
}

bool are_same_caps(const std::vector<Cap>& left, const std::vector<Cap>& right) {
  return std::ranges::equal(left, right, {}, identity_of, identity_of);
}

void merge_caps(std::vector<Cap>& sums, const std::vector<Cap>& more) {
  if (are_same_caps(sums, more)) {
    for (std::size_t index = 0; index < more.size(); ++index) sums[index].merge(more[index]);
    return;
  }
  std::vector<Cap> all = std::exchange(sums, {});
  all.insert(all.end(), more.begin(), more.end());
  std::sort(all.begin(), all.end(), [](const Cap& left, const Cap& right) {
    return identity_of(left) < identity_of(right);
  });
  for (Cap& cap : all) {
    if (!sums.empty() && identity_of(sums.back()) == identity_of(cap)) {
      sums.back().merge(cap);
    } else if (sums.size() < most_merged_caps) {
      sums.push_back(std::move(cap));
    }
  }
}

}  // namespace holdform::advice
