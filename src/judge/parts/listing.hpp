// One part's items for one list, each with where it stands in the source.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "parts/answer.hpp"

namespace holdform::parts {

struct Item {
  json::Value value;
  /// The places of its scalars, in order, but for those that another item claims too, such as a
  /// heading over several rows. Without any, the item is unplaced.
  std::vector<evidence::Place> anchors;
  /// From the first anchor to the last.
  evidence::Place extent;
  /// The offset by which it is ordered. An unplaced item follows the one before it.
  std::size_t position = 0;

  /// The same item in the next part's listing.
  std::optional<std::size_t> next;
  bool has_previous = false;
  bool is_cut = false;

  [[nodiscard]] bool is_placed() const { return !anchors.empty(); }
};

struct Listing {
  /// Leaves out the first `skipped` items.
  Listing(const View& list, std::size_t skipped);

  const Answer* answer;
  /// As the model gave them.
  std::vector<Item> items;
};

}  // namespace holdform::parts
