#include "diagnose/verdict_state.hpp"

#include <algorithm>

namespace holdform::diagnosis {
namespace {

constexpr std::size_t max_path_bytes = std::size_t{64} << 20;

int level(Category category) {
  const Layer layer = layer_of(category);
  // Nesting and limits stand among the faults of the value, in text order.
  return int(layer == Layer::nesting || layer == Layer::undecided ? Layer::value : layer);
}

bool comes_before(const Record& left, const Record& right) {
  return std::pair(level(left.category), left.span.begin) <
         std::pair(level(right.category), right.span.begin);
}

}  // namespace

void VerdictState::open(const Schema& schema, const Options& options, std::size_t response_bytes) {
  // Copying the handle would make every thread write to one shared counter.
  if (!schema_ || &schema_->program() != &schema.program()) schema_ = schema;
  response_bytes_ = response_bytes;
  records.clear();
  findings.clear();
  syntax_place.reset();
  locators_.clear();
  source.reset();
  located.clear();
  kept_words_.clear();
  recovery.start(schema_->program(), options, response_bytes);
}

void VerdictState::close(std::optional<json::Value> value) {
  judged = value;
  outcome = Outcome::valid;
  if (!std::is_sorted(records.begin(), records.end(), comes_before)) {
    std::stable_sort(records.begin(), records.end(), comes_before);
  }
  if (records.size() > 1) drop_excess_records();
  for (const Record& record : records) {
    findings.emplace_back(*this, record);
    if (record.recovered) outcome = Outcome::recovered;
    if (record.withholds_value()) value.reset();
  }
  answer = value;
  if (answer) return;
  const Category first = records.front().category;
  outcome = first == Category::refusal                                      ? Outcome::refused
            : first == Category::truncated || first == Category::repetition ? Outcome::truncated
            : std::ranges::count(records, Category::not_found, &Record::category) > 0
                ? Outcome::not_found
                : Outcome::invalid;
}

bool VerdictState::offers_data() const {
  return std::ranges::none_of(records, [](const Record& record) {
    return record.category == Category::refusal || record.category == Category::schema_mirroring ||
           record.category == Category::limit_exceeded;
  });
}

void VerdictState::drop_excess_records() {
  std::size_t kept = std::min(records.size(), max_findings);
  // Every finding under one long key repeats it, which could make a report quadratic.
  if (std::uint64_t{kept} * response_bytes_ > max_path_bytes) {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < kept; ++index) {
      bytes += path(records[index], false).size();
      if (bytes > max_path_bytes) kept = index;
    }
  }
  if (kept == records.size()) return;
  const Span span = records[kept].span;
  records.erase(records.begin() + std::ptrdiff_t(kept), records.end());
  add_record(Category::limit_exceeded, false, span, too_many_findings);
}

std::string VerdictState::path(const Record& record, bool fold_indices) const {
  if (record.early_fault() != nullptr) return fold_indices ? early_fault.field : early_fault.path;
  if (const auto* deviation = std::get_if<recover::Deviation>(&record.detail)) {
    const auto owner =
        deviation->has_owner() ? value_at(record.root, deviation->owner) : std::nullopt;
    return owner ? locator(record.root).pointer(*owner, fold_indices) : "";
  }
  if (const auto* fixed = std::get_if<FixedMessage>(&record.detail)) {
    if (!fixed->node) return "";
    const json::Value value(record.root.node() + *fixed->node);
    return locator(record.root).pointer(value, fold_indices);
  }
  if (const Doubt* const doubt = record.doubt()) {
    return locator(record.root).pointer(doubt->place, fold_indices).append(doubt->rest);
  }
  if (const ArbiterFinding* const arbiter_finding = record.arbiter_finding()) {
    return locator(record.root)
        .pointer(arbiter_finding->place, fold_indices)
        .append(arbiter_finding->rest);
  }
  const schema::Violation* const violation = record.violation();
  std::string pointer = locator(record.root).pointer(violation->instance, fold_indices);
  if (record.category == Category::missing_field) {
    json::append_token(pointer, violation->limit.string());
  }
  return pointer;
}

std::string VerdictState::path(const Record& record, json::Value value) const {
  return locator(record.root).pointer(value);
}

// A restored value keeps the spans of its text, so they lead back to what was written.
std::string VerdictState::written_path(const Record& record) const {
  if (record.early_fault() != nullptr) return early_fault.path;
  const std::optional<json::Value> root = recovery.written();
  const auto* const deviation = std::get_if<recover::Deviation>(&record.detail);
  const auto* const fixed = std::get_if<FixedMessage>(&record.detail);
  const bool has_place =
      deviation != nullptr ? deviation->has_owner() : fixed == nullptr || fixed->node;
  const auto place = root && has_place ? value_at(*root, deviation != nullptr ? deviation->owner
                                                                              : record.span.begin)
                                       : std::nullopt;
  if (!place) return path(record, false);

  std::string pointer = locator(*root).pointer(*place);
  if (const ArbiterFinding* const arbiter_finding = record.arbiter_finding()) {
    return pointer.append(arbiter_finding->rest);
  }
  if (const Doubt* const doubt = record.doubt()) return pointer.append(doubt->rest);
  if (record.category != Category::missing_field || fixed != nullptr) return pointer;
  std::string_view name = record.violation()->limit.string();
  if (const auto* const alias = recovery.alias(record.span, name)) {
    if (!place->is_object()) pointer.erase(std::min(pointer.rfind('/'), pointer.size()));
    name = alias->written;
  } else if (!place->is_object()) {
    return pointer;
  }
  json::append_token(pointer, name);
  return pointer;
}

const json::Locator& VerdictState::locator(json::Value root) const {
  for (const auto& [known, locator] : locators_) {
    if (known.node() == root.node()) return locator;
  }
  return locators_.emplace_back(root, json::Locator(root)).second;
}

}  // namespace holdform::diagnosis
