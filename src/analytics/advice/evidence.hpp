#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "advice/advice.hpp"
#include "advice/cap.hpp"
#include "advice/enforcement.hpp"
#include "advice/length_meter.hpp"
#include "advice/remedy.hpp"
#include "holdform/diagnose.hpp"

namespace holdform::advice {

/// One symptom at one field.
struct Topic {
  /// First, so that deep fields are the first to be left out.
  std::uint64_t depth = 0;
  std::string schema;
  std::string field;
  std::string symptom;

  friend bool operator<(const Topic& left, const Topic& right) {
    return std::tie(left.depth, left.schema, left.field, left.symptom) <
           std::tie(right.depth, right.schema, right.field, right.symptom);
  }
  void archive(auto& each) { each(depth, schema, field, symptom); }
};

struct Note {
  std::uint64_t attempts = 0;
  /// Attempts by what they sent.
  std::map<std::string, std::uint64_t> sent;

  void archive(auto& each) { each(attempts, sent); }
};

/// The attempts that need one remedy.
struct Need {
  std::uint64_t attempts = 0;
  /// Those that need no other, recovery aside.
  std::uint64_t alone = 0;
  /// Those of `alone` that need recovery too.
  std::uint64_t with_recovery = 0;
  std::map<Topic, Note> notes;

  void archive(auto& each) { each(attempts, alone, with_recovery, notes); }
};

/// What advice is made from. Its size is bounded, and it does not depend on the order of the
/// verdicts or on how they were shared out before merging. Use one for each thread.
class Evidence {
 public:
  using Caps = std::map<std::string, std::vector<Cap>, std::less<>>;

  /// With `redact`, no text of a response is ever stored.
  explicit Evidence(bool redact = false) : redact_(redact) {}

  /// `name` may be empty if there is only one schema. Schemas of one name share equal caps.
  /// Returns what the attempt needs.
  Remedies add(std::string_view name, const Schema& schema, const Verdict& verdict,
               Finish finish = Finish::unknown, Enforcement enforcement = Enforcement::unknown);
  void merge(const Evidence& other);

  [[nodiscard]] const Need& need(Remedy remedy) const { return needs_[std::size_t(remedy)]; }
  [[nodiscard]] Enforcements enforcements(Remedy remedy) const;
  /// By the name of the schema.
  [[nodiscard]] const Caps& caps() const { return caps_; }

  void archive(auto& each) {
    each(redact_);
    each.by_enumerator(needs_, 21);
    each(caps_);
    each.since(3, enforcements_);
  }

 private:
  /// For the schema that last had a name.
  struct Meter {
    LengthMeter lengths;
    /// Whether its caps are those of the name, and so can be counted where they stand.
    bool has_all_caps;
  };

  bool redact_;
  std::array<Need, remedy_count> needs_;
  Caps caps_;
  std::map<Remedy, Enforcements> enforcements_;
  std::map<std::string, Meter, std::less<>> meters_;
};

}  // namespace holdform::advice
