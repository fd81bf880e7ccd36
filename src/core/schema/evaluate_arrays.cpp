#include <algorithm>

#include "json/compare.hpp"
#include "schema/evaluator.hpp"

namespace holdform::schema {

bool Evaluator::check_array(const Node& node, Subject subject) {
  const ArrayChecks& checks = *node.arrays;
  bool valid = check_size(checks.count, subject.value.size(), Check::min_items, Check::max_items,
                          node, subject);
  std::size_t index = 0;
  for (const json::Value item : subject.value.items()) {
    if (!valid && probing()) return false;
    const bool in_prefix = index < checks.prefix.size();
    const Node* const applied = in_prefix ? checks.prefix[index] : checks.rest.node;
    if (applied == nullptr) break;
    if (!in_prefix && applied->is_false()) {
      valid = fail(Check::extra_items, node, subject, checks.rest.origin, index);
      mark_all(subject);
      break;
    }
    valid &= apply(*applied, item);
    mark(subject, index++);
  }
  if (checks.unique && (valid || !probing())) valid &= check_unique(node, subject);
  if (checks.contains.node != nullptr && (valid || !probing())) {
    valid &= check_contains(node, subject);
  }
  return valid;
}

bool Evaluator::check_contains(const Node& node, Subject subject) {
  const ArrayChecks& checks = *node.arrays;
  if (!checks.contains_evaluates) subject.marks = absent;
  const bool needs_all = subject.marks != absent || checks.matches.max != SIZE_MAX;
  std::size_t found = 0;
  std::size_t index = 0;
  for (const json::Value item : subject.value.items()) {
    if (!needs_all && found >= checks.matches.min) break;
    if (probe(*checks.contains.node, item)) {
      ++found;
      mark(subject, index);
    }
    ++index;
  }
  return check_size(checks.matches, found, Check::min_contains, Check::max_contains, node, subject);
}

bool Evaluator::check_unique(const Node& node, Subject subject) {
  if (subject.value.size() < 2) return true;
  if (!spend(weight(subject.value), subject.value)) return false;
  item_hashes_.clear();
  for (const json::Value item : subject.value.items()) {
    item_hashes_.emplace_back(json::hash(item), item.node());
  }
  std::sort(item_hashes_.begin(), item_hashes_.end());

  const std::size_t reported = out_->size();
  bool valid = true;
  std::size_t run = 0;  // The first item with the current hash.
  for (std::size_t index = 1; index < item_hashes_.size(); ++index) {
    if (item_hashes_[index].first != item_hashes_[run].first) run = index;
    const json::Value item(item_hashes_[index].second);
    for (std::size_t earlier = run; earlier < index; ++earlier) {
      if (!spend(weight(item), item)) return false;
      const json::Value first(item_hashes_[earlier].second);
      if (first != item) continue;
      valid = fail(Check::unique_items, node, {item, absent, 0, types::all}, *node.arrays->unique);
      if (probing()) return false;
      out_->back().related = first;
      break;
    }
  }
  std::sort(out_->begin() + static_cast<std::ptrdiff_t>(reported), out_->end(),
            [](const Violation& left, const Violation& right) {
              return left.instance.node() < right.instance.node();
            });
  return valid;
}

bool Evaluator::check_unevaluated_items(const Node& node, Subject subject) {
  const Applied& applied = node.unevaluated->items;
  if (applied.node->is_false()) {
    const std::uint8_t* const begin = marks_.data() + subject.marks;
    const std::uint8_t* const end = begin + subject.value.size();
    const std::uint8_t* const surplus = std::find(begin, end, 0);
    if (surplus != end && std::find(surplus, end, 1) == end) {
      return fail(Check::extra_items, node, subject, applied.origin,
                  static_cast<std::size_t>(surplus - begin));
    }
  }
  bool valid = true;
  std::size_t place = subject.marks;
  for (const json::Value item : subject.value.items()) {
    if (marks_[place++] == 0) valid &= apply(*applied.node, item);
    if (!valid && probing()) break;
  }
  return valid;
}

}  // namespace holdform::schema
