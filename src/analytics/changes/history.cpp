#include "changes/history.hpp"

#include <bit>
#include <numeric>

#include "changes/find_changes.hpp"
#include "text/wording.hpp"

namespace holdform::changes {

namespace {

constexpr std::size_t most_points = 72;

/// Leaves out a few attempts that lie far from all others, which would squeeze a chart into a line.
std::span<const Series<Bucket>::Entry> without_strays(const Buckets& buckets) {
  const auto& all = buckets.all();
  std::uint64_t attempts = 0;
  for (const auto& entry : all) attempts += entry.second.count.attempts;
  std::size_t first = 0;
  std::size_t last = all.size() - 1;
  for (auto spare = attempts / 100; all[first].second.count.attempts <= spare; ++first) {
    spare -= all[first].second.count.attempts;
  }
  for (auto spare = attempts / 100; all[last].second.count.attempts <= spare; --last) {
    spare -= all[last].second.count.attempts;
  }
  const std::int64_t length = all[last].first - all[first].first + buckets.width();
  while (first > 0 && all[first].first - all[first - 1].first <= length) --first;
  while (last + 1 < all.size() && all[last + 1].first - all[last].first <= length) ++last;
  return std::span(all).subspan(first, last + 1 - first);
}

/// A log with under about 60 prompts may hold their templates, and a bad template is an incident.
bool has_few_questions(const Buckets& buckets) {
  std::uint64_t asked = 0;
  for (const auto& entry : buckets.all()) asked |= entry.second.asked;
  return std::popcount(asked) < 40;
}

void add_points(const Buckets& buckets, Timeline& timeline) {
  const auto shown = without_strays(buckets);
  std::int64_t step = buckets.width();
  while (shown.back().first / step - shown.front().first / step >= std::int64_t(most_points)) {
    step = wider(step);
  }
  Series<Count> series;
  for (const auto& [start, bucket] : shown) series.add(start - start % step, bucket.count);
  for (const auto& [start, count] : series.entries()) timeline.points.push_back({start, count});
  timeline.step = step;
}

}  // namespace

void History::Reading::add(std::optional<std::int64_t> time, const Bucket& attempt,
                           std::span<const Trait> traits) {
  if (is_ruled_out) return;
  if (time) return buckets.add(*time, attempt, traits);
  *this = {true, {}};
}

void History::Reading::merge(const Reading& other) {
  if (other.is_ruled_out) *this = {true, {}};
  if (!is_ruled_out) buckets.merge(other.buckets);
}

void History::add(const Moment& time, std::span<const Trait> traits, bool lost,
                  std::optional<std::uint64_t> question, bool is_prompt) {
  has_prompts_ = has_prompts_ || is_prompt;
  ++by_kind_[std::size_t(time.kind)];
  const std::uint64_t bits = question ? std::uint64_t{1} << (*question % 64) : ~std::uint64_t{0};
  const Bucket attempt{{1, lost ? 1U : 0U}, bits, lost ? bits : 0};
  if (time.kind == Moment::Kind::certain) {
    certain_.add(time.seconds, attempt, traits);
  } else if (time.kind == Moment::Kind::day_or_month) {
    day_first_.add(time.day_first, attempt, traits);
    month_first_.add(time.month_first, attempt, traits);
  }
}

void History::merge(const History& other) {
  for (std::size_t kind = 0; kind < by_kind_.size(); ++kind) by_kind_[kind] += other.by_kind_[kind];
  has_prompts_ = has_prompts_ || other.has_prompts_;
  certain_.merge(other.certain_);
  day_first_.merge(other.day_first_);
  month_first_.merge(other.month_first_);
}

std::optional<Timeline> History::finish(std::uint64_t attempts) const {
  const auto timed = std::accumulate(by_kind_.begin(), by_kind_.end(), std::uint64_t{0});
  if (timed == 0) return std::nullopt;
  Timeline timeline;
  const auto note = [&](std::uint64_t records, const char* why) {
    if (records == 0) return;
    timeline.notes.push_back("The rate over time leaves out " + text::counted(records, "record") +
                             " " + why + ".");
  };
  Buckets buckets = certain_;
  if (day_first_.is_ruled_out != month_first_.is_ruled_out) {
    buckets.merge((day_first_.is_ruled_out ? month_first_ : day_first_).buckets);
  } else {
    note(count(Moment::Kind::day_or_month),
         "with an ambiguous date: the log does not show whether the day or the month comes first. "
         "Write dates as YYYY-MM-DD");
  }
  note(count(Moment::Kind::unreadable),
       "with a time that is neither ISO 8601 nor a count since 1970. --field time=NAME takes "
       "another field");
  note(count(Moment::Kind::implausible), "dated before 1973 or after 2199");
  note(attempts - timed, "without a time");
  if (buckets.all().empty()) return timeline;
  if (has_prompts_ && has_few_questions(buckets)) buckets.forget_questions();
  add_points(buckets, timeline);
  timeline.changes = find_changes(buckets);
  return timeline;
}

}  // namespace holdform::changes
