#pragma once

#include <forward_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "diagnose/options.hpp"
#include "diagnose/record.hpp"
#include "diagnose/value_recovery.hpp"
#include "evidence/locate.hpp"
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
  /// Puts the records in order, and decides the outcome. `value` is kept only if no record
  /// withholds it.
  void close(std::optional<json::Value> value);

  void add_record(Category category, bool recovered, Span span, std::string_view text) {
    records.push_back({category, recovered, false, span, FixedMessage{text}});
  }

  /// `doubt.place` is at or under `root`.
  void add_doubt(Category category, json::Value root, Doubt doubt, Doubts policy) {
    doubt.is_warning = policy == Doubts::warn;
    records.push_back({category, false, true, doubt.place.span(), doubt, root});
  }
  /// Keeps `text` alive for a record.
  [[nodiscard]] std::string_view keep(std::string text) {
    return kept_words_.emplace_front(std::move(text));
  }
  /// Whether the value that was read is worth doubting. A refusal or an echo of the schema is not.
  [[nodiscard]] bool offers_data() const;

  [[nodiscard]] std::string path(const Record& record, bool fold_indices) const;
  /// The path of another value under the root of `record`.
  [[nodiscard]] std::string path(const Record& record, json::Value value) const;
  [[nodiscard]] std::string written_path(const Record& record) const;
  [[nodiscard]] const json::Locator& locator(json::Value root) const;

  Outcome outcome = Outcome::invalid;
  std::optional<json::Value> answer;
  /// The value that the records are about, valid or not.
  std::optional<json::Value> judged;
  std::vector<Record> records;
  std::vector<Finding> findings;
  std::optional<SyntaxPlace> syntax_place;
  EarlyFault early_fault;

  struct Located {
    json::Value value;  // Under `judged`.
    evidence::Place place;
  };
  /// Set if `judged` was held to a source.
  std::optional<Source> source;
  std::vector<Located> located;

  json::Document as_sent;
  json::Document last_keys;  // The same, as a plain parser reads repeated keys.
  recover::Scanner scanner;
  ValueRecovery recovery{records};

 private:
  void drop_excess_records();

  std::size_t response_bytes_ = 0;
  std::optional<Schema> schema_;  // Violations point into it.
  std::forward_list<std::string> kept_words_;
  mutable std::vector<std::pair<json::Value, json::Locator>> locators_;
};

}  // namespace holdform::diagnosis
