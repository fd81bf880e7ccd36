#include "statistics/ledger.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace holdform::statistics {

void Ledger::add(Entry entry) {
  if (entries_.size() == entries_.capacity()) {
    fold();
    entries_.reserve(2 * entries_.size() + 4);
  }
  entries_.push_back(entry);
}

void Ledger::merge(const Ledger& other) {
  for (const Entry& entry : other.entries_) add(entry);
}

void Ledger::fold() {
  const auto before = [](const Entry& left, const Entry& right) {
    return std::pair(left.owner, left.kind) < std::pair(right.owner, right.kind);
  };
  const auto fresh = entries_.begin() + std::ptrdiff_t(folded_);
  std::sort(fresh, entries_.end(), before);
  std::inplace_merge(entries_.begin(), fresh, entries_.end(), before);

  folded_ = 0;
  for (const Entry entry : entries_) {
    Entry* const last = folded_ > 0 ? &entries_[folded_ - 1] : nullptr;
    if (last != nullptr && !before(*last, entry) &&
        entry.count <= std::numeric_limits<std::uint32_t>::max() - last->count) {
      last->count += entry.count;
    } else {
      entries_[folded_++] = entry;
    }
  }
  entries_.resize(folded_);
}

}  // namespace holdform::statistics
