#include "advice/remedy.hpp"

#include <algorithm>
#include <bit>

#include "diagnose/finding_messages.hpp"
#include "json/writer.hpp"
#include "text/ascii.hpp"
#include "text/edit_distance.hpp"
#include "text/strings.hpp"

namespace holdform::advice {
namespace {

using diagnosis::excerpt;
using diagnosis::Record;
using schema::Check;
using schema::Violation;

/// Longer strings are no misspelt choice, and comparing them takes quadratic time.
constexpr std::size_t longest_choice = 64;
constexpr std::size_t most_choices = 1000;
constexpr std::size_t longest_limit = 80;

std::string without_separators(std::string_view text) {
  std::string bare;
  for (const char c : text) {
    if (std::string_view(" \t\n_-./").find(c) != std::string_view::npos) continue;
    bare += text::to_lower(c);
  }
  return bare;
}

/// 0 for letter case, 1 for separators, more for edits; nothing if the two are far apart.
std::optional<std::size_t> nearness(std::string_view sent, std::string_view choice) {
  if (sent.size() > longest_choice || choice.size() > longest_choice) return std::nullopt;
  if (regex::equal_ignoring_case(sent, choice)) return 0;
  const std::string bare = without_separators(choice);
  const std::size_t most = std::min<std::size_t>(2, bare.size() / 4);
  const std::size_t edits = text::edit_distance<char>(without_separators(sent), bare, most);
  return edits <= most ? std::optional(edits + 1) : std::nullopt;
}

std::string describe_choice(const Violation& violation) {
  std::optional<std::size_t> best;
  json::Value nearest;
  const auto choices = violation.choices.first(std::min(violation.choices.size(), most_choices));
  for (const json::Value choice : choices) {
    if (!violation.instance.is_string() || !choice.is_string()) continue;
    const auto near = nearness(violation.instance.string(), choice.string());
    if (near && (!best || near < best)) {
      best = near;
      nearest = choice;
    }
  }
  if (!best) return "not near any choice";
  const char* const difference = best == 0U   ? "letter case"
                                 : best == 1U ? "separators"
                                              : "spelling";
  return "nearly " + excerpt(nearest) + ", but for " + difference;
}

std::string constraint_text(const Violation& violation) {
  if (violation.keyword.empty()) return "a schema that allows nothing";
  return std::string(violation.keyword) + " " +
         text::clipped(json::to_string(violation.limit), longest_limit);
}

std::string rule_text(json::Value entry) {
  const json::Value message = entry.find("message").value_or(json::Value());
  return json::to_string(message.string().empty() ? *entry.find("rule") : message);
}

Symptom pattern_symptom(const Violation& violation) {
  const regex::Mismatch mismatch = diagnosis::explain_mismatch(violation);
  const std::string pattern = constraint_text(violation);
  const std::string length = mismatch.too_long ? "too long" : mismatch.too_short ? "too short" : "";
  if (mismatch.bad_character) {
    return {(length.empty() ? "" : length + ", and ") + "a character outside " + pattern,
            json::quoted(mismatch.character) + (mismatch.position == 0 ? " at the start" : "")};
  }
  return {(length.empty() ? "another shape than " : length + " for ") + pattern,
          excerpt(violation.instance)};
}

bool is_percentage(const Violation& violation) {
  const bool upper =
      violation.check == Check::maximum || violation.check == Check::exclusive_maximum;
  const double value = violation.instance.to_double().value_or(0);
  return upper && violation.limit.to_integer() == 1 && value >= 2 && value <= 100;
}

std::string type_sent(json::Value value) {
  return value.is_null() ? "null" : "a JSON " + std::string(json::name(value.type()));
}

Symptom violation_symptom(Category category, const Violation& violation) {
  const std::string sent = violation.instance.is_container() || violation.instance.is_null()
                               ? ""
                               : excerpt(violation.instance);
  switch (category) {
    case Category::missing_field: return {"missing"};
    case Category::extra_field: return {"keys that are not allowed", sent};
    case Category::regex_pattern: return pattern_symptom(violation);
    case Category::enum_violation: return {describe_choice(violation), sent};
    case Category::rule_violation: return {"breaks the rule " + rule_text(violation.limit), sent};
    case Category::stringified_json: return {"JSON inside a string"};
    case Category::type_mismatch:
      return {type_sent(violation.instance) + " for " + constraint_text(violation), sent};
    case Category::length_bound:
    case Category::item_count: return {"breaks " + constraint_text(violation)};
    default:
      if (is_percentage(violation)) return {"a percentage where a fraction is wanted", sent};
      return {"breaks " + constraint_text(violation), sent};
  }
}

bool is_unwanted_null(const Record& record) {
  const bool about_kind = record.category == Category::type_mismatch ||
                          record.category == Category::enum_violation ||
                          record.category == Category::union_mismatch;
  return about_kind && record.violation() != nullptr && record.violation()->instance.is_null();
}

}  // namespace

std::optional<Remedy> sole_remedy(Remedies needed) {
  if (needed.count() > 1) needed.reset(std::size_t(Remedy::recovery));
  if (needed.count() != 1) return std::nullopt;
  return Remedy(std::countr_zero(needed.to_ullong()));
}

Remedy remedy_for(const Record& record, Finish finish) {
  if (record.recovered) return Remedy::recovery;
  if (is_unwanted_null(record)) return Remedy::nulls;
  if (const std::string_view limit = record.forcing_limit();
      !limit.empty() && record.category == Category::truncated) {
    return limit == "max_tokens" ? Remedy::truncation : Remedy::state_sizes;
  }
  switch (record.category) {
    case Category::refusal:
    case Category::prose_wrap:
      return Remedy::refusals;  // Only a refusal keeps prose unrecovered.
    // A higher cap does nothing for a model that chose to stop.
    case Category::truncated:
      if (record.lacks_items()) return Remedy::truncation;
      if (finish == Finish::aborted) return Remedy::no_answer;
      return finish == Finish::stop ? Remedy::syntax : Remedy::truncation;
    case Category::repetition: return Remedy::loops;
    case Category::empty_response:
    case Category::no_json:
    case Category::no_tool_call: return Remedy::no_answer;
    case Category::multiple_values: return Remedy::rivals;
    case Category::parse_error:
    case Category::lost_backslash:
    case Category::duplicate_key: return Remedy::syntax;
    case Category::schema_mirroring: return Remedy::echoes;
    case Category::missing_field: return Remedy::missing_fields;
    case Category::extra_field: return Remedy::extra_fields;
    case Category::type_mismatch:
    case Category::union_mismatch: return Remedy::types;
    case Category::enum_violation: return Remedy::enums;
    case Category::length_bound:
    case Category::item_count: return Remedy::state_sizes;
    case Category::range_bound: return Remedy::ranges;
    case Category::regex_pattern: return Remedy::patterns;
    case Category::string_format: return Remedy::formats;
    case Category::rule_violation: return Remedy::rules;
    case Category::limit_exceeded: return Remedy::limits;
    case Category::ungrounded:
      return record.doubt()->advice.empty() ? Remedy::ungrounded : Remedy::free_text;
    case Category::disputed: return Remedy::disputes;
    case Category::not_found: return Remedy::not_found;
    default: return Remedy::constraints;
  }
}

Symptom symptom_of(const diagnosis::VerdictState& owner, const Record& record, Finish finish) {
  if (record.lacks_items()) return {"a list came back with fewer items after it was cut off"};
  if (record.category == Category::truncated &&
      (finish == Finish::stop || finish == Finish::length) && record.forcing_limit().empty()) {
    return {finish == Finish::length ? "the provider says that the token cap was reached"
                                     : "the model stopped before it had closed the value"};
  }
  const Violation* const violation = record.violation();
  if (violation != nullptr && violation->check != Check::work_limit) {
    return violation_symptom(record.category, *violation);
  }
  if (const auto* const arbiter_finding = record.arbiter_finding()) {
    const json::Value sent = arbiter_finding->place;
    return {diagnosis::describe(*arbiter_finding->objection),
            sent.is_container() ? "" : diagnosis::excerpt(sent)};
  }
  if (diagnosis::layer_of(record.category) == diagnosis::Layer::support) {
    if (record.category == Category::not_found) return {"the model says that the source lacks it"};
    const json::Value sent = record.doubt()->place;
    return {
        record.category == Category::disputed ? "no second opinion agrees" : "not in the source",
        sent.is_container() ? "" : diagnosis::excerpt(sent)};
  }
  Record once = record;
  if (auto* const deviation = std::get_if<recover::Deviation>(&once.detail)) deviation->count = 1;
  return {diagnosis::describe(owner, once)};
}

}  // namespace holdform::advice
