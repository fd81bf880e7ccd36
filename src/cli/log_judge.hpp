#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "analysis/tally.hpp"
#include "holdform/diagnose.hpp"
#include "io/log_reader.hpp"
#include "io/output.hpp"
#include "io/record.hpp"
#include "io/schema_set.hpp"

namespace holdform::cli {

/// Takes each record of a log from the reader through diagnose to the tally, and warns of those
/// that it skips.
class LogJudge {
 public:
  struct Settings {
    DiagnoseOptions options;
    io::FieldMap fields;
    std::vector<std::string> group_by;
  };

  /// All three must outlive the judge. `verdicts` may be null.
  LogJudge(const Settings& settings, io::SchemaSet& schemas, io::OutputFile* verdicts);

  void judge(const std::filesystem::path& log);
  /// Says how many skipped lines went unnamed. Call it once, after the last log.
  [[nodiscard]] const analysis::Tally& finish() const;

 private:
  /// Returns why the line was not judged, if it was not.
  [[nodiscard]] std::optional<std::string> judge_record();
  void count();

  const Settings& settings_;
  io::SchemaSet& schemas_;
  io::OutputFile* verdicts_;
  analysis::Tally tally_;
  // Their memory serves one record after another.
  io::Record record_;
  Verdict verdict_;
  analysis::GroupKey key_;
};

}  // namespace holdform::cli
