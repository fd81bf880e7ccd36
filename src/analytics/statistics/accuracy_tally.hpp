// Sums the scorecards of a log. Tallies of its parts merge into exactly that of the whole.
//
// A record that is in no retry chain and has no `question_id` is summed at once, and costs no
// memory. Any other may be followed by a later attempt, or share a cluster, on any later line. It
// waits for the report as a small entry, which names its counts by their fingerprint, so that
// records with the same counts share them. Outside chains, a question's equal entries are one.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "statistics/attempt.hpp"
#include "statistics/report.hpp"
#include "statistics/scorecard.hpp"

namespace holdform::statistics {

/// The ids of a file of right answers, and those that stand in it twice.
struct AnswerIds {
  std::set<std::string> all;
  std::set<std::string> repeated;
};

class AccuracyTally {
 public:
  explicit AccuracyTally(bool redact) : redact_(redact) {}

  /// Says that right answers are in use.
  void expect(const AnswerIds& ids);
  /// Passes over an attempt without a grade.
  void add(const GroupKey& key, const Attempt& attempt);
  void merge(const AccuracyTally& other);
  /// Gives each group its accuracy. Nothing, and no change, if right answers are not in use.
  [[nodiscard]] std::optional<Scoring> finish(Group& total, std::vector<Group>& groups);

  void archive(auto& each) {
    each.since(3, redact_, is_used_, sums_, outlines_, sheets_, waiting_, examples_, doubts_,
               given_, joined_, repeated_, unanswered_, unchained_);
  }

 private:
  /// A schema's name and a field.
  using Place = std::pair<std::string, std::string>;
  /// How many clusters there are with so many hits of so many trials.
  using Ratios = std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t>;

  /// Of a group, or of a field.
  struct Sum {
    Scores values;
    std::uint64_t records = 0;
    std::uint64_t perfect = 0;
    Ratios right_values;
    Ratios perfect_records;

    /// Takes all that `cluster` has counted as one cluster.
    void add_cluster(const Sum& cluster);
    void merge(const Sum& other);
    void archive(auto& each) { each(values, records, perfect, right_values, perfect_records); }
  };

  struct Sums {
    Sum total;
    std::map<GroupKey, Sum> groups;
    std::map<Place, Sum> fields;
    std::uint64_t unanswered = 0;

    void add_cluster(const Sums& cluster);
    void archive(auto& each) { each(total, groups, fields, unanswered); }
  };

  /// What many records have in common.
  struct Outline {
    GroupKey key;
    std::string schema;
    std::vector<std::string> fields;

    void archive(auto& each) { each(key, schema, fields); }
  };

  struct Sheet {
    std::uint64_t outline = 0;
    /// Whether the record is perfect, and then the scores of each field, as archived.
    std::string counts;

    void archive(auto& each) { each(outline, counts); }
  };

  /// Texts are kept as fingerprints, with 0 for none.
  struct Waiting {
    std::uint64_t chain = 0;
    std::uint16_t number = 0;
    /// The lower, the likelier that the attempt was retried.
    std::uint8_t merit = 0;
    std::uint64_t id = 0;
    std::uint64_t question = 0;
    std::uint64_t sheet = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes a comparison's 0 for a pointer.
    friend auto operator<=>(const Waiting&, const Waiting&) = default;
    void archive(auto& each) { each(chain, number, merit, id, question, sheet); }
  };

  /// More are kept than shown, since a later attempt may yet put one out of the count.
  struct Candidate {
    Mistake mistake;
    Waiting entry;

    void archive(auto& each) { each(mistake, entry); }
  };
  using Candidates = std::map<std::uint64_t, Candidate>;

  [[nodiscard]] std::uint64_t file_sheet(const GroupKey& key, const Attempt& attempt);
  void offer_examples(const Attempt& attempt, const Waiting& entry);
  static void keep(Candidates& candidates, std::uint64_t rank, const Candidate& candidate);
  /// The entries that no later attempt follows, sorted.
  [[nodiscard]] std::vector<Waiting> last_attempts();
  [[nodiscard]] Sums with_waiting(const std::vector<Waiting>& last) const;

  bool redact_;
  bool is_used_ = false;
  Sums sums_;
  std::map<std::uint64_t, Outline> outlines_;
  std::map<std::uint64_t, Sheet> sheets_;
  std::vector<Waiting> waiting_;
  /// How many records that are in no chain have each question and sheet.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> unchained_;
  std::map<Place, Candidates> examples_;
  std::map<GroupKey, DoubtEffect> doubts_;
  std::set<std::string> given_;
  std::set<std::string> joined_;
  std::set<std::string> repeated_;
  std::set<std::string> unanswered_;  // Only the first few.
};

}  // namespace holdform::statistics
