// How often answers are right, as plain data. docs/analyze/accuracy.md defines each count.
// Text that came from a log is raw: whoever shows it must escape it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "statistics/rate.hpp"

namespace holdform::statistics {

/// Counts of scalars.
struct Scores {
  std::uint64_t right = 0;
  std::uint64_t wrong = 0;
  std::uint64_t missed = 0;
  std::uint64_t invented = 0;

  [[nodiscard]] std::uint64_t mistakes() const { return wrong + missed + invented; }
  [[nodiscard]] std::uint64_t all() const { return right + mistakes(); }
  void add(const Scores& more, std::uint64_t times = 1) {
    right += more.right * times;
    wrong += more.wrong * times;
    missed += more.missed * times;
    invented += more.invented * times;
  }
  void archive(auto& each) { each(right, wrong, missed, invented); }
};

/// Counts the scalars of every attempt that had no fault but doubts, also if it was retried.
struct DoubtEffect {
  /// The wrong or invented values, and those of them that were doubted.
  std::uint64_t wrong = 0;
  std::uint64_t caught = 0;
  /// The right values, and those of them that were doubted.
  std::uint64_t right = 0;
  std::uint64_t cost = 0;
  /// The right values, doubted or not, of the answers that doubts rejected.
  std::uint64_t withheld = 0;
  /// The attempts that were held to a source, or had a doubt.
  std::uint64_t checked = 0;

  void add(const DoubtEffect& more) {
    wrong += more.wrong;
    caught += more.caught;
    right += more.right;
    cost += more.cost;
    withheld += more.withheld;
    checked += more.checked;
  }
  void archive(auto& each) { each(wrong, caught, right, cost, withheld, checked); }
};

/// Of one group.
struct Accuracy {
  Scores values;
  /// The records that were scored, and those of them with a value and no mistake.
  std::uint64_t records = 0;
  std::uint64_t perfect = 0;
  /// `right` as a share of all four counts.
  Rate rate;
  Rate perfect_rate;
  /// Absent if no attempt was checked.
  std::optional<DoubtEffect> doubts;
};

/// One real mistake. In a redacted report, `path` is the field, and it has no values or prompt.
struct Mistake {
  /// The record's id as JSON text; "null" if it has none.
  std::string id;
  std::string file;
  std::uint64_t line = 0;
  /// "wrong", "missed" or "invented".
  std::string kind;
  /// In the answer, or for a missed value in the right answer.
  std::string path;
  /// As JSON text, and "null" for none. "…" stands where a long one was cut.
  std::string got;
  std::string expected;
  /// As in an Example.
  std::string prompt;

  void archive(auto& each) { each(id, file, line, kind, path, got, expected, prompt); }
};

struct FieldAccuracy {
  std::string schema;
  /// A JSON Pointer with "*" for array indices and for keys that the schema does not name.
  std::string field;
  Scores values;
  Rate rate;
  std::vector<Mistake> examples;
};

/// How many there are of something, and the first few ids in the order of their text.
struct IdSample {
  std::uint64_t count = 0;
  std::vector<std::string> ids;
};

/// What a report with right answers has beside the accuracy of its groups.
struct Scoring {
  /// The most mistakes first.
  std::vector<FieldAccuracy> fields;
  /// Records that were not scored, as they have no right answer or one that cannot be read.
  IdSample without_answer;
  /// Right answers that no record was scored against.
  IdSample without_record;
  /// Ids whose right answer is given more than once, each time the same.
  IdSample repeated;
};

/// A sentence for each kind of id that did not join as it should.
[[nodiscard]] std::vector<std::string> unmatched_notes(const Scoring& scoring);

}  // namespace holdform::statistics
