#include "schema/evaluator.hpp"
#include "schema/member_schemas.hpp"

namespace holdform::schema {

bool Evaluator::check_object(const Node& node, Subject subject) {
  const ObjectChecks& checks = *node.objects;
  const std::size_t size = subject.value.size();
  if (size < checks.required && probing()) return false;
  bool valid =
      check_size(checks.count, size, Check::min_properties, Check::max_properties, node, subject);

  std::size_t required = 0;
  std::size_t index = 0;
  std::uint32_t expected = 0;  // Models mostly write keys in the order of the schema.
  for (const json::Member member : subject.value.members()) {
    if (!valid && probing()) return false;
    std::uint32_t found = expected;
    if (expected >= checks.properties.size() ||
        checks.properties[expected].name.string() != member.name()) {
      steps_ -= static_cast<std::int64_t>(1 + member.name().size() / 16);
      found = checks.names.find(member.name());
    }
    if (found != absent) {
      expected = found + 1;
      required += checks.properties[found].required ? 1 : 0;
    }
    const auto match = [&](const regex::Pattern& pattern) {
      const bool is_match = matches(pattern, member.key);
      valid &= !undecided_at_;
      return is_match ? regex::Match::yes : regex::Match::no;
    };
    const bool covered =
        for_each_member_schema(checks, found, match, [&](const Node& applied, const char* keyword) {
          valid &= check_member(node, applied, member, keyword);
        });
    if (covered) mark(subject, index);
    ++index;
  }

  if (required < checks.required) valid = fail_required(node, subject);
  if (!valid && probing()) return false;
  if (checks.property_names.node != nullptr) valid &= check_property_names(node, subject);
  if (!checks.dependencies.empty()) valid &= check_dependencies(node, subject);
  return valid;
}

inline bool Evaluator::check_member(const Node& node, const Node& applied, json::Member member,
                                    const char* keyword) {
  if (!applied.is_false()) return apply(applied, member.value);
  return fail_key(Check::extra_property, node, member.key, keyword, applied.source);
}

bool Evaluator::check_property_names(const Node& node, Subject subject) {
  const Applied& names = node.objects->property_names;
  bool valid = true;
  for (const json::Member member : subject.value.members()) {
    if (probe(*names.node, member.key)) continue;
    valid =
        fail_key(Check::property_name, node, member.key, names.origin.keyword, names.node->source);
    if (probing()) break;
    if (!names.node->enumerations.empty()) {
      out_->back().choices = names.node->enumerations.front().choices.values();
    }
  }
  return valid;
}

bool Evaluator::check_dependencies(const Node& node, Subject subject) {
  bool valid = true;
  for (const ObjectChecks::Dependency& dependency : node.objects->dependencies) {
    const std::optional<json::Member> trigger = find_member(subject.value, dependency.trigger);
    if (!trigger) continue;
    for (const json::Value name : dependency.names) {
      if (find_member(subject.value, name.string())) continue;
      valid = fail(Check::dependency, node, subject, {dependency.keyword, name});
      if (probing()) return false;
      out_->back().related = trigger->key;
    }
  }
  return valid;
}

bool Evaluator::fail_required(const Node& node, Subject subject) {
  const ObjectChecks& checks = *node.objects;
  if (probing() || !spend(checks.properties.size() / 4, subject.value)) return false;
  const std::size_t present = marks_.size();
  marks_.resize(present + checks.properties.size());
  for (const json::Member member : subject.value.members()) {
    const std::uint32_t found = checks.names.find(member.name());
    if (found != absent) marks_[present + found] = 1;
  }
  for (std::size_t index = 0; index < checks.properties.size(); ++index) {
    if (checks.properties[index].required && marks_[present + index] == 0) {
      fail(Check::required, node, subject, {"required", checks.properties[index].name});
    }
  }
  marks_.resize(present);
  return false;
}

bool Evaluator::check_unevaluated_properties(const Node& node, Subject subject) {
  const Node& applied = *node.unevaluated->properties.node;
  bool valid = true;
  std::size_t place = subject.marks;
  for (const json::Member member : subject.value.members()) {
    if (marks_[place++] == 0) valid &= check_member(node, applied, member, "unevaluatedProperties");
    if (!valid && probing()) break;
  }
  return valid;
}

std::optional<json::Member> Evaluator::find_member(json::Value object, std::string_view name) {
  if (!spend(1 + object.size() / 4, object)) return std::nullopt;
  for (const json::Member member : object.members()) {
    if (member.name() == name) return member;
  }
  return std::nullopt;
}

}  // namespace holdform::schema
