#include "advice/evidence.hpp"

#include <algorithm>
#include <bit>

#include "advice/field.hpp"
#include "diagnose/categories.hpp"
#include "diagnose/finding_messages.hpp"
#include "json/lexical.hpp"

namespace holdform::advice {
namespace {

using diagnosis::Record;
using Needs = std::array<Need, remedy_count>;

constexpr std::size_t most_topics = 1000;
constexpr std::size_t most_excerpts = 100;
/// Every finding of an attempt decides what it needs, but only this many are put into words.
constexpr std::size_t most_findings = 200;

/// Keeps the least keys. A key that is there at the end was never dropped, so its counts are
/// exact, in whatever order the keys came.
template <typename Map>
void trim(Map& map, std::size_t size) {
  while (map.size() > size) map.erase(std::prev(map.end()));
}

void merge_note(Need& need, const Topic& topic, const Note& other) {
  Note& note = need.notes[topic];
  note.attempts += other.attempts;
  for (const auto& [text, attempts] : other.sent) note.sent[text] += attempts;
  trim(note.sent, most_excerpts);
  trim(need.notes, most_topics);
}

/// The findings of one attempt.
class Reading {
 public:
  Reading(const diagnosis::VerdictState& state, Finish finish) : state_(state), finish_(finish) {
    is_echo_ = std::any_of(state.records.begin(), state.records.end(), [](const Record& record) {
      return record.category == Category::schema_mirroring;
    });
  }

  /// Decides the remedies, and counts the lengths.
  void weigh(LengthMeter& meter, std::vector<Cap>& caps) {
    std::optional<json::Value> value = state_.answer;
    for (const Record& record : state_.records) {
      if (record.is_warning()) continue;
      // What an echo of the schema lacks says nothing about the fields.
      const schema::Violation* const violation = record.violation();
      if (is_echo_ && violation != nullptr) continue;
      Remedy remedy = remedy_for(record, finish_);
      if (violation != nullptr && !record.recovered) {
        value = record.root;
        const auto cap = meter.find(violation->limit);
        if (cap && count_failure(caps[*cap], violation->instance)) remedy = Remedy::raise_caps;
      }
      remedies_.set(std::size_t(remedy));
      if (worded_.size() < most_findings) worded_.emplace_back(remedy, &record);
    }
    if (value) meter.count_passing(*value, caps);
    join_field_faults();
  }

  [[nodiscard]] Remedies remedies() const { return remedies_; }

  void count(Needs& needs) const {
    const bool recovery = has(Remedy::recovery);
    for (auto rest = remedies_.to_ullong(); rest != 0; rest &= rest - 1) {
      const auto remedy = std::size_t(std::countr_zero(rest));
      const bool with_recovery = recovery && Remedy(remedy) != Remedy::recovery;
      ++needs[remedy].attempts;
      if (remedies_.count() > (with_recovery ? 2U : 1U)) continue;
      ++needs[remedy].alone;
      if (with_recovery) ++needs[remedy].with_recovery;
    }
  }

  void count(Enforcement enforcement, std::map<Remedy, Enforcements>& counts) const {
    for (std::size_t remedy = 0; remedy < remedy_count; ++remedy) {
      if (remedies_[remedy]) ++counts[Remedy(remedy)][enforcement];
    }
  }

  void take_notes(std::string_view name, const Schema& schema, bool redact, Needs& needs) const {
    std::map<std::pair<Remedy, Topic>, Note> notes;
    for (const auto& [remedy, record] : worded_) {
      Symptom symptom = symptom_of(state_, *record, finish_);
      if (redact) symptom.sent.clear();
      // A validator's own message may quote the value.
      if (redact && record->arbiter_finding() != nullptr) symptom.text = "the class rejects it";
      Note& note = notes[{remedy, topic(name, schema, *record, std::move(symptom.text))}];
      note.attempts = 1;
      if (!symptom.sent.empty()) note.sent[std::move(symptom.sent)] = 1;
    }
    for (const auto& [key, note] : notes)
      merge_note(needs[std::size_t(key.first)], key.second, note);
  }

 private:
  [[nodiscard]] bool has(Remedy remedy) const { return remedies_[std::size_t(remedy)]; }

  /// Returns whether the cap should be raised for it.
  static bool count_failure(Cap& cap, json::Value value) {
    const std::size_t length = value.is_array() ? value.size() : json::string_length(value);
    cap.failed = true;
    if (cap.limit && length > *cap.limit) cap.count(length);
    return cap.should_pass(length);
  }

  /// A field that is misnamed or misplaced is both missing and extra, and one change mends both.
  void join_field_faults() {
    if (!has(Remedy::missing_fields) || !has(Remedy::extra_fields)) return;
    remedies_.reset(std::size_t(Remedy::missing_fields)).reset(std::size_t(Remedy::extra_fields));
    remedies_.set(std::size_t(Remedy::field_names));
    for (auto& [remedy, record] : worded_) {
      if (!has(remedy)) remedy = Remedy::field_names;
    }
  }

  [[nodiscard]] Topic topic(std::string_view name, const Schema& schema, const Record& record,
                            std::string symptom) const {
    // Wrappers and syntax are habits of a model, whatever the schema and field.
    if (diagnosis::layer_of(record.category) <= diagnosis::Layer::syntax)
      return {.symptom = std::move(symptom)};
    std::string field = schema_field(schema, state_.path(record, true), record.category);
    if (record.category == Category::extra_field) field = field.substr(0, field.rfind('/'));
    const auto depth = std::uint64_t(std::count(field.begin(), field.end(), '/'));
    return {depth, std::string(name), std::move(field), std::move(symptom)};
  }

  const diagnosis::VerdictState& state_;
  Finish finish_;
  bool is_echo_ = false;
  Remedies remedies_;
  std::vector<std::pair<Remedy, const Record*>> worded_;
};

}  // namespace

Remedies Evidence::add(std::string_view name, const Schema& schema, const Verdict& verdict,
                       Finish finish, Enforcement enforcement) {
  auto meter = meters_.find(name);
  if (meter == meters_.end() || !meter->second.lengths.measures(schema)) {
    LengthMeter lengths(schema);
    const auto [caps, is_new] = caps_.try_emplace(std::string(name), lengths.caps());
    const bool has_all_caps = is_new || are_same_caps(caps->second, lengths.caps());
    meter =
        meters_.insert_or_assign(std::string(name), Meter{std::move(lengths), has_all_caps}).first;
  }
  const bool is_valid = verdict.outcome() == Outcome::valid;
  if (is_valid && meter->second.has_all_caps && meter->second.lengths.caps().empty()) return {};
  Reading reading(verdict.state(), finish);
  if (meter->second.has_all_caps) {
    reading.weigh(meter->second.lengths, caps_.find(name)->second);
  } else {
    std::vector<Cap> caps = meter->second.lengths.caps();
    reading.weigh(meter->second.lengths, caps);
    merge_caps(caps_.find(name)->second, caps);
  }
  if (is_valid) return {};
  reading.count(needs_);
  if (enforcement != Enforcement::unknown) reading.count(enforcement, enforcements_);
  reading.take_notes(name, schema, redact_, needs_);
  return reading.remedies();
}

Enforcements Evidence::enforcements(Remedy remedy) const {
  const auto found = enforcements_.find(remedy);
  return found == enforcements_.end() ? Enforcements() : found->second;
}

void Evidence::merge(const Evidence& other) {
  for (std::size_t remedy = 0; remedy < remedy_count; ++remedy) {
    Need& own = needs_[remedy];
    const Need& theirs = other.needs_[remedy];
    own.attempts += theirs.attempts;
    own.alone += theirs.alone;
    own.with_recovery += theirs.with_recovery;
    for (const auto& [topic, note] : theirs.notes) merge_note(own, topic, note);
  }
  for (const auto& [name, theirs] : other.caps_) {
    const auto [own, is_new] = caps_.try_emplace(name, theirs);
    if (!is_new) merge_caps(own->second, theirs);
  }
  meters_.clear();  // The caps may have moved.
  for (const auto& [remedy, theirs] : other.enforcements_) {
    for (const auto& [enforcement, attempts] : theirs)
      enforcements_[remedy][enforcement] += attempts;
  }
}

}  // namespace holdform::advice
