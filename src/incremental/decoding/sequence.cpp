#include "decoding/sequence.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "decoding/mask.hpp"
#include "decoding/masker.hpp"

namespace holdform::decoding {
namespace {

constexpr std::uint32_t default_spaces = 16;
constexpr std::uint32_t default_spaces_per_level = 4;

matcher::Style style_of(const Options& options) {
  matcher::Style style{.schema_order = options.key_order == KeyOrder::schema,
                       .max_spaces = default_spaces,
                       .spaces_per_level = default_spaces_per_level};
  if (options.max_whitespace) {
    style.max_spaces = matcher::capped_cost(*options.max_whitespace);
    style.spaces_per_level = 0;
  }
  if (options.thinking == Thinking::none) return style;
  if (options.thinking_start.empty() || options.thinking_end.empty())
    throw std::invalid_argument("a thinking block needs a tag at each end");
  style.start =
      options.thinking == Thinking::open ? matcher::Phase::thinking : matcher::Phase::preamble;
  style.thinking_start = options.thinking_start;
  style.thinking_end = options.thinking_end;
  return style;
}

matcher::Grammar::Measure measure_of(const std::shared_ptr<const Lexicon>& lexicon,
                                     const Options& options) {
  if (!options.max_tokens) return {};
  return [lexicon](std::string_view text) { return lexicon->spell(text).size(); };
}

}  // namespace

Matcher::Sequence::Sequence(const Schema& schema, std::shared_ptr<const Lexicon> lexicon,
                            const Options& options)
    : lexicon_(std::move(lexicon)),
      machine_(std::make_shared<matcher::Grammar>(schema, matcher::Profile::generate, options.match,
                                                  measure_of(lexicon_, options)),
               style_of(options)) {
  if (machine_.grammar().root().alternatives.empty())
    throw std::invalid_argument("the schema allows no value");
  if (!options.enforce_limits) limit_finder_.emplace(schema, options.match);
  // No text is as long as a vast budget.
  if (options.max_tokens && *options.max_tokens < matcher::vast) set_budget(*options.max_tokens);
}

void Matcher::Sequence::set_budget(std::size_t max_tokens) {
  if (max_tokens == 0) throw std::invalid_argument("max_tokens must be at least 1");
  budget_ = max_tokens - 1;
  if (is_within(matcher::completion_bound(machine_), *lexicon_, *budget_)) return;
  // Looking a little further lets the error say how much is needed.
  const std::size_t horizon = std::max<std::size_t>(max_tokens, 1024);
  auto completion = completion_tokens(machine_, *lexicon_, horizon, matcher::Checks::all);
  if (!completion || completion->size() > max_tokens)
    completion = completion_tokens(machine_, *lexicon_, horizon, matcher::Checks::not_deferred);
  if (!completion || completion->size() > max_tokens) {
    throw std::invalid_argument(
        "max_tokens is " + std::to_string(max_tokens) +
        (completion ? ", but the shortest value found for the schema takes " +
                          std::to_string(completion->size()) + " tokens"
                    : ", and no value of the schema was found that is nearly so short"));
  }
  // Better a whole value without the end token than none.
  budget_ = std::max(*budget_, completion->size());
}

bool Matcher::Sequence::has_tokens_to_spare() {
  return !budget_ ||
         is_within(matcher::completion_bound(machine_), *lexicon_, *budget_ - tokens_.size() - 1);
}

bool Matcher::Sequence::allows(Token token) {
  if (token >= lexicon_->size()) return false;
  if (lexicon_->is_end(token)) return machine_.is_complete();
  if (is_finished() || lexicon_->bytes(token).empty() || tokens_.size() == budget_) return false;
  if (next_token_.has_mask) return Mask(mask_).has(token);
  const matcher::ReadState here = machine_.read_state();
  const bool may_repeat = matcher::may_force_repeat(machine_);
  const bool is_taken = machine_.feed(lexicon_->bytes(token));
  const bool is_sure = !is_taken || (!may_repeat && has_tokens_to_spare());
  machine_.restore(here);
  if (is_sure) return is_taken;
  update_mask();
  return Mask(mask_).has(token);
}

void Matcher::Sequence::fill(std::span<std::uint32_t> words) {
  if (!looks_ahead()) return fill_into(words);
  update_mask();
  std::ranges::copy(mask_, words.begin());
}

void Matcher::Sequence::update_mask() {
  if (next_token_.has_mask) return;
  mask_.resize(lexicon_->mask_words());
  fill_into(mask_);
  next_token_.has_mask = true;
}

void Matcher::Sequence::fill_into(std::span<std::uint32_t> words) {
  std::ranges::fill(words, 0);
  if (machine_.is_complete()) Mask(words).add(lexicon_->end_tokens());
  if (is_finished()) return;
  if (!looks_ahead()) return Masker(machine_, *lexicon_, Mask(words), nullptr).fill();
  if (tokens_.size() == budget_) {
    next_token_.budget_barred = true;
    return;
  }
  // Where the search finds no way past a deferred check, the model still may.
  const bool has_spare_tokens = has_tokens_to_spare();
  const bool has_completion = !has_spare_tokens && update_completion();
  Lookahead lookahead(machine_, *lexicon_,
                      budget_ ? std::optional(*budget_ - tokens_.size() - 1) : std::nullopt,
                      has_completion ? matcher::Checks::all : matcher::Checks::not_deferred);
  Masker(machine_, *lexicon_, Mask(words), &lookahead).fill();
  next_token_.budget_barred = lookahead.has_barred();
  // A completion found from further on may be longer than the rest of the one that let the text
  // get here. So the next token of that one is always allowed.
  if (has_completion || (has_spare_tokens && lookahead.has_barred() && update_completion())) {
    if (const Token next = completion_.front(); next != Lexicon::unwritable) Mask(words).add(next);
  }
}

bool Matcher::Sequence::update_completion() {
  const std::size_t left = *budget_ - tokens_.size();
  auto completion = completion_tokens(machine_, *lexicon_, left, matcher::Checks::all);
  if (completion && completion->size() <= left)
    completion_ = {std::make_shared<const std::vector<Token>>(std::move(*completion))};
  return completion_.tokens != nullptr;
}

bool Matcher::Sequence::advance(Token token) {
  if (!allows(token)) return false;
  if (budget_ && !next_token_.knows_choice) update_mask();
  steps_.push_back({machine_.read_state(), completion_, forced_.size()});
  take(token);
  tokens_.push_back(token);
  completion_ = completion_.front() == token ? Completion{completion_.tokens, completion_.next + 1}
                                             : Completion();
  next_token_ = {};
  return true;
}

void Matcher::Sequence::rollback(std::size_t count) {
  if (count > tokens_.size()) {
    throw std::out_of_range("cannot undo " + std::to_string(count) + " tokens of " +
                            std::to_string(tokens_.size()));
  }
  if (count == 0) return;
  const std::size_t kept = tokens_.size() - count;
  machine_.restore(steps_[kept].read_state);
  completion_ = steps_[kept].completion;
  forced_.resize(steps_[kept].forced);
  tokens_.resize(kept);
  steps_.resize(kept);
  if (limit_finder_) limit_finder_->rollback(kept);
  next_token_ = {};
}

namespace {

constexpr float barred_score = -std::numeric_limits<float>::infinity();

/// A fixed length is part of the string's format, and cuts nothing short.
bool is_cap(const matcher::Strings& strings) {
  return strings.window.max > strings.window.min;
}

/// The keyword, if a cap keeps every reading of the open string from going on.
std::optional<std::string_view> cap_reached(const matcher::Machine& machine) {
  const auto is_stopped = [&](const matcher::Reading& reading) {
    const matcher::Strings& strings = reading.alternative->strings;
    return reading.state != automaton::dead && is_cap(strings) &&
           machine.read_state().length == strings.window.max &&
           !strings.automaton->edges(reading.state).empty();
  };
  if (!std::ranges::all_of(machine.readings(), is_stopped)) return std::nullopt;
  return machine.readings().front().alternative->strings.cap;
}

}  // namespace

bool Matcher::Sequence::only_spaces_can_follow() {
  return machine_.read_state().phase != matcher::Phase::number && machine_.is_complete();
}

std::optional<Forced> Matcher::Sequence::limit_against(Token token) {
  const bool writes = !lexicon_->bytes(token).empty();
  if (!writes && !lexicon_->is_end(token)) return std::nullopt;
  if (writes && looks_ahead()) {
    const matcher::ReadState here = machine_.read_state();
    const bool is_taken = machine_.feed(lexicon_->bytes(token));
    const bool repeats = is_taken && (!budget_ || matcher::must_repeat(machine_));
    machine_.restore(here);
    if (is_taken && !repeats) return Forced{machine_.pointer(), "max_tokens"};
    if (repeats && limit_finder_) return Forced{machine_.pointer(), "uniqueItems"};
  }
  if (!limit_finder_) return std::nullopt;
  return limit_finder_->limit_against(token, machine_, tokens_, *lexicon_);
}

void Matcher::Sequence::prefer(Token token) {
  if (token >= lexicon_->size() || is_finished() || only_spaces_can_follow()) return;
  const bool is_allowed = allows(token);
  next_token_.denied = is_allowed ? std::nullopt : limit_against(token);
  next_token_.knows_choice = is_allowed || next_token_.denied;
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
  next_token_.knows_choice = true;
  for (Token token = 0; token < count; ++token) {
    if (mask.has(token)) continue;
    if (may_be_forced && logits[token] > best) {
      if (std::optional<Forced> limit = limit_against(token)) {
        next_token_.denied = std::move(limit);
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
  if (next_token_.denied) note(*next_token_.denied);
  const bool guesses = !next_token_.knows_choice;
  if (guesses && next_token_.budget_barred && !only_spaces_can_follow())
    note({machine_.pointer(), "max_tokens"});
  for (const char byte : lexicon_->bytes(token)) {
    if (guesses && limit_finder_ && byte == '"' && machine_.is_in_string() &&
        !machine_.read_state().lexer.is_pending()) {
      if (const auto cap = cap_reached(machine_)) note({machine_.pointer(), std::string(*cap)});
    }
    static_cast<void>(machine_.step(static_cast<std::uint8_t>(byte)));
  }
}

}  // namespace holdform::decoding
