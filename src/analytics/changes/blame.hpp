// Says which model or version has most of a fault. It needs no times.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "advice/remedy.hpp"
#include "changes/timeline.hpp"
#include "changes/trait_table.hpp"
#include "changes/traits.hpp"

namespace holdform::changes {

struct Culprit {
  std::string field;
  /// JSON text.
  std::string value;
  /// Its attempts, and as `lost` those of them with the fault.
  Count count;
};

class Blame {
 public:
  /// Counts an attempt for those of its traits that are a model, a version or a build.
  void add(std::span<const Trait> traits, advice::Remedies needed);
  void merge(const Blame& other) { table_.merge(other.table_); }
  /// `all` is as Culprit::count, for the whole log.
  [[nodiscard]] std::optional<Culprit> culprit(advice::Remedy remedy, Count all) const;

  void archive(auto& each) { each.since(3, table_); }

 private:
  struct Faults {
    std::uint64_t attempts = 0;
    std::map<advice::Remedy, std::uint64_t> by_remedy;

    void merge(const Faults& other);
    void archive(auto& each) { each(attempts, by_remedy); }
  };

  TraitTable<Faults> table_;
};

}  // namespace holdform::changes
