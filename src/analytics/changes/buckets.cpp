#include "changes/buckets.hpp"

namespace holdform::changes {

std::int64_t wider(std::int64_t width) {
  for (const std::int64_t round : {5, 15, 30, 60, 300, 900, 1800, 3600, 7200, 21'600}) {
    if (width < round) return round;
  }
  return 2 * width;
}

void Usage::merge(const Usage& other) {
  first = std::min(first, other.first);
  last = std::max(last, other.last);
  series.merge(other.series);
}

void Buckets::add(std::int64_t time, const Bucket& attempt, std::span<const Trait> traits) {
  const std::int64_t start = time - time % width_;
  all_.add(start, attempt);
  for (const Trait& trait : traits) {
    Usage* const usage = traits_.find(trait.field, trait.value);
    if (usage == nullptr) continue;
    usage->first = std::min(usage->first, time);
    usage->last = std::max(usage->last, time);
    usage->series.add(start, attempt.count);
  }
  while (all().size() > most_buckets) widen(wider(width_));
}

void Buckets::merge(const Buckets& other) {
  all_.merge(other.all_);
  traits_.merge(other.traits_);
  if (width_ != other.width_) widen(std::max(width_, other.width_));
  while (all().size() > most_buckets) widen(wider(width_));
}

void Buckets::forget_questions() {
  constexpr std::uint64_t many = ~std::uint64_t{0};
  for (const auto& [start, bucket] : all()) {
    all_.add(start, {{}, many, bucket.count.lost > 0 ? many : 0});
  }
}

void Buckets::widen(std::int64_t width) {
  width_ = width;
  all_.widen(width);
  traits_.update([&](Usage& usage) { usage.series.widen(width); });
}

}  // namespace holdform::changes
