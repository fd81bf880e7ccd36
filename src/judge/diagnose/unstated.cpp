#include "diagnose/unstated.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "diagnose/edits.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;
using schema::Check;
using schema::Violation;

/// Nodes stand in one array in text order, so a container's parts are a range of such a set.
using NodeSet = std::set<const json::detail::Node*>;

bool holds_any(Value value, const NodeSet& nodes) {
  const auto next = nodes.lower_bound(value.node());
  return next != nodes.end() && *next < value.node() + value.node()->extent();
}

struct NullField {
  Value object;
  json::Member member;
};

void collect_null_fields(Value value, std::vector<NullField>& fields) {
  for (const Value item : value.items()) collect_null_fields(item, fields);
  for (const json::Member member : value.members()) {
    if (member.value.is_null()) fields.push_back({value, member});
    collect_null_fields(member.value, fields);
  }
}

/// A copy of a value without some null fields, which are in text order.
class Pruned {
 public:
  Pruned(Value root, const std::vector<NullField>& fields, json::Document& document) : old_(root) {
    std::vector<Edit> edits;
    for (const NullField& field : fields) {
      edits.push_back({field.member.key});
      dropped_.push_back(field.member.key.node());
    }
    json::Builder builder(document);
    static_cast<void>(add_edited(root, edits, builder));  // Dropping makes nothing deeper.
    root_ = document.root();
  }

  [[nodiscard]] Value root() const { return root_; }
  /// Where a value that was kept now stands. Each dropped field was two nodes.
  [[nodiscard]] Value moved(Value value) const {
    const auto before = std::ranges::lower_bound(dropped_, value.node()) - dropped_.begin();
    return Value(root_.node() + (value.node() - old_.node() - 2 * before));
  }

 private:
  Value old_;
  Value root_;
  std::vector<const json::detail::Node*> dropped_;
};

/// Lists violations, and looks into the unions that fail around a null. Such a null may be the tag,
/// or the only field that tells the branches apart, so the evaluator cannot say which was meant.
class BranchExplainer {
 public:
  using Test = std::function<bool(const Violation&)>;

  BranchExplainer(const schema::Program& program, schema::Evaluator& evaluator)
      : program_(program), evaluator_(evaluator) {}

  /// `is_from_null` picks the violations that a null explains. They are at or around `places`.
  std::vector<Violation> explain(Value value, const NodeSet& places, const Test& is_from_null) {
    return explain(program_.root(), value, places, is_from_null);
  }

 private:
  std::vector<Violation> explain(const schema::Node& node, Value value, const NodeSet& places,
                                 const Test& is_from_null) {
    std::vector<Violation> found;
    evaluator_.explain(program_, node, value, found);
    std::vector<Violation> all;
    for (const Violation& violation : found) {
      const std::vector<Violation> inner = may_hide_null(violation, places)
                                               ? closest_branch(violation, places, is_from_null)
                                               : std::vector<Violation>();
      if (std::ranges::none_of(inner, is_from_null)) {
        all.push_back(violation);
      } else {
        all.insert(all.end(), inner.begin(), inner.end());
      }
    }
    return all;
  }

  static bool may_hide_null(const Violation& violation, const NodeSet& places) {
    if (violation.check != Check::no_branch || !violation.instance.is_container()) return false;
    const auto tag =
        violation.related ? violation.instance.find(violation.related->string()) : std::nullopt;
    return tag.value_or(Value()).is_null() && holds_any(violation.instance, places);
  }

  /// The violations of the branch with the fewest faults that no null explains.
  std::vector<Violation> closest_branch(const Violation& failure, const NodeSet& places,
                                        const Test& is_from_null) {
    std::vector<Violation> best;
    std::optional<std::pair<std::size_t, std::size_t>> least;
    for (const schema::Node* const branch : union_of(failure).branches) {
      if ((branch->types & schema::type_of(failure.instance)) == 0) continue;
      std::vector<Violation> found = explain(*branch, failure.instance, places, is_from_null);
      const auto from_nulls = std::size_t(std::ranges::count_if(found, is_from_null));
      const std::pair cost(found.size() - from_nulls, from_nulls);
      if (least && *least <= cost) continue;
      least = cost;
      best = std::move(found);
    }
    return best;
  }

  const schema::Union& union_of(const Violation& failure) {
    if (unions_.empty()) {
      for (const schema::Node& node : program_.nodes()) {
        if (!node.in_place) continue;
        for (const schema::Union& each : node.in_place->unions) {
          unions_.emplace(each.origin.value.node(), &each);
        }
      }
    }
    return *unions_.at(failure.limit.node());
  }

  const schema::Program& program_;
  schema::Evaluator& evaluator_;
  std::unordered_map<const json::detail::Node*, const schema::Union*> unions_;
};

/// The dropped nulls, by the object that is left and their name.
class DroppedFields {
 public:
  DroppedFields(const std::vector<NullField>& fields, const Pruned& pruned) {
    for (const NullField& field : fields) {
      const Value object = pruned.moved(field.object);
      objects_.insert(object.node());
      nulls_[object.node()].emplace(field.member.name(), field.member.value);
    }
  }

  [[nodiscard]] const NodeSet& objects() const { return objects_; }

  /// The nulls whose absence is the cause of `violation`.
  [[nodiscard]] std::vector<Value> causes_of(const Violation& violation) const {
    const auto object = nulls_.find(violation.instance.node());
    if (object == nulls_.end()) return {};
    const Nulls& nulls = object->second;
    if (violation.check == Check::rule) return causes_of_rule(violation, nulls);
    std::vector<Value> causes;
    if (violation.check == Check::min_properties &&
        std::int64_t(violation.instance.size() + nulls.size()) >= violation.limit.to_integer()) {
      for (const auto& [name, null] : nulls) causes.push_back(null);
    } else if (violation.check == Check::required || violation.check == Check::dependency) {
      const auto found = nulls.find(violation.limit.string());
      if (found != nulls.end()) causes.push_back(found->second);
    }
    return causes;
  }

 private:
  using Nulls = std::map<std::string_view, Value>;

  /// A rule needs a field if it stumbles over its absence, or has nothing else to read. One that is
  /// merely false may be so because of a wrong value beside the null.
  static std::vector<Value> causes_of_rule(const Violation& violation, const Nulls& nulls) {
    const bool stumbled = violation.fault.problem != nullptr;
    std::vector<Value> causes;
    for (const std::string& name : violation.rule->fields()) {
      const auto found = nulls.find(name);
      if (found == nulls.end()) {
        if (!stumbled) return {};
      } else if (!stumbled || violation.fault.part().find(name) != std::string_view::npos) {
        causes.push_back(found->second);
      }
    }
    return causes;
  }

  NodeSet objects_;
  std::map<const json::detail::Node*, Nulls> nulls_;
};

NodeSet nulls_of(const std::vector<NullField>& fields) {
  NodeSet nulls;
  for (const NullField& field : fields) nulls.insert(field.member.value.node());
  return nulls;
}

BranchExplainer::Test is_at_one_of(const NodeSet& nulls) {
  return [&nulls](const Violation& violation) {
    return violation.check != Check::work_limit && nulls.contains(violation.instance.node());
  };
}

/// Those of `fields` in which the schema allows no null.
std::vector<NullField> refused_among(std::vector<NullField> fields, Value value,
                                     BranchExplainer& explainer) {
  const NodeSet nulls = nulls_of(fields);
  const BranchExplainer::Test is_at_null = is_at_one_of(nulls);
  NodeSet refused;
  for (const Violation& violation : explainer.explain(value, nulls, is_at_null)) {
    if (is_at_null(violation)) refused.insert(violation.instance.node());
  }
  std::erase_if(
      fields, [&](const NullField& field) { return !refused.contains(field.member.value.node()); });
  return fields;
}

NodeSet needed_among(const std::vector<NullField>& fields, const Pruned& without,
                     BranchExplainer& explainer) {
  const DroppedFields dropped(fields, without);
  const auto has_cause = [&](const Violation& each) { return !dropped.causes_of(each).empty(); };
  NodeSet needed;
  for (const Violation& each : explainer.explain(without.root(), dropped.objects(), has_cause)) {
    for (const Value null : dropped.causes_of(each)) needed.insert(null.node());
  }
  return needed;
}

/// These judge a container as a whole, which cannot be done while a part of it is unknown.
bool judges_the_whole(Check check) {
  return check == Check::rule || check == Check::negation || check == Check::no_branch ||
         check == Check::many_branches || check == Check::min_contains ||
         check == Check::unique_items;
}

std::vector<Violation> faults_beside(const std::vector<Value>& needed, Value value,
                                     BranchExplainer& explainer) {
  NodeSet nulls;
  for (const Value null : needed) nulls.insert(null.node());
  const BranchExplainer::Test is_at_null = is_at_one_of(nulls);
  std::vector<Violation> faults = explainer.explain(value, nulls, is_at_null);
  std::erase_if(faults, [&](const Violation& fault) {
    return is_at_null(fault) || (judges_the_whole(fault.check) && holds_any(fault.instance, nulls));
  });
  return faults;
}

}  // namespace

std::optional<Unstated> find_unstated(const schema::Program& program, schema::Evaluator& evaluator,
                                      Value value,
                                      const std::function<json::Document&()>& new_document) {
  if (value.is_null()) {
    std::vector<Violation> faults;
    if (evaluator.explain(program, value, faults)) return std::nullopt;
    return Unstated{value, {value}};
  }
  std::vector<NullField> fields;
  collect_null_fields(value, fields);
  if (fields.empty()) return std::nullopt;
  BranchExplainer explainer(program, evaluator);
  fields = refused_among(std::move(fields), value, explainer);
  if (fields.empty()) return std::nullopt;

  const Pruned without_any(value, fields, new_document());
  const NodeSet needed = needed_among(fields, without_any, explainer);
  if (needed.empty()) return Unstated{without_any.root()};

  std::erase_if(fields,
                [&](const NullField& field) { return needed.contains(field.member.value.node()); });
  const Pruned with_needed(value, fields, new_document());
  Unstated unstated{with_needed.root()};
  for (const auto* const null : needed) unstated.needed.push_back(with_needed.moved(Value(null)));
  unstated.other_faults = faults_beside(unstated.needed, unstated.value, explainer);
  return unstated;
}

}  // namespace holdform::diagnosis
