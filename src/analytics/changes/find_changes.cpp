// Turns steps into changes. A roll-out shows as a staircase, whose steps are joined. And once a
// value explains a change, its use dates the change far better than the losses do.
#include "changes/find_changes.hpp"

#include <cstdlib>
#include <optional>
#include <utility>

#include "changes/shape.hpp"
#include "changes/steps.hpp"
#include "changes/suspects.hpp"

namespace holdform::changes {

namespace {

class ChangeFinder {
 public:
  ChangeFinder(const Buckets& buckets, Steps steps)
      : buckets_(buckets), steps_(std::move(steps)), suspects_(buckets, steps_.spread) {
    for (std::size_t at = 1; at + 1 < steps_.bounds.size(); ++at) {
      moves_.push_back({steps_.bounds[at], steps_.bounds[at]});
    }
  }

  std::vector<Change> run() {
    while (join_next()) {
    }
    std::vector<std::optional<Account>> accounts;
    accounts.reserve(moves_.size());
    for (std::size_t at = 0; at < moves_.size(); ++at) accounts.push_back(place(at));
    std::vector<Change> changes;
    changes.reserve(moves_.size());
    for (std::size_t at = 0; at < moves_.size(); ++at) changes.push_back(change(at, accounts[at]));
    return changes;
  }

 private:
  [[nodiscard]] Sides sides(std::size_t at) const {
    return {{at == 0 ? 0 : moves_[at - 1].end, moves_[at].begin},
            {moves_[at].end, at + 1 == moves_.size() ? steps_.sums.size() : moves_[at + 1].begin}};
  }

  [[nodiscard]] bool is_rise(std::size_t at) const {
    return steps_.sums.of(sides(at).after).rate() > steps_.sums.of(sides(at).before).rate();
  }

  /// Joins the first two neighbours that are one change.
  bool join_next() {
    for (std::size_t at = 0; at + 1 < moves_.size(); ++at) {
      if (is_rise(at) != is_rise(at + 1) || !are_one(at)) continue;
      moves_[at].end = moves_[at + 1].end;
      moves_.erase(moves_.begin() + std::ptrdiff_t(at) + 1);
      return true;
    }
    return false;
  }

  [[nodiscard]] bool are_one(std::size_t at) const {
    const Sides first = sides(at);
    const Sides second = sides(at + 1);
    const auto first_account = suspects_.account_for(first);
    const auto second_account = suspects_.account_for(second);
    if (first_account && second_account) {
      if (first_account->culprit != second_account->culprit) return false;
      if (first_account->changed_itself != second_account->changed_itself) return false;
      if (!first_account->changed_itself) return true;
    }
    double apart = 0;
    for (const Range range :
         {first.before, moves_[at], first.after, moves_[at + 1], second.after}) {
      apart += steps_.sums.of(range).fit();
    }
    const Shape slope = best_slope(steps_.sums, {first.before.begin, second.after.end});
    return slope.fit > apart - 12 * steps_.spread;
  }

  /// Settles where a move begins and ends, and what accounts for it.
  std::optional<Account> place(std::size_t at) {
    const auto span = [](Sides both) { return Range{both.before.begin, both.after.end}; };
    const Shape by_losses = best_shape(steps_.sums, span(sides(at)), steps_.spread);
    if (moves_[at].size() == 0 || by_losses.moving.size() > 0) moves_[at] = by_losses.moving;
    auto account = suspects_.account_for(sides(at));
    if (!account || account->changed_itself) return account;
    const Range within = span(account->sides);
    moves_[at] = best_shape(suspects_.shares_of(*account->culprit), within, steps_.spread).moving;
    account->sides = {{within.begin, moves_[at].begin}, {moves_[at].end, within.end}};
    return account;
  }

  [[nodiscard]] Change change(std::size_t at, const std::optional<Account>& account) const {
    const Range move = moves_[at];
    Change found{.at = buckets_.all()[move.begin].first,
                 .before = suspects_.count(sides(at).before),
                 .after = suspects_.count(sides(at).after)};
    if (move.size() > 0) found.until = buckets_.all()[move.end].first;
    if (!account) return found;
    found.explained_by = suspects_.explain(*account, sides(at));
    if (account->changed_itself) return found;

    // The culprit's first or last call is exact, if it belongs to this change.
    const Usage& usage = *account->culprit->usage;
    const std::int64_t edge = found.is_rise() ? usage.first : usage.last;
    std::int64_t& time = found.until && !found.is_rise() ? *found.until : found.at;
    const std::int64_t end = found.until.value_or(found.at);
    const std::int64_t slack = (end - found.at) / 3 + buckets_.width();
    if (std::abs(edge - time) < slack) time = edge;
    return found;
  }

  const Buckets& buckets_;
  Steps steps_;
  Suspects suspects_;
  /// For each change, the buckets in which the rate moves. At least one lies between two of them.
  std::vector<Range> moves_;
};

}  // namespace

std::vector<Change> find_changes(const Buckets& buckets) {
  if (buckets.all().size() < 2) return {};
  return ChangeFinder(buckets, find_steps(buckets)).run();
}

}  // namespace holdform::changes
