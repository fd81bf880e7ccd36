#include "schema/tidy.hpp"

#include <algorithm>
#include <tuple>

#include "json/compare.hpp"

namespace holdform::schema {

namespace {

/// Larger limits are told apart by their place, so that no violation costs more than a constant.
bool is_small(json::Value limit) {
  return limit.span().end - limit.span().begin <= 1024;
}

std::uint64_t hash_of(json::Value limit) {
  return is_small(limit) ? json::hash(limit) : std::hash<const void*>()(limit.node());
}

bool same_limit(json::Value left, json::Value right) {
  return left.node() == right.node() || (is_small(left) && left == right);
}

}  // namespace

void Tidier::tidy(std::vector<Violation>& violations, std::size_t first) {
  if (violations.size() < first + 2) return;
  entries_.clear();
  kept_.clear();
  for (std::size_t index = first; index < violations.size(); ++index) {
    entries_.push_back({violations[index].instance.node(), violations[index].check, 0, index});
  }
  std::sort(entries_.begin(), entries_.end(), [](const Entry& left, const Entry& right) {
    return std::tie(left.instance, left.index) < std::tie(right.instance, right.index);
  });
  for (auto begin = entries_.begin(); begin != entries_.end();) {
    const auto end = std::find_if(begin, entries_.end(), [&](const Entry& entry) {
      return entry.instance != begin->instance;
    });
    judge_instance({begin, end}, violations);
    begin = end;
  }
  if (kept_.size() == entries_.size()) return;

  std::sort(kept_.begin(), kept_.end());
  for (const std::size_t index : kept_) violations[first++] = violations[index];
  violations.resize(first);
}

void Tidier::judge_instance(std::span<Entry> entries, const std::vector<Violation>& violations) {
  const auto wrong_type = std::find_if(entries.begin(), entries.end(), [](const Entry& entry) {
    return entry.check == Check::type;
  });
  if (wrong_type != entries.end() || entries.size() == 1) {
    kept_.push_back(wrong_type != entries.end() ? wrong_type->index : entries.front().index);
    return;
  }
  for (Entry& entry : entries) entry.limit_hash = hash_of(violations[entry.index].limit);
  std::sort(entries.begin(), entries.end(), [](const Entry& left, const Entry& right) {
    return std::tie(left.check, left.limit_hash, left.index) <
           std::tie(right.check, right.limit_hash, right.index);
  });
  const Entry* previous = nullptr;
  for (const Entry& entry : entries) {
    if (previous == nullptr || previous->check != entry.check ||
        !same_limit(violations[previous->index].limit, violations[entry.index].limit)) {
      kept_.push_back(entry.index);
    }
    previous = &entry;
  }
}

}  // namespace holdform::schema
