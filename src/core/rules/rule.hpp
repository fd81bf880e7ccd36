// Checks across fields, in a subset of CEL. docs/schemas/rules.md defines it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "holdform/json.hpp"
#include "regex/pattern.hpp"

namespace holdform::rules {

struct Expression;

/// `what()` says what is wrong with the rule, and at which column.
class RuleError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Why a rule has no result.
struct Fault {
  const Expression* at = nullptr;
  /// Continues a sentence that `part()` begins, as "is missing" does. Null if there is no fault.
  const char* problem = nullptr;

  /// The text of the expression at fault.
  [[nodiscard]] std::string_view part() const;
};

/// The parts of a value that are known to be malformed. What depends on them is unknown.
struct Doubts {
  std::unordered_set<const json::detail::Node*> values;
  /// Objects, each with the name of a field that it lacks.
  std::set<std::pair<const json::detail::Node*, std::string_view>> fields;
};

struct Context {
  json::Value self;
  /// An object with the values of the other variables.
  json::Value variables;
  /// The work that may still be done. It is counted down.
  std::int64_t& steps;
  regex::Budget& regex_budget;
  const Doubts* doubts = nullptr;
};

enum class Status : std::uint8_t { holds, broken, unknown, past_limit };

struct Result {
  Status status;
  /// Set if the rule is broken by an error, rather than by being false.
  Fault fault;
};

/// Immutable, and safe to share between threads.
class Rule {
 public:
  /// `source` must outlive the rule, which may use `self` and `variables`. Throws RuleError.
  Rule(std::string_view source, std::span<const std::string> variables);
  Rule(Rule&&) noexcept;
  ~Rule();

  [[nodiscard]] Result run(const Context& context) const;
  /// The fields of `self` that the rule names, each once, in the order written.
  [[nodiscard]] std::span<const std::string> fields() const { return fields_; }

 private:
  std::vector<std::string> fields_;
  std::unique_ptr<const Expression> root_;
};

}  // namespace holdform::rules
