#include "statistics/report.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace holdform::statistics {

const CategoryRow* leading_cause(const Group& group) {
  const CategoryRow* leader = nullptr;
  for (const CategoryRow& row : group.categories) {
    if (row.cause > (leader != nullptr ? leader->cause : 0)) leader = &row;
  }
  return leader;
}

std::vector<Named> most_frequent_first(std::vector<Named> counts) {
  std::erase_if(counts, [](const Named& one) { return one.count == 0; });
  std::stable_sort(counts.begin(), counts.end(),
                   [](const Named& left, const Named& right) { return left.count > right.count; });
  return counts;
}

std::string percent_text(double share) {
  const long tenths = std::lround(1000 * share);
  if (share > 0 && tenths == 0) return "<0.1%";
  if (share < 1 && tenths == 1000) return ">99.9%";
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + "%";
}

std::vector<const Group*> worst_first(const std::vector<Group>& groups) {
  std::vector<const Group*> order;
  order.reserve(groups.size());
  for (const Group& group : groups) order.push_back(&group);
  std::stable_sort(order.begin(), order.end(), [](const Group* left, const Group* right) {
    return std::tie(left->residual_rate.low, left->residual_rate.value, left->failure_rate.low) >
           std::tie(right->residual_rate.low, right->residual_rate.value, right->failure_rate.low);
  });
  return order;
}

std::string key_text(const std::string& json_text) {
  const auto document = json::Document::parse(json_text);
  if (document.root().is_null()) return "(none)";
  return document.root().string().empty() ? json_text : std::string(document.root().string());
}

}  // namespace holdform::statistics
