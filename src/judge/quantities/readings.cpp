#include "quantities/readings.hpp"

#include <algorithm>
#include <utility>

namespace holdform::quantities {

std::size_t Readings::slot_of(const Reading& reading) const {
  std::uint64_t hash = static_cast<std::uint64_t>(reading.kind);
  for (const auto part : {std::uint64_t(reading.detail), reading.first, reading.second}) {
    hash = (hash ^ part) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 29;
  }
  const std::size_t last = slots_.size() - 1;
  std::size_t slot = hash & last;
  while (slots_[slot] != 0 && distinct_[slots_[slot] - 1] != reading) slot = (slot + 1) & last;
  return slot;
}

void Readings::add(const Reading& reading, Span place) {
  if (distinct_.size() * 2 >= slots_.size()) {
    slots_.assign(slots_.size() * 4, 0);
    for (std::uint32_t at = 0; at < distinct_.size(); ++at) slots_[slot_of(distinct_[at])] = at + 1;
  }
  std::uint32_t& number = slots_[slot_of(reading)];
  if (number == 0) {
    distinct_.push_back(reading);
    number = static_cast<std::uint32_t>(distinct_.size());
  }
  added_.push_back({number - 1, place});
}

void Readings::close() {
  ranges_.resize(distinct_.size());
  for (const Added& added : added_) ++ranges_[added.reading].end;
  std::uint32_t start = 0;
  for (Span& range : ranges_) start += std::exchange(range, {start, start}).end;
  places_.resize(added_.size());
  for (const Added& added : added_) places_[ranges_[added.reading].end++] = added.place;
  added_ = std::vector<Added>();

  for (Span& range : ranges_) {
    const auto places = std::span(places_).subspan(range.begin, range.end - range.begin);
    const auto order = [](Span place) { return std::pair(place.begin, place.end); };
    if (!std::ranges::is_sorted(places, {}, order)) std::ranges::sort(places, {}, order);
    const auto same_start = [](Span left, Span right) { return left.begin == right.begin; };
    const auto end = std::unique(places.begin(), places.end(), same_start);
    range.end = range.begin + static_cast<std::uint32_t>(end - places.begin());
  }
}

std::span<const Span> Readings::find(const Reading& reading) const {
  const std::uint32_t number = slots_[slot_of(reading)];
  if (number == 0) return {};
  const Span range = ranges_[number - 1];
  return std::span(places_).subspan(range.begin, range.end - range.begin);
}

}  // namespace holdform::quantities
