// A value accounts for a change if the other calls show little of it, and if either its own calls
// fail more than the others at the same time, or it took the log over just when the rate moved.
#include "changes/suspects.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

namespace holdform::changes {

namespace {

/// Accounts whose gains are this close are equally good.
constexpr double slight_gain = 3;

/// One side of a change: the calls with a value, and the others.
struct Parts {
  Trials own;
  Trials rest;

  Parts(Count all, Count with) : own(trials_of(with)), rest(trials_of(all - with)) {}
  [[nodiscard]] Trials all() const { return own + rest; }
  [[nodiscard]] double share() const { return own.size / all().size; }
};

struct Weight {
  double gain = 0;
  bool changed_itself = false;
};

/// A field such as "json_found" is set by the failure, and goes with it at all times.
bool restates_failure(const Parts& high, const Parts& low) {
  if (high.rest.size == 0 || high.share() < 1.5 * low.share()) return false;
  const bool holds_every_loss = high.rest.hits + low.rest.hits == 0 && low.own.hits > 0;
  return holds_every_loss || (high.own + low.own).rate() > 0.95;
}

std::optional<Weight> weigh(const Parts& high, const Parts& low, double spread) {
  const double rise = high.all().rate() - low.all().rate();
  const bool rest_rose = gain(high.rest, low.rest) > 6 * spread &&
                         (1 - high.share()) * (high.rest.rate() - low.rest.rate()) > rise / 3;
  if (rest_rose || high.own.rate() <= (high.rest + low.rest).rate()) return std::nullopt;

  const double by_time = gain(high.all(), low.all()) / spread;
  const double by_value = gain(high.own + low.own, high.rest + low.rest) / spread;
  const double by_own_rate = gain(high.own, low.own) / spread;
  const bool stands_out = gain(high.own, high.rest) / spread > clear_gain;
  const double from_share = (high.share() - low.share()) * (low.own.rate() - low.rest.rate());
  const double from_rate = high.share() * (high.own.rate() - low.own.rate());
  const bool is_new = low.share() < high.share() / 10;
  if (!is_new && by_own_rate > 6 && from_rate > from_share) {
    const bool accounts = stands_out && from_rate > rise / 2;
    return accounts ? std::optional(Weight{by_value + by_own_rate - slight_gain, true})
                    : std::nullopt;
  }
  const double from_value =
      (high.share() - low.share()) * (high.own.rate() - (high.rest + low.rest).rate());
  const bool took_over =
      high.share() - low.share() > 0.5 && by_value > std::max(by_time - 10, 0.7 * by_time);
  const bool accounts = (stands_out || took_over) && from_value > rise / 2;
  return accounts ? std::optional(Weight{by_value, false}) : std::nullopt;
}

}  // namespace

Suspects::Suspects(const Buckets& buckets, double spread) : buckets_(buckets), spread_(spread) {
  buckets.traits().for_each(
      [&](const std::string& field, const std::string& value, const Usage& usage) {
        suspects_.push_back({&field, &value, &usage, role_of(field)});
      });
}

std::optional<Account> Suspects::account_for(Sides sides) const {
  // Where every day has its release, the one that broke it is in use only near the change.
  const auto evidence = [&] {
    return gain(trials_of(count(sides.before)), trials_of(count(sides.after))) / spread_;
  };
  do {
    if (auto account = best_account(sides)) return account;
    if (std::max(sides.before.size(), sides.after.size()) == 1) break;
    const std::size_t half = std::max(sides.before.size(), sides.after.size()) / 2;
    sides.before.begin = sides.before.end - std::min(half, sides.before.size());
    sides.after.end = sides.after.begin + std::min(half, sides.after.size());
  } while (evidence() > 2 * clear_gain);
  return std::nullopt;
}

std::optional<Account> Suspects::best_account(Sides sides) const {
  const bool is_rise = count(sides.after).rate() > count(sides.before).rate();
  const Range worse = is_rise ? sides.after : sides.before;
  const Range better = is_rise ? sides.before : sides.after;
  const Count all_worse = count(worse);
  const Count all_better = count(better);
  std::vector<std::pair<const Suspect*, Weight>> found;
  double most = 0;
  for (const Suspect& suspect : suspects_) {
    const Parts high(all_worse, count(suspect, worse));
    const Parts low(all_better, count(suspect, better));
    if (suspect.role == Role::unknown && restates_failure(high, low)) continue;
    if (const auto weight = weigh(high, low, spread_)) {
      found.emplace_back(&suspect, *weight);
      most = std::max(most, weight->gain);
    }
  }
  // The buckets in which a change falls blur the gains by a share of their size.
  std::erase_if(found,
                [&](const auto& one) { return one.second.gain < 0.99 * most - slight_gain; });
  if (found.empty()) return std::nullopt;
  std::stable_sort(found.begin(), found.end(), [](const auto& left, const auto& right) {
    return left.first->role > right.first->role;
  });
  const auto& [culprit, weight] = found.front();
  Account account{culprit, weight.changed_itself, sides};
  // A logger may keep one value under several names.
  std::set<std::string_view> seen = {*culprit->field, *culprit->value};
  for (const auto& other : found) {
    if (seen.insert(*other.first->value).second && seen.insert(*other.first->field).second) {
      account.alike.push_back(*other.first->field);
    }
  }
  return account;
}

const Suspect* Suspects::counterpart(const Suspect& culprit, Range worse, Range better) const {
  const auto all_worse = double(count(worse).attempts);
  const auto all_better = double(count(better).attempts);
  const auto shares = [&](const Suspect& suspect) {
    return std::pair(double(count(suspect, worse).attempts) / all_worse,
                     double(count(suspect, better).attempts) / all_better);
  };
  const auto [culprit_high, culprit_low] = shares(culprit);
  for (const Suspect& other : suspects_) {
    if (other.field != culprit.field) continue;
    const auto [high, low] = shares(other);
    if (high < low / 10 && low > (culprit_high - culprit_low) / 2) return &other;
  }
  return nullptr;
}

Explanation Suspects::explain(const Account& account, Sides sides) const {
  const bool is_rise = count(sides.after).rate() > count(sides.before).rate();
  const Range worse = is_rise ? account.sides.after : account.sides.before;
  const Range better = is_rise ? account.sides.before : account.sides.after;
  const Suspect* named = account.culprit;
  Explanation why{.field = *named->field, .alike = account.alike};
  const Parts high(count(worse), count(*named, worse));
  const Parts low(count(better), count(*named, better));
  if (account.changed_itself) {
    why.how = is_rise ? How::worsened : How::improved;
  } else if (low.share() > high.share() / 50) {
    why.how = is_rise ? How::grew : How::shrank;
  } else if (const Suspect* other = counterpart(*named, worse, better)) {
    if (!is_rise) std::swap(named, other);
    why.replaced = *other->value;
  } else if (!is_rise) {
    why.how = How::vanished;
  }
  why.value = *named->value;
  why.before = count(*named, sides.before);
  why.after = count(*named, sides.after);
  return why;
}

Sums Suspects::shares_of(const Suspect& suspect) const {
  Sums shares;
  for (std::size_t at = 0; at < buckets_.all().size(); ++at) {
    shares.append(
        {double(count({at, at + 1}).attempts), double(count(suspect, {at, at + 1}).attempts)});
  }
  return shares;
}

Count Suspects::count(Range range) const {
  Count sum;
  for (std::size_t at = range.begin; at < range.end; ++at) sum += buckets_.all()[at].second.count;
  return sum;
}

Count Suspects::count(const Suspect& suspect, Range range) const {
  const std::int64_t first = buckets_.all()[range.begin].first;
  const std::int64_t last = buckets_.all()[range.end - 1].first;
  const auto& entries = suspect.usage->series.entries();
  auto at = std::partition_point(entries.begin(), entries.end(),
                                 [&](const auto& entry) { return entry.first < first; });
  Count sum;
  for (; at != entries.end() && at->first <= last; ++at) sum += at->second;
  return sum;
}

}  // namespace holdform::changes
