#pragma once

#include <string>
#include <vector>

#include "analyze/survey.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/judging.hpp"
#include "cli/progress.hpp"
#include "files/output.hpp"
#include "terminal/csv.hpp"
#include "terminal/sections.hpp"

namespace holdform::cli {

/// What `analyze` and `compare` share: their options, their warnings and their exit status.
class ReportOptions {
 public:
  /// Puts the command's `own` options after the logs and the schema.
  [[nodiscard]] std::vector<Option> declare(const std::vector<Option>& own);

  /// Throws UsageError for a bad option, and FileError for a log that is not there.
  [[nodiscard]] analyze::Job job() const;
  [[nodiscard]] const std::string& schema_path() const { return schema_; }
  /// Those of --schema, or else those of the logged requests.
  [[nodiscard]] logs::SchemaSet schemas() const;
  /// Rules may read `steps`, which each line of a study's journal holds.
  [[nodiscard]] files::SchemaLoader schema_loader() const {
    return judging_.schema_loader({"steps"});
  }
  /// Shows progress, and warns of skipped records. `bar` must outlive it.
  [[nodiscard]] analyze::Observer observer(ProgressBar& bar);

  /// Ends the warnings. Throws UsageError if no record was judged.
  static void require_records(const statistics::Group& total,
                              const std::vector<statistics::Named>& skips,
                              const statistics::Selection& selection);
  void warn_of_absent_fields(const std::vector<std::string>& by,
                             const std::vector<const statistics::Group*>& groups) const;

  /// Warns of ids that did not join. Throws UsageError if right answers were given, and none did.
  static void require_scores(const statistics::Group& total,
                             const std::optional<statistics::Scoring>& scoring);
  /// The file of right answers, if there is one.
  [[nodiscard]] std::vector<std::filesystem::path> answer_files() const {
    return std::vector<std::filesystem::path>(expected_.empty() ? 0 : 1, expected_);
  }

  /// Writes a report to standard output in the form that was asked for.
  void print(const auto& found, auto render) const {
    if (json_) {
      print_json(statistics::to_json(found, json_indent()));
    } else {
      files::write_standard_output(
          csv_ ? terminal::to_csv(found)
               : render(found, terminal::SummaryOptions{all_, palette_for(stdout)}));
    }
  }

  /// Negative if a rate is above its threshold. Answers that could not be judged count as failed.
  [[nodiscard]] ExitStatus status(const statistics::Group& total,
                                  const std::vector<statistics::Named>& skips) const;

 private:
  /// A rate that must not be passed.
  struct Threshold {
    std::string option;
    std::string text;

    [[nodiscard]] double share() const;
    [[nodiscard]] bool is_passed_by(const statistics::Rate& rate, std::string_view name,
                                    std::uint64_t judged, std::uint64_t unjudged) const;
    /// For a rate that must be reached, if `text` is not empty.
    [[nodiscard]] bool is_missed_by(const statistics::Rate& rate, std::string_view name,
                                    std::uint64_t scored, std::uint64_t unjudged) const;
  };

  [[nodiscard]] std::vector<std::string> group_by() const;
  void add_right_answers(analyze::Job& job) const;
  [[nodiscard]] std::size_t thread_count() const;
  [[nodiscard]] analyze::Prices prices() const;

  std::vector<std::string> logs_;
  std::string schema_;
  std::vector<std::string> group_by_;
  std::vector<std::string> fields_;
  std::vector<std::string> where_;
  std::string taxonomy_ = "holdform";
  std::string threads_;
  std::string encoding_;
  std::vector<std::string> prices_;
  std::string price_file_;
  Threshold failures_{"--fail-above", "100%"};
  Threshold residual_{"--residual-above", "100%"};
  std::string expected_;
  Threshold accuracy_{"--accuracy-below", ""};
  Threshold perfect_{"--perfect-below", ""};
  std::uint64_t hidden_records_ = 0;
  bool redact_ = false;
  bool all_ = false;
  bool json_ = false;
  bool csv_ = false;
  JudgingOptions judging_;
};

}  // namespace holdform::cli
