#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::statistics {

/// One FIELD=VALUE or FIELD!=VALUE.
struct Condition {
  std::string field;
  std::string value;
  bool is_negated = false;

  /// Throws std::invalid_argument.
  [[nodiscard]] static Condition parse(std::string_view text);
  [[nodiscard]] std::string text() const { return field + (is_negated ? "!=" : "=") + value; }

  friend bool operator==(const Condition&, const Condition&) = default;
  void archive(auto& each) { each(field, value, is_negated); }
};

/// The records that were left out on purpose, and so count neither as judged nor as skipped.
struct Selection {
  std::vector<Condition> where;
  /// Records that `where` did not keep.
  std::uint64_t left_out = 0;
  /// Calls that asked for no schema.
  std::uint64_t unstructured = 0;
  /// The indices of the conditions whose value some record has.
  std::set<std::uint64_t> found;
  /// The least few values of each field of `where`. A field that no record has is not here.
  std::map<std::string, std::set<std::string>> values;

  void note_value(const std::string& field, std::string_view value);
  /// Throws std::invalid_argument if the conditions differ.
  void merge(const Selection& other);

  /// "model=a, task!=b".
  [[nodiscard]] std::string conditions() const;
  /// A sentence for each condition whose field or value no record has.
  [[nodiscard]] std::vector<std::string> misses() const;
  /// What a report says of all this, each sentence after a space.
  [[nodiscard]] std::string note() const;

  void archive(auto& each) { each(where, left_out, unstructured, found, values); }
};

struct Named;

/// Why no record was judged, if it was for want of schemas or through the filter; else "".
[[nodiscard]] std::string why_none_judged(const Selection& selection,
                                          const std::vector<Named>& skips,
                                          std::string_view schema_option);

}  // namespace holdform::statistics
