#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace holdform::statistics {

/// Counts attempts by owner (a question or a chain) and kind, in 16 bytes for each pair that
/// occurs. Entries are appended, and folded together whenever their number has doubled.
class Ledger {
 public:
  struct Entry {
    std::uint64_t owner = 0;
    std::uint32_t kind = 0;
    std::uint32_t count = 0;

    void archive(auto& each) { each(owner, kind, count); }
  };

  void add(Entry entry);
  void merge(const Ledger& other);
  [[nodiscard]] bool empty() const { return entries_.empty(); }

  /// Calls `visit` with the entries of each owner, in the order of their kinds.
  void for_each_owner(auto visit) {
    fold();
    for (auto first = entries_.cbegin(); first != entries_.cend();) {
      auto last = first;
      while (last != entries_.cend() && last->owner == first->owner) ++last;
      visit(std::span<const Entry>(first, last));
      first = last;
    }
  }

  void archive(auto& each) { each(entries_); }

 private:
  void fold();

  std::vector<Entry> entries_;
  std::size_t folded_ = 0;  // So many entries at the start are sorted and distinct.
};

}  // namespace holdform::statistics
