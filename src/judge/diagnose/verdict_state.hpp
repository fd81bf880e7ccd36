#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "diagnose/options.hpp"
#include "diagnose/record.hpp"
#include "diagnose/value_recovery.hpp"
#include "json/pointer.hpp"
#include "recover/scanner.hpp"

namespace holdform::diagnosis {

/// Where reading stopped. It has no path, and a model cannot use a span.
struct SyntaxPlace {
  Position position;
  std::string nearby;
};

/// All that a Verdict holds: the conclusions, and the memory that they point into, which the
/// next response reuses.
class VerdictState {
 public:
  void open(const Schema& schema, const Options& options, std::size_t response_bytes);
  /// Puts the records in order, and decides the outcome. `value` is kept only if every record
  /// was recovered.
  void close(std::optional<json::Value> value);

  void add_record(Category category, bool recovered, Span span, std::string_view text) {
    records.push_back({category, recovered, false, span, FixedMessage{text}});
  }

  [[nodiscard]] std::string path(const Record& record, bool fold_indices) const;
  /// The path of another value under the root of `record`.
  [[nodiscard]] std::string path(const Record& record, json::Value value) const;
  [[nodiscard]] std::string written_path(const Record& record) const;

  Outcome outcome = Outcome::invalid;
  std::optional<json::Value> answer;
  /// The value that the records are about, valid or not.
  std::optional<json::Value> judged;
  std::vector<Record> records;
  std::vector<Finding> findings;
  std::optional<SyntaxPlace> syntax_place;
  EarlyFault early_fault;

  json::Document as_sent;
  json::Document last_keys;  // The same, as a plain parser reads repeated keys.
  recover::Scanner scanner;
  ValueRecovery recovery{records};

 private:
  void drop_excess_records();
  [[nodiscard]] const json::Locator& locator(json::Value root) const;

  std::size_t response_bytes_ = 0;
  std::optional<Schema> schema_;  // Violations point into it.
  mutable std::vector<std::pair<json::Value, json::Locator>> locators_;
};

}  // namespace holdform::diagnosis
