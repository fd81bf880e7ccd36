// The pipeline's side of an Arbiter: asks it about a value, and joins what it says with what the
// schema says. Where both find one fault, the schema's finding is kept, as it knows the limit.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "diagnose/arbiter.hpp"
#include "diagnose/record.hpp"
#include "json/pointer.hpp"
#include "schema/program.hpp"

namespace holdform::diagnosis {

class ArbiterReview {
 public:
  /// Begins a response. `arbiter` may be null.
  void start(const schema::Program& program, Arbiter* arbiter, bool runs_rules);
  /// Says that `text` spells `value`, which saves writing it.
  void note_text(json::Value value, std::string_view text) {
    spelt_ = value.node();
    spelling_ = text;
  }

  [[nodiscard]] bool has_arbiter() const { return arbiter_ != nullptr; }
  /// Whether the schema must see even a value that the arbiter accepts.
  [[nodiscard]] bool guards_rules() const { return runs_rules_ && reach_.has_rules; }

  [[nodiscard]] bool accepts(json::Value value);
  /// Drops the violations of the last value that do not stand, and finds the objections that no
  /// violation states.
  void reconcile(json::Value value, std::vector<schema::Violation>& violations);
  /// Those objections. What they point to lives until the next start.
  [[nodiscard]] std::span<const ArbiterFinding> arbiter_findings() const {
    return arbiter_findings_;
  }
  /// The objection with a custom message that `violation` states, if there is one.
  [[nodiscard]] const Objection* custom_for(const schema::Violation& violation) const;
  void forget_value() {
    arbiter_findings_.clear();
    custom_.clear();
  }

 private:
  /// What the rules of a schema may read.
  struct Reach {
    const schema::Program* program = nullptr;
    bool has_rules = false;
    bool everything = false;
    std::unordered_set<std::string_view> fields;
  };

  void survey_rules(const schema::Program& program);
  [[nodiscard]] bool obstructs_rules(const schema::Violation& violation,
                                     const json::Locator& locator) const;

  Arbiter* arbiter_ = nullptr;
  bool runs_rules_ = false;
  Reach reach_;
  const json::detail::Node* spelt_ = nullptr;
  std::string_view spelling_;
  std::string written_;
  std::span<const Objection> objections_;
  std::vector<ArbiterFinding> arbiter_findings_;
  /// By the instance, the check and the limit of a violation.
  std::map<std::tuple<const json::detail::Node*, schema::Check, const json::detail::Node*>,
           const Objection*>
      custom_;
  std::deque<Objection> kept_;
};

}  // namespace holdform::diagnosis
