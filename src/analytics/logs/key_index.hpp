// An analysis asks each record for a dozen fields, most of which its log never has. Neighbouring
// records nearly always have the same keys, so what these keys settle is worked out once, in a
// table by the first two letters of a name.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "json/cursor.hpp"
#include "text/ascii.hpp"

namespace holdform::logs {

class KeyIndex {
 public:
  void read(const json::Cursor& record);

  /// The field of that name, or null if no key can give it. Nothing where it takes a search: for a
  /// path, another spelling, or a field that has several names.
  [[nodiscard, gnu::always_inline]] std::optional<json::Value> find(std::string_view name) const {
    if (name.size() < 2 || !text::is_letter(name[0]) || !text::is_letter(name[1])) return {};
    const std::size_t slot = slots_[opening_of(name)];
    if (slot == no_key) return json::Value();
    if (slot == needs_search || keys_[slot - 1].name != name) return {};
    return keys_[slot - 1].value;
  }
  /// As common_fields_in gives them.
  [[nodiscard]] unsigned common_fields() const { return common_fields_; }

 private:
  struct Key {
    std::string name;
    json::Value value;
  };

  static constexpr std::size_t letters = 32;
  // Any other slot holds the number of a key, from 1.
  static constexpr std::uint8_t no_key = 0;
  static constexpr std::uint8_t needs_search = 255;

  /// The same in either case.
  static std::size_t opening_of(std::string_view name) {
    const auto letter = [](char c) { return static_cast<unsigned char>(c) % letters; };
    return letter(name[0]) * letters + letter(name[1]);
  }

  /// False, and the values are of no use, unless `record` has the keys of the last.
  [[nodiscard]] bool take_values(json::Value record);
  void add(std::string_view name, std::size_t number);

  std::vector<Key> keys_;
  std::array<std::uint8_t, letters * letters> slots_{};
  unsigned common_fields_ = 0;
};

}  // namespace holdform::logs
