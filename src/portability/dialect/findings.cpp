#include "dialect/findings.hpp"

#include <algorithm>

#include "json/pointer.hpp"

namespace holdform::dialect {

std::string_view name(Level level) {
  if (level == Level::rejected) return "rejected";
  return level == Level::unenforced ? "unenforced" : "advice";
}

bool accepted(const std::vector<Problem>& problems) {
  return std::none_of(problems.begin(), problems.end(),
                      [](const Problem& problem) { return problem.level == Level::rejected; });
}

void Findings::add(Level level, std::string_view rule, json::Value where, std::string message,
                   std::string fix) {
  placed_.push_back(
      {where, {level, std::string(rule), "", std::move(message), std::move(fix), where.span()}});
}

void Findings::add(Support support, std::string_view rule, json::Value where, std::string message,
                   std::string fix) {
  if (support == Support::enforced) return;
  add(support == Support::rejected ? Level::rejected : Level::unenforced, rule, where,
      std::move(message), std::move(fix));
}

std::vector<Problem> Findings::problems(json::Value root) && {
  std::stable_sort(placed_.begin(), placed_.end(), [](const Placed& left, const Placed& right) {
    return left.problem.span.begin < right.problem.span.begin;
  });
  const json::Locator locator(root);
  std::vector<Problem> problems;
  auto next = placed_.begin();
  for (std::size_t bytes = 0; next != placed_.end() && bytes < max_path_bytes; ++next) {
    if (locator.contains(next->where)) next->problem.path = locator.pointer(next->where);
    bytes += next->problem.path.size();
    problems.push_back(std::move(next->problem));
  }
  if (next == placed_.end()) return problems;
  Problem rest{Level::advice,
               "too_many_problems",
               "",
               std::to_string(placed_.end() - next) + " more problems are not listed",
               "Mend those above, and lint again",
               next->problem.span};
  for (; next != placed_.end(); ++next) rest.level = std::min(rest.level, next->problem.level);
  problems.push_back(std::move(rest));
  return problems;
}

}  // namespace holdform::dialect
