// The scalars of one object, or of one item of a list, form a group. Its anchor is the one with the
// fewest places, and goes where the others are nearest. They then take their own nearest places.
// A list keeps a cursor, so that its items come in order, and marks the places that they took, so
// that two equal items get two places if the source has two. Only a bounded number of places is
// weighed for each value.
#include "evidence/choose.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "evidence/label.hpp"

namespace holdform::evidence {
namespace {

// Costs. That of a distance grows by 1 whenever the distance doubles.
constexpr float respelt_cost = 0.3F;
constexpr float reversed_cost = 0.4F;
constexpr float skipped_cost = 1.5F;
constexpr float taken_by_sibling_cost = 2.5F;
constexpr float taken_by_item_cost = 4;
constexpr float before_cursor_cost = 5;
constexpr float label_gain = 12;
constexpr float repeated_item_cost = 1000;

constexpr std::size_t siblings_weighed = 8;
constexpr std::size_t places_weighed_for_item = 12;

struct Field {
  Leaf* leaf;
  std::string_view key;

  [[nodiscard]] std::span<const Span> places() const { return leaf->found->places(); }
};

struct Group {
  std::vector<Field> fields;  // Those that have a place.
  std::vector<std::pair<std::string_view, json::Value>> containers;
  std::size_t anchor = 0;
};

/// The index of the first place that begins at `offset` or later.
std::size_t first_from(std::span<const Span> places, std::size_t offset) {
  return std::size_t(std::ranges::lower_bound(places, offset, {}, &Span::begin) - places.begin());
}

/// Up to `reach` places on either side of an offset.
std::span<const Span> around(std::span<const Span> places, std::size_t offset, std::size_t reach) {
  if (places.size() <= reach) return places;
  const std::size_t middle = first_from(places, offset);
  const std::size_t first = middle - std::min(middle, reach);
  return places.subspan(first, std::min(places.size(), middle + reach) - first);
}

struct Choice {
  Span place;
  float cost = std::numeric_limits<float>::max();

  void weigh(Span other, float other_cost) {
    if (other_cost < cost) *this = {other, other_cost};
  }
};

class Chooser {
 public:
  Chooser(std::string_view source, std::span<Leaf> leaves)
      : source_(source),
        leaves_(leaves),
        reach_(std::clamp<std::size_t>(1024 / leaves.size(), 4, 64)) {}

  void place(json::Value value, std::string_view key, std::optional<Span> near) {
    ++list_;
    if (value.is_array()) {
      place_list(value, key, 0);
      return;
    }
    Group group = gather(value, key, false);
    if (!group.fields.empty()) near = place_fields(group, key, near);
    for (const auto& [name, container] : group.containers) place(container, name, near);
  }

 private:
  struct Taker {
    std::size_t list;
    std::size_t group;
  };

  void add_to(Group& group, json::Value value, std::string_view key, bool enters_objects) {
    if (value.is_object() && enters_objects) {
      for (const json::Member member : value.members()) {
        add_to(group, member.value, member.name(), true);
      }
    } else if (value.is_container()) {
      group.containers.emplace_back(key, value);
    } else {
      const auto leaf = std::ranges::lower_bound(leaves_, value.node(), std::less(),
                                                 [](const Leaf& one) { return one.value.node(); });
      if (leaf != leaves_.end() && leaf->value.node() == value.node() &&
          !leaf->found->places().empty()) {
        group.fields.push_back({&*leaf, key});
      }
    }
  }

  Group gather(json::Value value, std::string_view key, bool is_item) {
    Group group;
    group.fields.reserve(value.is_object() ? value.size() : 1);
    if (!value.is_object()) add_to(group, value, key, false);
    for (const json::Member member : value.members()) {
      add_to(group, member.value, member.name(), is_item);
    }
    // A value that the source has less often than the answer is shared, as a heading is.
    const auto rank = [](const Field& field) {
      return std::pair(field.places().size() < field.leaf->found->uses, field.places().size());
    };
    group.anchor =
        std::size_t(std::ranges::min_element(group.fields, {}, rank) - group.fields.begin());
    return group;
  }

  [[nodiscard]] float distance_cost(Span one, Span other) const {
    if (one.begin > other.begin) std::swap(one, other);
    constexpr std::size_t line_bytes = 200;
    std::size_t bytes = other.begin - std::min(other.begin, one.end);
    const std::string_view between = source_.substr(one.end, std::min(bytes, 2 * line_bytes));
    const std::size_t line_end = between.find('\n');
    if (line_end != std::string_view::npos) {
      bytes +=
          between.find('\n', line_end + 1) == std::string_view::npos ? line_bytes : 2 * line_bytes;
    }
    return std::log2(1 + float(bytes) / 32);
  }

  [[nodiscard]] const Taker* taker_of(Span place) const {
    const auto entry = takers_.find(place.begin);
    return entry != takers_.end() && entry->second.list == list_ ? &entry->second : nullptr;
  }

  [[nodiscard]] float own_cost(const Field& field, Span place) const {
    const bool is_exact =
        source_.substr(place.begin, place.end - place.begin) == field.leaf->value.string();
    float cost = is_exact ? 0 : respelt_cost;
    if (const Taker* taker = taker_of(place)) {
      cost += taker->group == group_ ? taken_by_sibling_cost : taken_by_item_cost;
    }
    return cost;
  }

  [[nodiscard]] Choice nearest(const Group& group, std::size_t index, Span anchor,
                               std::size_t reach, const Label& label = {},
                               std::span<const Span> held = {}) const {
    const Field& field = group.fields[index];
    Choice best;
    for (const Span place : around(field.places(), anchor.begin, reach)) {
      const bool is_reversed = (place.begin < anchor.begin) != (index < group.anchor);
      const bool is_held = std::ranges::find(held, place) != held.end();
      best.weigh(place, distance_cost(place, anchor) + (is_held ? taken_by_sibling_cost : 0) +
                            own_cost(field, place) + (is_reversed ? reversed_cost : 0) -
                            label_gain * label.presence(source_, place));
    }
    return best;
  }

  [[nodiscard]] float anchor_cost(const Group& group, Span place, const Label& label) const {
    float cost =
        own_cost(group.fields[group.anchor], place) - label_gain * label.presence(source_, place);
    std::array<Span, siblings_weighed + 1> held{place};
    for (std::size_t index = 0; index < std::min(group.fields.size(), siblings_weighed); ++index) {
      if (index == group.anchor) continue;
      const Choice choice = nearest(group, index, place, 2, {}, held);
      held[index + 1] = choice.place;
      cost += choice.cost;
    }
    return cost;
  }

  void take(const Field& field, Span place) {
    field.leaf->chosen = place;
    if (field.places().size() > 1) takers_[place.begin] = {list_, group_};
  }

  /// For an object that is in no list. Gives the place of its anchor.
  Span place_fields(const Group& group, std::string_view parent, std::optional<Span> near) {
    ++group_;
    const Field& anchor = group.fields[group.anchor];
    Choice best{anchor.places().front()};
    if (anchor.places().size() > 1) {
      const Label label(anchor.key, parent);
      for (const Span place : around(anchor.places(), near ? near->begin : 0, reach_)) {
        best.weigh(place,
                   anchor_cost(group, place, label) + (near ? distance_cost(place, *near) / 2 : 0));
      }
    }
    take(anchor, best.place);
    for (std::size_t index = 0; index < group.fields.size(); ++index) {
      const Field& field = group.fields[index];
      if (index == group.anchor || field.places().size() == 1) continue;
      take(field, nearest(group, index, best.place, reach_, Label(field.key, parent)).place);
    }
    return best.place;
  }

  /// `later` counts the items after this one whose anchor is the same value.
  [[nodiscard]] Span place_of_item(const Group& item, const Group* next, std::size_t cursor,
                                   std::size_t later, const Label& label) const {
    const std::span<const Span> places = item.fields[item.anchor].places();
    if (places.size() == 1) return places.front();
    const std::size_t reach = cursor == 0 ? reach_ : places_weighed_for_item;
    const std::size_t ahead = first_from(places, cursor);
    const std::size_t spare = places.size() - std::min(places.size(), later);
    const std::size_t end = std::min({places.size(), ahead + reach, std::max(spare, ahead + 1)});
    Choice best;
    const auto weigh = [&](Span place, float cost) {
      if (taker_of(place) != nullptr) cost += repeated_item_cost;
      if (cost - label_gain >= best.cost) return;
      if (next != nullptr) {
        const std::span<const Span> following = next->fields[next->anchor].places();
        const std::size_t after = std::min(first_from(following, place.end), following.size() - 1);
        cost += distance_cost(place, following[after]) / 4 +
                (following[after].begin < place.end ? reversed_cost : 0);
      }
      best.weigh(place, cost + anchor_cost(item, place, label));
    };
    for (std::size_t index = ahead; index < end; ++index) {
      const auto last = std::uint32_t(cursor);
      weigh(places[index], skipped_cost * std::log2(float(1 + index - ahead)) +
                               (cursor == 0 ? 0 : distance_cost({last, last}, places[index])));
    }
    for (std::size_t index = ahead - std::min(ahead, reach); index < ahead; ++index) {
      const auto last = std::uint32_t(cursor);
      weigh(places[index], before_cursor_cost + distance_cost({last, last}, places[index]));
    }
    return best.place;
  }

  /// Gives the cursor after its last item.
  std::size_t place_list(json::Value list, std::string_view key, std::size_t cursor) {
    std::vector<Group> items;
    std::unordered_map<const Found*, std::size_t> later;
    items.reserve(list.size());
    for (const json::Value item : list.items()) {
      const Group& group = items.emplace_back(gather(item, key, true));
      if (!group.fields.empty() && group.fields[group.anchor].places().size() > 1) {
        ++later[group.fields[group.anchor].leaf->found];
      }
    }
    for (std::size_t at = 0; at < items.size(); ++at) {
      const Group& item = items[at];
      ++group_;
      if (!item.fields.empty()) {
        const Field& anchor = item.fields[item.anchor];
        const bool has_next = at + 1 < items.size() && !items[at + 1].fields.empty();
        const bool is_ambiguous = anchor.places().size() > 1;
        const Span place = place_of_item(
            item, has_next ? &items[at + 1] : nullptr, cursor,
            is_ambiguous ? --later[anchor.leaf->found] : 0,
            is_ambiguous && at == 0 && item.fields.size() == 1 ? Label(key, "") : Label());
        take(anchor, place);
        for (std::size_t index = 0; index < item.fields.size(); ++index) {
          if (index == item.anchor || item.fields[index].places().size() == 1) continue;
          take(item.fields[index], nearest(item, index, place, 3).place);
        }
        cursor = place.end;
      }
      for (const auto& [name, inner] : item.containers) {
        const std::size_t after = place_list(inner, name, cursor);
        if (item.fields.empty()) cursor = after;
      }
    }
    return cursor;
  }

  std::string_view source_;
  std::span<Leaf> leaves_;
  std::size_t reach_;  // How many places on either side are weighed for a field.
  std::size_t list_ = 0;
  std::size_t group_ = 0;
  std::unordered_map<std::uint32_t, Taker> takers_;  // By the beginning of the place.
};

}  // namespace

void choose_places(std::string_view source, json::Value root, std::span<Leaf> leaves) {
  bool has_choice = false;
  for (Leaf& leaf : leaves) {
    const std::span<const Span> places = leaf.found->places();
    if (!places.empty()) leaf.chosen = places.front();
    has_choice |= places.size() > 1;
  }
  if (has_choice) Chooser(source, leaves).place(root, "", std::nullopt);
}

}  // namespace holdform::evidence
