#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "analyze/grader.hpp"
#include "analyze/logged_schemas.hpp"
#include "analyze/survey.hpp"
#include "logs/record.hpp"
#include "statistics/attempt.hpp"

namespace holdform::analyze {

/// Judges records against one set of schemas. It reuses its memory, so keep one for each thread.
class Judge {
 public:
  /// `sent` are the schemas that the models were given, compiled if the job has a target. All
  /// must outlive the judge.
  Judge(const Job& job, logs::SchemaSet& schemas, logs::SchemaSet& sent, LoggedSchemas& logged)
      : job_(job),
        schemas_(schemas),
        sent_(sent),
        logged_(logged),
        options_(job.options),
        grader_(job) {}

  /// The attempt, which lives until the next call, or why the record does not count.
  [[nodiscard]] std::variant<statistics::Attempt, logs::Skip> judge(const logs::Record& record);

 private:
  struct Known {
    const Schema* schema;
    std::unique_ptr<diagnosis::Arbiter> arbiter;
  };

  struct Chosen {
    const Known* known;
    std::string_view name;
    std::optional<statistics::SchemaVersion> version;
  };

  [[nodiscard]] std::variant<Chosen, logs::Skip> given_schema(const logs::Record& record);
  [[nodiscard]] std::variant<Chosen, logs::Skip> requested_schema(const logs::Record& record);
  /// The name under which `schemas` has the schema of `record`.
  [[nodiscard]] std::string_view name_in(logs::SchemaSet& schemas, const logs::Record& record);
  /// Returns why the record has no usable source, if it has none.
  [[nodiscard]] std::optional<std::string> take_source(const logs::Record& record);
  /// What `record` was asked for: `whole`, unless it is about one part of a long source.
  [[nodiscard]] const Schema& asked_schema(const Schema& whole, const logs::Record& record);
  [[nodiscard]] const diagnosis::Restorer* restorer_for(const logs::Record& record);
  [[nodiscard]] const diagnosis::Restorer* restorer_of_journal(const logs::Record& record);
  [[nodiscard]] statistics::Summary summary_of(const Known& known, const logs::Record& record);

  const Job& job_;
  logs::SchemaSet& schemas_;
  logs::SchemaSet& sent_;
  LoggedSchemas& logged_;
  /// Of the last record whose request gave the schema.
  std::shared_ptr<const LoggedSchemas::Compiled> requested_;
  Known requested_known_{};
  std::string marked_name_;
  std::map<std::string, compile::Compilation, std::less<>> compilations_;
  /// By schema name, dialect, mode, depth of flattening, and whether there was a source or a part.
  std::map<std::array<std::string, 6>, compile::Compilation> journal_compilations_;
  std::map<std::string, Known, std::less<>> known_;  // Spares the set's lock.
  std::map<const Schema*, Schema> part_schemas_;
  statistics::PaperClassifier paper_;
  std::optional<Source> source_;
  /// Of the last record, which spares the next a copy of the job's.
  diagnosis::Options options_;
  bool are_options_of_journal_ = false;
  Verdict verdict_;
  std::string feedback_;
  Grader grader_;
};

}  // namespace holdform::analyze
