// A limit made token masks bar the model's choice. The text is valid, and yet it is not what the
// model meant, so the response has no value.
#pragma once

#include <algorithm>
#include <span>

#include "diagnose/categories.hpp"
#include "diagnose/checks/final_check.hpp"
#include "diagnose/forced_json.hpp"
#include "diagnose/place_finder.hpp"
#include "text/strings.hpp"

namespace holdform::diagnosis::forced_close {

struct LimitWords {
  std::string_view limit;
  std::string_view text;
};

/// The last stands for any limit that is not listed. None of them asks for a value that fits.
inline constexpr LimitWords limit_words[] = {
    {"max_tokens", "the token cap forced the answer to close here, so it may be incomplete"},
    {"maxLength",
     "this string was cut off by its maxLength; shorten your own wording, but never a name, a "
     "quotation or another fact"},
    {"pattern", "the string that was meant does not match its pattern"},
    {"format", "the string that was meant is longer or rarer than masks allow for its format"},
    {"spelling",
     "a number that was meant has a leading zero, a comma, or more digits or a larger exponent "
     "than masks allow"},
    {"type", "the number that was meant is not an integer"},
    {"enum", "the number that was meant only begins like one of its choices"},
    {"minLength", "the string that was meant is shorter than its minLength"},
    {"minimum", "the number that was meant is below its minimum"},
    {"maximum", "the number that was meant is above its maximum"},
    {"exclusiveMinimum", "the number that was meant is not above its exclusiveMinimum"},
    {"exclusiveMaximum", "the number that was meant is not below its exclusiveMaximum"},
    {"multipleOf", "the number that was meant breaks its multipleOf"},
    {"minItems", "the list that was meant has fewer items than its minItems"},
    {"maxItems", "the list that was meant has more items than it may have"},
    {"contains", "the list that was meant breaks its \"contains\""},
    {"uniqueItems", "the list that was meant has an item twice"},
    {"minProperties", "the object that was meant has fewer fields than its minProperties"},
    {"maxProperties", "the object that was meant has more fields than its maxProperties"},
    {"propertyNames", "a key that was meant breaks propertyNames"},
    {"patternProperties", "a key that was meant matches none of the patterns for keys"},
    {"x-rules", "the value that was meant breaks one of its x-rules"},
    {"condition", "the value that was meant is ruled out by a limit in a union or a condition"},
    {"", "the value that was meant breaks a limit"},
};

/// These limits end a text early. Any other is reported as a broken keyword is.
inline Category category_for(const Forced& place) {
  return text::is_one_of(place.limit, {"max_tokens", "maxLength", "pattern", "format", "spelling"})
             ? Category::truncated
             : category_of_keyword(place.limit);
}

inline const LimitWords& words_for(const Forced& place) {
  return *std::ranges::find(std::begin(limit_words), std::prev(std::end(limit_words)), place.limit,
                            &LimitWords::limit);
}

/// Records a finding at each place in `value`, or at as much of its pointer as `value` has.
inline void run(VerdictState& state, const Options& options, std::optional<json::Value> value) {
  auto& records = state.records;
  const auto is_refusal = [](const Record& record) { return record.category == Category::refusal; };
  if (std::any_of(records.begin(), records.end(), is_refusal)) return;
  // These could only say, less exactly, that something is missing.
  std::erase_if(records, [](const Record& record) { return is_response_level(record.category); });

  const json::Value root = value.value_or(json::Value());
  PlaceFinder finder(root);
  const std::span places(options.forced);
  for (const Forced& place : places.first(std::min(places.size(), max_findings))) {
    const json::Value reached = finder.follow(place.pointer).member.value;
    const LimitWords& words = words_for(place);
    FixedMessage fixed{.text = words.text, .limit = words.limit};
    if (value) fixed.node = std::uint32_t(reached.node() - root.node());
    // A plain validator finds nothing wrong with such a value.
    records.push_back({category_for(place), false, value.has_value(), reached.span(), fixed, root});
  }
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return !options.forced.empty(); },
    .run = run,
    .journal_key = "forced",
    .write = [](json::Writer& out, const Options& options) { write_forced(out, options.forced); },
    .read = [](json::Value written, Options& options) { options.forced = read_forced(written); },
};

}  // namespace holdform::diagnosis::forced_close
