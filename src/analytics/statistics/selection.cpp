#include "statistics/selection.hpp"

#include <algorithm>
#include <stdexcept>

#include "json/writer.hpp"
#include "statistics/report.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::statistics {

namespace {

constexpr std::size_t values_listed = 8;
constexpr std::size_t longest_value_listed = 60;

}  // namespace

Condition Condition::parse(std::string_view text) {
  const std::size_t sign = text.find('=');
  const bool is_negated = sign != std::string_view::npos && text.substr(0, sign).ends_with('!');
  const std::string_view field = text::trimmed(text.substr(0, is_negated ? sign - 1 : sign));
  if (sign == std::string_view::npos || field.empty()) {
    throw std::invalid_argument("a condition is FIELD=VALUE or FIELD!=VALUE; not " +
                                json::quoted(text));
  }
  return {std::string(field), std::string(text::trimmed(text.substr(sign + 1))), is_negated};
}

void Selection::note_value(const std::string& field, std::string_view value) {
  std::set<std::string>& least = values[field];
  // One more than is listed tells that there are others.
  if (least.size() > values_listed && value >= *least.rbegin()) return;
  least.emplace(text::first_code_points(value, longest_value_listed));
  if (least.size() > values_listed + 1) least.erase(std::prev(least.end()));
}

void Selection::merge(const Selection& other) {
  if (where != other.where)
    throw std::invalid_argument("analyses with different filters cannot merge");
  left_out += other.left_out;
  unstructured += other.unstructured;
  found.insert(other.found.begin(), other.found.end());
  for (const auto& [field, theirs] : other.values) {
    for (const std::string& value : theirs) note_value(field, value);
  }
}

std::string Selection::conditions() const {
  std::string text;
  for (const Condition& condition : where) text::append_listed(text, condition.text());
  return text;
}

std::vector<std::string> Selection::misses() const {
  std::vector<std::string> sentences;
  for (std::size_t index = 0; index < where.size(); ++index) {
    const Condition& condition = where[index];
    const auto seen = values.find(condition.field);
    if (seen == values.end()) {
      const std::string sentence = "no record has the field " + json::quoted(condition.field);
      if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(sentence);
    } else if (!found.contains(index)) {
      std::string listed;
      std::size_t count = 0;
      for (const std::string& value : seen->second) {
        if (value.empty()) continue;
        text::append_listed(listed, ++count > values_listed ? "and others" : json::quoted(value));
      }
      sentences.push_back("no record has " + json::quoted(condition.value) + " in " +
                          json::quoted(condition.field) +
                          (listed.empty() ? "" : "; it holds " + listed));
    }
  }
  return sentences;
}

std::string Selection::note() const {
  std::string text;
  if (!where.empty()) {
    text += " Filtered by " + conditions() + ", which leaves out " +
            text::counted(left_out, "record") + ".";
  }
  if (unstructured > 0) {
    text += " Unstructured: " + text::counted(unstructured, "call") + " asked for no schema, and " +
            (unstructured == 1 ? "was" : "were") + " not judged.";
  }
  return text;
}

std::string why_none_judged(const Selection& selection, const std::vector<Named>& skips,
                            std::string_view schema_option) {
  const std::string pass = "pass " + std::string(schema_option);
  if (selection.unstructured > 0) {
    return "no call could be judged, and " + text::counted(selection.unstructured, "call") +
           " asked for no schema. If the prompt held the schema, or the log leaves it out, " + pass;
  }
  if (std::ranges::any_of(skips, [](const Named& skip) { return skip.name == "no_request"; })) {
    return "the log holds no request with a schema, so " + pass;
  }
  const std::vector<std::string> misses = selection.misses();
  if (selection.left_out == 0 || (misses.empty() && !skips.empty())) return "";
  std::string text;
  for (const std::string& miss : misses) text += (text.empty() ? "" : ", and ") + miss;
  if (text.empty()) text = "no record meets all of " + selection.conditions();
  return text;
}

}  // namespace holdform::statistics
