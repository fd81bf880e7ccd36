#include "lint/advice.hpp"
#include "schema/keywords.hpp"

#include <algorithm>

#include "dialect/graph.hpp"
#include "json/writer.hpp"
#include "regex/length.hpp"
#include "schema/sources.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::lint {

namespace {

using dialect::contains;
using dialect::Names;
using schema::cite;

constexpr std::size_t max_advised_depth = 4;
/// A short paragraph, which is what a model writes unasked.
constexpr std::size_t tight_cap = 500;
/// A cap below this is for a word or a number, unless the field is plainly prose.
constexpr std::size_t shortest_sentence = 50;

/// The words of "finalAnswer" or "final_answer", in lower case; at least one.
Names words_of(std::string_view name) {
  Names words(1);
  bool after_small = false;
  for (const char letter : name) {
    const bool is_letter = text::is_letter(letter);
    if ((!is_letter || (after_small && !text::is_lower(letter))) && !words.back().empty()) {
      words.emplace_back();
    }
    if (is_letter) words.back() += text::to_lower(letter);
    after_small = text::is_lower(letter);
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

bool names_reasoning(const Names& words) {
  static const Names reasoning{"reasoning", "rationale",     "thinking",   "thought",
                               "thoughts",  "justification", "scratchpad", "explanation"};
  static const Names alone{"analysis", "reason", "reasons"};
  return contains(reasoning, words.back()) || words == Names{"reasoning", "steps"} ||
         (words.size() == 1 && contains(alone, words.back()));
}

bool names_answer(const Names& words) {
  static const Names answers{"answer",   "verdict",    "decision", "conclusion", "classification",
                             "label",    "prediction", "score",    "rating",     "sentiment",
                             "category", "result",     "grade",    "judgment",   "judgement"};
  return contains(answers, words.back());
}

bool names_prose(const Names& words) {
  static const Names prose{"summary",  "description", "reason",   "comment", "notes",
                           "note",     "text",        "message",  "details", "body",
                           "feedback", "content",     "abstract", "bio",     "review"};
  return contains(prose, words.back()) || names_reasoning(words);
}

bool may_name_prose(const Names& words) {
  static const Names names{"answer", "response", "reply",    "fact",  "facts",   "conclusion",
                           "quote",  "evidence", "comments", "steps", "question"};
  return contains(names, words.back());
}

bool asks_for_prose(const Site& site) {
  const std::string description = text::lowered(site["description"].string());
  return std::ranges::any_of(
      Names{"sentence", "paragraph", "explain", "summar", "free text", "free-text"},
      [&](const std::string& cue) { return description.find(cue) != std::string::npos; });
}

bool is_plain_string(const Site& site) {
  return site.has_type("string") && !site.has("enum") && !site.has("const") &&
         !site.has("pattern") && !site.has("format") && !site.has("$ref") && !site.has("anyOf") &&
         !site.has("oneOf") && !site.has("allOf");
}

/// The property that a site describes: itself, or the union or list that holds it.
const Site& field_of(const Site& site, const Sites& sites) {
  const Site* field = &site;
  while (field->under == "anyOf" || field->under == "items") field = &sites[field->parent];
  return *field;
}

void advise_on_pattern(const Site& site, Findings& findings) {
  if (!site["pattern"].is_string()) return;
  std::optional<regex::SeparatedLength> separated;
  try {
    separated = regex::separate_length(site["pattern"].string());
  } catch (const regex::PatternError&) {
    return;  // Loading reports it.
  }
  // A fixed length is a shape, as of a country code, and a model does not overrun it.
  if (!separated) return;
  const std::size_t most = separated->lengths.max.value_or(0);
  if (most <= separated->lengths.min) return;
  findings.add(
      Level::advice, "length_in_pattern", site["pattern"],
      "the pattern hides a limit of " + std::to_string(most) + " characters, which models overlook",
      "Use the pattern " + json::quoted(separated->pattern) + " with minLength " +
          std::to_string(std::max(separated->lengths.min, site.count("minLength").value_or(0))) +
          " and maxLength " +
          std::to_string(std::min(most, site.count("maxLength").value_or(most))));
}

void advise_on_cap(const Site& site, const Site& field, Findings& findings) {
  const std::size_t cap = site.count("maxLength").value_or(tight_cap);
  if (cap >= tight_cap || field.under != "properties") return;
  const Names words = words_of(field.name());
  if (!names_prose(words) &&
      (cap < shortest_sentence || !(may_name_prose(words) || asks_for_prose(field)))) {
    return;
  }
  findings.add(Level::advice, "tight_cap", site["maxLength"],
               cite(field.name()) + " is free text capped at " + std::to_string(cap) +
                   " characters, and models count characters badly",
               "Raise the cap, and ask in the description for a number of words or sentences");
}

void advise_on_choices(const Site& site, Findings& findings) {
  const std::vector<std::string_view> choices = listed_choices(site["description"].string());
  if (choices.empty()) return;
  std::string list;
  for (const std::string_view choice : choices) {
    text::append_listed(list, json::quoted(choice));
  }
  findings.add(Level::advice, "choices_in_description", site["description"],
               "the description lists choices that nothing enforces",
               R"(Add "enum": [)" + list + "]");
}

/// A string, or what Pydantic writes for an optional one.
bool takes_any_string(const Site& site, const Sites& sites) {
  if (site["anyOf"].size() != 2 || site.has("enum")) return is_plain_string(site);
  const Site& first = sites[site.children.front()];
  const Site& second = sites[site.children.back()];
  return is_plain_string(first) && second.has_type("null");
}

void advise_on_order(const Site& site, Findings& findings) {
  std::vector<json::Value> order;
  for (const json::Value name : site["propertyOrdering"].items()) order.push_back(name);
  if (order.empty()) {
    for (const json::Member property : site["properties"].members()) order.push_back(property.key);
  }
  std::optional<json::Value> answer;
  for (const json::Value name : order) {
    const Names words = words_of(name.string());
    if (!answer && names_answer(words)) answer = name;
    // Steps may as well be those of a recipe.
    const bool are_workings =
        answer && words == Names{"steps"} && words_of(answer->string()).back() == "answer";
    if (!names_reasoning(words) && !are_workings) continue;
    if (!answer) return;
    findings.add(Level::advice, "answer_before_reasoning", *answer,
                 cite(*answer) + " is written before " + cite(name) + ", so it cannot gain from it",
                 "Put " + cite(name) + " first");
    return;
  }
}

void advise_on_depth(const Sites& sites, Findings& findings) {
  const std::vector<std::size_t> nested = dialect::deepest_objects(sites);
  if (nested.size() <= max_advised_depth) return;
  findings.add(Level::advice, "deep_nesting", sites[nested[max_advised_depth]].value,
               "objects nest " + std::to_string(nested.size()) +
                   " levels deep, and more than four invite misplaced fields",
               "Lift the deepest objects into their parents");
}

}  // namespace

void advise_on_limits(const Sites& sites, const dialect::Dialect& dialect, Findings& findings) {
  for (const Site& site : sites) {
    const bool skips_bounds = dialect.rules.integer_bounds_only && !site.has_type("integer");
    for (const dialect::Entry& entry : site.entries) {
      if (!schema::is_limit_keyword(entry.keyword) ||
          (skips_bounds && entry.keyword.ends_with("imum")) ||
          dialect.support(entry.keyword) != dialect::Support::enforced) {
        continue;
      }
      findings.add(Level::advice, "limit_bends_answer", entry.key,
                   cite(entry.key) +
                       " is enforced while the model writes, so an answer that breaks it is bent "
                       "to fit and looks valid, as when 150 becomes 15 under a maximum of 100",
                   "Say it in the description and check the response, as compile and extract do");
    }
  }
}

void advise(const Sites& sites, bool open_api, Findings& findings) {
  advise_on_depth(sites, findings);
  advise_on_keywords(sites, open_api, findings);
  for (const Site& site : sites) {
    advise_on_pattern(site, findings);
    advise_on_order(site, findings);
    if (site.has("maxLength") && is_plain_string(site))
      advise_on_cap(site, field_of(site, sites), findings);
    if (takes_any_string(site, sites)) advise_on_choices(site, findings);
  }
}

}  // namespace holdform::lint
