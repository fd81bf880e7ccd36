// Notes where a limit, and not the model, chose the text.
#include <algorithm>
#include <limits>

#include "decoding/mask.hpp"
#include "decoding/sequence.hpp"

namespace holdform::decoding {
namespace {

constexpr float barred_score = -std::numeric_limits<float>::infinity();

/// A fixed length is the string's shape, and cuts nothing short.
bool is_cap(const matcher::Strings& strings) {
  return strings.window.max > strings.window.min;
}

/// The keyword, if a cap keeps every reading of the open string from going on.
std::optional<std::string_view> cap_reached(const matcher::Machine& machine) {
  const auto is_stopped = [&](const matcher::Reading& reading) {
    const matcher::Strings& strings = reading.at->strings;
    return reading.state != automaton::dead && is_cap(strings) &&
           machine.read_state().length == strings.window.max &&
           !strings.automaton->edges(reading.state).empty();
  };
  if (!std::ranges::all_of(machine.readings(), is_stopped)) return std::nullopt;
  return machine.readings().front().at->strings.cap;
}

}  // namespace

bool Matcher::Sequence::only_spaces_can_follow() {
  return machine_.read_state().phase != matcher::Phase::number && machine_.is_complete();
}

std::optional<Forced> Matcher::Sequence::limit_against(Token token) {
  if (lexicon_->bytes(token).empty()) return std::nullopt;
  const matcher::ReadState here = machine_.read_state();
  const bool is_taken = machine_.feed(lexicon_->bytes(token));
  const matcher::Refusal& refusal = machine_.refusal();
  std::optional<Forced> limit;
  if (!is_taken && refusal.why == matcher::Refusal::Why::too_long && is_cap(refusal.at->strings))
    limit = {machine_.pointer(), std::string(refusal.at->strings.cap)};
  const bool is_over_budget = is_taken && budget_ && !matcher::is_cornered(machine_);
  machine_.restore(here);
  if (is_over_budget) limit = {machine_.pointer(), "max_tokens"};
  return limit;
}

bool Matcher::Sequence::mask_logits(std::span<float> logits) {
  update_mask();
  const Mask mask(mask_);
  const auto count = static_cast<Token>(std::min(logits.size(), lexicon_->size()));
  bool is_any_allowed = false;
  float best = barred_score;
  for (Token token = 0; token < count; ++token) {
    if (!mask.has(token)) continue;
    is_any_allowed = true;
    best = std::max(best, logits[token]);
  }
  if (!is_any_allowed) return false;

  const bool may_be_forced = !is_finished() && !only_spaces_can_follow();
  outlook_.saw_logits = true;
  for (Token token = 0; token < count; ++token) {
    if (mask.has(token)) continue;
    if (may_be_forced && logits[token] > best) {
      if (std::optional<Forced> limit = limit_against(token)) {
        outlook_.denied = std::move(limit);
        best = logits[token];
      }
    }
    logits[token] = barred_score;
  }
  std::ranges::fill(logits.subspan(count), barred_score);
  return true;
}

void Matcher::Sequence::note(Forced forced) {
  if (std::ranges::find(forced_, forced) == forced_.end()) forced_.push_back(std::move(forced));
}

void Matcher::Sequence::take(Token token) {
  if (outlook_.denied) note(*outlook_.denied);
  const bool guesses = !outlook_.saw_logits;
  if (guesses && outlook_.budget_barred && !only_spaces_can_follow())
    note({machine_.pointer(), "max_tokens"});
  for (const char byte : lexicon_->bytes(token)) {
    if (guesses && byte == '"' && machine_.is_in_string() &&
        !machine_.read_state().lexer.is_pending()) {
      if (const auto cap = cap_reached(machine_)) note({machine_.pointer(), std::string(*cap)});
    }
    static_cast<void>(machine_.step(static_cast<std::uint8_t>(byte)));
  }
}

}  // namespace holdform::decoding
