// What is kept of a log. Tallies of its parts merge into exactly that of the whole, however it was
// split. One thread at a time may use a tally.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "advice/evidence.hpp"
#include "changes/blame.hpp"
#include "changes/history.hpp"
#include "statistics/accuracy_tally.hpp"
#include "statistics/counts.hpp"
#include "statistics/examples.hpp"
#include "statistics/fields.hpp"
#include "statistics/retries.hpp"

namespace holdform::statistics {

struct TallyOptions {
  /// The fields that are grouped by.
  std::vector<std::string> by;
  /// Leave all response text out of the report.
  bool redact = false;
  /// The responses were judged without recovery.
  bool strict = false;

  friend bool operator==(const TallyOptions&, const TallyOptions&) = default;
  void archive(auto& each) { each(by, redact, strict); }
};

/// Records that could not be judged, by kind.
using Skips = std::map<std::string, std::uint64_t>;

class Tally {
 public:
  explicit Tally(TallyOptions options);

  void add(const GroupKey& key, const Attempt& attempt);
  void skip(std::string_view kind) { ++skips_[std::string(kind)]; }
  /// See AccuracyTally.
  void expect(const AnswerIds& ids) { accuracy_.expect(ids); }
  /// Throws std::invalid_argument if the options differ.
  void merge(const Tally& other);
  /// More may be added afterwards.
  [[nodiscard]] Report report();

  [[nodiscard]] const TallyOptions& options() const { return options_; }
  [[nodiscard]] std::string save() const;
  /// Reads what `save` of the same version wrote, or throws std::invalid_argument.
  [[nodiscard]] static Tally load(std::string_view bytes);

 private:
  TallyOptions options_;
  Skips skips_;
  GroupCounts counts_;
  FieldTable fields_;
  Chains chains_;
  advice::Evidence evidence_;
  GroupExamples examples_;
  changes::History history_;
  changes::Blame blame_;
  AccuracyTally accuracy_;
};

/// The same for `compare`.
class ComparisonTally {
 public:
  explicit ComparisonTally(TallyOptions options);

  void add(const GroupKey& key, const Attempt& before, const Attempt& after);
  void skip(std::string_view kind) { ++skips_[std::string(kind)]; }
  void expect(const AnswerIds& ids) {
    accuracy_before_.expect(ids);
    accuracy_after_.expect(ids);
  }
  void merge(const ComparisonTally& other);
  [[nodiscard]] Comparison report();

  [[nodiscard]] const TallyOptions& options() const { return options_; }
  [[nodiscard]] std::string save() const;
  [[nodiscard]] static ComparisonTally load(std::string_view bytes);

 private:
  struct Moves {
    std::uint64_t fixed = 0;
    std::uint64_t broken = 0;

    void archive(auto& each) { each(fixed, broken); }
  };

  TallyOptions options_;
  Skips skips_;
  GroupCounts before_;
  GroupCounts after_;
  std::map<GroupKey, Moves> moves_;
  FieldTable fixed_;
  FieldTable broken_;
  AccuracyTally accuracy_before_;
  AccuracyTally accuracy_after_;
};

}  // namespace holdform::statistics
