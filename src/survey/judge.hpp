#pragma once

#include <functional>
#include <map>
#include <string>
#include <variant>

#include "analysis/attempt.hpp"
#include "io/record.hpp"
#include "survey/survey.hpp"

namespace holdform::survey {

/// Judges records against one set of schemas. It reuses its memory, so keep one for each thread.
class Judge {
 public:
  /// Both must outlive the judge.
  Judge(const Job& job, io::SchemaSet& schemas) : job_(job), schemas_(schemas) {}

  /// The attempt, which lives until the next call, or why the record has no schema.
  [[nodiscard]] std::variant<analysis::Attempt, std::string> judge(const io::Record& record);

 private:
  [[nodiscard]] analysis::Summary summary_of(const Schema& schema, const io::Record& record);

  const Job& job_;
  io::SchemaSet& schemas_;
  std::map<std::string, const Schema*, std::less<>> known_;  // Spares the set's lock.
  analysis::PaperClassifier paper_;
  Verdict verdict_;
  std::string feedback_;
};

}  // namespace holdform::survey
