#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "json/cursor.hpp"

namespace holdform::logs {

/// Tells which of many names a key is the `same_name` as. Most keys of most records are none of
/// them, and two letters settle that at once.
template <typename Meaning>
class NameTable {
 public:
  using Row = std::pair<Meaning, std::initializer_list<std::string_view>>;

  NameTable() = default;
  NameTable(std::initializer_list<Row> rows) {
    for (const auto& [meaning, names] : rows) {
      for (const std::string_view name : names) add(name, meaning);
    }
  }

  /// `name` must outlive the table.
  void add(std::string_view name, Meaning meaning) {
    buckets_[bucket_of(name)].emplace_back(name, meaning);
  }

  /// Meaning() if there is none.
  [[nodiscard]] Meaning operator[](std::string_view key) const {
    if (key.empty()) return {};
    for (const auto& [name, meaning] : buckets_[bucket_of(key)]) {
      if (json::same_name(name, key)) return meaning;
    }
    return {};
  }

 private:
  static std::size_t bucket_of(std::string_view name) {
    const auto letter = [](char c) { return static_cast<unsigned char>(c) % 32U; };
    return letter(name.front()) * 32 + letter(name.back());
  }

  std::array<std::vector<std::pair<std::string_view, Meaning>>, 1024> buckets_;
};

}  // namespace holdform::logs
