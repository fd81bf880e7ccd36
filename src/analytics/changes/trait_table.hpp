#pragma once

#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

namespace holdform::changes {

/// `Counts` for each value of each field that has few. Both limits are such that what is left out
/// stays out, so the table does not depend on the order of the records or on how they were split.
template <typename Counts>
class TraitTable {
 public:
  static constexpr std::size_t most_fields = 200;
  static constexpr std::size_t most_values = 64;

  /// Null if the field is left out.
  [[nodiscard]] Counts* find(std::string_view name, const std::string& value) {
    Field* const field = find_field(name);
    if (field == nullptr || field->has_too_many) return nullptr;
    Counts* const counts = &field->values[value];
    if (field->values.size() <= most_values) return counts;
    *field = {true, {}};
    return nullptr;
  }

  void merge(const TraitTable& other) {
    for (const auto& [name, theirs] : other.fields_) {
      Field* const field = find_field(name);
      if (field != nullptr && theirs.has_too_many) *field = {true, {}};
      for (const auto& [value, more] : theirs.values) {
        if (Counts* const counts = find(name, value)) counts->merge(more);
      }
    }
  }

  /// Calls `visit(field, value, counts)`, for the fields with the shortest names first.
  void for_each(auto visit) const {
    for (const auto& [name, field] : fields_) {
      for (const auto& [value, counts] : field.values) visit(name, value, counts);
    }
  }

  void update(auto change) {
    for (auto& [name, field] : fields_) {
      for (auto& [value, counts] : field.values) change(counts);
    }
  }

  void archive(auto& each) { each(fields_); }

 private:
  struct Field {
    bool has_too_many = false;
    std::map<std::string, Counts> values;

    void archive(auto& each) { each(has_too_many, values); }
  };

  struct ShortestFirst {
    using is_transparent = void;

    bool operator()(std::string_view left, std::string_view right) const {
      return left.size() != right.size() ? left.size() < right.size() : left < right;
    }
  };

  Field* find_field(std::string_view name) {
    const auto known = fields_.lower_bound(name);
    if (known != fields_.end() && known->first == name) return &known->second;
    if (fields_.size() == most_fields) {
      if (known == fields_.end()) return nullptr;
      fields_.erase(std::prev(fields_.end()));
    }
    return &fields_[std::string(name)];
  }

  std::map<std::string, Field, ShortestFirst> fields_;
};

}  // namespace holdform::changes
