// The Hungarian method on a sparse graph. Rows are added one at a time, each along the cheapest
// path of reassignments, which Dijkstra's search finds because prices keep all costs non-negative.
// Each row also has a column of its own, at no cost, which stands for staying unpaired.
#include "align/matching.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <queue>
#include <tuple>
#include <utility>

namespace holdform::align {
namespace {

constexpr std::size_t work_per_pair = 128;
constexpr std::size_t farthest = 255;
constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();
constexpr std::int64_t unreached = std::numeric_limits<std::int64_t>::max();

class Assignment {
 public:
  Assignment(std::span<const Pair> offered, std::size_t rows, std::size_t columns)
      : offered_(offered),
        first_offer_(rows + 1),
        column_of_(rows, nobody),
        row_price_(rows),
        columns_(columns + rows),
        right_size_(columns),
        point_(std::int64_t(std::min(rows, columns)) * std::int64_t(farthest * farthest) + 1),
        work_left_(std::int64_t(work_per_pair) * std::int64_t(offered.size())) {
    for (const Pair& pair : offered) ++first_offer_[pair.left + 1];
    std::partial_sum(first_offer_.begin(), first_offer_.end(), first_offer_.begin());
  }

  void add(std::size_t row) {
    Queue queue;
    reached_.clear();
    reach_from(row, 0, queue);
    std::size_t last = nobody;
    while (last == nobody) {
      const auto [distance, is_taken, index] = queue.top();
      queue.pop();
      if (distance > columns_[index].distance) continue;
      if (!is_taken) {
        last = index;
      } else if (work_left_ > 0) {
        reach_from(columns_[index].row, distance, queue);
      }
    }
    reprice(row, columns_[last].distance);
    while (last != nobody) {
      columns_[last].row = columns_[last].reached_from;
      std::swap(last, column_of_[columns_[last].row]);
    }
  }

  [[nodiscard]] bool holds(const Pair& pair) const { return column_of_[pair.left] == pair.right; }

 private:
  struct Column {
    std::size_t row = nobody;
    std::int64_t price = 0;
    std::int64_t distance = unreached;
    std::size_t reached_from = nobody;
  };
  /// Of equally distant columns a free one comes first, since it ends the search.
  using Entry = std::tuple<std::int64_t, bool, std::size_t>;
  using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

  [[nodiscard]] std::int64_t cost(const Pair& pair) const {
    const auto displacement = std::int64_t(std::min(apart(pair.left, pair.right), farthest));
    return displacement * displacement - std::int64_t(pair.score) * point_;
  }

  void reach_from(std::size_t row, std::int64_t distance, Queue& queue) {
    const auto reach = [&](std::size_t index, std::int64_t step) {
      Column& column = columns_[index];
      const std::int64_t total = distance + step - row_price_[row] - column.price;
      if (total >= column.distance) return;
      if (column.distance == unreached) reached_.push_back(index);
      column.distance = total;
      column.reached_from = row;
      queue.emplace(total, column.row != nobody, index);
    };
    for (std::size_t i = first_offer_[row]; i < first_offer_[row + 1]; ++i, --work_left_)
      reach(offered_[i].right, cost(offered_[i]));
    reach(right_size_ + row, 0);
  }

  void reprice(std::size_t added_row, std::int64_t length) {
    row_price_[added_row] = length;
    for (const std::size_t index : reached_) {
      Column& column = columns_[index];
      if (column.distance < length && work_left_ > 0) {
        column.price -= length - column.distance;
        row_price_[column.row] += length - column.distance;
      }
      column.distance = unreached;
    }
  }

  std::span<const Pair> offered_;
  std::vector<std::size_t> first_offer_;
  std::vector<std::size_t> column_of_;
  std::vector<std::int64_t> row_price_;
  std::vector<Column> columns_;
  std::vector<std::size_t> reached_;
  std::size_t right_size_;
  std::int64_t point_;  // One point of score outweighs the displacement of all pairs.
  std::int64_t work_left_;
};

}  // namespace

std::vector<Pair> best_matching(std::span<const Pair> offered, std::size_t left_size,
                                std::size_t right_size) {
  if (offered.size() <= 1) return {offered.begin(), offered.end()};
  Assignment assignment(offered, left_size, right_size);
  for (std::size_t row = 0; row < left_size; ++row) assignment.add(row);
  std::vector<Pair> chosen;
  for (const Pair& pair : offered) {
    if (assignment.holds(pair)) chosen.push_back(pair);
  }
  return chosen;
}

}  // namespace holdform::align
