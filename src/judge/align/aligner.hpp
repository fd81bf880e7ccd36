// Compares JSON values by their content, and pairs the items of two lists one to one.
//
//   align::Aligner aligner;
//   for (const align::Pair pair : aligner.pair(align::items_of(ours), align::items_of(theirs))) ...
//
// The score of two values is the number of scalars that they share: members are matched by name,
// and the items of lists are paired, at every depth, for the best total.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "align/content.hpp"
#include "align/matching.hpp"
#include "align/scalars.hpp"
#include "holdform/json.hpp"

namespace holdform::align {

/// When two scalars are the same. To treat fields differently, look a scalar up by its `node()`.
struct Equality {
  /// Scalars with equal keys are the same. One without a key counts as absent. Asked once for each.
  std::function<std::optional<std::string>(json::Value)> key = scalar_key;
  /// Optional: whether two scalars with different keys are the same too, as within a tolerance.
  std::function<bool(json::Value left, json::Value right)> is_near{};
};

[[nodiscard]] inline std::vector<json::Value> items_of(json::Value array) {
  return {array.items().begin(), array.items().end()};
}

/// Remembers what it has read of each value, so the documents must outlive it. Not thread-safe.
class Aligner {
 public:
  explicit Aligner(Equality equality = {}) : equality_(std::move(equality)) {}

  /// The scalars at or under `value` that have a key.
  [[nodiscard]] std::size_t scalars(json::Value value) { return content_of(value).scalars; }
  /// How many of them the two share.
  [[nodiscard]] std::size_t score(json::Value left, json::Value right);
  /// Whether they share all. The order of items does not count, and neither does an empty
  /// container.
  [[nodiscard]] bool same(json::Value left, json::Value right);
  /// A number that two values have in common exactly when their keys alone make them the same.
  [[nodiscard]] std::uint32_t identity(json::Value value) { return content_of(value).identity; }

  /// The pairs with the best total score, in the order of `left`. Items are paired only if they
  /// share a scalar or both have none. Among equally good pairings, the lists' order is preferred.
  ///
  /// The total is the best possible while at most `max_compared` items of each list have no equal
  /// in the other. Past that, or sooner in very large documents, an item is compared only with
  /// those that share its rarest scalars or stand near it, which keeps the work about linear.
  [[nodiscard]] std::vector<Pair> pair(std::span<const json::Value> left,
                                       std::span<const json::Value> right);

  static constexpr std::size_t max_compared = 128;

 private:
  const Content& content_of(json::Value value);
  Content read(json::Value value);
  std::uint32_t number_for(std::string key);

  // `effort` is how many others each item may be compared with. Nested lists share it out.
  [[nodiscard]] std::size_t full_effort() const;
  std::size_t score(const Content& left, const Content& right, std::size_t effort);
  std::vector<Pair> pair(Contents left, Contents right, std::size_t effort);
  std::vector<Pair> pair_by_score(Contents left, Contents right, std::size_t effort);

  Equality equality_;
  std::unordered_map<const json::detail::Node*, Content> contents_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  /// Of large lists, by effort. A caller that pairs each level in turn asks for them at every one.
  std::map<std::tuple<const json::detail::Node*, const json::detail::Node*, std::size_t>,
           std::size_t>
      list_scores_;
};

}  // namespace holdform::align
