#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "analysis/attempt.hpp"
#include "io/record.hpp"
#include "survey/survey.hpp"

namespace holdform::survey {

/// Judges records against one set of schemas. It reuses its memory, so keep one for each thread.
class Judge {
 public:
  /// `sent` are the schemas that the models were given, compiled if the job has a target. All
  /// must outlive the judge.
  Judge(const Job& job, io::SchemaSet& schemas, io::SchemaSet& sent)
      : job_(job), schemas_(schemas), sent_(sent) {}

  /// The attempt, which lives until the next call, or why the record has no schema.
  [[nodiscard]] std::variant<analysis::Attempt, std::string> judge(const io::Record& record);

 private:
  struct Known {
    const Schema* schema;
    std::unique_ptr<diagnosis::Arbiter> arbiter;
  };

  [[nodiscard]] const diagnosis::Restorer* restorer_for(const io::Record& record);
  [[nodiscard]] const diagnosis::Restorer* restorer_of_journal(const io::Record& record);
  [[nodiscard]] analysis::Summary summary_of(const Known& known, const io::Record& record);

  const Job& job_;
  io::SchemaSet& schemas_;
  io::SchemaSet& sent_;
  std::map<std::string, lower::Lowering, std::less<>> lowerings_;
  /// By schema name, dialect, mode and depth of flattening.
  std::map<std::array<std::string, 4>, lower::Lowering> journal_lowerings_;
  std::map<std::string, Known, std::less<>> known_;  // Spares the set's lock.
  analysis::PaperClassifier paper_;
  Verdict verdict_;
  std::string feedback_;
};

}  // namespace holdform::survey
