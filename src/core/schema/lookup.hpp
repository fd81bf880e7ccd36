// Tables that are filled while a schema compiles, and then only read.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::schema {

inline constexpr std::uint32_t absent = UINT32_MAX;

/// Numbers distinct names from 0, in the order added. It borrows their text.
class NameTable {
 public:
  /// The name's number, new or old.
  std::uint32_t add(std::string_view name);
  /// The name's number, or `absent`.
  [[nodiscard]] std::uint32_t find(std::string_view name) const {
    if (!slots_.empty()) return slots_[slot_of(name)];
    for (std::uint32_t index = 0; index < names_.size(); ++index) {
      if (names_[index] == name) return index;
    }
    return absent;
  }
  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != absent; }

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view name) const;

  std::vector<std::string_view> names_;
  std::vector<std::uint32_t> slots_;  // Empty while scanning the names is quicker.
};

/// Numbers distinct JSON values from 0, in the order added.
class ValueTable {
 public:
  /// The value's number, new or old.
  std::uint32_t add(json::Value value);
  /// The value's number, or `absent`.
  [[nodiscard]] std::uint32_t find(json::Value value) const {
    if (!value.is_string()) return find_other(value);
    const std::uint32_t index = strings_.find(value.string());
    return index == absent ? absent : string_numbers_[index];
  }
  [[nodiscard]] std::span<const json::Value> values() const { return values_; }

 private:
  [[nodiscard]] std::uint32_t find_other(json::Value value) const;

  std::vector<json::Value> values_;
  NameTable strings_;
  std::vector<std::uint32_t> string_numbers_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> others_;
};

}  // namespace holdform::schema
