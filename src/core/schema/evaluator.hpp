// Judges an instance against a Program.
//
// Each check is written once. It calls `fail`, which records a violation unless the evaluator is
// only probing (trying a branch, a condition or a negation), and loops stop at their first
// failure in a probe. A valid instance therefore costs the same in both modes.
//
// Costly results at reference targets are remembered, so that probing a branch and then
// explaining it does not repeat the work below it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "holdform/json.hpp"
#include "regex/pattern.hpp"
#include "schema/node.hpp"
#include "schema/program.hpp"
#include "schema/tidy.hpp"
#include "schema/violation.hpp"

namespace holdform::schema {

/// A step is about one subschema applied to one value.
inline constexpr std::int64_t base_steps = 10'000'000;
inline constexpr std::int64_t steps_per_byte = 100;
/// Subschemas being applied at once, one inside the other. Each takes some 600 bytes of stack,
/// and a thread may have only 1 MB.
inline constexpr std::size_t max_nesting = 2 * json::max_depth + 64;

/// Reusable scratch memory, for one thread at a time. Instances must hold no duplicate keys.
class Evaluator {
 public:
  /// Sets one work budget for all the calls until the next start. Rules run only if they are
  /// given `rule_variables`, which may be a JSON null.
  void start(std::size_t response_bytes, std::optional<json::Value> rule_variables = {}) {
    rule_variables_ = rule_variables;
    steps_ = base_steps + steps_per_byte * static_cast<std::int64_t>(response_bytes);
    regex_budget_ = {};
  }

  /// Appends every violation. True if the instance is valid.
  bool explain(const Program& program, json::Value instance, std::vector<Violation>& out) {
    return explain(program, program.root(), instance, out);
  }
  /// The same for one of the program's subschemas, outside any dynamic scope.
  bool explain(const Program& program, const Node& node, json::Value instance,
               std::vector<Violation>& out);

 private:
  /// A value under judgement. Small enough to travel in registers.
  struct Subject {
    json::Value value;
    /// Where in `marks_` its evaluated children are noted, or `absent` if nothing will ask.
    std::uint32_t marks;
    Types type;
    Types wanted;
  };

  /// A link in the chain of resources entered, innermost first. Equal chains share a link.
  struct Entered {
    const Scope* scope;
    std::uint32_t outer;
  };

  struct Visit {
    const Node* node;
    const json::detail::Node* value;
    std::uint32_t entered;

    friend bool operator==(const Visit&, const Visit&) = default;
  };
  struct VisitHash {
    std::size_t operator()(const Visit& visit) const;
  };
  enum class Result : std::uint8_t { passed, failed, explained };

  // evaluator.cpp
  [[gnu::always_inline]] bool apply(const Node& node, json::Value value) {
    const Types type = value.is_number() ? type_of(value) : type_of_non_number(value);
    return apply(node, {value, absent, type, node.types});
  }
  bool apply(const Node& node, Subject subject) {
    --steps_;
    return (node.unchecked & subject.type) != 0 || apply_checks(node, subject);
  }
  static Types type_of_non_number(json::Value value) {
    return static_cast<Types>(1U << static_cast<unsigned>(value.type()));
  }
  bool apply_checks(const Node& node, Subject subject);
  [[gnu::noinline]] bool apply_shared(const Node& node, Subject subject);
  [[gnu::noinline]] void remember(const Visit& visit, bool valid);
  [[gnu::noinline]] bool apply_nested(const Node& node, Subject subject);
  /// The checks that apply no subschema and look at no child.
  bool check_leaf(const Node& node, Subject subject) {
    bool valid = node.enumerations.empty() || check_enumerations(node, subject);
    if (subject.type == types::string && node.strings) valid &= check_string(node, subject);
    if ((subject.type & types::number) != 0 && node.numbers) valid &= check_number(node, subject);
    return valid;
  }
  static bool tracks_children(const Unevaluated& unevaluated, Types type) {
    return (type == types::array && unevaluated.items.node != nullptr) ||
           (type == types::object && unevaluated.properties.node != nullptr);
  }
  bool probe(const Node& node, json::Value value);
  bool probe(const Node& node, Subject subject);
  [[gnu::noinline]] void enter(const Scope& scope);
  const Node& dynamic_target(const InPlace& in_place);

  [[nodiscard]] bool probing() const { return probes_ != 0; }
  /// The cost of reading all of `value` once.
  static std::size_t weight(json::Value value) {
    const std::size_t text =
        std::max<std::size_t>(value.node()->size, value.span().end - value.span().begin);
    return value.node()->extent() + text / 16;
  }
  /// False once the budget is spent.
  bool spend(std::uint64_t steps, json::Value at) {
    steps_ -= static_cast<std::int64_t>(steps);
    return steps_ >= 0 || give_up(at);
  }
  // These three return false. `fail` leaves its violation at `out_->back()` unless probing.
  [[gnu::cold]] bool give_up(json::Value at);
  [[gnu::noinline]] bool fail(Check check, const Node& node, Subject subject, const Origin& origin,
                              std::size_t count = 0);
  [[gnu::noinline]] bool fail_key(Check check, const Node& node, json::Value key,
                                  std::string_view keyword, json::Value limit);
  bool check_size(const Size& size, std::size_t actual, Check too_few, Check too_many,
                  const Node& node, Subject subject) {
    bool valid = true;
    if (actual < size.min) valid = fail(too_few, node, subject, size.min_origin, actual);
    if (actual > size.max) valid = fail(too_many, node, subject, size.max_origin, actual);
    return valid;
  }

  [[gnu::noinline]] std::uint32_t push_marks(json::Value container);
  void mark(Subject subject, std::size_t child) {
    if (subject.marks != absent) marks_[subject.marks + child] = 1;
  }
  void mark_all(Subject subject);

  // evaluate_scalars.cpp
  bool check_type(const Node& node, Subject subject);
  bool check_enumerations(const Node& node, Subject subject);
  bool check_string(const Node& node, Subject subject);
  bool check_number(const Node& node, Subject subject);
  bool matches(const regex::Pattern& pattern, json::Value string);

  // evaluate_arrays.cpp
  bool check_array(const Node& node, Subject subject);
  bool check_contains(const Node& node, Subject subject);
  [[gnu::noinline]] bool check_unique(const Node& node, Subject subject);
  bool check_unevaluated_items(const Node& node, Subject subject);

  // evaluate_objects.cpp
  bool check_object(const Node& node, Subject subject);
  bool check_member(const Node& node, const Node& applied, json::Member member,
                    const char* keyword);
  [[gnu::noinline]] bool check_property_names(const Node& node, Subject subject);
  [[gnu::noinline]] bool check_dependencies(const Node& node, Subject subject);
  [[gnu::noinline]] bool fail_required(const Node& node, Subject subject);
  bool check_unevaluated_properties(const Node& node, Subject subject);
  std::optional<json::Member> find_member(json::Value object, std::string_view name);

  // evaluate_in_place.cpp
  bool check_in_place(const Node& node, Subject subject);
  bool check_conditions(const Node& node, Subject subject);

  // evaluate_unions.cpp
  /// The branches that may pass: those of both lists whose types fit.
  struct Candidates {
    std::span<const Node* const> first;
    std::span<const Node* const> second;

    [[nodiscard]] std::size_t size() const { return first.size() + second.size(); }
    const Node& operator[](std::size_t index) const {
      return *(index < first.size() ? first[index] : second[index - first.size()]);
    }
  };
  [[gnu::noinline]] bool check_union(const Node& node, const Union& alternatives, Subject subject);
  [[gnu::noinline]] Candidates candidates_of(const Union& alternatives, Subject subject);
  std::span<const Node* const> tagged_branches(const Discriminator& discriminator, json::Value tag);
  [[gnu::noinline]] const Node* meant_branch(const Union& alternatives, Subject subject);
  const Node* branch_by_keys(const Candidates& candidates, json::Value object);
  [[gnu::noinline]] bool fail_union(const Node& node, const Union& alternatives, Subject subject);

  // evaluate_rules.cpp
  struct Breach {
    const Node* node;
    const RuleCheck* check;
    json::Value value;
    rules::Fault fault;
  };
  [[gnu::noinline]] bool check_rules(const Node& node, Subject subject);
  [[gnu::noinline]] bool fail_rule(const Breach& breach);
  /// Drops the broken rules, from index `first` on, that depend on a malformed part.
  void drop_doubtful_rules(std::size_t first);

  std::optional<json::Value> rule_variables_;
  /// Errors met in probes that failed. Under `not` or `if`, such a failure must not become a pass.
  std::vector<Breach> rule_errors_;
  std::int64_t steps_ = base_steps;
  regex::Budget regex_budget_;
  std::vector<Violation>* out_ = nullptr;
  std::optional<json::Value> undecided_at_;
  std::size_t probes_ = 0;
  std::size_t nesting_ = 0;
  std::uint32_t entered_ = absent;
  std::vector<Entered> links_;
  std::vector<std::uint8_t> marks_;  // A stack, with a byte for each child of a container.
  std::unordered_map<Visit, Result, VisitHash> results_;
  std::vector<std::pair<std::uint64_t, const json::detail::Node*>> item_hashes_;
  Tidier tidier_;
};

}  // namespace holdform::schema
