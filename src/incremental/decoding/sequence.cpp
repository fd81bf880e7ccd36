#include "decoding/sequence.hpp"

#include <algorithm>
#include <stdexcept>

#include "decoding/masker.hpp"

namespace holdform::decoding {
namespace {

constexpr std::uint32_t default_spaces = 16;
constexpr std::uint32_t default_spaces_per_level = 4;

matcher::Manner manner_of(const Options& options) {
  matcher::Manner manner{.schema_order = options.key_order == KeyOrder::schema,
                         .max_spaces = default_spaces,
                         .spaces_per_level = default_spaces_per_level};
  if (options.max_whitespace) {
    manner.max_spaces = matcher::capped_cost(*options.max_whitespace);
    manner.spaces_per_level = 0;
  }
  if (options.thinking == Thinking::none) return manner;
  if (options.thinking_start.empty() || options.thinking_end.empty())
    throw std::invalid_argument("a thinking block needs a tag at each end");
  manner.start =
      options.thinking == Thinking::open ? matcher::Phase::thinking : matcher::Phase::preamble;
  manner.thinking_start = options.thinking_start;
  manner.thinking_end = options.thinking_end;
  return manner;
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
               manner_of(options)) {
  if (machine_.grammar().root().alternatives.empty())
    throw std::invalid_argument("the schema allows no value");
  // No text is as long as a vast budget.
  if (options.max_tokens && *options.max_tokens < matcher::vast) set_budget(*options.max_tokens);
}

void Matcher::Sequence::set_budget(std::size_t max_tokens) {
  if (max_tokens == 0) throw std::invalid_argument("max_tokens must be at least 1");
  budget_ = max_tokens - 1;
  if (is_within(matcher::completion_bound(machine_), *lexicon_, *budget_)) return;
  // Looking a little further lets the error say how much is needed.
  const std::size_t horizon = std::max<std::size_t>(max_tokens, 1024);
  auto plan = plan_completion(machine_, *lexicon_, horizon, matcher::Checks::all);
  if (!plan || plan->size() > max_tokens)
    plan = plan_completion(machine_, *lexicon_, horizon, matcher::Checks::not_deferred);
  if (!plan || plan->size() > max_tokens) {
    throw std::invalid_argument(
        "max_tokens is " + std::to_string(max_tokens) +
        (plan ? ", but the shortest value found for the schema takes " +
                    std::to_string(plan->size()) + " tokens"
              : ", and no value of the schema was found that is nearly so short"));
  }
  // Better a whole value without the end token than none.
  budget_ = std::max(*budget_, plan->size());
}

/// Whether a completion surely fits after the next token.
bool Matcher::Sequence::has_tokens_to_spare() {
  return !budget_ ||
         is_within(matcher::completion_bound(machine_), *lexicon_, *budget_ - tokens_.size() - 1);
}

bool Matcher::Sequence::allows(Token token) {
  if (token >= lexicon_->size()) return false;
  if (lexicon_->is_end(token)) return machine_.is_complete();
  if (is_finished() || lexicon_->bytes(token).empty() || tokens_.size() == budget_) return false;
  if (outlook_.has_mask) return Mask(mask_).has(token);
  const matcher::ReadState here = machine_.read_state();
  const bool is_wary = matcher::may_be_cornered(machine_);
  const bool is_taken = machine_.feed(lexicon_->bytes(token));
  const bool is_sure = !is_taken || (!is_wary && has_tokens_to_spare());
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
  if (outlook_.has_mask) return;
  mask_.resize(lexicon_->mask_words());
  fill_into(mask_);
  outlook_.has_mask = true;
}

void Matcher::Sequence::fill_into(std::span<std::uint32_t> words) {
  std::ranges::fill(words, 0);
  if (machine_.is_complete()) Mask(words).add(lexicon_->end_tokens());
  if (is_finished()) return;
  if (!looks_ahead()) return Masker(machine_, *lexicon_, Mask(words), nullptr).fill();
  if (tokens_.size() == budget_) {
    outlook_.budget_barred = true;
    return;
  }
  // Where the search finds no way past a deferred check, the model still may.
  const bool is_roomy = has_tokens_to_spare();
  const bool has_plan = !is_roomy && update_plan();
  Lookahead lookahead(machine_, *lexicon_,
                      budget_ ? std::optional(*budget_ - tokens_.size() - 1) : std::nullopt,
                      has_plan ? matcher::Checks::all : matcher::Checks::not_deferred);
  Masker(machine_, *lexicon_, Mask(words), &lookahead).fill();
  outlook_.budget_barred = lookahead.has_barred();
  // A completion found from further on may be longer than the rest of the one that let the text
  // get here. So the next token of that one is always allowed.
  if (has_plan || (is_roomy && lookahead.has_barred() && update_plan())) {
    if (const Token next = plan_.front(); next != Lexicon::unwritable) Mask(words).add(next);
  }
}

bool Matcher::Sequence::update_plan() {
  const std::size_t left = *budget_ - tokens_.size();
  auto plan = plan_completion(machine_, *lexicon_, left, matcher::Checks::all);
  if (plan && plan->size() <= left)
    plan_ = {std::make_shared<const std::vector<Token>>(std::move(*plan))};
  return plan_.tokens != nullptr;
}

bool Matcher::Sequence::advance(Token token) {
  if (!allows(token)) return false;
  if (budget_ && !outlook_.saw_logits) update_mask();
  steps_.push_back({machine_.read_state(), plan_, forced_.size()});
  take(token);
  tokens_.push_back(token);
  plan_ = plan_.front() == token ? Plan{plan_.tokens, plan_.next + 1} : Plan();
  outlook_ = {};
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
  plan_ = steps_[kept].plan;
  forced_.resize(steps_[kept].forced);
  tokens_.resize(kept);
  steps_.resize(kept);
  outlook_ = {};
}

}  // namespace holdform::decoding
