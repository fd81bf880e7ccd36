#include "analyze/filter.hpp"

#include <string>
#include <vector>

#include "analyze/logged_schemas.hpp"
#include "json/writer.hpp"
#include "statistics/schema_version.hpp"

namespace holdform::analyze {

namespace {

using statistics::Condition;

/// As a report shows it; "" if the record lacks it.
std::string shown_value(const logs::Record& record, const std::string& field) {
  const json::Value value = record.label(field);
  if (value.is_null()) {
    return field == "schema" ? std::string(schema_name_of(record, record.request())) : "";
  }
  return value.is_string() ? std::string(value.string()) : json::to_string(value);
}

bool has_value(const logs::Record& record, const Condition& condition, const std::string& shown) {
  if (shown == condition.value) return true;
  if (condition.field == "schema" && condition.value.starts_with(shown + "#")) {
    const auto schema = record.request().schema;
    return schema &&
           condition.value == statistics::marked_name(shown, statistics::mark_of(*schema));
  }
  // 0.70 is 0.7, and Python writes True.
  const json::Value value = record.label(condition.field);
  if (value.is_boolean()) return condition.value == (value.is_true() ? "True" : "False");
  json::Document wanted;
  return value.is_number() && !wanted.read(condition.value) && wanted.root() == value;
}

}  // namespace

bool passes_filter(const logs::Record& record, bool redact, statistics::Selection& selection) {
  const std::vector<Condition>& where = selection.where;
  std::vector<bool> has(where.size());
  for (std::size_t index = 0; index < where.size(); ++index) {
    const std::string shown = shown_value(record, where[index].field);
    if (!shown.empty()) selection.note_value(where[index].field, redact ? "" : shown);
    has[index] = has_value(record, where[index], shown);
    if (has[index]) selection.found.insert(index);
  }
  const auto has_a_wanted_value = [&](const std::string& field) {
    for (std::size_t index = 0; index < where.size(); ++index) {
      if (has[index] && !where[index].is_negated && where[index].field == field) return true;
    }
    return false;
  };
  for (std::size_t index = 0; index < where.size(); ++index) {
    if (where[index].is_negated ? has[index] : !has_a_wanted_value(where[index].field)) {
      ++selection.left_out;
      return false;
    }
  }
  return true;
}

}  // namespace holdform::analyze
