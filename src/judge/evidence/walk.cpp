#include "evidence/walk.hpp"

#include <algorithm>
#include <span>

#include "evidence/edges.hpp"
#include "evidence/vocabulary.hpp"

namespace holdform::evidence {
namespace {

/// A value with fewer words is taken for a name, in which every letter counts.
constexpr std::size_t shortest_quotation = 5;
constexpr std::size_t words_for_each_slip = 8;
constexpr std::int64_t steps_to_read_rows = 100;

/// An accent may be left out, but another accent makes another word.
bool have_other_accents(const Word& one, const Word& other) {
  return one.accents != 0 && other.accents != 0 && one.accents != other.accents;
}

}  // namespace

Wanted::Wanted(std::string_view text) : words(text), is_address(evidence::is_address(text)) {}

/// Whether what stands before the source's next word fits the value at this point.
bool Walker::joins(const Wanted& value, State& state) const {
  if (state.offset == 0) return true;
  const Words& wanted = value.words;
  const bool starts_word = wanted[state.word].folded == state.offset;
  if (state.broke_at != 0) {
    if (!starts_word) {
      return !wanted.is_digits(state.word) && words_.gap_before(state.broke_at).first == '-';
    }
    const Gap gap = wanted.gap_before(state.word);
    const bool is_in_number = wanted.is_digits(state.word - 1) && wanted.is_digits(state.word);
    return !(is_in_number && gap.is_tight()) &&
           sign_before(wanted, state.word, gap) ==
               sign_before(words_, state.next, words_.gap_before(state.next));
  }
  const Joint joint{words_, state.next};
  if (starts_word) return joints_agree({wanted, state.word}, joint, value.is_address);
  if (value.is_address && !joint.gap.is_hyphenation()) return false;
  return may_divide(joint, wanted.folded(state.word), false, state.spacing);
}

bool Walker::advance(const Wanted& value, State& state) const {
  if (state.next == words_.size()) return false;
  const Words& wanted = value.words;
  const std::string_view spelling = words_.folded(state.next);
  if (!wanted.folded().substr(state.offset).starts_with(spelling) || !joins(value, state)) {
    return false;
  }
  if (wanted.folded(state.word).size() == spelling.size() &&
      have_other_accents(wanted[state.word], words_[state.next])) {
    return false;
  }
  state.offset += std::uint32_t(spelling.size());
  while (state.word < wanted.size() && wanted[state.word + 1].folded <= state.offset) {
    if (wanted[++state.word].folded == state.offset) break;
    if (value.is_address || !may_divide({wanted, state.word}, spelling, true, state.spacing)) {
      return false;
    }
  }
  ++state.next;
  state.broke_at = 0;
  return true;
}

std::optional<Walked> Walker::finish(const Wanted& value, const State& state) const {
  const Run run{state.first, state.next};
  if (!stands_alone(source_, run, value.words)) return std::nullopt;
  // The end of one cell and the start of another may be two different things.
  if (state.has_wrapped && value.words.size() < words_for_each_slip) {
    const bool opens_cell = run.first == 0 || words_.gap_before(run.first).ends_cell();
    const Gap after = words_.gap_before(run.end);
    const bool closes_phrase =
        run.end == words_.size() || after.ends_cell() || (after.marks > 0 && !after.is_tight());
    if (!opens_cell && !closes_phrase) return std::nullopt;
  }
  return Walked{run, state.spacing.is_fuzzy || state.has_wrapped || state.slips > 0};
}

std::optional<Walked> Walker::strict(const Wanted& value, std::uint32_t first) {
  State state{.first = first, .next = first};
  while (state.word < value.words.size()) {
    if (--steps < 0 || !advance(value, state)) return std::nullopt;
  }
  return finish(value, state);
}

std::optional<Walked> Walker::lenient(const Wanted& value, std::uint32_t first) {
  passed_.clear();
  pending_.assign(1, {.first = first, .next = first});
  while (!(pending_.empty() && passed_.empty()) && --steps >= 0) {
    if (pending_.empty()) {
      const State state = passed_.back();
      passed_.pop_back();
      if (state.next == words_.size()) continue;
      // The last to be added is tried first.
      add_slips(value, state);
      add_wrapped(value, state);
      add_respelt(value, state);
      continue;
    }
    State state = pending_.back();
    pending_.pop_back();
    if (state.word == value.words.size()) {
      if (const auto walked = finish(value, state)) return walked;
      continue;
    }
    passed_.push_back(state);
    if (advance(value, state)) pending_.push_back(state);
  }
  return std::nullopt;
}

void Walker::add_respelt(const Wanted& value, State state) {
  if (value.words[state.word].folded != state.offset) return;
  const auto first_word = [](const Respelling& respelling) { return respelling.run.first; };
  const std::span respellings(
      std::ranges::lower_bound(value.respellings, state.word, {}, first_word),
      std::ranges::upper_bound(value.respellings, state.word, {}, first_word));
  if (respellings.empty() || !joins(value, state)) return;
  for (const Respelling& respelling : respellings) {
    // The word after the place that starts with the word at `index`, or `index` if none does.
    const auto past_place = [&](std::uint32_t index) {
      const std::uint32_t from = index == 0 ? 0 : words_[index - 1].end;
      const auto place = std::ranges::lower_bound(respelling.places, from, {}, &Span::begin);
      if (place == respelling.places.end() || place->begin > words_[index].begin) return index;
      return std::uint32_t(words_.word_from(place->end));
    };
    State after = state;
    after.next = past_place(state.next);
    if (after.next <= state.next) continue;
    after.word = respelling.run.end;
    after.offset = value.words[after.word].folded;
    after.broke_at = 0;
    pending_.push_back(after);
    if (words_.gap_before(after.next).last == '(') {  // As in "two (2)".
      after.next = past_place(after.next);
      pending_.push_back(after);
    }
  }
}

void Walker::add_wrapped(const Wanted& value, State state) {
  if (state.offset == 0 || state.broke_at != 0 || !words_.gap_before(state.next).ends_cell()) {
    return;
  }
  const auto [entry, is_new] = continuations_.try_emplace(state.next);
  if (is_new) {
    entry->second = continuations(words_, state.next);
    steps -= steps_to_read_rows;
  }
  const bool is_in_word = value.words[state.word].folded != state.offset;
  // A mark, as in "Garage - rear", shows that the value was in pieces, and counts as a word.
  const bool has_mark = !is_in_word && value.words.gap_before(state.word).marks > 0;
  const std::size_t size = value.words.size() + (has_mark ? 1 : 0);
  state.broke_at = state.next;
  state.has_wrapped = true;
  for (auto next = entry->second.rbegin(); next != entry->second.rend(); ++next) {
    state.next = next->word;
    if (is_in_word || size >= next->fewest_words) pending_.push_back(state);
  }
}

void Walker::add_slips(const Wanted& value, State state) {
  const Words& wanted = value.words;
  if (state.offset == 0 || wanted[state.word].folded != state.offset || value.is_address ||
      state.slips > 1 + wanted.size() / words_for_each_slip || !joins(value, state)) {
    return;
  }
  const auto skip = [&](std::uint32_t of_value, std::uint32_t of_source) {
    State after = state;
    after.word += of_value;
    after.offset = wanted[after.word].folded;
    after.next += of_source;
    after.broke_at = 0;
    ++after.slips;
    pending_.push_back(after);
  };
  const std::string_view ours = wanted.folded(state.word);
  const std::string_view theirs = words_.folded(state.next);
  if (is_abbreviated(ours, theirs)) skip(1, 1);
  if (wanted.size() < shortest_quotation) return;
  // A capital may be that of a name, or of "plan A".
  const bool ours_is_lower = starts_lower(wanted.written(state.word));
  const bool theirs_is_lower = starts_lower(words_.written(state.next));
  if (ours_is_lower && is_article(ours) && state.word + 1 < wanted.size()) skip(1, 0);
  if (theirs_is_lower && is_article(theirs)) skip(0, 1);
  if (ours_is_lower && theirs_is_lower && is_misspelt(ours, theirs) && !is_negation(ours) &&
      !is_negation(theirs) && !are_joined(wanted, state.word, false) &&
      !are_joined(wanted, state.word + 1, true)) {
    skip(1, 1);
  }
}

}  // namespace holdform::evidence
