// Pydantic makes values up only out of a few forms of input, such as `true` where it wants a
// number. Guarding against them costs a Python call a value, so a Screen first looks whether the
// response has any such form at a place where it matters. Most have none, and need no guards.
// python/holdform/_pydantic/places.py describes a class's places.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::python {

/// Immutable, so threads may share it.
class Screen {
 public:
  struct Result {
    bool needs_guards = false;
    /// The text with quotes around each Decimal that a float would change, if there is one.
    /// Pydantic reads a number through a float, and a string exactly.
    std::optional<std::string> quoted;
  };

  explicit Screen(std::string_view description);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  /// `text` spells `value`.
  [[nodiscard]] Result look_at(json::Value value, std::string_view text) const;

 private:
  /// An index into `places_`. At 0, nothing matters.
  using PlaceId = std::size_t;

  /// What an object must have to be a certain member of a union.
  struct Condition {
    std::string_view key;
    bool is_required = false;
    /// The only values allowed, if it is an array.
    json::Value choices;
  };

  struct Field {
    std::string_view key;
    PlaceId place = 0;
  };

  struct Place {
    /// The forms that need guards here, a bit for each.
    unsigned guarded = 0;
    /// The forms that need a closer look: those, and any that may hold or become something.
    unsigned notable = 0;
    bool is_decimal = false;
    /// In the order of the schema, which a response nearly always keeps.
    std::vector<Field> fields;
    std::unordered_map<std::string_view, std::size_t> field_indices;
    PlaceId other_fields = 0;
    /// An unknown key needs guards if it folds to one of these, as `_folded` does in keys.py.
    std::unordered_set<std::string_view> folded_keys;
    /// Whether an object with only unknown keys needs guards.
    bool may_be_blank = false;
    std::vector<PlaceId> first_items;
    PlaceId other_items = 0;
    bool is_record = false;
    std::vector<Condition> conditions;
    /// Those of a union.
    std::vector<PlaceId> members;
  };

  class Walk;

  json::Document description_;
  std::vector<Place> places_;
  PlaceId root_ = 0;
};

}  // namespace holdform::python
