#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "advice/advice.hpp"

namespace holdform::advice {

/// One upper bound on a length in a schema, and the lengths that were written there.
struct Cap {
  enum class Kind : std::uint8_t { max_length, max_items, pattern };

  Kind kind = Kind::max_length;
  /// Nothing for a pattern that bounds the length only from below.
  std::optional<std::uint64_t> limit;
  /// The shallowest field that it applies to.
  std::string field;
  /// The subschema. Nothing if it is in another file.
  std::optional<std::string> pointer;
  /// False where a higher limit could fail other values, or the length is meant to be exact.
  bool raisable = false;
  /// For a pattern: its source, and the bounds that stand beside it.
  std::string pattern;
  std::optional<std::uint64_t> min_length;
  std::optional<std::uint64_t> max_length;

  /// Values by length. Long ones are rounded up, but never across the limit.
  std::map<std::uint64_t, std::uint64_t> lengths;
  std::uint64_t longest = 0;
  /// The longest value that raising the limit is advised for.
  std::uint64_t longest_raisable = 0;
  /// Whether any value failed the keyword.
  bool failed = false;

  void count(std::uint64_t length);
  void merge(const Cap& other);

  /// Whether raising the limit is a fair answer to a value of this length.
  [[nodiscard]] bool should_pass(std::uint64_t length) const;
  [[nodiscard]] std::optional<std::uint64_t> advised_limit() const;
  /// Needs a limit and at least one length.
  [[nodiscard]] Histogram histogram(const std::string& schema) const;

  void archive(auto& each) {
    each(kind, limit, field, pointer, raisable, pattern, min_length, max_length, lengths, longest,
         longest_raisable, failed);
  }
};

/// Whether two schemas set the same caps in the same order, whatever was counted.
[[nodiscard]] bool are_same_caps(const std::vector<Cap>& left, const std::vector<Cap>& right);
/// Lists that differ give their sorted union, cut to a bounded size, so order does not matter.
void merge_caps(std::vector<Cap>& sums, const std::vector<Cap>& more);

}  // namespace holdform::advice
