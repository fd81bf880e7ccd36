// A schema as one provider accepts it, and the way back from what the model then writes.
//
//   const compile::Compilation compilation(schema, dialect);
//   send(compilation.compiled());
//   const Verdict verdict = diagnosis::diagnose(schema, response, {.restorer =
//   compilation.restorer()});
//
// plan.hpp explains how it works.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "diagnose/options.hpp"
#include "dialect/dialect.hpp"

namespace holdform::compile {

struct Options {
  /// Objects nested deeper than this many levels become fields of their parent; 0 lifts none.
  std::size_t flatten = 0;
  /// Send ranges, multiples, lengths, counts and patterns as keywords, so that the provider makes
  /// the value fit them. Otherwise they are told in words. Restoring is the same either way.
  bool enforce_limits = false;
  /// Let every field be null, so that a model can say that a source does not state it.
  bool with_source = false;

  friend bool operator==(const Options&, const Options&) = default;
};

/// All that decides how a schema is compiled.
struct Target {
  dialect::Dialect dialect;
  Options options;
};

/// One way in which the compiled schema differs from the original.
struct Change {
  /// A stable name, such as "closed" or "json_string". docs/schemas/compile.md lists them.
  std::string kind;
  /// A JSON Pointer into the original schema.
  std::string path;
  std::string message;
};

/// A schema that cannot be compiled, or a value that cannot be written. `what()` says why.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Immutable, cheap to copy, and safe to share between threads.
class Compilation {
 public:
  /// Throws Refusal. `dialect` need not outlive the call.
  Compilation(const Schema& schema, const dialect::Dialect& dialect, const Options& options = {});

  [[nodiscard]] const Schema& original() const;
  /// The schema to send.
  [[nodiscard]] json::Value compiled() const;
  /// Empty if the schema is sent as it is.
  [[nodiscard]] std::span<const Change> changes() const;

  /// The JSON text that the model has to write for `value`. Throws Refusal if the value is
  /// invalid, or the compiled schema cannot hold it. `rule_variables` are as in diagnosis::Options.
  /// Under Options::with_source, a required field may be null.
  [[nodiscard]] std::string write(json::Value value, int indent = 0,
                                  json::Value rule_variables = {}) const;

  /// For diagnosis::Options::restorer. It lives as long as any copy of this compilation, and is
  /// null if values keep their shape.
  [[nodiscard]] const diagnosis::Restorer* restorer() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace holdform::compile
