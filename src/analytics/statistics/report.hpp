// The finished result of an analysis, as plain data. Every output is rendered from it.
// Text that came from a log is raw: whoever shows it must escape it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "advice/advice.hpp"
#include "changes/timeline.hpp"
#include "holdform/verdict.hpp"
#include "statistics/accuracy.hpp"
#include "statistics/money.hpp"
#include "statistics/rate.hpp"
#include "statistics/selection.hpp"

namespace holdform::statistics {

/// For each field that is grouped by, its value as JSON text; "null" where a record lacks it.
using GroupKey = std::vector<std::string>;

/// The attempts of a group in which one category occurs.
struct CategoryRow {
  std::string name;
  std::uint64_t primary = 0;
  std::uint64_t cause = 0;
  std::uint64_t any = 0;
  std::uint64_t hidden = 0;
  /// `primary` as a share of all attempts. These add up to the failure rate.
  Rate rate;
  /// `primary` as a share of the failures. These add up to 1.
  Rate share;
};

/// One real fault. In a redacted report, `message`, the excerpt and `prompt` are empty.
struct Example {
  /// The record's id as JSON text; "null" if it has none.
  std::string id;
  std::string file;
  std::uint64_t line = 0;
  std::string category;
  std::string path;
  std::string message;
  /// A window of the response, in three parts. "…" stands where it was cut.
  std::string before;
  std::string marked;
  std::string after;
  GroupKey group;
  /// The two ends of a long one. Empty if the log has none.
  std::string prompt;
};

/// The attempts numbered 1. Only failures are retried, so retries inflate the other rates.
struct FirstAttempts {
  std::uint64_t attempts = 0;
  Rate failure_rate;
  Rate residual_rate;
};

struct Group {
  /// Empty for the total.
  GroupKey key;
  std::uint64_t attempts = 0;
  std::array<std::uint64_t, outcome_count> outcomes{};
  /// Distinct values of `question_id`, and records without one; 0 if no record has one.
  std::uint64_t clusters = 0;
  /// Attempts that were not valid as sent.
  Rate failure_rate;
  /// Attempts without a value.
  Rate residual_rate;
  /// Absent if no record is numbered as a first attempt.
  std::optional<FirstAttempts> first;
  /// Those that occur, the most frequent primary first.
  std::vector<CategoryRow> categories;
  /// Attempts whose primary is a fence: with no other fault, and with one.
  std::uint64_t fenced_pure = 0;
  std::uint64_t fenced_compound = 0;
  /// One for each cause, which is its `category`. Only the page shows them.
  std::vector<Example> examples;
  /// Absent if no right answers were given.
  std::optional<Accuracy> accuracy;
  /// Absent if no attempt of the group has tokens or a cost.
  std::optional<Money> money;

  [[nodiscard]] std::uint64_t of(Outcome outcome) const { return outcomes[std::size_t(outcome)]; }
  [[nodiscard]] std::uint64_t failures() const { return attempts - of(Outcome::valid); }
  [[nodiscard]] std::uint64_t residual() const { return failures() - of(Outcome::recovered); }
};

/// One kind of fault at one place of a schema.
struct FieldRow {
  std::string schema;
  /// A JSON Pointer with "*" for array indices and for keys that the schema does not name.
  /// Empty for the response as a whole.
  std::string field;
  std::string category;
  std::uint64_t attempts = 0;
  /// Those in which this fault was not recovered.
  std::uint64_t unrecovered = 0;
  std::vector<Example> examples;
};

struct Named {
  std::string name;
  std::uint64_t count = 0;
};

struct RetryAudit {
  std::uint64_t chains = 0;
  /// The attempts in those chains.
  std::uint64_t attempts = 0;
  /// Chains whose last attempt has a value, and those whose last has none.
  std::uint64_t completed = 0;
  std::uint64_t exhausted = 0;
  /// The cause of the last attempt of exhausted chains, the most frequent first.
  std::vector<Named> died_of;
  /// Attempts that another followed.
  std::uint64_t retried = 0;
  /// Retried attempts with a logged `feedback`, and those in which it left a violation out.
  std::uint64_t messages = 0;
  std::uint64_t messages_incomplete = 0;
  /// Retried attempts without `feedback` that had an unrecovered hidden finding.
  std::uint64_t estimated_incomplete = 0;
  /// Calls made after an attempt from which recovery gets a value.
  std::uint64_t calls_saved = 0;

  /// All attempts for each completed chain; nothing if none completed.
  [[nodiscard]] std::optional<double> attempts_per_success() const {
    return completed == 0 ? std::nullopt : std::optional(double(attempts) / double(completed));
  }
};

struct Report {
  /// The fields that are grouped by.
  std::vector<std::string> by;
  bool redacted = false;
  std::uint64_t skipped = 0;
  /// The skipped records by kind, the most frequent first.
  std::vector<Named> skips;
  Group total;
  /// In the order of their keys.
  std::vector<Group> groups;
  /// The most often unrecovered first.
  std::vector<FieldRow> fields;
  /// Absent if no record has an `attempt`.
  std::optional<RetryAudit> retries;
  std::vector<advice::Histogram> histograms;
  /// Ranked by the attempts that each would save.
  std::vector<advice::Item> advice;
  /// Absent if no record has a time. timeline_report.hpp has its rates and sentences.
  std::optional<changes::Timeline> timeline;
  /// Absent if no right answers were given.
  std::optional<Scoring> scoring;
  Selection selection;
  /// The text of each schema that requests gave, by the name of its group. A name with too many
  /// versions to tell apart is not here.
  std::map<std::string, std::string> logged_schemas;
};

/// The same records, judged against two schemas.
struct Shift {
  /// Records that gained a value, and those that lost one.
  std::uint64_t fixed = 0;
  std::uint64_t broken = 0;
  Group before;
  Group after;
};

struct Comparison {
  std::vector<std::string> by;
  std::uint64_t skipped = 0;
  std::vector<Named> skips;
  Shift total;
  /// In the order of their keys.
  std::vector<Shift> groups;
  /// The faults that the fixed records had before, and that the broken records have now.
  std::vector<FieldRow> fixed_fields;
  std::vector<FieldRow> broken_fields;
  /// Under the new schema. Absent if no right answers were given.
  std::optional<Scoring> scoring;
  Selection selection;
};

/// What `analyze --json` and `compare --json` print.
[[nodiscard]] std::string to_json(const Report& report, int indent = 0);
[[nodiscard]] std::string to_json(const Comparison& comparison, int indent = 0);

/// The category that most often leaves the group without a value; null if none does.
[[nodiscard]] const CategoryRow* leading_cause(const Group& group);
/// Without the zero counts.
[[nodiscard]] std::vector<Named> most_frequent_first(std::vector<Named> counts);
/// One decimal. Only none is "0.0%", and only all is "100.0%".
[[nodiscard]] std::string percent_text(double share);

/// The groups by the low end of their residual rate, so that one failure in one attempt does not
/// lead.
[[nodiscard]] std::vector<const Group*> worst_first(const std::vector<Group>& groups);
/// A value of a group's key, or an id, as people read it: without quotes, and "(none)" for null.
[[nodiscard]] std::string key_text(const std::string& json_text);

}  // namespace holdform::statistics
