#include "statistics/wording.hpp"

#include <cmath>
#include <map>

namespace holdform::statistics {

FaultWords words_for(std::string_view category) {
  static const std::map<std::string_view, FaultWords> words = {
      {"refusal", {"Refused", "the model refused"}},
      {"truncated", {"Cut off", "answers were cut off"}},
      {"repetition", {"Stuck in a loop", "the model kept repeating itself"}},
      {"empty_response", {"Empty answer", "answers were empty"}},
      {"no_json", {"No JSON", "answers held no JSON"}},
      {"no_tool_call", {"No tool call", "the model did not call the tool"}},
      {"markdown_wrap", {"Markdown fence", "the JSON was inside a Markdown fence"}},
      {"prose_wrap", {"Text around the JSON", "there was other text around the JSON"}},
      {"reasoning_wrap", {"Reasoning around the JSON", "reasoning stood beside the JSON"}},
      {"multiple_values", {"Several values", "answers held more than one value"}},
      {"parse_error", {"Malformed JSON", "the JSON was malformed"}},
      {"lost_backslash", {"Unescaped backslash", "backslashes were not escaped"}},
      {"duplicate_key", {"Repeated key", "a key was written twice"}},
      {"stringified_json", {"JSON inside a string", "the JSON was sent inside a string"}},
      {"extra_wrapper", {"Extra wrapper", "the value was wrapped in another"}},
      {"schema_mirroring", {"Schema sent back", "the model sent the schema back"}},
      {"missing_field", {"Missing field", "a required field was missing"}},
      {"extra_field", {"Extra field", "answers had fields that the schema forbids"}},
      {"type_mismatch", {"Wrong type", "a value had the wrong type"}},
      {"union_mismatch", {"Fits no single alternative", "a value fitted no single alternative"}},
      {"enum_violation", {"Not an allowed choice", "a value was not among the allowed choices"}},
      {"length_bound", {"Too long or too short", "a value was too long or too short"}},
      {"item_count", {"Too many or too few items", "there were too many or too few items"}},
      {"duplicate_item", {"Repeated item", "a list held an item twice"}},
      {"range_bound", {"Out of range", "a number was out of range"}},
      {"regex_pattern", {"Pattern not matched", "a string did not match its pattern"}},
      {"string_format", {"Wrong format", "a string had the wrong format"}},
      {"other_constraint", {"Other constraint", "a value broke a constraint of the schema"}},
      {"rule_violation", {"Broken rule", "answers broke a rule"}},
      {"limit_exceeded", {"Past a limit", "answers passed a limit of size, depth or work"}},
      {"ungrounded", {"Not in the source", "a value was not in the source"}},
      {"disputed", {"Disputed", "second opinions disagreed"}},
      {"not_found", {"Not found by the model", "the model did not find a required field"}},
      // Only the paper's taxonomy has these.
      {"prose_preamble", {"Text before the JSON", "there was other text before the JSON"}},
      {"cross_field_ref", {"Broken rule between fields", "answers broke a rule between fields"}},
      {"other_validation_error", {"Other violation", "answers broke the schema in another way"}},
  };
  return words.at(category);
}

namespace {

std::string validity_sentence(const Group& total) {
  if (total.failures() == 0) return "Every response is valid as sent.";
  const std::string failing =
      percent_text(total.failure_rate.value) + " of the responses are not valid as sent";
  const CategoryRow* const cause = leading_cause(total);
  if (cause == nullptr) return failing + ", but recovery gets a value from every one.";
  const auto because_of = [](const CategoryRow& row) {
    return ", most often because " + std::string(words_for(row.name).clause) + ".";
  };
  if (total.of(Outcome::recovered) == 0) return failing + because_of(total.categories.front());
  return failing + "; after recovery " + percent_text(total.residual_rate.value) +
         " still have no value" + because_of(*cause);
}

}  // namespace

std::string headline(const Report& report) {
  const std::optional<Accuracy>& accuracy = report.total.accuracy;
  if (!accuracy || accuracy->values.all() == 0) return validity_sentence(report.total);
  return percent_text(accuracy->rate.value) + " of the values are right, and " +
         percent_text(accuracy->perfect_rate.value) + " of the records are perfect. " +
         validity_sentence(report.total);
}

std::string interval_text(const Rate& rate) {
  const bool has_tenths = rate.high - rate.low < 0.05;
  const double scale = has_tenths ? 1000 : 100;
  const auto digits = [&](double rounded) {
    const long steps = std::lround(rounded);
    return has_tenths ? std::to_string(steps / 10) + "." + std::to_string(steps % 10)
                      : std::to_string(steps);
  };
  // Rounding outwards keeps the value inside. The slack absorbs the error of the product.
  return digits(std::floor(scale * rate.low + 1e-9)) + "-" +
         digits(std::ceil(scale * rate.high - 1e-9));
}

std::string hundredths_text(double number) {
  const long hundredths = std::lround(100 * number);
  return std::to_string(hundredths / 100) + "." + std::to_string(100 + hundredths % 100).substr(1);
}

}  // namespace holdform::statistics
