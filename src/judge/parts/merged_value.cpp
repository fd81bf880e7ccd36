// All answers are walked at once. Objects join by their keys, tuples by position, and lists by the
// twins that twins.cpp finds. At a scalar, each part that has a value casts a vote.
#include "parts/merged_value.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "align/aligner.hpp"
#include "json/writer.hpp"
#include "parts/listing.hpp"
#include "parts/shape.hpp"
#include "parts/twins.hpp"
#include "recover/unambiguous_text.hpp"
#include "schema/lookup.hpp"
#include "schema/program.hpp"
#include "text/strings.hpp"

namespace holdform::parts {
namespace {

constexpr std::size_t most_coordinates = 4;
constexpr std::size_t most_votes_shown = 4;
constexpr std::size_t longest_vote_shown = 40;

/// One item of a merged list.
struct Group {
  Views views;
  std::size_t position = 0;
};

bool is_whole(const View& view) {
  return !view.is_cut;
}

std::string number_of(const Answer& answer) {
  return std::to_string(answer.index() + 1);
}

/// Whether `other` was read from the same place as `view`, and goes on outside that one's part.
bool is_fragment_of(const View& view, const View& other) {
  const auto own = view.answer->place(view.value);
  const auto whole = other.answer->place(other.value);
  const Part& part = view.answer->part();
  return own && whole && overlap(*own, *whole) &&
         (whole->begin < part.begin || whole->end > part.end);
}

/// Whether a part that saw the item whole read those characters into one of its fields.
bool is_taken(const View& field, const Views& objects) {
  const auto place = field.answer->place(field.value);
  if (!place || !field.is_cut) return false;
  return std::ranges::any_of(objects, [&](const View& object) {
    return is_whole(object) && std::ranges::any_of(object.answer->places(object.value),
                                                   [&](auto own) { return overlap(own, *place); });
  });
}

std::vector<Group> groups_of(const std::vector<Listing>& listings) {
  std::vector<Group> groups;
  for (std::size_t first = 0; first < listings.size(); ++first) {
    for (const Item& start : listings[first].items) {
      if (start.has_previous) continue;
      Group& group = groups.emplace_back(Group{{}, start.position});
      const Item* item = &start;
      for (std::size_t at = first;; item = &listings[++at].items[*item->next]) {
        group.views.push_back({listings[at].answer, item->value, item->is_cut});
        if (start.is_cut && !item->is_cut && item->is_placed()) group.position = item->position;
        if (!item->next) break;
      }
    }
  }
  return groups;
}

void drop_repeats(std::vector<Group>& groups) {
  schema::ValueTable seen;
  std::erase_if(groups, [&](const Group& group) {
    const auto whole = std::ranges::find_if(group.views, is_whole);
    if (whole == group.views.end()) return false;
    const std::size_t before = seen.values().size();
    return seen.add(whole->value) < before;
  });
}

class Merger {
 public:
  Merger(std::string_view source, MergedValue& merged)
      : source_(source), merged_(merged), out_(merged.text, 0, recover::would_be_doubted) {}

  void write_root(const Views& views, const Shape& shape) {
    const bool is_empty = std::ranges::all_of(views, [](auto& v) { return v.value.is_null(); });
    if (is_empty && shape.allows(schema::types::object) && !shape.allows(schema::types::null)) {
      return write_object({}, shape, false);  // So that the verdict names the fields.
    }
    write(views, shape, false);
  }

 private:
  /// `in_item` says that the views are of one item of a list, and so of the same text.
  void write(const Views& views, const Shape& shape, bool in_item) {
    Views votes = votes_among(views);
    if (votes.empty()) {
      write_nothing(views, shape, in_item);
    } else if (is_one_value(votes, shape, in_item)) {
      write_winner(votes, shape, in_item);
    } else if (votes.front().value.is_object()) {
      write_object(votes, shape, in_item);
    } else {
      write_array(votes, shape, in_item);
    }
    for (const View& view : votes.empty() ? views : votes) carry_doubts(view);
  }

  [[nodiscard]] Views votes_among(const Views& views) {
    Views votes;
    for (const View& view : views) {
      if (view.value.is_container() ? view.value.size() == 0 : aligner_.scalars(view.value) == 0) {
        continue;
      }
      if (!votes.empty() && is_fragment_of(view, votes.back())) continue;
      if (!votes.empty() && is_fragment_of(votes.back(), view)) votes.pop_back();
      votes.push_back(view);
    }
    return votes;
  }

  /// Whether one of the votes must be chosen, since they cannot be joined.
  [[nodiscard]] bool is_one_value(const Views& votes, const Shape& shape, bool in_item) {
    const json::Value first = votes.front().value;
    const auto has_other_type = [&](const View& vote) { return vote.value.type() != first.type(); };
    if (!first.is_container() || std::ranges::any_of(votes, has_other_type)) return true;
    if (votes.size() == 1) return false;
    if (shape.is_choice()) return true;
    if (!in_item || !first.is_array() || votes.size() > 2) return false;
    // A list inside a row that a part saw whole, such as its tags.
    const auto is_unplaced = [](const View& vote) {
      return vote.answer->places(vote.value).empty();
    };
    return std::ranges::any_of(votes, is_whole) &&
           (first == votes.back().value || std::ranges::all_of(votes, is_unplaced));
  }

  /// Outside an item, a list that every part calls null is not found, as it is without parts.
  void write_nothing(const Views& views, const Shape& shape, bool in_item) {
    const auto given = std::ranges::find_if(views, [](auto& v) { return !v.value.is_null(); });
    const bool needs_value = !shape.allows(schema::types::null);
    const bool is_object = given != views.end()
                               ? given->value.is_object()
                               : needs_value &&
                                     !shape.allows(schema::types::all & ~schema::types::object) &&
                                     shape.required().empty();
    if (is_object) {
      write_object({}, shape, in_item);
    } else if (given != views.end()) {
      out_.value(given->value);
    } else if (in_item && needs_value && shape.allows(schema::types::array) &&
               shape.fixed_items() == 0) {
      out_.begin_array().end_array();
    } else {
      out_.null();
    }
  }

  /// Leaves in `votes` those that count.
  void write_winner(Views& votes, const Shape& shape, bool in_item) {
    if (std::ranges::any_of(votes, is_whole)) {
      std::erase_if(votes, [](const View& vote) { return vote.is_cut; });
    }
    const Views rivals = distinct(votes);
    View winner = rivals.front();
    // Two parts never word a summary of the same row alike, and either would have been accepted.
    const bool is_wording = in_item && rivals.size() > 1 &&
                            std::ranges::all_of(rivals, [&](auto& v) { return is_free(v, shape); });
    if (is_wording) {
      winner = std::ranges::max(rivals, {}, [](const View& v) { return v.value.node()->size; });
    }
    if (winner.value.is_container()) {
      write({winner}, shape, in_item);
    } else {
      out_.value(winner.value);
      if (const auto place = winner.answer->place(winner.value)) {
        merged_.places.emplace(merged_.text.size(), *place);
      }
    }
    if (rivals.size() > 1 && !is_wording) dispute(disagreement(rivals));
  }

  /// The first vote for each value, those with the most support first.
  [[nodiscard]] Views distinct(const Views& votes) {
    if (votes.size() == 1) return votes;
    std::unordered_map<std::uint32_t, std::size_t> support;
    Views rivals;
    for (const View& vote : votes) {
      if (support[aligner_.identity(vote.value)]++ == 0) rivals.push_back(vote);
    }
    std::ranges::stable_sort(rivals, std::ranges::greater(), [&](const View& rival) {
      return support.at(aligner_.identity(rival.value));
    });
    return rivals;
  }

  /// Whether it is the model's own words, or a list of such.
  [[nodiscard]] static bool is_free(const View& view, const Shape& shape) {
    if (view.value.is_array()) {
      const auto items = view.value.items();
      return std::all_of(items.begin(), items.end(), [&, item = shape.item(0)](json::Value value) {
        return is_free({view.answer, value}, item);
      });
    }
    return view.value.is_string() && !shape.is_choice() && !view.answer->place(view.value) &&
           view.answer->doubts(view.value).empty();
  }

  [[nodiscard]] static std::string disagreement(const Views& rivals) {
    std::string words;
    for (const View& rival : std::span(rivals).first(std::min(rivals.size(), most_votes_shown))) {
      words += words.empty() ? "the parts of the source disagree: part " : ", part ";
      words += number_of(*rival.answer) + " gives " +
               text::clipped(json::to_string(rival.value), longest_vote_shown);
    }
    return words + (rivals.size() > most_votes_shown ? ", and so on" : "");
  }

  void write_object(const Views& objects, const Shape& shape, bool in_item) {
    schema::NameTable names;
    std::vector<std::pair<std::string_view, Views>> fields;
    const auto field = [&](std::string_view name) -> Views& {
      const std::size_t index = names.add(name);
      if (index == fields.size()) fields.emplace_back(name, Views());
      return fields[index].second;
    };
    for (const View& object : objects) {
      for (const json::Member member : object.value.members()) {
        const View view{object.answer, member.value, object.is_cut};
        Views& views = field(member.name());
        if (!is_taken(view, objects)) views.push_back(view);
      }
    }
    for (const std::string_view name : shape.required()) field(name);
    out_.begin_object();
    for (const auto& [name, views] : fields) {
      out_.key(name);
      write(views, shape.member(name), in_item);
    }
    out_.end_object();
  }

  void write_array(const Views& arrays, const Shape& shape, bool in_item) {
    const std::size_t fixed = shape.fixed_items();
    out_.begin_array();
    write_fixed_items(arrays, shape, in_item);
    const Shape item = shape.item(fixed);
    std::vector<std::string> unclear;
    for (const Group& group : items_of(arrays, shape, in_item, unclear)) {
      write(group.views, item, true);
    }
    out_.end_array();
    for (std::string& words : unclear) dispute(std::move(words));
  }

  void write_fixed_items(const Views& arrays, const Shape& shape, bool in_item) {
    std::vector<Views> slots(shape.fixed_items());
    for (const View& array : arrays) {
      auto item = array.value.items().begin();
      for (std::size_t index = 0; index < std::min(slots.size(), array.value.size()); ++index) {
        slots[index].push_back({array.answer, *item++, array.is_cut});
      }
    }
    for (std::size_t index = 0; index < slots.size() && !slots[index].empty(); ++index) {
      write(slots[index], shape.item(index), in_item);
    }
  }

  [[nodiscard]] std::vector<Group> items_of(const Views& arrays, const Shape& shape, bool in_item,
                                            std::vector<std::string>& unclear) {
    const Shape item = shape.item(shape.fixed_items());
    const bool is_set = shape.has_unique_items();
    std::vector<Listing> listings;
    for (const View& array : arrays) {
      if (is_blank_form(array.value)) continue;
      listings.emplace_back(array, shape.fixed_items());
      if (listings.size() == 1) continue;
      Listing& earlier = listings[listings.size() - 2];
      if (earlier.answer->index() + 1 != array.answer->index()) continue;
      if (!link_twins(earlier, listings.back(), item, source_, aligner_) && !is_set) {
        unclear.push_back("it cannot be told which items parts " + number_of(*earlier.answer) +
                          " and " + number_of(*array.answer) +
                          " of the source both report; give each item a field that is copied from "
                          "the source and tells it from its neighbours, or use larger parts");
      }
    }
    std::vector<Group> groups = groups_of(listings);
    if (groups.empty()) return groups;
    // The order of [longitude, latitude] means more than that of the text.
    const bool may_be_point = groups.size() == listings.front().items.size() &&
                              groups.size() <= most_coordinates &&
                              groups.front().views.front().value.is_number();
    // So does that of the scalars in one row.
    const bool is_of_row =
        in_item && arrays.size() == 1 && !groups.front().views.front().value.is_container();
    if (!may_be_point && !is_of_row) std::ranges::stable_sort(groups, {}, &Group::position);
    if (is_set) drop_repeats(groups);
    return groups;
  }

  /// A model that finds no item may write one whose fields are all null.
  [[nodiscard]] bool is_blank_form(json::Value array) {
    return array.size() == 1 && (*array.items().begin()).is_object() &&
           aligner_.scalars(array) == 0;
  }

  // These two are about the value that was written last.

  void dispute(std::string words) {
    merged_.doubts.emplace(merged_.text.size(),
                           MergedValue::Doubt{Category::disputed, std::move(words)});
  }

  void carry_doubts(const View& view) {
    for (const diagnosis::Record* const record : view.answer->doubts(view.value)) {
      const diagnosis::Doubt& doubt = *record->doubt();
      merged_.doubts.emplace(
          merged_.text.size(),
          MergedValue::Doubt{record->category,
                             ("in part " + number_of(*view.answer) + ", ").append(doubt.text),
                             std::string(doubt.advice), std::string(doubt.rest)});
    }
  }

  std::string_view source_;
  MergedValue& merged_;
  json::Writer out_;
  align::Aligner aligner_;
};

}  // namespace

MergedValue merge_values(const Schema& schema, std::span<const Answer> answers,
                         std::string_view source) {
  Views views;
  for (const Answer& answer : answers) views.push_back({&answer, answer.root()});
  MergedValue merged;
  Merger(source, merged).write_root(views, Shape({&schema.program().root()}));
  return merged;
}

}  // namespace holdform::parts
