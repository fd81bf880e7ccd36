// Most strings are found by one search for their letters and digits. Those that are not are looked
// up as a number or date, and at last walked leniently from each place where they could begin.
// Work is counted in steps: each value brings some in proportion to its length, and all share a
// number in proportion to the source, so no input takes time in proportion to their product.
#include "evidence/find.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "evidence/currencies.hpp"
#include "evidence/edges.hpp"
#include "evidence/search.hpp"
#include "evidence/walk.hpp"
#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

constexpr std::size_t most_words_in_quantity = 7;
/// How many words of other cells may stand between the start of a value and one of its words.
constexpr std::size_t most_words_interleaved = 150;

std::int64_t shared_steps(const Words& source) {
  return 50'000 + 4 * std::int64_t(source.size());
}

void grant_steps(Walker& walker, const Wanted& value) {
  walker.steps =
      std::max<std::int64_t>(walker.steps, 0) + 200 + 16 * std::int64_t(value.words.size());
}

/// The bytes of a run, with the marks that the value has at its ends, and any bracket it needs.
Span span_of(const Words& source, Run run, const Words& value) {
  const std::string_view text = source.text();
  Span span{source[run.first].begin, source[run.end - 1].end};
  const std::string_view before = value.text().substr(0, value[0].begin);
  const std::string_view after = value.text().substr(value[value.size() - 1].end);
  if (text.substr(0, span.begin).ends_with(before)) span.begin -= std::uint32_t(before.size());
  if (text.substr(span.end).starts_with(after)) span.end += std::uint32_t(after.size());
  if (run.end - run.first > 1 && text.substr(0, span.begin).ends_with('(') &&
      text.substr(source[run.first].end).starts_with(')') &&
      !value.text().substr(value[0].end).starts_with(')')) {
    --span.begin;
  }
  return span;
}

void add_place(Found& found, const Words& source, const Wanted& value, const Walked& walked) {
  const Span span = span_of(source, walked.run, value.words);
  found.as_text.push_back(span);
  if (walked.is_fuzzy) found.fuzzy.push_back(span.begin);
}

/// For a value such as "-" or "***", which has no word. It must stand apart from every word.
void find_marks(Found& found, std::string_view text, std::int64_t& steps) {
  const std::string_view marks = text::trimmed(found.spelling());
  constexpr std::size_t bytes_in_step = 32;
  for (std::size_t at = 0; steps > 0 && !marks.empty();) {
    const std::size_t begin = text.find(marks[0], at);
    steps -= std::int64_t(1 + (std::min(begin, text.size()) - at + marks.size()) / bytes_in_step);
    if (begin == std::string_view::npos) return;
    at = begin + 1;
    const std::size_t end = begin + marks.size();
    if (!text.substr(begin).starts_with(marks) || (begin > 0 && text::is_alnum(text[begin - 1])) ||
        (end < text.size() && text::is_alnum(text[end]))) {
      continue;
    }
    found.as_text.push_back({std::uint32_t(begin), std::uint32_t(end)});
    at = end;
  }
}

/// Whether the whole of a string is a number or a date, and if so its places.
bool find_as_quantity(Found& found, const Index& source, const Words& value) {
  constexpr std::size_t most_words = 24;
  if (value.size() > most_words) return false;
  const bool is_digits = value.size() == 1 && value.is_digits(0) && value[0].begin == 0;
  // Zeros in front make it a code.
  if (is_digits && value.folded().size() > 1 && value.folded()[0] == '0') return true;
  const auto places = source.quantities().find_string(value.text());
  if (!places) return false;
  if (!is_digits || value.folded().size() <= 2) {
    found.as_quantity = *places;
    return true;
  }
  // Where the very digits stand, they have already been found to be part of something longer.
  // Only a year may be taken from there.
  for (const Span place : *places) {
    const std::string_view written = source.text().substr(place.begin, place.end - place.begin);
    const bool is_part = value.folded().size() > 4 || written.starts_with('0');
    if (!is_part || !text::holds(written, value.folded())) found.as_text.push_back(place);
  }
  return true;
}

void find_respellings(Wanted& value, const Index& source) {
  const Words& words = value.words;
  const auto is_edge = [&](std::size_t index) {
    if (index == 0 || index == words.size()) return true;
    const Gap gap = words.gap_before(index);
    return !(gap.is_empty() || gap.is_tight()) || words[index - 1].kind > Kind::digit ||
           words[index].kind > Kind::digit;
  };
  constexpr std::size_t short_value = 6;
  for (std::uint32_t first = 0; first < words.size(); ++first) {
    // A number in words is tried only in a short value, and a date has a digit in two words.
    const bool may_start = words.is_digits(first) || words.size() <= short_value ||
                           (words.is_letters(first) && words.is_digits(first + 1));
    if (!may_start || !is_edge(first) || sign_before(words, first, words.gap_before(first)) != 0) {
      continue;
    }
    const std::size_t last = std::min(words.size(), first + most_words_in_quantity);
    bool has_digits = false;
    for (std::uint32_t end = first + 1; end <= last; ++end) {
      has_digits |= words.is_digits(end - 1);
      if (!is_edge(end) || (!has_digits && end > first + 1)) continue;
      const std::string_view part =
          words.text().substr(words[first].begin, words[end - 1].end - words[first].begin);
      if (end == first + 1 && part.size() > 1 && part[0] == '0') continue;
      const auto places = source.quantities().find_string(part);
      if (places && !places->empty()) value.respellings.push_back({{first, end}, *places});
    }
  }
}

/// One string that needs a lenient walk. Its words are patterns of a Search, from `first_pattern`.
struct Missing {
  Found* found;
  Wanted* value;
  std::size_t first_pattern;
};

/// The runs of the value's rarest word. Nothing if too many of its words are nowhere.
std::optional<std::span<const Run>> rarest_runs(const Missing& missing, const Search& search) {
  const Wanted& value = *missing.value;
  std::optional<std::span<const Run>> rarest;
  std::size_t absent = 0;
  std::size_t respelt_until = 0;
  auto respelling = value.respellings.begin();
  for (std::size_t word = 0; word < value.words.size(); ++word) {
    for (; respelling != value.respellings.end() && respelling->run.first == word; ++respelling) {
      respelt_until = std::max<std::size_t>(respelt_until, respelling->run.end);
    }
    if (word < respelt_until) continue;
    const std::span<const Run> runs = search.runs(missing.first_pattern + word);
    absent += runs.empty() ? 1 : 0;
    if (!runs.empty() && (!rarest || runs.size() < rarest->size())) rarest = runs;
  }
  if (absent > 2 + value.words.size() / 8) return std::nullopt;
  return rarest.value_or(std::span<const Run>());
}

void find_leniently(const Missing& missing, const Search& search, const Words& source,
                    Walker& walker) {
  const Wanted& value = *missing.value;
  Found& found = *missing.found;
  const auto rarest = rarest_runs(missing, search);
  if (!rarest) return;
  const std::size_t reach = 2 * value.words.size() + most_words_interleaved;
  const std::vector<Span> known = found.as_text;
  const auto walk_from = [&](std::uint32_t first) {
    --walker.steps;
    const auto next = std::ranges::upper_bound(known, source[first].begin, {}, &Span::end);
    if (next != known.end() && next->begin <= source[first].begin) return;
    if (const auto walked = walker.lenient(value, first)) add_place(found, source, value, *walked);
  };

  const std::span<const Run> starts = search.runs(missing.first_pattern);
  constexpr std::size_t few = 16;
  if (starts.size() <= few || rarest->empty()) {
    for (auto start = starts.begin(); start != starts.end() && walker.steps > 0; ++start) {
      walk_from(start->first);
    }
  } else {
    auto start = starts.begin();
    for (auto rare = rarest->begin(); rare != rarest->end() && --walker.steps > 0; ++rare) {
      const std::size_t from = rare->first - std::min<std::size_t>(rare->first, reach);
      start = std::ranges::lower_bound(start, starts.end(), from, {}, &Run::first);
      for (; start != starts.end() && start->first <= rare->first && walker.steps > 0; ++start) {
        walk_from(start->first);
      }
    }
  }
  for (const Respelling& respelling : value.respellings) {
    if (respelling.run.first != 0) break;
    for (const Span place : respelling.places) {
      if (walker.steps <= 0) break;
      walk_from(std::uint32_t(source.word_from(place.begin)));
    }
  }

  std::ranges::stable_sort(found.as_text, {}, &Span::begin);
  const auto start_alike = [](Span one, Span other) { return one.begin == other.begin; };
  found.as_text.erase(std::unique(found.as_text.begin(), found.as_text.end(), start_alike),
                      found.as_text.end());
  std::ranges::sort(found.fuzzy);
}

void find_missing(const Index& source, std::span<Missing> missing, Walker& walker) {
  std::vector<std::string_view> patterns;
  for (Missing& one : missing) {
    find_respellings(*one.value, source);
    one.first_pattern = patterns.size();
    const Words& words = one.value->words;
    for (std::size_t word = 0; word < words.size(); ++word) patterns.push_back(words.folded(word));
  }
  const Search search(source.words(), patterns);
  walker.steps = shared_steps(source.words());
  for (const Missing& one : missing) {
    grant_steps(walker, *one.value);
    find_leniently(one, search, source.words(), walker);
  }
}

void find_strings(const Index& source, std::span<Found* const> strings) {
  const Words& words = source.words();
  std::vector<Wanted> values;
  std::vector<std::string_view> patterns;
  values.reserve(strings.size());
  patterns.reserve(strings.size());
  for (const Found* found : strings) {
    patterns.push_back(values.emplace_back(text::trimmed(found->spelling())).words.folded());
  }
  const Search search(words, patterns);

  Walker walker(source);
  walker.steps = shared_steps(words);
  std::int64_t steps_for_marks = 4 * walker.steps;
  std::vector<Missing> missing;
  for (std::size_t index = 0; index < strings.size(); ++index) {
    Found& found = *strings[index];
    Wanted& value = values[index];
    if (value.words.size() == 0) {
      find_marks(found, source.text(), steps_for_marks);
      continue;
    }
    grant_steps(walker, value);
    for (const Run run : search.runs(index)) {
      if (walker.steps <= 0) break;
      if (const auto walked = walker.strict(value, run.first)) {
        add_place(found, words, value, *walked);
      }
    }
    if (found.as_text.empty()) {
      found.as_text = signs_of_currency(words, found.spelling());
      if (!found.as_text.empty() || find_as_quantity(found, source, value.words)) continue;
    }
    // Of two equal rows, one may wrap.
    const bool may_wrap = value.words.size() > 2 && value.words.is_letters(0);
    if (found.as_text.empty() ? value.words.size() > 1
                              : may_wrap && found.as_text.size() < found.uses) {
      missing.push_back({&found, &value, 0});
    }
  }
  if (!missing.empty()) find_missing(source, missing, walker);
}

}  // namespace

void find_places(const Index& source, std::span<Found> values) {
  std::vector<Found*> strings;
  for (Found& found : values) {
    if (found.value.is_string()) {
      strings.push_back(&found);
    } else {
      found.as_quantity = source.quantities().find_number(found.value.digits());
    }
  }
  if (!strings.empty()) find_strings(source, strings);
}

}  // namespace holdform::evidence
