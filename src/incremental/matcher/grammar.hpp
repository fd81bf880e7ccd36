// What the machine runs on. A ValueSet is the values that one place may have, and is made from the
// Terms that apply there. It is a union of Alternatives, each of one JSON type and with all its
// limits merged. For example, {"type": ["string", "array"], "maxLength": 3, "items": {"$ref": "#"}}
// has two alternatives: strings of up to 3 characters, and arrays whose items are this same
// ValueSet.
//
// Equal lists of terms give the same ValueSet, so a recursive schema is a cycle. Each is made in
// stages, and only when it is needed, so that a large schema starts at once:
//
//   named     It has only its terms.
//   built     It has its forms and alternatives. Those of containers name their children.
//   settled   Its cost is known, and the alternatives that have no value are gone.
//
// A Cost is an amount of text that is enough to write something, and it has two uses. A cost of
// `impossible` says that there is no value at all, which keeps the machine out of dead ends. Other
// costs let a token budget be checked without writing a completion.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "automaton/languages.hpp"
#include "holdform/matcher.hpp"
#include "matcher/expander.hpp"
#include "numeric/number_set.hpp"

namespace holdform::matcher {

enum class Profile : std::uint8_t {
  /// Every legal spelling.
  judge,
  /// Plain numbers, no lone surrogates, and formats narrowed so that no text meets a dead end.
  generate,
  /// The same, without ranges, multiples, lengths, counts and patterns, be they wanted or negated,
  /// and with formats that are not narrowed.
  generate_unlimited,
};

/// Tokens that are enough to write something. Only keys are measured; all else counts by the byte.
using Cost = std::uint32_t;
inline constexpr Cost impossible = UINT32_MAX;
/// Costs stop growing here, so that their sums cannot overflow.
inline constexpr Cost vast = 1U << 30;

[[nodiscard]] inline Cost plus(Cost left, Cost right) {
  return left == impossible || right == impossible ? impossible : std::min(left + right, vast);
}
[[nodiscard]] inline Cost capped_cost(std::size_t bytes) {
  return static_cast<Cost>(std::min<std::size_t>(bytes, vast));
}
[[nodiscard]] inline Cost times(std::size_t count, Cost each) {
  if (count == 0) return 0;
  return each == impossible ? impossible : capped_cost(std::size_t{capped_cost(count)} * each);
}

/// No longer string is written out just to see that there is one.
inline constexpr std::size_t max_sampled_length = 4096;
/// Two quotes, a colon and a comma.
inline constexpr Cost member_marks = 4;

/// Added for a value under a deferred check, which may refuse the cheapest way to end it.
inline constexpr Cost close_check_margin = 32;

enum class Kind : std::uint8_t { null, yes, no, number, string, array, object };

struct ValueSet;

/// The strings of a string alternative, or the keys of an object alternative. machine_strings.cpp
/// explains how the literals and the automaton work together.
struct Strings {
  /// Sorted. Without an automaton they are all the strings; with one, they are its exceptions.
  std::vector<std::string_view> literals;
  automaton::Shared automaton;
  automaton::Window window;
  /// The keyword that sets `window.max`.
  std::string_view cap;
};

struct Items {
  /// For each index. The last stands for all the rest.
  std::vector<ValueSet*> value_sets;
  bool unique = false;
  /// With `contains`, `value_sets` has one entry, for the items that are not counted as matches,
  /// and this is for those that are.
  ValueSet* matching = nullptr;
  std::size_t min_matches = 0;
  std::size_t max_matches = SIZE_MAX;

  [[nodiscard]] ValueSet& at(std::size_t index) const {
    return *value_sets[std::min(index, value_sets.size() - 1)];
  }
};

struct Member {
  ValueSet* value_set = nullptr;  // Null until asked for.
  /// The cost of its key with the comma and the colon. It is set together with `value_set`.
  Cost key_cost = 0;
  std::uint32_t order = 0;
  std::uint32_t hash = 0;
  /// In the schema's order, how many required members come before it.
  std::uint32_t required_before = 0;
  bool required = false;
};

struct Members {
  /// Numbered like Strings::literals.
  std::vector<Member> known;
  std::uint32_t required = 0;
  /// What the value of any other key must be, for each label of the automaton from 1.
  std::vector<ValueSet*> others;
  /// What `propertyNames` asks of a key; null if nothing.
  const ValueSet* names = nullptr;
  /// Whether keys whose value can never be written are gone from the automaton.
  bool is_pruned = false;
  Cost required_cost = 0;
  /// For each member that only `minProperties` asks for.
  Cost filler_cost = 0;
  Cost max_cost = 0;  // 0 until asked for.
};

struct Alternative {
  Kind kind;
  ValueSet* value_set;
  const Form* form;
  /// Atoms to be checked by the evaluator when the value closes.
  std::vector<Atom> deferred;
  /// Of a whole value; `impossible` if there is none. Containers know it once they are settled.
  Cost cost = impossible;
  /// Enough to end a scalar, or a key that is no known name, from any point within it.
  Cost ending_cost = 0;

  std::size_t min_count = 0;
  std::size_t max_count = SIZE_MAX;
  Strings strings;
  std::unique_ptr<numeric::NumberSet> numbers;
  Items items;
  Members members;

  /// Whether it has a deferred check that a search can hope to meet. Rules are for the model.
  [[nodiscard]] bool may_fail_on_close() const {
    return std::ranges::any_of(deferred, [](const Atom& atom) { return atom.name != "x-rules"; });
  }
};

struct ValueSet {
  enum class Stage : std::uint8_t { named, built, settling, settled };

  std::uint32_t id;
  Terms terms;
  Stage stage = Stage::named;
  Cost cost = impossible;
  Forms forms;
  /// Once settled, only those that have a value.
  std::vector<Alternative*> alternatives;
};

/// It grows while it is read: hold `mutex()` around all use.
class Grammar {
 public:
  /// Counts the tokens of a text. Without one, each byte is a token.
  using Measure = std::function<std::size_t(std::string_view)>;

  Grammar(const Schema& schema, Profile profile, const MatchOptions& options, Measure measure = {});

  [[nodiscard]] std::mutex& mutex() { return mutex_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] Profile profile() const { return profile_; }
  [[nodiscard]] std::optional<json::Value> rule_variables() const;
  /// Whether a subschema can be judged apart from those around it. Dynamic references forbid that.
  [[nodiscard]] bool checks_in_parts() const { return !has_dynamic_references_; }
  /// Whether checking the parts falls short of validation. An error in a rule outlives a negation.
  [[nodiscard]] bool checks_whole() const { return has_dynamic_references_ || has_rules_; }
  [[nodiscard]] std::size_t value_set_count() const { return value_sets_.size(); }

  [[nodiscard]] ValueSet& root() { return *root_; }
  /// Settles the ValueSet, after which its alternatives may be used.
  Cost cost(ValueSet& value_set) {
    if (value_set.stage != ValueSet::Stage::settled) settle(value_set);
    return value_set.cost;
  }
  ValueSet& member_values(Alternative& object, std::size_t index) {
    ValueSet* const value_set = object.members.known[index].value_set;
    return value_set != nullptr ? *value_set : make_member_values(object, index);
  }
  /// Call it before reading the keys of a settled object.
  void prepare_keys(Alternative& object) {
    if (!object.members.is_pruned) prune_keys(object);
  }

  // grammar_costs.cpp. The cost of a member or an item includes its comma.
  [[nodiscard]] Cost member_cost(Alternative& object, std::size_t index);
  /// Enough to finish any member of the object, from any point in its key.
  [[nodiscard]] Cost max_member_cost(Alternative& object);
  /// Of the items that must follow `count` of them, `matches` of which count for `contains`.
  [[nodiscard]] Cost items_cost(const Alternative& array, std::size_t count, std::size_t matches);

  /// The checks that wait for a value to close, in all the ValueSets that the root leads to.
  [[nodiscard]] std::vector<Deferral> deferrals();

 private:
  [[nodiscard]] bool has_limits() const { return profile_ != Profile::generate_unlimited; }

  // grammar.cpp
  ValueSet& value_set_of(Terms terms);
  void build(ValueSet& value_set);
  void add_alternative(ValueSet& value_set, const Form& form, Kind kind);
  void build_array(Alternative& array);

  // grammar_scalars.cpp. Each sets the cost.
  void build_string(Alternative& string);
  void build_open_string(Alternative& string, bool narrows);
  void build_number(Alternative& number);
  const automaton::Language& language_of(const regex::Pattern& pattern, automaton::Lengths lengths);

  // grammar_objects.cpp
  void build_object(Alternative& object);
  ValueSet& make_member_values(Alternative& object, std::size_t index);
  ValueSet* key_values(const Alternative& object);
  void build_keys(Alternative& object, bool prune);
  void prune_keys(Alternative& object);

  // grammar_costs.cpp
  void settle(ValueSet& value_set);
  void add_needs(Alternative& container, std::vector<ValueSet*>& needs);
  Cost object_cost(Alternative& object);

  std::mutex mutex_;
  Schema schema_;
  Profile profile_;
  Measure measure_;
  std::optional<json::Document> rule_variables_;
  bool has_rules_ = false;
  bool has_dynamic_references_ = false;
  Expander expander_;
  std::deque<ValueSet> value_sets_;
  std::deque<Alternative> alternatives_;
  /// The ValueSets whose only term is to pass one node, by that node's index.
  std::vector<ValueSet*> single_sets_;
  std::map<std::vector<std::uintptr_t>, ValueSet*> intersections_;
  std::map<std::pair<std::string_view, automaton::Lengths>, automaton::Language> languages_;
  ValueSet* root_;
};

/// Whether a string alternative takes `text`, but for its deferred checks.
[[nodiscard]] bool takes(const Strings& strings, std::string_view text);
[[nodiscard]] inline bool holds_containers(const ValueSet& value_set) {
  return std::ranges::any_of(value_set.alternatives,
                             [](const Alternative* each) { return each->kind >= Kind::array; });
}
void sort_literals(Strings& strings);
/// Enough to end any string of the automaton.
[[nodiscard]] Cost automaton_ending_cost(const Strings& strings);
void defer_check(Alternative& subject, const Term& term, std::string_view keyword);

}  // namespace holdform::matcher
