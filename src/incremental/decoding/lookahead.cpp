#include "decoding/lookahead.hpp"

#include <algorithm>

#include "matcher/completion.hpp"
#include "matcher/spelling.hpp"

namespace holdform::decoding {
namespace {

using matcher::Search;

std::size_t bytes_within(const Lexicon& lexicon, std::size_t max_tokens) {
  constexpr std::size_t max_planned_bytes = std::size_t{16} << 20;
  return std::min(max_planned_bytes, std::min(max_tokens, max_planned_bytes) * lexicon.longest());
}

std::vector<Token> tokens_of(const Lexicon& lexicon, std::string_view text) {
  std::vector<Token> tokens = lexicon.spell(text);
  const bool has_gaps = std::ranges::find(tokens, Lexicon::unwritable) != tokens.end();
  return has_gaps ? lexicon.spell(matcher::in_ascii(text)) : tokens;
}

}  // namespace

std::optional<std::vector<Token>> completion_tokens(matcher::Machine& machine,
                                                    const Lexicon& lexicon, std::size_t max_tokens,
                                                    matcher::Checks checks) {
  const Search search =
      matcher::find_completion(machine, bytes_within(lexicon, max_tokens), checks);
  if (search.end != Search::End::found) return std::nullopt;
  return tokens_of(lexicon, search.text);
}

bool Lookahead::fits(matcher::Machine& machine) {
  if (may_repeat_ && must_repeat(machine)) return false;
  if (!tokens_after_ || surely_covers(matcher::completion_bound(machine))) return true;
  const bool fits = tokens_to_finish(machine, *tokens_after_) <= *tokens_after_;
  has_barred_ |= !fits;
  return fits;
}

bool Lookahead::must_repeat(matcher::Machine& machine) {
  // What a string holds has no bearing on the length of an ending, but makes or avoids a repeat.
  const std::uint32_t content = machine.is_in_string() ? matcher::hash_text(machine.content()) : 0;
  const auto [place, is_new] =
      must_repeat_.try_emplace(matcher::completion_key(machine, base_) ^ content);
  if (is_new) place->second = matcher::must_repeat(machine);
  return place->second;
}

std::size_t Lookahead::tokens_to_finish(matcher::Machine& machine, std::size_t max_tokens) {
  // Thousands of tokens end inside a character, and all go on alike once it is whole.
  const matcher::ReadState here = machine.read_state();
  const std::size_t pending = matcher::finish_character(machine);
  const auto [place, is_new] = lengths_.try_emplace(matcher::completion_key(machine, base_));
  if (is_new) {
    const std::size_t max_bytes = bytes_within(lexicon_, max_tokens);
    Search search = matcher::find_completion(machine, max_bytes, checks_);
    // Where the search gives up on a deferred check, the model may still know a way.
    if (search.end == Search::End::gave_up && checks_ == matcher::Checks::all)
      search = matcher::find_completion(machine, max_bytes, matcher::Checks::not_deferred);
    place->second = search.end == Search::End::found ? tokens_of(lexicon_, search.text).size()
                                                     : matcher::impossible;
  }
  machine.restore(here);
  return pending + place->second;
}

}  // namespace holdform::decoding
