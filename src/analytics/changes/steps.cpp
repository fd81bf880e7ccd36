// The range whose rate differs most from that of the rest of its stretch is cut out, and the parts
// are searched in turn. That finds a deploy and its rollback together, where neither alone stands
// out.
//
// Calls are not independent: a hard question fails at every retry and in every repeat. So the
// evidence for a range is divided by the spread that the log itself shows between neighbouring
// blocks, and must survive the loss of the bucket that gives most of it. The thresholds come from
// the simulation that docs/analyze/changes.md describes.
#include "changes/steps.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "changes/shape.hpp"

namespace holdform::changes {

namespace {

constexpr std::size_t most_steps = 40;
constexpr double threshold_of_step = 15;
constexpr double threshold_of_range = 20;
constexpr int fewest_questions = 5;

/// A bucket with far more calls than those around it probably holds one job's repeats.
Sums weighted(const Buckets& buckets) {
  constexpr std::size_t neighbours = 8;
  const auto& all = buckets.all();
  Sums sums;
  std::vector<std::uint64_t> sizes;
  for (std::size_t at = 0; at < all.size(); ++at) {
    sizes.clear();
    const std::size_t end = std::min(at + neighbours + 1, all.size());
    for (std::size_t near = at - std::min(at, neighbours); near < end; ++near) {
      sizes.push_back(all[near].second.count.attempts);
    }
    std::sort(sizes.begin(), sizes.end());
    const Trials own = trials_of(all[at].second.count);
    const std::uint64_t busy = sizes[sizes.size() * 3 / 4];
    const double size = own.size > 2 * double(busy) ? double(busy) : own.size;
    sums.append({size, size * own.rate()});
  }
  return sums;
}

class StepSearch {
 public:
  explicit StepSearch(const Buckets& buckets)
      : buckets_(buckets), sums_(weighted(buckets)), bounds_{0, sums_.size()} {
    const double attempts = sums_.of({0, sums_.size()}).size;
    reach_ = std::max(attempts / 128, std::min(48.0, attempts / 24));
    questions_needed_ = std::min(fewest_questions, std::popcount(sum({0, sums_.size()}).asked) / 4);
    if (questions_needed_ == fewest_questions) least_spread_ = losses_a_question();
  }

  Steps run() && {
    // A new step lowers the spread, so a stretch that gave nothing gets another turn.
    for (std::size_t known = 0; known < bounds_.size();) {
      known = bounds_.size();
      for (std::size_t at = known - 1; at > 0 && bounds_.size() < most_steps; --at) {
        split({bounds_[at - 1], bounds_[at]});
      }
    }
    settle();
    const double spread = spread_at(reach_, bounds_);
    return {std::move(bounds_), std::move(sums_), spread};
  }

 private:
  void split(Range stretch) {
    if (stretch.size() < 2) return;
    const std::size_t cut = best_step(sums_, stretch).moving.begin;
    std::vector<Range> candidates = {{stretch.begin, cut}};
    if (const auto inner = best_inner(stretch)) candidates.push_back(*inner);
    std::optional<Range> best;
    double best_margin = 0;
    for (const Range range : candidates) {
      const double margin = margin_of(range, stretch);
      if (margin <= best_margin) continue;
      best = range;
      best_margin = margin;
    }
    if (best) bounds_ = bounds_with(*best);
  }

  [[nodiscard]] std::optional<Range> best_inner(Range stretch) const {
    const Trials whole = sums_.of(stretch);
    std::optional<Range> best;
    double best_fit = whole.fit();
    for (std::size_t size = 1; size + 2 <= stretch.size(); size += size / 8 + 1) {
      for (auto begin = stretch.begin + 1; begin + size < stretch.end; begin += size / 16 + 1) {
        const Trials inside = sums_.of({begin, begin + size});
        const double fit = inside.fit() + (whole - inside).fit();
        if (fit <= best_fit) continue;
        best = {begin, begin + size};
        best_fit = fit;
      }
    }
    return best;
  }

  /// By how much the evidence that `range` differs from the rest of `stretch` passes chance.
  [[nodiscard]] double margin_of(Range range, Range stretch) const {
    const Trials inside = sums_.of(range);
    const Trials outside = sums_.of(stretch) - inside;
    const bool is_worse = inside.rate() > outside.rate();
    const std::vector<Range> worse =
        is_worse ? std::vector{range}
                 : std::vector<Range>{{stretch.begin, range.begin}, {range.end, stretch.end}};
    std::uint64_t failed = 0;
    for (const Range part : worse) failed |= sum(part).failed;
    if (std::popcount(failed) < questions_needed_) return -1;

    const Trials high = is_worse ? inside : outside;
    const Trials low = is_worse ? outside : inside;
    const Trials lasting = high - worst_bucket(worse, low.rate());
    if (lasting.rate() <= low.rate()) return -1;
    const double smaller = std::min(inside.size, outside.size);
    const double spread = spread_at(std::min(smaller, reach_), bounds_with(range));
    // There are many more short ranges than long ones in which chance might look like a change.
    const double places = sums_.of({0, sums_.size()}).size / (2 * smaller);
    const double threshold = range.begin == stretch.begin
                                 ? threshold_of_step + std::log(places)
                                 : threshold_of_range + 2 * std::log(places);
    return gain(lasting, low) / spread - threshold;
  }

  /// Of a bucket that is a large part of the log, such as a day, only `reach_` attempts.
  [[nodiscard]] Trials worst_bucket(const std::vector<Range>& ranges, double usual) const {
    const auto excess = [&](Trials trials) { return trials.hits - trials.size * usual; };
    Trials worst;
    for (const Range range : ranges) {
      for (std::size_t at = range.begin; at < range.end; ++at) {
        const Trials bucket = sums_.at(at);
        const double size = std::min(bucket.size, reach_);
        const Trials part{size, size * bucket.rate()};
        if (excess(part) > excess(worst)) worst = part;
      }
    }
    return worst;
  }

  /// From the differences between neighbouring blocks, which a slow trend hardly touches.
  [[nodiscard]] double spread_at(double block_size, const std::vector<std::size_t>& bounds) const {
    struct Block {
      double size = 0;
      double excess = 0;
      double variance = 0;
    };
    std::vector<Block> blocks(1);
    for (std::size_t index = 1; index < bounds.size(); ++index) {
      const double rate = sums_.of({bounds[index - 1], bounds[index]}).rate();
      for (std::size_t at = bounds[index - 1]; at < bounds[index]; ++at) {
        if (blocks.back().size >= block_size) blocks.emplace_back();
        const Trials bucket = sums_.at(at);
        blocks.back().size += bucket.size;
        blocks.back().excess += bucket.hits - bucket.size * rate;
        blocks.back().variance += bucket.size * rate * (1 - rate);
      }
    }
    double seen = 0;
    double expected = 0;
    for (std::size_t at = 1; at < blocks.size(); ++at) {
      seen += std::pow(blocks[at].excess - blocks[at - 1].excess, 2);
      expected += blocks[at].variance + blocks[at - 1].variance;
    }
    // An estimate from few blocks may well be too low.
    const double caution = 1 + 8 / double(blocks.size());
    return expected > 0 ? std::max(least_spread_, caution * seen / expected) : least_spread_;
  }

  /// How often a question that fails does so within a short time. Those losses are as good as one.
  [[nodiscard]] double losses_a_question() const {
    double losses = 0;
    double weighted_repeats = 0;
    for (Range block; block.end < sums_.size(); block.begin = block.end) {
      while (block.end < sums_.size() && sums_.of(block).size < 4 * reach_) ++block.end;
      const double lost = sums_.of(block).hits;
      const int bits = std::popcount(sum(block).failed);
      if (bits == 0) continue;
      // Questions may share a bit, and nearly all bits stand for any large number.
      const double questions = bits > 56 ? lost : -64 * std::log1p(-bits / 64.0);
      losses += lost;
      weighted_repeats += lost * lost / questions;
    }
    return losses > 0 ? std::max(1.0, weighted_repeats / losses) : 1;
  }

  /// Moves each step to its best place between its neighbours, and drops those that they explain.
  void settle() {
    for (std::size_t at = 1; at + 1 < bounds_.size();) {
      const Range around{bounds_[at - 1], bounds_[at + 1]};
      const std::size_t cut = bounds_[at] = best_step(sums_, around).moving.begin;
      const double evidence = gain(sums_.of({around.begin, cut}), sums_.of({cut, around.end}));
      if (evidence >= threshold_of_step * spread_at(reach_, bounds_)) {
        ++at;
      } else {
        bounds_.erase(bounds_.begin() + std::ptrdiff_t(at));
        at = 1;
      }
    }
  }

  [[nodiscard]] std::vector<std::size_t> bounds_with(Range range) const {
    std::vector<std::size_t> bounds = bounds_;
    for (const std::size_t bound : {range.begin, range.end}) {
      const auto at = std::lower_bound(bounds.begin(), bounds.end(), bound);
      if (*at != bound) bounds.insert(at, bound);
    }
    return bounds;
  }

  [[nodiscard]] Bucket sum(Range range) const {
    Bucket whole;
    for (std::size_t at = range.begin; at < range.end; ++at) whole += buckets_.all()[at].second;
    return whole;
  }

  const Buckets& buckets_;
  Sums sums_;
  std::vector<std::size_t> bounds_;
  /// Attempts that are further apart than this many are taken to be independent.
  double reach_ = 0;
  double least_spread_ = 1;
  /// A log that only ever asks a few questions cannot show more.
  int questions_needed_ = 0;
};

}  // namespace

Steps find_steps(const Buckets& buckets) {
  return StepSearch(buckets).run();
}

}  // namespace holdform::changes
