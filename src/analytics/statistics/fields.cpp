#include "statistics/fields.hpp"

#include <algorithm>
#include <utility>

#include "advice/field.hpp"
#include "diagnose/categories.hpp"
#include "statistics/random.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::statistics {

namespace {

constexpr std::size_t examples_a_row = 3;
constexpr std::size_t context_bytes = 100;
constexpr std::size_t marked_characters = 240;

void quote(Example& example, const Finding& finding, std::string_view response) {
  example.path = text::clipped(finding.path(), marked_characters, "…");
  example.message = finding.message();
  const std::size_t end = std::min<std::size_t>(finding.span().end, response.size());
  const std::size_t begin = std::min<std::size_t>(finding.span().begin, end);
  std::size_t from = begin - std::min(begin, context_bytes);
  while (from < begin && text::is_continuation(response[from])) ++from;
  example.before = std::string(from > 0 ? "…" : "").append(response.substr(from, begin - from));
  example.marked = text::clipped(response.substr(begin, end - begin), marked_characters, "…");
  example.after = text::clipped(response.substr(end), context_bytes, "…");
}

}  // namespace

bool FieldTable::Row::wants(Rank rank, const Example& origin) const {
  const auto same_response = examples.find(rank);
  if (same_response == examples.end()) {
    return examples.size() < examples_a_row || rank < examples.rbegin()->first;
  }
  const Example& kept = same_response->second.example;
  return std::tie(origin.id, origin.file, origin.line) < std::tie(kept.id, kept.file, kept.line);
}

void FieldTable::Row::keep(Rank rank, Example example) {
  examples[rank].example = std::move(example);
  if (examples.size() > examples_a_row) examples.erase(std::prev(examples.end()));
}

void FieldTable::add(const Attempt& attempt) {
  const auto findings = attempt.verdict->findings();
  const bool is_echo = std::any_of(findings.begin(), findings.end(), [](const Finding& finding) {
    return finding.category() == Category::schema_mirroring;
  });
  // A row counts an attempt once, by its first unrecovered finding if it has one.
  std::map<Place, const Finding*> faults;
  for (const Finding& finding : findings) {
    const Category category = finding.category();
    // What an echo of the schema lacks says nothing about the fields.
    if (is_echo && diagnosis::layer_of(category) > diagnosis::Layer::echo) continue;
    const Finding*& first =
        faults[{std::string(attempt.schema_name),
                advice::schema_field(*attempt.schema, finding.field(), category), category}];
    if (first == nullptr || (!first->withholds_value() && finding.withholds_value()))
      first = &finding;
  }
  if (faults.empty()) return;

  // The high half of a rank comes from the response's end alone, which turns most away cheaply.
  // The low half needs the whole text, or the order of the records would decide between two.
  const std::size_t size = attempt.response.size();
  const std::uint64_t coarse =
      fingerprint(attempt.response.substr(size - std::min<std::size_t>(size, 96)), size) << 32U;
  for (const auto& [place, finding] : faults) {
    Row& row = rows_[place];
    ++row.attempts;
    if (finding->withholds_value()) ++row.unrecovered;
    Rank rank{finding->recovered(), coarse};
    if (row.examples.size() == examples_a_row && row.examples.rbegin()->first < rank) continue;
    rank.second |= fingerprint(attempt.response) >> 32U;
    Example example{json::to_string(attempt.id.value_or(json::Value())), std::string(attempt.file),
                    attempt.line};
    if (!row.wants(rank, example)) continue;
    example.category = name(place.category);
    example.path = place.field;
    if (!redact_) quote(example, *finding, attempt.response);
    row.keep(rank, std::move(example));
  }
}

void FieldTable::merge(const FieldTable& other) {
  for (const auto& [place, more] : other.rows_) {
    Row& row = rows_[place];
    row.attempts += more.attempts;
    row.unrecovered += more.unrecovered;
    for (const auto& [rank, kept] : more.examples) {
      if (row.wants(rank, kept.example)) row.keep(rank, kept.example);
    }
  }
}

std::vector<FieldRow> FieldTable::finish() const {
  std::vector<FieldRow> table;
  for (const auto& [place, row] : rows_) {
    table.push_back({place.schema, place.field, std::string(name(place.category)), row.attempts,
                     row.unrecovered});
    for (const auto& [rank, kept] : row.examples) table.back().examples.push_back(kept.example);
  }
  std::stable_sort(table.begin(), table.end(), [](const FieldRow& left, const FieldRow& right) {
    return std::tie(left.unrecovered, left.attempts) > std::tie(right.unrecovered, right.attempts);
  });
  return table;
}

}  // namespace holdform::statistics
