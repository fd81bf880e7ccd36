// What the analysis is told of one record.
#pragma once

#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "advice/enforcement.hpp"
#include "changes/history.hpp"
#include "holdform/diagnose.hpp"
#include "statistics/money.hpp"
#include "statistics/paper.hpp"
#include "statistics/schema_version.hpp"

namespace holdform::statistics {

/// A category of either taxonomy.
enum class Label : std::uint8_t { none };
inline constexpr std::size_t label_count = 1 + category_count + paper_category_count;

[[nodiscard]] Label label_of(std::optional<Category> category);
[[nodiscard]] Label label_of(std::optional<PaperCategory> category);
[[nodiscard]] std::string_view name(Label label);

/// What is counted of a verdict.
struct Summary {
  Outcome outcome = Outcome::valid;
  Label primary = Label::none;
  Label cause = Label::none;
  std::bitset<label_count> any;
  std::bitset<label_count> hidden;

  [[nodiscard]] bool has_value() const { return outcome <= Outcome::recovered; }
};

[[nodiscard]] Summary summarise(const Verdict& verdict);
[[nodiscard]] Summary summarise(const PaperLabel& label, Outcome outcome);

struct Grade;

/// A judged record. It borrows all that it names.
struct Attempt {
  Summary summary;
  const Schema* schema = nullptr;
  /// Empty if every record has the same schema.
  std::string_view schema_name;
  std::string_view response;
  Finish finish = Finish::unknown;
  /// Gives the findings. With the paper's taxonomy it has looked deeper than `summary`.
  const Verdict* verdict = nullptr;

  std::string_view file;
  std::uint64_t line = 0;
  std::optional<json::Value> id;
  changes::Occasion occasion;
  std::string_view question;
  /// The record's `attempt`, and with it a fingerprint of the chain and the message sent back.
  std::optional<std::uint16_t> number;
  std::uint64_t chain = 0;
  std::string_view feedback;
  /// Looks the prompt up, which is worth its time only for an example. It may be empty.
  std::function<std::optional<json::Value>()> prompt;
  /// Set if the schema came from the record's request.
  std::optional<SchemaVersion> version;
  /// Looked up only for an attempt that has no value.
  advice::Enforcement enforcement = advice::Enforcement::unknown;
  /// Whether the record is a result, which has its findings but not the text that they are about.
  bool is_result = false;
  /// Set if right answers are in use, unless the record is no answer to its question.
  const Grade* grade = nullptr;
  Spend spend;
};

/// One line of `--verdicts`, without its line end.
[[nodiscard]] std::string verdict_line(const Attempt& attempt, bool redact);

}  // namespace holdform::statistics
