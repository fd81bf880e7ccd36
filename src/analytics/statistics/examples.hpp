// Examples are the responses with the lowest fingerprints: a fair sample that no order of the
// records can change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "statistics/attempt.hpp"
#include "statistics/report.hpp"

namespace holdform::statistics {

/// The attempt's prompt, or the two ends of a long one, since what tells it from others may come
/// before the instructions or after them. Empty if the log has none.
[[nodiscard]] std::string quoted_prompt(const Attempt& attempt);

/// Up to `Most` examples of one fault, from distinct responses. Unrecovered ones come first.
template <std::size_t Most>
class Examples {
 public:
  /// `field` is the finding's place in the schema, which stands for its path under `redact`.
  void offer(const GroupKey& key, const Attempt& attempt, const Finding& finding,
             std::string_view category, std::string_view field, bool redact);
  void merge(const Examples& other);
  void append_to(std::vector<Example>& list) const;

  void archive(auto& each) { each(kept_); }

 private:
  /// Whether the fault was recovered, and the fingerprint of the response.
  using Rank = std::pair<bool, std::uint64_t>;

  struct Kept {
    Example example;

    void archive(auto& each) {
      each(example.id, example.file, example.line, example.category, example.path, example.message,
           example.before, example.marked, example.after);
      each.since(3, example.group, example.prompt);
    }
  };

  [[nodiscard]] bool wants(Rank rank, const Example& origin) const;
  void keep(Rank rank, Example example);

  std::map<Rank, Kept> kept_;
};

/// For each group, an example of each cause that left it without a value.
class GroupExamples {
 public:
  void add(const GroupKey& key, const Attempt& attempt, bool redact);
  void merge(const GroupExamples& other);
  void give_to(std::vector<Group>& groups) const;

  void archive(auto& each) { each.since(3, groups_); }

 private:
  /// Null for a group that is not among the first 2,000 in the order of their keys.
  std::map<std::string, Examples<1>>* place_for(const GroupKey& key);

  std::map<GroupKey, std::map<std::string, Examples<1>>> groups_;
};

}  // namespace holdform::statistics
