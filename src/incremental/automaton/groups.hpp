#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace holdform::automaton {

/// Values sorted by a small key, in one allocation.
template <typename Value>
struct Groups {
  /// `each(add)` runs twice, and calls `add(key, value)` for the same entries both times.
  template <typename Each>
  Groups(std::size_t keys, const Each& each) : first(keys + 2) {
    each([&](std::size_t key, const Value&) { ++first[key + 2]; });
    std::partial_sum(first.begin(), first.end(), first.begin());
    values.resize(first.back());
    each([&](std::size_t key, const Value& value) { values[first[key + 1]++] = value; });
    first.pop_back();
  }

  [[nodiscard]] std::span<const Value> operator[](std::size_t key) const {
    return {values.data() + first[key], values.data() + first[key + 1]};
  }

  std::vector<std::uint32_t> first;
  std::vector<Value> values;
};

}  // namespace holdform::automaton
