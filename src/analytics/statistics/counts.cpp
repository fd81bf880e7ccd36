#include "statistics/counts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "statistics/random.hpp"

namespace holdform::statistics {

namespace {

/// All that a rate asks of an attempt.
struct RateKind {
  Label primary;
  bool has_value;
  /// 0, 1, or 2 for a later attempt and one without a number.
  std::uint8_t number;
  std::uint8_t unused = 0;
};

bool any_attempt(RateKind /*kind*/) {
  return true;
}

bool is_failure(RateKind kind) {
  return kind.primary != Label::none;
}

bool is_residual(RateKind kind) {
  return !kind.has_value;
}

bool is_fence(Label label) {
  return label == label_of(Category::markdown_wrap) ||
         label == label_of(PaperCategory::markdown_wrap);
}

/// The clusters of a group. Those with the same attempts are kept once, so a million cost little.
class Sample {
 public:
  Sample(Ledger& questions, const std::map<std::uint32_t, std::uint64_t>& loners,
         Counts::KnownRates& known)
      : clustered_(!questions.empty()), known_(known) {
    for (const auto& [kind, count] : loners) profiles_[{{kind, 1}}] += count;
    Profile profile;
    questions.for_each_owner([&](std::span<const Ledger::Entry> entries) {
      profile.clear();
      for (const Ledger::Entry& entry : entries) profile.emplace_back(entry.kind, entry.count);
      ++profiles_[profile];
    });
  }

  [[nodiscard]] std::uint64_t clusters() const {
    std::uint64_t count = 0;
    for (const auto& [profile, times] : profiles_) count += times;
    return clustered_ ? count : 0;
  }

  [[nodiscard]] Rate rate(auto is_hit, auto is_trial) const {
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> alike;
    Clusters sum;
    for (const auto& [profile, times] : profiles_) {
      Clusters one;
      for (const auto& [bits, count] : profile) {
        const auto kind = std::bit_cast<RateKind>(bits);
        if (!is_trial(kind)) continue;
        one.trials += count;
        if (is_hit(kind)) one.hits += count;
      }
      alike[{one.hits, one.trials}] += times;
      sum.hits += one.hits * times;
      sum.trials += one.trials * times;
    }
    if (!clustered_) return wilson(sum.hits, sum.trials);

    std::vector<Clusters> kinds;
    kinds.reserve(alike.size());
    for (const auto& [ratio, times] : alike) kinds.push_back({ratio.first, ratio.second, times});
    const auto [place, is_new] = known_.try_emplace(std::move(kinds));
    if (is_new) place->second = cluster_bootstrap(place->first);
    return place->second;
  }

 private:
  using Profile = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  std::map<Profile, std::uint64_t> profiles_;
  bool clustered_;
  Counts::KnownRates& known_;
};

}  // namespace

void Counts::add(const Attempt& attempt) {
  const Summary& summary = attempt.summary;
  ++outcomes_[std::size_t(summary.outcome)];
  if (attempt.spend.is_known()) spending_.add(attempt);
  const auto number = std::min<std::size_t>(attempt.number.value_or(2), 2);
  if (number < numbered_.size()) ++numbered_[number];
  const auto kind = std::bit_cast<std::uint32_t>(
      RateKind{summary.primary, summary.has_value(), std::uint8_t(number)});
  if (attempt.question.empty()) {
    ++loners_[kind];
  } else {
    questions_.add({fingerprint(attempt.question), kind, 1});
  }
  if (summary.outcome == Outcome::valid && summary.any.none()) return;

  if (summary.primary != Label::none) ++labels_[summary.primary].primary;
  if (summary.cause != Label::none) ++labels_[summary.cause].cause;
  static_assert(label_count <= 64);
  for (auto rest = (summary.any | summary.hidden).to_ullong(); rest != 0; rest &= rest - 1) {
    const auto label = std::size_t(std::countr_zero(rest));
    if (summary.any[label]) ++labels_[Label(label)].any;
    if (summary.hidden[label]) ++labels_[Label(label)].hidden;
  }
  if (is_fence(summary.primary) && summary.any.count() == 1 && summary.hidden.none())
    ++fenced_pure_;
}

void Counts::merge(const Counts& other) {
  for (std::size_t at = 0; at < outcomes_.size(); ++at) outcomes_[at] += other.outcomes_[at];
  for (std::size_t at = 0; at < numbered_.size(); ++at) numbered_[at] += other.numbered_[at];
  for (const auto& [label, more] : other.labels_) {
    Occurrences& sum = labels_[label];
    sum.primary += more.primary;
    sum.cause += more.cause;
    sum.any += more.any;
    sum.hidden += more.hidden;
  }
  fenced_pure_ += other.fenced_pure_;
  spending_.merge(other.spending_);
  questions_.merge(other.questions_);
  for (const auto& [kind, count] : other.loners_) loners_[kind] += count;
}

Group Counts::finish(bool from_zero, KnownRates& known) {
  const Sample sample(questions_, loners_, known);
  Group group{.attempts = std::accumulate(outcomes_.begin(), outcomes_.end(), std::uint64_t{0}),
              .outcomes = outcomes_,
              .clusters = sample.clusters(),
              .failure_rate = sample.rate(is_failure, any_attempt),
              .residual_rate = sample.rate(is_residual, any_attempt),
              .fenced_pure = fenced_pure_};
  group.money = spending_.finish(group.attempts);
  const std::size_t first = from_zero ? 0 : 1;
  if (numbered_[first] > 0) {
    const auto is_first = [&](RateKind kind) { return kind.number == first; };
    group.first = {numbered_[first], sample.rate(is_failure, is_first),
                   sample.rate(is_residual, is_first)};
  }
  for (const auto& [label, found] : labels_) {
    const auto leads = [wanted = label](RateKind kind) { return kind.primary == wanted; };
    group.categories.push_back({std::string(name(label)), found.primary, found.cause, found.any,
                                found.hidden, sample.rate(leads, any_attempt),
                                sample.rate(leads, is_failure)});
    if (is_fence(label)) group.fenced_compound = found.primary - fenced_pure_;
  }
  std::stable_sort(group.categories.begin(), group.categories.end(),
                   [](const CategoryRow& left, const CategoryRow& right) {
                     return std::tie(left.primary, left.any) > std::tie(right.primary, right.any);
                   });
  return group;
}

// Flattened, as it runs for every record and is little but comparisons of short strings.
[[gnu::flatten]] void GroupCounts::add(const GroupKey& key, const Attempt& attempt) {
  groups_[key].add(attempt);
}

void GroupCounts::merge(const GroupCounts& other) {
  for (const auto& [key, counts] : other.groups_) groups_[key].merge(counts);
}

GroupCounts::Finished GroupCounts::finish() {
  Counts sum;
  for (const auto& [key, counts] : groups_) sum.merge(counts);
  Counts::KnownRates known;
  const bool from_zero = sum.counts_from_zero();
  Finished finished{sum.finish(from_zero, known)};
  for (auto& [key, counts] : groups_) {
    finished.groups.push_back(counts.finish(from_zero, known));
    finished.groups.back().key = key;
  }
  return finished;
}

}  // namespace holdform::statistics
