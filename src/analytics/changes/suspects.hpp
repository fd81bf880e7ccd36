// Finds the value of a field that accounts for a change.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "changes/buckets.hpp"
#include "changes/sums.hpp"

namespace holdform::changes {

/// The stretches on each side of a change. Between them, the rate is moving.
struct Sides {
  Range before;
  Range after;
};

/// One value of one field. It borrows from the buckets.
struct Suspect {
  const std::string* field;
  const std::string* value;
  const Usage* usage;
  Role role;
};

struct Account {
  /// The value whose calls fail more, be it the one that came or the one that went.
  const Suspect* culprit = nullptr;
  /// Whether its calls changed, and not their share of the log.
  bool changed_itself = false;
  /// As much of the sides as it accounts for.
  Sides sides;
  std::vector<std::string> alike;
};

class Suspects {
 public:
  /// `buckets` must outlive this. `spread` is as in steps.hpp.
  Suspects(const Buckets& buckets, double spread);

  [[nodiscard]] std::optional<Account> account_for(Sides sides) const;
  [[nodiscard]] Explanation explain(const Account& account, Sides sides) const;
  /// For each bucket, the suspect's attempts as the hits among all.
  [[nodiscard]] Sums shares_of(const Suspect& suspect) const;
  [[nodiscard]] Count count(Range range) const;

 private:
  [[nodiscard]] Count count(const Suspect& suspect, Range range) const;
  [[nodiscard]] std::optional<Account> best_account(Sides sides) const;
  [[nodiscard]] const Suspect* counterpart(const Suspect& culprit, Range worse, Range better) const;

  const Buckets& buckets_;
  double spread_;
  std::vector<Suspect> suspects_;
};

}  // namespace holdform::changes
