#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace holdform::automaton {

[[nodiscard]] inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U + 1;
  return hash ^ (hash >> 32);
}

/// Numbers lists of words from 0, in the order in which they are first seen.
class Interner {
 public:
  using Id = std::uint32_t;
  using Words = std::span<const std::uint64_t>;

  Id intern(Words words) {
    Id& slot = slot_of(words);
    if (slot != vacant) return slot;
    const Id id = slot = static_cast<Id>(size());
    words_.insert(words_.end(), words.begin(), words.end());
    first_.push_back(words_.size());
    if (2 * size() > slots_.size()) grow();
    return id;
  }

  [[nodiscard]] std::size_t size() const { return first_.size() - 1; }
  /// Valid until the next list is added.
  [[nodiscard]] Words operator[](Id id) const {
    return {words_.data() + first_[id], words_.data() + first_[id + 1]};
  }

 private:
  static constexpr Id vacant = UINT32_MAX;

  Id& slot_of(Words words) {
    std::uint64_t hash = words.size();
    for (const std::uint64_t word : words) hash = mix(hash, word);
    for (hash = mix(hash, 0);; ++hash) {
      Id& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == vacant) return slot;
      const Words held = (*this)[slot];
      if (std::equal(held.begin(), held.end(), words.begin(), words.end())) return slot;
    }
  }

  void grow() {
    slots_.assign(4 * slots_.size(), vacant);
    for (Id id = 0; id < size(); ++id) slot_of((*this)[id]) = id;
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::size_t> first_{0};
  std::vector<Id> slots_ = std::vector<Id>(64, vacant);
};

}  // namespace holdform::automaton
