#include "diagnose/choose_answer.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "recover/broken_values.hpp"
#include "recover/templates.hpp"
#include "recover/text.hpp"
#include "recover/tolerant_syntax.hpp"

namespace holdform::diagnosis {
namespace {

using json::Value;
using recover::Candidate;
using recover::Standing;
using recover::State;

using KeyTest = std::function<bool(std::string_view)>;

bool any_key_within(Value value, const KeyTest& test) {
  if (value.is_string())
    return recover::any_key_in(value.string(), test) && value.string().find('{') != recover::npos;
  return std::any_of(value.items().begin(), value.items().end(),
                     [&](Value item) { return any_key_within(item, test); }) ||
         std::any_of(value.members().begin(), value.members().end(),
                     [&](const json::Member& member) {
                       return test(member.name()) || any_key_within(member.value, test);
                     });
}

/// The keys of an object, or of the objects in an array.
void collect_keys(Value value, std::unordered_set<std::string_view>& keys) {
  for (const json::Member member : value.members()) keys.insert(member.name());
  for (const Value item : value.items()) collect_keys(item, keys);
}

class Chooser {
 public:
  Chooser(std::span<const Candidate> candidates, std::string_view text, ValueRecovery& recovery)
      : candidates_(candidates), text_(text), recovery_(recovery), program_(recovery.program()) {}

  Choice run() {
    const ValueRecovery::Mark start = recovery_.mark();
    trials_.assign(candidates_.size(), Trial::fails);
    set_templates_aside();
    try_each();
    Choice choice{.focus = answer_ != nullptr ? answer_ : likeliest_attempt()};
    if (choice.focus != nullptr) {
      collect_keys(answer_ != nullptr ? answer_value_ : choice.focus->value, keys_);
      answer_is_declared_ = std::any_of(keys_.begin(), keys_.end(), declared_);
      for (const Candidate& candidate : candidates_) {
        weigh(candidate, choice);
        if (trial(candidate) == Trial::agrees && candidate.standing != Standing::embedded) {
          choice.last_offer = &candidate;
        }
      }
    }
    recovery_.rewind(start);
    return choice;
  }

 private:
  enum class Trial : std::uint8_t { fails, aside, echoes, agrees, disputes };

  /// Before the last value with data, any template is the form that it fills in. After it, one that
  /// could be a second answer still competes: {"word": "number"}, or {"n": <unknown>}.
  void set_templates_aside() {
    bool precedes_data = false;
    for (std::size_t i = candidates_.size(); i-- > 0;) {
      const recover::TemplateDetector form(recover::slice(text_, candidates_[i].span));
      if (form.blanks() == 0) {
        precedes_data |=
            candidates_[i].state == State::whole &&
            (has_key(candidates_[i], declared_) || !program_.declares_fields_at_root()) &&
            !candidates_[i].is_like_citation &&
            (type_of(candidates_[i]) & program_.root().types) != 0;
      } else if (precedes_data || (i > 0 && !form.has_placeholders() && !passes(candidates_[i]))) {
        trials_[i] = Trial::echoes;
      }
    }
  }

  [[nodiscard]] bool passes(const Candidate& candidate) {
    if (candidate.state != State::whole) return false;
    const ValueRecovery::Mark before = recovery_.mark();
    const bool holds = recovery_.judge_mention(candidate.value).holds;
    recovery_.rewind(before);
    return holds;
  }

  void try_each() {
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const Candidate& candidate = candidates_[i];
      if (candidate.state != State::whole || trials_[i] == Trial::echoes) continue;
      if (candidate.is_like_citation && !may_follow_from_answer(candidate)) {
        trials_[i] = Trial::aside;
        continue;
      }
      const ValueRecovery::Mark before = recovery_.mark();
      const Judgement judgement = candidate.standing == Standing::embedded
                                      ? recovery_.judge_mention(candidate.value)
                                      : recovery_.judge(candidate.value, true);
      const bool one_reading = std::all_of(
          candidate.deviations.begin(), candidate.deviations.end(),
          [](const recover::Deviation& deviation) { return deviation.is_recoverable(); });
      const bool aside = judgement.holds && is_aside(candidate);
      if (judgement.holds && one_reading && !aside && answer_ == nullptr) {
        answer_ = &candidate;
        answer_value_ = judgement.value;
        continue;
      }
      if (aside) {
        trials_[i] = Trial::aside;
      } else if (judgement.is_echo) {
        trials_[i] = Trial::echoes;
      } else if (judgement.holds || judgement.undecided) {
        const bool same = judgement.holds && one_reading && judgement.value == answer_value_;
        trials_[i] = same ? Trial::agrees : Trial::disputes;
      }
      recovery_.rewind(before);
    }
  }

  /// "The ids are [4, 7], and filtering leaves [7]." ends with a result, not with a citation. Only
  /// a lone number that has nothing to do with an answer on its own lines is taken for one.
  [[nodiscard]] bool may_follow_from_answer(const Candidate& numbers) const {
    if (answer_ == nullptr) return false;
    if (numbers.value.size() > 1 || answer_->standing != Standing::alone) return true;
    const std::string_view before = text_.substr(0, numbers.span.begin);
    if (recover::lead_of(before) == recover::Lead::statement) return true;
    constexpr std::size_t most_compared = 64;
    return numbers.value.size() == 1 &&
           (answer_value_.size() > most_compared ||
            std::ranges::any_of(answer_value_.items(), [&](Value item) {
              return item == *numbers.value.items().begin();
            }));
  }

  /// An object in running prose that has none of the schema's fields is spoken of, not offered,
  /// though it passes where no field is required: "Given {"id": 1}, I do not know."
  [[nodiscard]] bool is_aside(const Candidate& candidate) const {
    return candidate.standing == Standing::embedded && candidate.value.is_object() &&
           !recover::starts_line(text_, candidate.span.begin) &&
           program_.declares_fields_at_root() && !has_key(candidate, declared_);
  }

  /// The last among equals, since models correct themselves as they go.
  [[nodiscard]] const Candidate* likeliest_attempt() const {
    const Candidate* best = nullptr;
    std::tuple<bool, bool, bool, Standing> best_rank;
    for (const Candidate& candidate : candidates_) {
      const bool declared = has_key(candidate, declared_);
      const bool fits = (type_of(candidate) & program_.root().types) != 0;
      if (candidate.standing == Standing::embedded && !declared && !fits) continue;
      if (trial(candidate) == Trial::aside) continue;
      const std::tuple rank(trial(candidate) != Trial::echoes, declared, fits, candidate.standing);
      if (best == nullptr || rank >= best_rank) {
        best = &candidate;
        best_rank = rank;
      }
    }
    return best;
  }

  void weigh(const Candidate& candidate, Choice& choice) const {
    if (&candidate == choice.focus || choice.other_competes) return;
    const bool competing = competes(candidate, *choice.focus);
    const bool offered =
        candidate.state == State::whole &&
        (type_of(candidate) == type_of(*choice.focus)
             ? candidate.standing != Standing::embedded || trial(candidate) != Trial::fails
             : candidate.standing == Standing::alone && candidate.value.is_container());
    if (competing || (offered && choice.other == nullptr)) choice.other = &candidate;
    if (!competing && !offered && choice.mention == nullptr) choice.mention = &candidate;
    choice.other_competes = competing;
  }

  [[nodiscard]] bool competes(const Candidate& other, const Candidate& focus) const {
    if (trial(other) != Trial::fails) return trial(other) == Trial::disputes;
    if (answer_ == nullptr && other.state == State::whole && focus.state == State::whole &&
        other.span.end - other.span.begin == focus.span.end - focus.span.begin &&
        other.value == focus.value) {
      return false;
    }
    if (has_key(other, [&](std::string_view key) { return keys_.contains(key); })) return true;
    // An answer that passes without one declared field yields to an attempt that has some.
    if (answer_ != nullptr && !answer_is_declared_ && has_key(other, declared_)) return true;
    // Without keys to go by, a value of the same kind that is put forward is an attempt too.
    const bool same_kind = (type_of(other) & (type_of(focus) | program_.root().types)) != 0;
    return focus.state == State::whole && keys_.empty() && same_kind &&
           other.standing != Standing::embedded;
  }

  [[nodiscard]] bool has_key(const Candidate& candidate, const KeyTest& test) const {
    return candidate.state == State::whole
               ? any_key_within(candidate.value, test)
               : recover::any_key_in(recover::slice(text_, candidate.span), test);
  }

  [[nodiscard]] schema::Types type_of(const Candidate& candidate) const {
    if (candidate.state == State::whole) {
      return candidate.value.is_number() ? schema::types::number : schema::type_of(candidate.value);
    }
    return recover::mark_at(text_, candidate.span.begin) == '[' ? schema::types::array
                                                                : schema::types::object;
  }

  [[nodiscard]] Trial trial(const Candidate& candidate) const {
    return trials_[std::size_t(&candidate - candidates_.data())];
  }

  std::span<const Candidate> candidates_;
  std::string_view text_;
  ValueRecovery& recovery_;
  const schema::Program& program_;
  const KeyTest declared_ = [this](std::string_view key) { return recovery_.declares(key); };

  std::vector<Trial> trials_;
  const Candidate* answer_ = nullptr;
  Value answer_value_;
  std::unordered_set<std::string_view> keys_;
  bool answer_is_declared_ = false;
};

}  // namespace

Choice choose(std::span<const Candidate> candidates, std::string_view text,
              ValueRecovery& recovery) {
  if (candidates.size() == 1 && candidates.front().standing != Standing::embedded) {
    return {.focus = &candidates.front()};
  }
  return Chooser(candidates, text, recovery).run();
}

}  // namespace holdform::diagnosis
