// Nearness alone can give an item the price of the row before it. But the rows of a table have
// their fields in one order, and no two rows share a place. So each item gets the tightest free
// stretch of text that has its values in that order. Where not every item of a kind gets one, or
// the stretches are wider than what nearness gave, the list is no such table, and its places stay.
#include "evidence/rows.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace holdform::evidence {
namespace {

/// The scalars of one item that have a place, outside its own lists.
using RowLeaves = std::vector<Leaf*>;
/// A place for each of them.
using Stretch = std::vector<Span>;
/// Their indices, in the order of the text.
using Layout = std::vector<std::size_t>;

Stretch chosen_stretch(const RowLeaves& row) {
  Stretch stretch;
  for (const Leaf* leaf : row) stretch.push_back(leaf->chosen);
  return stretch;
}

std::uint32_t begin_of(const Stretch& stretch) {
  return std::ranges::min(stretch, {}, &Span::begin).begin;
}

Layout written_layout(std::size_t fields) {
  Layout layout(fields);
  std::iota(layout.begin(), layout.end(), 0);
  return layout;
}

Layout usual_layout(const std::vector<RowLeaves>& rows) {
  std::map<Layout, std::size_t> counts;
  for (const RowLeaves& row : rows) {
    Layout layout = written_layout(row.size());
    std::ranges::stable_sort(layout, {}, [&](std::size_t at) { return row[at]->chosen.begin; });
    ++counts[layout];
  }
  return std::ranges::max_element(counts, {}, [](auto& entry) { return entry.second; })->first;
}

/// The tightest stretch in which the field at `pivot` of the layout has the given place.
std::optional<Stretch> stretch_around(const RowLeaves& row, const Layout& layout, std::size_t pivot,
                                      Span place) {
  Stretch stretch(row.size());
  stretch[layout[pivot]] = place;
  for (std::size_t at = pivot + 1; at < layout.size(); ++at) {
    const std::span<const Span> places = row[layout[at]]->found->places();
    const auto next =
        std::ranges::lower_bound(places, stretch[layout[at - 1]].end, {}, &Span::begin);
    if (next == places.end()) return std::nullopt;
    stretch[layout[at]] = *next;
  }
  for (std::size_t at = pivot; at-- > 0;) {
    const std::span<const Span> places = row[layout[at]]->found->places();
    const auto next =
        std::ranges::lower_bound(places, stretch[layout[at + 1]].begin, {}, &Span::begin);
    if (next == places.begin()) return std::nullopt;
    stretch[layout[at]] = *(next - 1);
  }
  return stretch;
}

class RowSettler {
 public:
  RowSettler(std::string_view source, std::span<Leaf> leaves) : leaves_(leaves) {
    for (std::size_t at = 0; at < source.size(); ++at) {
      if (at == 0 || source[at - 1] == '\n') {
        lines_.push_back({at, source.find_first_not_of(" \t", at) - at});
      }
    }
  }

  /// The `values` have the same path but for its indices, so their lists are one table.
  void settle(const std::vector<json::Value>& values) {
    std::map<std::string_view, std::vector<json::Value>> members;
    std::vector<json::Value> items;
    for (const json::Value value : values) {
      for (const json::Member member : value.members()) {
        if (member.value.is_container()) members[member.name()].push_back(member.value);
      }
      items.insert(items.end(), value.items().begin(), value.items().end());
    }
    for (const auto& [name, inner] : members) settle(inner);
    settle_items(items);
    std::erase_if(items, [](json::Value item) { return !item.is_object(); });
    if (!items.empty()) settle(items);
  }

 private:
  using Keys = std::vector<std::string_view>;
  using Fields = std::vector<std::pair<std::string_view, Leaf*>>;
  /// The beginnings of places.
  using Taken = std::set<std::uint32_t>;

  struct TextLine {
    std::size_t begin;
    std::size_t indent;
  };

  /// A place for every scalar of some rows.
  struct Placing {
    std::vector<std::pair<Leaf*, Span>> places;
    Taken taken;
    double width = 0;
  };

  /// How much tighter a stretch must be to displace one that is likelier on other grounds.
  static constexpr double margin = 0.75;
  static constexpr std::size_t most_turns = 4;
  static constexpr double line_width = 200;

  void settle_items(const std::vector<json::Value>& values) {
    std::vector<Fields> items;
    std::map<const Found*, std::size_t> uses;
    for (const json::Value item : values) {
      Fields& fields = items.emplace_back();
      gather(item, "", fields);
      for (const json::Value cell : item.items()) gather(cell, "", fields);
      for (const auto& [key, leaf] : fields) ++uses[leaf->found];
    }
    // Full rows choose before those that lack a field.
    std::map<std::pair<std::size_t, Keys>, std::vector<RowLeaves>, std::greater<>> kinds;
    for (const Fields& fields : items) {
      RowLeaves row;
      Keys keys;
      for (const auto& [key, leaf] : fields) {
        if (leaf->found->places().size() < uses[leaf->found]) continue;  // It heads several rows.
        row.push_back(leaf);
        keys.push_back(key);
      }
      if (!row.empty()) kinds[{row.size(), std::move(keys)}].push_back(std::move(row));
    }
    Taken taken;
    for (const auto& [kind, rows] : kinds) settle_kind(rows, taken);
  }

  void gather(json::Value value, std::string_view key, Fields& fields) {
    for (const json::Member member : value.members()) {
      gather(member.value, member.name(), fields);
    }
    const auto leaf = std::ranges::lower_bound(leaves_, value.node(), std::less(),
                                               [](const Leaf& one) { return one.value.node(); });
    if (leaf == leaves_.end() || leaf->value.node() != value.node()) return;
    fields.emplace_back(key, &*leaf);
  }

  void settle_kind(const std::vector<RowLeaves>& rows, Taken& taken) const {
    std::optional<Placing> best = place_all(rows, written_layout(rows.front().size()), taken);
    // Nearness cannot tell where one row ends and the next begins, so any field may be the first.
    Layout layout = usual_layout(rows);
    for (std::size_t turn = 0; turn < std::min(layout.size(), most_turns); ++turn) {
      std::optional<Placing> other = place_all(rows, layout, taken);
      if (other && (!best || other->width < margin * best->width)) best = std::move(other);
      std::rotate(layout.begin(), layout.begin() + 1, layout.end());
    }
    double width_before = 0;
    for (const RowLeaves& row : rows) width_before += width(chosen_stretch(row));
    if (!best || width_before < margin * best->width) return;
    for (const auto& [leaf, place] : best->places) leaf->chosen = place;
    taken.merge(best->taken);
  }

  [[nodiscard]] std::optional<Placing> place_all(const std::vector<RowLeaves>& rows,
                                                 const Layout& layout, const Taken& taken) const {
    std::map<std::vector<const Found*>, std::vector<RowLeaves>> equals;
    for (const RowLeaves& row : rows) {
      std::vector<const Found*> values;
      for (const Leaf* leaf : row) values.push_back(leaf->found);
      equals[values].push_back(row);
    }
    Placing placing;
    for (const auto& [values, same] : equals) {
      if (!place_equals(same, layout, taken, placing)) return std::nullopt;
    }
    return placing;
  }

  [[nodiscard]] bool place_equals(const std::vector<RowLeaves>& rows, const Layout& layout,
                                  const Taken& taken, Placing& placing) const {
    const auto is_taken = [&](Span place) {
      return taken.contains(place.begin) || placing.taken.contains(place.begin);
    };
    std::vector<Stretch> picked;
    for (auto& [rank, stretch] : ranked_stretches(rows, layout)) {
      if (picked.size() == rows.size()) break;
      if (std::ranges::any_of(stretch, is_taken)) continue;
      for (const Span place : stretch) placing.taken.insert(place.begin);
      placing.width += width(stretch);
      picked.push_back(std::move(stretch));
    }
    if (picked.size() < rows.size()) return false;
    std::ranges::sort(picked, {}, begin_of);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t field = 0; field < layout.size(); ++field) {
        placing.places.emplace_back(rows[row][field], picked[row][field]);
      }
    }
    return true;
  }

  /// By their width, and then by how far they are from where nearness put one of the equal `rows`.
  [[nodiscard]] std::multimap<std::pair<double, std::uint32_t>, Stretch> ranked_stretches(
      const std::vector<RowLeaves>& rows, const Layout& layout) const {
    const RowLeaves& row = rows.front();
    const auto count = [&](std::size_t field) { return row[field]->found->places().size(); };
    const auto rarest = std::ranges::min_element(layout, {}, count);
    std::set<std::uint32_t> earlier;
    for (const RowLeaves& each : rows) earlier.insert(each[*rarest]->chosen.begin);

    std::multimap<std::pair<double, std::uint32_t>, Stretch> ranked;
    for (const Span place : row[*rarest]->found->places()) {
      auto stretch = stretch_around(row, layout, std::size_t(rarest - layout.begin()), place);
      if (!stretch) continue;
      const auto after = earlier.lower_bound(place.begin);
      const std::uint32_t distance =
          std::min(after == earlier.end() ? UINT32_MAX : *after - place.begin,
                   after == earlier.begin() ? UINT32_MAX : place.begin - *std::prev(after));
      const double weighed = width(*stretch) * (distance == 0 ? margin : 1);
      ranked.emplace(std::pair(weighed, distance), std::move(*stretch));
    }
    return ranked;
  }

  [[nodiscard]] double width(const Stretch& stretch) const {
    const std::size_t first = begin_of(stretch);
    const Span last = std::ranges::max(stretch, {}, &Span::begin);
    if (last.begin == first) return 0;
    const auto line_of = [&](std::size_t offset) {
      return std::ranges::upper_bound(lines_, offset, {}, &TextLine::begin) - 1;
    };
    // A line that is indented less than the first begins another record.
    const bool leaves_record = std::ranges::any_of(
        stretch, [&](Span place) { return line_of(place.begin)->indent < line_of(first)->indent; });
    const auto lines = double(line_of(last.begin) - line_of(first));
    return (double(last.end - first) + line_width * lines) * (leaves_record ? 2 : 1);
  }

  std::span<Leaf> leaves_;
  std::vector<TextLine> lines_;
};

}  // namespace

void settle_rows(std::string_view source, json::Value root, std::span<Leaf> leaves) {
  RowSettler(source, leaves).settle({root});
}

}  // namespace holdform::evidence
