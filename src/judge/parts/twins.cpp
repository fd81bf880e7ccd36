// Content cannot say whether two equal items are one row that both parts saw, or a row that stands
// twice. Places can: two items are one if they were read from the same characters. Three cases are
// left over, and each has a step of its own: a value that was traced to another mention of it, an
// item so long that the two parts share none of its values, and items that have no place.
#include "parts/twins.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace holdform::parts {
namespace {

/// The lengths at which the end of `first` is the start of `second`, longest first.
std::vector<std::size_t> common_ends(const std::vector<std::uint32_t>& first,
                                     const std::vector<std::uint32_t>& second) {
  std::vector<std::uint32_t> joined = second;
  joined.push_back(UINT32_MAX);
  joined.insert(joined.end(), first.begin(), first.end());
  std::vector<std::size_t> border(joined.size());
  for (std::size_t at = 1; at < joined.size(); ++at) {
    std::size_t length = border[at - 1];
    while (length > 0 && joined[at] != joined[length]) length = border[length - 1];
    border[at] = length + (joined[at] == joined[length] ? 1 : 0);
  }
  std::vector<std::size_t> lengths;
  for (std::size_t length = border.back(); length > 0; length = border[length - 1]) {
    lengths.push_back(length);
  }
  return lengths;
}

bool has_free_text(json::Value value, const Shape& shape) {
  if (shape.is_choice()) return false;
  if (value.is_string()) return true;
  std::size_t index = 0;
  const auto in_item = [&](json::Value item) { return has_free_text(item, shape.item(index++)); };
  const auto in_member = [&](json::Member member) {
    return has_free_text(member.value, shape.member(member.name()));
  };
  return std::any_of(value.items().begin(), value.items().end(), in_item) ||
         std::any_of(value.members().begin(), value.members().end(), in_member);
}

class Overlap {
 public:
  Overlap(Listing& earlier, Listing& later, const Shape& item, std::string_view source,
          align::Aligner& aligner)
      : left_(earlier.items),
        right_(later.items),
        later_(*later.answer),
        left_begin_(earlier.answer->part().begin),
        begin_(later.answer->part().begin),
        end_(earlier.answer->part().end),
        item_(item),
        source_(source),
        aligner_(aligner) {}

  bool link_all() {
    if (left_.empty() || right_.empty()) return true;
    link_by_place();
    mark_cut_items();
    link_other_mentions();
    link_unplaced();
    link_halves();
    return is_clear_;
  }

 private:
  using Indices = std::vector<std::size_t>;

  void link(std::size_t left, std::size_t right) {
    left_[left].next = right;
    right_[right].has_previous = true;
  }

  void link_by_place() {
    const auto shared = count_shared_anchors();
    std::vector<align::Pair> offered;
    for (const auto& [items, count] : shared) {
      const auto [left, right] = items;
      const std::size_t score = aligner_.score(left_[left].value, right_[right].value);
      offered.push_back({left, right, count + 2 * score});
    }
    for (const align::Pair& pair : align::best_matching(offered, left_.size(), right_.size())) {
      link(pair.left, pair.right);
    }
    // One stray value means little. More, and the parts have divided the text differently.
    for (const auto& [items, count] : shared) {
      const auto [left, right] = items;
      if (left_[left].next == right) continue;
      if (count > 2 || aligner_.same(left_[left].value, right_[right].value)) is_clear_ = false;
    }
  }

  [[nodiscard]] std::map<std::pair<std::size_t, std::size_t>, std::size_t> count_shared_anchors()
      const {
    struct Anchor {
      evidence::Place place;
      std::size_t side;
      std::size_t item;
    };
    std::vector<Anchor> anchors;
    for (const std::size_t side : {0U, 1U}) {
      const std::vector<Item>& items = side == 0 ? left_ : right_;
      for (std::size_t item = 0; item < items.size(); ++item) {
        for (const evidence::Place& place : items[item].anchors) {
          if (overlap(place, {begin_, end_})) anchors.push_back({place, side, item});
        }
      }
    }
    std::ranges::sort(anchors, {}, [](const Anchor& anchor) { return anchor.place.begin; });

    std::map<std::pair<std::size_t, std::size_t>, std::size_t> counts;
    std::array<std::vector<Anchor>, 2> open;
    for (const Anchor& anchor : anchors) {
      std::vector<Anchor>& others = open[1 - anchor.side];
      std::erase_if(others, [&](const Anchor& each) { return !overlap(each.place, anchor.place); });
      for (const Anchor& other : others) {
        ++counts[anchor.side == 0 ? std::pair(anchor.item, other.item)
                                  : std::pair(other.item, anchor.item)];
      }
      open[anchor.side].push_back(anchor);
    }
    return counts;
  }

  void mark_cut_items() {
    const auto last = std::ranges::max(left_, {}, &Item::position).position;
    std::size_t first = SIZE_MAX;
    for (const Item& item : right_) {
      if (item.is_placed()) first = std::min(first, item.position);
    }
    for (Item& item : left_) {
      if (!item.next) continue;
      Item& twin = right_[*item.next];
      if (item.position == last && twin.extent.end > end_) item.is_cut = true;
      if (twin.position == first && item.extent.begin < begin_) twin.is_cut = true;
    }
  }

  /// An item in the overlap that one part seems to have missed may be one that it reported, and
  /// that was traced to a mention elsewhere. A second row would be laid out like the first.
  void link_other_mentions() {
    std::unordered_map<std::uint32_t, Indices> unlinked;
    for (std::size_t left = 0; left < left_.size(); ++left) {
      if (left_[left].next || !left_[left].is_placed()) continue;
      unlinked[aligner_.identity(left_[left].value)].push_back(left);
    }
    for (std::size_t right = 0; right < right_.size(); ++right) {
      Item& item = right_[right];
      if (item.has_previous || !item.is_placed()) continue;
      Indices& equals = unlinked[aligner_.identity(item.value)];
      if (equals.empty()) continue;
      Item& other = left_[equals.back()];
      if ((!is_inside(item) && !is_inside(other)) || look_alike(item, other)) continue;
      (is_inside(item) ? other : item).is_cut = true;
      link(equals.back(), right);
      equals.pop_back();
    }
  }

  [[nodiscard]] bool is_inside(const Item& item) const {
    return item.extent.begin >= begin_ && item.extent.end <= end_;
  }

  [[nodiscard]] bool look_alike(const Item& one, const Item& other) const {
    const std::size_t size = one.extent.end - one.extent.begin;
    const std::size_t other_size = other.extent.end - other.extent.begin;
    if (one.anchors.size() > 1 && other.anchors.size() > 1) {
      return std::max(size, other_size) <= 3 * std::min(size, other_size);
    }
    return one.anchors.size() != other.anchors.size() || neighbours(one) == neighbours(other);
  }

  [[nodiscard]] std::pair<char, char> neighbours(const Item& item) const {
    const auto kind = [this](std::size_t offset) {
      const char byte = offset < source_.size() ? source_[offset] : '\n';
      if (byte == '\r' || byte == '\f') return '\n';
      return static_cast<unsigned char>(byte) < 0x80 ? byte : 'a';
    };
    return {kind(item.extent.begin - 1), kind(item.extent.end)};
  }

  /// Without places there is only the order: what both report ends one list and begins the other.
  void link_unplaced() {
    Indices tail;
    for (std::size_t left = 0; left < left_.size(); ++left) {
      const Item& item = left_[left];
      if (item.is_placed() && item.extent.end <= begin_) {
        tail.clear();
      } else if (!item.next) {
        tail.push_back(left);
      }
    }
    Indices head;
    for (std::size_t right = 0; right < right_.size(); ++right) {
      const Item& item = right_[right];
      if (item.is_placed() && item.extent.begin >= end_) break;
      if (!item.has_previous) head.push_back(right);
    }
    if (are_placed(left_, tail) && are_placed(right_, head)) return;

    const std::vector<std::uint32_t> ending = identities(left_, tail);
    const std::vector<std::uint32_t> opening = identities(right_, head);
    const std::unordered_set<std::uint32_t> seen(ending.begin(), ending.end());
    if (std::ranges::none_of(opening, [&](auto identity) { return seen.contains(identity); })) {
      return;
    }
    const std::vector<std::size_t> lengths = common_ends(ending, opening);
    const std::size_t length = lengths.empty() ? 0 : lengths.front();
    for (std::size_t step = 0; step < length; ++step) {
      link(tail[tail.size() - length + step], head[step]);
    }
    // A few choices agree by chance, unless items are so dense that the overlap must hold some.
    const bool is_dense = std::uint64_t{left_.size()} * (end_ - begin_) >= 2 * (end_ - left_begin_);
    if (lengths.size() != 1 || !(is_dense || has_free_text(right_[head[0]].value, item_))) {
      is_clear_ = false;
    }
  }

  [[nodiscard]] static bool are_placed(const std::vector<Item>& items, const Indices& chosen) {
    return std::ranges::all_of(chosen, [&](std::size_t index) { return items[index].is_placed(); });
  }

  [[nodiscard]] std::vector<std::uint32_t> identities(const std::vector<Item>& items,
                                                      const Indices& chosen) const {
    std::vector<std::uint32_t> found;
    for (const std::size_t index : chosen) found.push_back(aligner_.identity(items[index].value));
    return found;
  }

  /// The first item of the later part may lack its beginning, which the last of the earlier part
  /// is. If it could not stand alone the two are halves, and otherwise they may be.
  void link_halves() {
    if (std::ranges::any_of(right_, &Item::has_previous)) return;
    const json::Value first = left_.back().value;
    const json::Value second = right_.front().value;
    if (!first.is_object() || !second.is_object()) return;
    const auto lacks = [&](std::string_view name) { return !has_scalar(second, name); };
    bool has_own_field = false;
    for (const json::Member member : first.members()) {
      if (!has_scalar(first, member.name())) continue;
      if (!lacks(member.name())) return;
      has_own_field = true;
    }
    if (!opens_with_list(right_.front()).value_or(has_own_field)) return;
    const auto is_missed = [&](std::string_view name) {
      return lacks(name) && !item_.member(name).allows(schema::types::null | schema::types::array |
                                                       schema::types::object);
    };
    if (std::ranges::any_of(item_.required(), is_missed)) {
      link(left_.size() - 1, 0);
      left_.back().is_cut = right_.front().is_cut = true;
    } else {
      is_clear_ = false;
    }
  }

  [[nodiscard]] bool has_scalar(json::Value object, std::string_view name) const {
    const json::Value field = object.find(name).value_or(json::Value());
    return !field.is_container() && aligner_.scalars(field) > 0;
  }

  /// Whether an item of the later part has rows, and no title before them. Nothing if it has none.
  [[nodiscard]] std::optional<bool> opens_with_list(const Item& item) const {
    bool has_rows = false;
    bool has_title = false;
    for (const json::Member member : item.value.members()) {
      has_rows |= member.value.is_array() && member.value.size() > 0;
      // One without a place may be a title too.
      has_title |= has_scalar(item.value, member.name()) &&
                   later_.place(member.value).value_or(item.extent).begin <= item.extent.begin;
    }
    return has_rows ? std::optional(!has_title) : std::nullopt;
  }

  std::vector<Item>& left_;
  std::vector<Item>& right_;
  const Answer& later_;
  std::size_t left_begin_;
  // What the two parts share.
  std::size_t begin_;
  std::size_t end_;
  const Shape& item_;
  std::string_view source_;
  align::Aligner& aligner_;
  bool is_clear_ = true;
};

}  // namespace

bool link_twins(Listing& earlier, Listing& later, const Shape& item, std::string_view source,
                align::Aligner& aligner) {
  return Overlap(earlier, later, item, source, aligner).link_all();
}

}  // namespace holdform::parts
