#include "statistics/fields.hpp"

#include <algorithm>
#include <utility>

#include "advice/field.hpp"
#include "diagnose/categories.hpp"

namespace holdform::statistics {

void FieldTable::add(const GroupKey& key, const Attempt& attempt) {
  const auto findings = attempt.verdict->findings();
  const bool is_echo = std::any_of(findings.begin(), findings.end(), [](const Finding& finding) {
    return finding.category() == Category::schema_mirroring;
  });
  // A row counts an attempt once, by its first unrecovered finding if it has one.
  std::map<std::pair<std::string, Category>, const Finding*> faults;
  for (const Finding& finding : findings) {
    const Category category = finding.category();
    // What an echo of the schema lacks says nothing about the fields.
    if (is_echo && diagnosis::layer_of(category) > diagnosis::Layer::echo) continue;
    const Finding*& first =
        faults[{advice::schema_field(*attempt.schema, finding.field(), category), category}];
    if (first == nullptr || (!first->withholds_value() && finding.withholds_value()))
      first = &finding;
  }
  if (faults.empty()) return;
  Place place{std::string(attempt.schema_name)};
  for (const auto& [fault, finding] : faults) {
    std::tie(place.field, place.category) = fault;
    Row& row = rows_[place];
    ++row.attempts;
    if (finding->withholds_value()) ++row.unrecovered;
    row.examples.offer(key, attempt, *finding, name(place.category), place.field, redact_);
  }
}

void FieldTable::merge(const FieldTable& other) {
  for (const auto& [place, more] : other.rows_) {
    Row& row = rows_[place];
    row.attempts += more.attempts;
    row.unrecovered += more.unrecovered;
    row.examples.merge(more.examples);
  }
}

std::vector<FieldRow> FieldTable::finish() const {
  std::vector<FieldRow> table;
  for (const auto& [place, row] : rows_) {
    table.push_back({place.schema, place.field, std::string(name(place.category)), row.attempts,
                     row.unrecovered});
    row.examples.append_to(table.back().examples);
  }
  std::stable_sort(table.begin(), table.end(), [](const FieldRow& left, const FieldRow& right) {
    return std::tie(left.unrecovered, left.attempts) > std::tie(right.unrecovered, right.attempts);
  });
  return table;
}

}  // namespace holdform::statistics
