#include "advice/advice.hpp"

#include <algorithm>
#include <tuple>

#include "advice/evidence.hpp"
#include "advice/schema_advice.hpp"
#include "text/wording.hpp"

namespace holdform::advice {
namespace {

constexpr std::size_t notes_shown = 6;
constexpr std::size_t excerpts_shown = 4;
constexpr std::size_t fields_in_action = 2;

struct Script {
  std::string_view kind;
  Place place;
  /// "@" stands for the fields at fault.
  std::string_view action;
};

/// In the order of Remedy.
constexpr auto scripts = std::to_array<Script>({
    {"adopt_recovery", Place::parser,
     "Recover wrappers and syntax slips before validating, as holdform check does"},
    {"raise_caps", Place::schema, ""},
    {"state_sizes", Place::prompt, "State the length or count wanted for @ in the prompt"},
    {"patterns", Place::prompt, "Describe the pattern of @ in words, with an example"},
    {"enums", Place::prompt, "List the exact choices for @ in the prompt, or add those it lacks"},
    {"field_names", Place::prompt, "Show an example answer: fields are misnamed or misplaced at @"},
    {"missing_fields", Place::prompt, "Ask for @ by name, or drop the requirement"},
    {"extra_fields", Place::parser,
     "Drop the extra keys at @ with --accept extra-fields, or declare those worth keeping"},
    {"nulls", Place::schema,
     "Allow null for @, or make it optional and pass --accept null-as-absent"},
    {"types", Place::prompt, "Show the type wanted for @ in an example answer"},
    {"ranges", Place::prompt, "State the range and the unit of @ in the prompt"},
    {"formats", Place::prompt, "Give an example of the format of @"},
    {"constraints", Place::prompt, "State the constraints on @ in words"},
    {"rules", Place::prompt,
     "State the rules on @ in the prompt, or compute the dependent values in code"},
    {"schema_echoes", Place::prompt,
     "Show an example answer beside the schema: the model sends the schema back"},
    {"truncation", Place::token_cap, "Raise the token cap, or ask for a shorter answer"},
    {"syntax", Place::prompt,
     "Turn on the provider's JSON or structured-output mode: this syntax has no safe repair"},
    {"rival_values", Place::prompt,
     "Ask for exactly one JSON value, with no drafts or corrections"},
    {"refusals", Place::prompt,
     "Read the refused prompts, and give the schema a way to say that there is no answer"},
    {"no_answer", Place::prompt,
     "Force a tool call or JSON mode, and check the calls that came back with no JSON at all"},
    {"limits", Place::prompt, "Ask for a smaller answer: these passed a size, depth or work limit"},
    {"ungrounded", Place::prompt, "Ask for @ as the source spells it, or compute it in code"},
    {"free_text", Place::schema, "If @ is free text, exempt it with \"x-grounded\": false"},
    {"disputes", Place::prompt, "Say more exactly what @ means: the answers disagree"},
    {"not_found", Place::schema, "Allow null for @, if a source may lack it"},
    {"loops", Place::prompt,
     "Stop the loops, which would fill any token cap: raise the temperature, set a repetition "
     "penalty, or use a stronger model"},
});
static_assert(scripts.size() == remedy_count);

using Entry = std::pair<const Topic, Note>;

std::vector<const Entry*> most_frequent_first(const Need& need) {
  std::vector<const Entry*> entries;
  entries.reserve(need.notes.size());
  for (const Entry& entry : need.notes) entries.push_back(&entry);
  std::stable_sort(entries.begin(), entries.end(), [](const Entry* left, const Entry* right) {
    return left->second.attempts > right->second.attempts;
  });
  return entries;
}

std::string excerpts(const Note& note) {
  std::vector<std::pair<std::string, std::uint64_t>> sent(note.sent.begin(), note.sent.end());
  std::stable_sort(sent.begin(), sent.end(),
                   [](const auto& left, const auto& right) { return left.second > right.second; });
  std::string text;
  for (std::size_t index = 0; index < std::min(sent.size(), excerpts_shown); ++index) {
    text += (index == 0 ? "" : ", ") + sent[index].first;
    if (sent[index].second > 1) text += " (" + text::grouped(sent[index].second) + ")";
  }
  return text + (sent.size() > excerpts_shown ? " and others" : "");
}

/// The attempts in the notes whose symptom holds `words`.
std::uint64_t mentions(const Need& need, std::string_view words) {
  std::uint64_t attempts = 0;
  for (const auto& [topic, note] : need.notes) {
    if (topic.symptom.find(words) != std::string::npos) attempts += note.attempts;
  }
  return attempts;
}

class Adviser {
 public:
  Adviser(const Evidence& evidence, const Context& context)
      : evidence_(evidence), context_(context) {}

  [[nodiscard]] Item item_for(Remedy remedy) const {
    const Need& need = evidence_.need(remedy);
    const Script& script = scripts[std::size_t(remedy)];
    Item item{script.kind, script.place, need.alone, false, std::string(script.action)};
    item.remedy = remedy;
    if (remedy != Remedy::raise_caps) add_notes(need, item);
    tailor(remedy, need, item);
    if (const std::size_t at = item.action.find('@');
        at != std::string::npos && remedy != Remedy::raise_caps) {
      item.action.replace(at, 1, fields_of(need));
    }
    fit_to_enforcement(remedy, evidence_.enforcements(remedy), item);
    add_accounting(remedy, need, item);
    return item;
  }

 private:
  void tailor(Remedy remedy, const Need& need, Item& item) const {
    item.proven = remedy == Remedy::recovery || remedy == Remedy::raise_caps;
    if (remedy == Remedy::raise_caps) advise_raised_caps(evidence_, item);
    if (remedy == Remedy::state_sizes) note_kept_caps(evidence_, item);
    if (remedy == Remedy::patterns) advise_moved_lengths(evidence_, item);

    const auto mostly = [&](std::uint64_t attempts) { return 2 * attempts >= mentions(need, ""); };
    if (remedy == Remedy::patterns && !item.changes.empty() &&
        mostly(mentions(need, "too long") + mentions(need, "too short"))) {
      item.place = Place::schema;
      item.action = "Move the length out of the pattern of @, and describe the rest in words";
    } else if (remedy == Remedy::enums && mostly(mentions(need, "but for letter case"))) {
      item.place = Place::parser;
      item.action = "Accept any letter case for @ with --accept enum-case";
    } else if (remedy == Remedy::ranges && mostly(mentions(need, "a percentage"))) {
      item.action = "Say that @ is a fraction from 0 to 1, and no percentage";
    } else if (remedy == Remedy::syntax && context_.strict) {
      item.place = Place::parser;
      item.action = "Judge these with recovery, which tells wrappers and slips from broken JSON";
    }
  }

  void add_notes(const Need& need, Item& item) const {
    const std::vector<const Entry*> entries = most_frequent_first(need);
    for (std::size_t index = 0; index < std::min(entries.size(), notes_shown); ++index) {
      const auto& [topic, note] = *entries[index];
      const bool placed =
          !topic.field.empty() || (!topic.schema.empty() && evidence_.caps().size() > 1);
      item.evidence.push_back(
          {text::counted(note.attempts, "attempt") +
               (placed ? " at " + label(evidence_, topic.schema, topic.field) : "") + ": " +
               topic.symptom,
           context_.redact ? "" : excerpts(note)});
    }
    if (entries.size() > notes_shown) {
      item.evidence.push_back(
          {"and " + text::counted(entries.size() - notes_shown, "rarer fault")});
    }
  }

  [[nodiscard]] std::string fields_of(const Need& need) const {
    std::vector<std::string> fields;
    for (const Entry* const entry : most_frequent_first(need)) {
      const Topic& topic = entry->first;
      std::string field = topic.field.empty() ? label(evidence_, topic.schema, "") : topic.field;
      if (std::find(fields.begin(), fields.end(), field) != fields.end()) continue;
      if (fields.size() == fields_in_action) return fields[0] + ", " + fields[1] + " and others";
      fields.push_back(std::move(field));
    }
    if (fields.empty()) return "these fields";
    return fields.size() == 1 ? fields[0] : fields[0] + " and " + fields[1];
  }

  void add_accounting(Remedy remedy, const Need& need, Item& item) const {
    const auto say = [&](std::uint64_t count, const char* noun, const char* rest) {
      if (count > 0) item.evidence.push_back({text::counted(count, noun) + rest});
    };
    if (need.with_recovery > 0) {
      item.evidence.push_back({"this assumes recovery; without it, the change saves " +
                               text::grouped(need.alone - need.with_recovery)});
    }
    const std::uint64_t compound = need.attempts - need.alone;
    if (remedy != Remedy::recovery) {
      say(compound, "attempt", " with this fault would still fail for another reason");
    } else {
      item.evidence.push_back({text::grouped(need.alone) + " pure (recovery is all it takes), " +
                               text::grouped(compound) + " compound (another fault remains)"});
      say(context_.calls_recovery_saves, "retry call", " in this log would not have been made");
    }
  }

  const Evidence& evidence_;
  const Context& context_;
};

/// A message that leaves a violation out wastes at most the one attempt that answers it.
Item feedback_item(const Context& context) {
  const std::string share = text::grouped(context.incomplete_messages) + " of " +
                            text::counted(context.retry_messages, "retry message");
  return {
      "complete_feedback",
      Place::feedback,
      context.incomplete_messages,
      false,
      "Name every violation in the retry message, as holdform's feedback does",
      {{context.incomplete_is_estimate
            ? "an estimated " + share + " left out a violation that a plain parser never reaches"
            : share + " left out a violation that was there"}}};
}

std::vector<Histogram> histograms_of(const Evidence& evidence) {
  std::vector<Histogram> histograms;
  for (const auto& [schema, caps] : evidence.caps()) {
    for (const Cap& cap : caps) {
      if (cap.limit && !cap.lengths.empty()) histograms.push_back(cap.histogram(schema));
    }
  }
  std::stable_sort(
      histograms.begin(), histograms.end(),
      [](const Histogram& left, const Histogram& right) { return left.over > right.over; });
  return histograms;
}

}  // namespace

std::string_view name(Place place) {
  constexpr std::string_view names[] = {"parser", "schema", "prompt", "feedback", "token cap"};
  return names[std::size_t(place)];
}

std::string_view kind_of(Remedy remedy) {
  return scripts[std::size_t(remedy)].kind;
}

Advice advise(const Evidence& evidence, const Context& context) {
  const Adviser adviser(evidence, context);
  std::vector<Item> items;
  for (std::size_t index = 0; index < remedy_count; ++index) {
    if (evidence.need(Remedy(index)).attempts > 0) items.push_back(adviser.item_for(Remedy(index)));
  }
  if (context.incomplete_messages > 0) items.push_back(feedback_item(context));
  std::stable_sort(items.begin(), items.end(), [](const Item& left, const Item& right) {
    return std::tie(left.saved, left.proven) > std::tie(right.saved, right.proven);
  });
  return {std::move(items), histograms_of(evidence)};
}

}  // namespace holdform::advice
