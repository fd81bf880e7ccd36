// The answer is walked from the top, together with what each opinion has in the same place. One
// opinion that says the same clears the whole of a place. Null, blank text, an empty container and
// an absent member all say the same: nothing. An item for which an opinion has no partner hears
// nothing from that opinion, not even about its nulls.
//
// No message holds anything of an opinion, since a model that is asked again would copy it.
#include "diagnose/disputes.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "align/aligner.hpp"
#include "diagnose/free_text_advice.hpp"
#include "diagnose/marked_scalars.hpp"
#include "json/pointer.hpp"

namespace holdform::diagnosis {
namespace {

/// Text that two honest answers may word differently. A date, a time or a figure is not.
bool may_be_free_text(const MarkedScalar& scalar) {
  return !scalar.is_choice &&
         scalar.value.string().find_first_not_of("0123456789+-.,:/TZ ") != std::string_view::npos;
}

/// A class or `--accept` may let a number stand in quotes.
bool is_quoted_number(json::Value string, json::Value number) {
  json::Document read;
  return string.is_string() && number.is_number() && !read.read(string.string()) &&
         read.root() == number;
}

class DisputeFinder {
 public:
  using Values = std::vector<json::Value>;

  DisputeFinder(VerdictState& state, json::Value root, const Options& options)
      : state_(state),
        root_(root),
        policy_(options.doubts),
        aligner_({.key = [this](json::Value scalar) { return key_of(scalar); },
                  .is_near =
                      [](json::Value a, json::Value b) {
                        return is_quoted_number(a, b) || is_quoted_number(b, a);
                      }}) {
    add_marks(root);
    for (const VerdictState::Located& found : state.located) copied_.insert(found.value.node());
    for (const json::Value opinion : options.opinions) add_marks(opinion);
    for (const Record& record : state.records) {
      if (!record.withholds_value()) continue;
      if (record.violation() != nullptr && (record.category == Category::missing_field ||
                                            !record.violation()->instance.is_container())) {
        faulted_.insert(record.violation()->instance.node());
      }
    }
  }

  /// `theirs` has a null for an opinion that says nothing there.
  void compare(json::Value ours, const Values& theirs) {
    const auto is_same = [&](json::Value other) {
      return aligner_.identity(ours) == aligner_.identity(other) ||
             (!ours.is_container() && aligner_.same(ours, other));
    };
    if (std::ranges::any_of(theirs, is_same) || (theirs.empty() && is_empty(ours))) return;
    if (ours.is_object()) return compare_members(ours, theirs);
    if (ours.is_array()) return compare_items(ours, theirs);
    if (faulted_.contains(ours.node())) return;
    if (is_empty(ours)) return doubt({ours, "every second opinion has a value here"});
    const bool is_own_words =
        may_be_free_text(marks_.at(ours.node())) && !copied_.contains(ours.node());
    doubt({ours, "no second opinion has this value here", is_own_words ? free_text_advice : ""});
  }

 private:
  using Members = std::unordered_map<std::string_view, json::Value>;

  void add_marks(json::Value value) {
    for (const MarkedScalar& scalar : marked_scalars(state_.recovery.program(), value))
      marks_.emplace(scalar.value.node(), scalar);
  }

  [[nodiscard]] bool is_exempt(json::Value scalar) const {
    const MarkedScalar& marks = marks_.at(scalar.node());
    return marks.grounded == false && may_be_free_text(marks);
  }

  [[nodiscard]] std::optional<std::string> key_of(json::Value scalar) const {
    if (scalar.is_null() || is_exempt(scalar)) return std::nullopt;
    const MarkedScalar& marks = marks_.at(scalar.node());
    // The choices "m" and "M" are two.
    std::optional<std::string> key = marks.is_choice && scalar.is_string()
                                         ? std::string("'").append(scalar.string())
                                         : align::scalar_key(scalar);
    if (key && marks.tuple_place != 0)
      key->insert(0, "#" + std::to_string(marks.tuple_place) + " ");
    return key;
  }

  bool is_empty(json::Value value) { return aligner_.scalars(value) == 0; }

  void doubt(Doubt found) { state_.add_doubt(Category::disputed, root_, found, policy_); }

  void compare_members(json::Value ours, const Values& theirs) {
    std::vector<Members> others(theirs.size());
    for (std::size_t index = 0; index < theirs.size(); ++index) {
      for (const json::Member member : theirs[index].members())
        others[index][member.name()] = member.value;
    }
    const auto under = [&](std::string_view name) {
      Values found;
      for (Members& members : others) found.push_back(members[name]);
      return found;
    };
    std::unordered_set<std::string_view> names;
    for (const json::Member member : ours.members()) {
      names.insert(member.name());
      compare(member.value, under(member.name()));
    }
    if (theirs.empty() || faulted_.contains(ours.node())) return;

    bool lacks_entries = has_only_other_types(ours, theirs);
    for (const json::Member member : theirs.front().members()) {
      if (names.contains(member.name()) ||
          std::ranges::any_of(under(member.name()), [&](json::Value v) { return is_empty(v); }))
        continue;
      // A name that the schema does not give is part of the other answer.
      if (!state_.recovery.program().declares(member.name())) {
        lacks_entries = true;
        continue;
      }
      std::string rest;
      json::append_token(rest, member.name());
      doubt({.place = ours,
             .text = "this is absent, but every second opinion has a value here",
             .rest = state_.keep(std::move(rest))});
    }
    if (lacks_entries)
      doubt({ours, "every second opinion has something here that this object lacks"});
  }

  void compare_items(json::Value ours, const Values& theirs) {
    const Values items = align::items_of(ours);
    std::vector<Values> partners(items.size());
    std::optional<Values> lacking;
    for (const json::Value list : theirs) {
      Values others = align::items_of(list);
      for (const align::Pair pair : aligner_.pair(items, others))
        partners[pair.left].push_back(std::exchange(others[pair.right], {}));
      std::erase_if(others, [&](json::Value other) { return is_empty(other); });
      lacking = lacking ? common_items(*lacking, others) : std::move(others);
    }
    std::size_t unpaired = 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (partners[index].empty() && !is_empty(items[index])) ++unpaired;
      compare(items[index], partners[index]);
    }
    // An item that is wholly disputed may be the lacking one, misread.
    if ((lacking && lacking->size() > unpaired) || has_only_other_types(ours, theirs))
      doubt({ours, "every second opinion has an item that this list lacks"});
  }

  /// Those of `first` that share at least half of their scalars with one of `second`.
  Values common_items(const Values& first, const Values& second) {
    Values common;
    for (const align::Pair pair : aligner_.pair(first, second)) {
      if (2 * pair.score >= aligner_.scalars(first[pair.left])) common.push_back(first[pair.left]);
    }
    return common;
  }

  /// Whether an empty container stands where every opinion has something of another type.
  bool has_only_other_types(json::Value ours, const Values& theirs) {
    return is_empty(ours) && std::ranges::all_of(theirs, [&](json::Value other) {
             return other.type() != ours.type();
           });
  }

  VerdictState& state_;
  json::Value root_;
  Doubts policy_;
  std::unordered_map<const json::detail::Node*, MarkedScalar> marks_;
  /// Places that another finding already asks the model to mend.
  std::unordered_set<const json::detail::Node*> faulted_;
  /// Values that were found in the source.
  std::unordered_set<const json::detail::Node*> copied_;
  align::Aligner aligner_;
};

}  // namespace

void add_disputes(VerdictState& state, json::Value value, const Options& options) {
  DisputeFinder(state, value, options).compare(value, options.opinions);
}

}  // namespace holdform::diagnosis
