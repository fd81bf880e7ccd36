// What holdform concludes about one response. diagnose.hpp makes these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "holdform/source.hpp"

namespace holdform {

namespace diagnosis {
struct Record;
class VerdictState;
}  // namespace diagnosis

enum class Outcome : std::uint8_t {
  valid,      // Right as sent.
  recovered,  // Right after lossless recovery, each step of which is a finding.
  invalid,    // Wrong, or open to two readings.
  truncated,  // Cut off before the value ended.
  refused,    // The model or a filter declined.
  not_found,  // The model says that the source lacks a required field.
};
inline constexpr std::size_t outcome_count = std::size_t(Outcome::not_found) + 1;

/// The names appear in logs and reports, and never change. docs/check/categories.md explains each.
/// Saved reports hold their numbers, so a new one is added at the end.
enum class Category : std::uint8_t {
  // Response
  refusal,
  truncated,
  empty_response,
  no_json,
  no_tool_call,
  // Wrapping
  markdown_wrap,
  prose_wrap,
  reasoning_wrap,
  multiple_values,
  // Syntax
  parse_error,
  lost_backslash,
  duplicate_key,
  // Shape
  stringified_json,
  extra_wrapper,
  schema_mirroring,
  missing_field,
  extra_field,
  type_mismatch,
  union_mismatch,
  // Value
  enum_violation,
  length_bound,
  item_count,
  duplicate_item,
  range_bound,
  regex_pattern,
  string_format,
  other_constraint,
  // Meaning
  rule_violation,
  // Undecided
  limit_exceeded,
  // Support
  ungrounded,
  disputed,
  not_found,
  // Response
  repetition,
};
inline constexpr std::size_t category_count = std::size_t(Category::repetition) + 1;

[[nodiscard]] std::string_view name(Outcome outcome);
[[nodiscard]] std::string_view name(Category category);

/// Why a string misses its pattern.
struct PatternCauses {
  bool too_long = false;
  bool too_short = false;
  bool bad_character = false;
  bool other = false;
  /// The index of the first bad character, in code points from 0.
  std::size_t position = 0;
};

/// One thing that was wrong with a response. It lives as long as its Verdict. Methods that
/// return a string build it on each call.
class Finding {
 public:
  Finding(const diagnosis::VerdictState& owner, const diagnosis::Record& record)
      : owner_(&owner), record_(&record) {}

  [[nodiscard]] Category category() const;
  /// Whether it was repaired without a retry.
  [[nodiscard]] bool recovered() const;
  /// Whether it is a doubt that leaves the value standing, under Doubts::warn.
  [[nodiscard]] bool is_warning() const;
  /// Whether it is one of the reasons why there is no value.
  [[nodiscard]] bool withholds_value() const;
  /// Whether parsing and then validating would never have reported it.
  [[nodiscard]] bool hidden() const;
  /// The offending bytes of the response.
  [[nodiscard]] Span span() const;

  /// A JSON Pointer into the value. For a missing field it names that field.
  [[nodiscard]] std::string path() const;
  /// The same place as the model wrote it, which differs only under a compiled schema.
  [[nodiscard]] std::string written_path() const;
  /// The path with every array index written "*".
  [[nodiscard]] std::string field() const;
  /// What is allowed and what was sent, in one line without control characters.
  [[nodiscard]] std::string message() const;
  /// The same for the model, without the advice that only the user can follow.
  [[nodiscard]] std::string feedback() const;

  /// The schema keyword that was broken, or the limit that forced a close, or empty.
  [[nodiscard]] std::string_view keyword() const;
  /// That keyword's value in the schema.
  [[nodiscard]] std::optional<json::Value> limit() const;
  /// The subschema that holds that keyword.
  [[nodiscard]] std::optional<json::Value> subschema() const;
  /// The value at fault: for a missing field its object, and for an extra field its key.
  [[nodiscard]] std::optional<json::Value> instance() const;
  /// The length or count that broke a bound.
  [[nodiscard]] std::optional<std::size_t> measured() const;
  [[nodiscard]] std::optional<PatternCauses> pattern_causes() const;
  /// The fields of `instance()` that a broken rule names.
  [[nodiscard]] std::span<const std::string> rule_fields() const;

 private:
  const diagnosis::VerdictState* owner_;
  const diagnosis::Record* record_;
};

/// Owns all that it refers to: the response and the Schema may die first. One thread at a time
/// may use it and its findings.
class Verdict {
 public:
  /// An empty verdict, for diagnose to fill.
  Verdict();
  Verdict(Verdict&&) noexcept;
  Verdict& operator=(Verdict&&) noexcept;
  ~Verdict();

  [[nodiscard]] Outcome outcome() const;
  /// Present exactly when the outcome is valid or recovered.
  [[nodiscard]] std::optional<json::Value> value() const;
  /// What the response says as a second opinion. An answer that ends `not_found` counts, with null
  /// in those fields: a model that sees no such fact does not share another's value for it.
  [[nodiscard]] std::optional<json::Value> opinion() const;
  /// The value as JSON text that is judged valid as it stands; empty if there is no value.
  [[nodiscard]] std::string value_text(int indent = 0) const;
  /// The response's own faults, then its wrappers, its syntax and its value, each in text order.
  [[nodiscard]] std::span<const Finding> findings() const;
  /// Where the strings and numbers stand in the source, also if the value was withheld.
  [[nodiscard]] std::vector<Evidence> evidence() const;

  /// The category that stands for the whole response; nothing if it is valid.
  [[nodiscard]] std::optional<Category> primary() const;
  /// The same choice among the unrecovered findings: why there is no value.
  [[nodiscard]] std::optional<Category> cause() const;
  /// The message for a retry; empty if there is a value.
  [[nodiscard]] std::string feedback() const;

  /// The verdict as a JSON object. An `id` becomes its first member.
  [[nodiscard]] std::string to_json(int indent = 0, std::optional<json::Value> id = {}) const;

  /// For holdform's own modules.
  [[nodiscard]] diagnosis::VerdictState& state() { return *state_; }
  [[nodiscard]] const diagnosis::VerdictState& state() const { return *state_; }

 private:
  std::unique_ptr<diagnosis::VerdictState> state_;
};

}  // namespace holdform
