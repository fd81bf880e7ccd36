#include "schema/lookup.hpp"

#include <bit>

#include "json/compare.hpp"

namespace holdform::schema {

namespace {
constexpr std::size_t most_names_scanned = 12;
}

std::size_t NameTable::slot_of(std::string_view name) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot] != absent && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
  return slot;
}

std::uint32_t NameTable::add(std::string_view name) {
  if (const std::uint32_t known = find(name); known != absent) return known;
  const auto number = static_cast<std::uint32_t>(names_.size());
  names_.reserve(most_names_scanned);
  names_.push_back(name);
  if (names_.size() <= most_names_scanned) return number;

  std::uint32_t unplaced = number;
  if (slots_.size() < 2 * names_.size()) {
    slots_.assign(std::bit_ceil(4 * names_.size()), absent);
    unplaced = 0;
  }
  for (; unplaced <= number; ++unplaced) slots_[slot_of(names_[unplaced])] = unplaced;
  return number;
}

std::uint32_t ValueTable::add(json::Value value) {
  if (const std::uint32_t known = find(value); known != absent) return known;
  const auto number = static_cast<std::uint32_t>(values_.size());
  values_.push_back(value);
  if (value.is_string()) {
    strings_.add(value.string());
    string_numbers_.push_back(number);
  } else {
    others_.emplace(json::hash(value), number);
  }
  return number;
}

std::uint32_t ValueTable::find_other(json::Value value) const {
  if (others_.empty()) return absent;
  for (auto [entry, end] = others_.equal_range(json::hash(value)); entry != end; ++entry) {
    if (values_[entry->second] == value) return entry->second;
  }
  return absent;
}

}  // namespace holdform::schema
