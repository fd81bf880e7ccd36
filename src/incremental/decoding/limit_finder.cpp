#include "decoding/limit_finder.hpp"

#include <string>

#include "schema/keywords.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::decoding {
namespace {

using matcher::Machine;
using Why = matcher::Refusal::Why;

/// Reads a token. If it is refused, gives its bytes from the refused one on. An end token writes
/// nothing, but ends a number that is the whole value.
std::optional<std::string_view> refused_part(Machine& machine, Token token,
                                             const Lexicon& lexicon) {
  if (lexicon.is_end(token)) {
    if (machine.read_state().phase != matcher::Phase::number || machine.end_number())
      return std::nullopt;
    return "";
  }
  const std::string_view bytes = lexicon.bytes(token);
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    if (!machine.step(static_cast<std::uint8_t>(bytes[index]))) return bytes.substr(index);
  }
  return std::nullopt;
}

/// A number has no closing mark, so whatever part of it the masks take passes for the whole: 2 for
/// 2.5 where an integer is due. `unread` is what the refusal left of the token.
std::optional<std::string_view> what_bent_number(const Machine& refusing, std::string_view unread) {
  const matcher::Refusal& refusal = refusing.refusal();
  const matcher::ReadState& state = refusing.read_state();
  const std::string_view taken = refusing.text();
  if (refusal.why == Why::syntax) {
    if (unread.empty() || !text::is_digit(unread.front())) return std::nullopt;
    // As in 02134.
    const bool follows_zero =
        state.phase == matcher::Phase::number && state.number == matcher::NumberPart::zero;
    // As in {"total":1,250, whose text now ends with the refused 2.
    const bool follows_comma = state.phase == matcher::Phase::next_key &&
                               taken[taken.size() - 2] == ',' &&
                               text::is_digit(taken[taken.size() - 3]);
    return follows_zero || follows_comma ? std::optional("spelling") : std::nullopt;
  }
  if (refusal.why != Why::number) return std::nullopt;
  const std::string_view number = taken.substr(state.offset);
  const numeric::NumberSet& allowed = *refusal.alternative->numbers;
  // No part of this number is written, so the model still chooses among those that are listed.
  if (number.size() == 1 && !allowed.admits(number, numeric::Spelling::plain)) return std::nullopt;
  if (text::is_digit(number.back()) && allowed.contains(number)) {
    // A digit that is barred from a fraction changes next to nothing, as in 150.00.
    if (state.number == matcher::NumberPart::fraction) return std::nullopt;
    return "spelling";
  }
  if (const auto choices = matcher::listed_values(*refusal.alternative->form)) {
    // A constant comes from the schema and not from the model, so it holds no fact to bend.
    return choices->size() > 1 ? std::optional("enum") : std::nullopt;
  }
  const bool is_fraction = number.find_first_of(".eE") < number.size() - 1;
  if (is_fraction && (refusal.alternative->form->types & schema::types::fraction) == 0)
    return "type";
  return text::is_digit(number.back()) ? "condition" : "spelling";
}

/// What can bend a value even when the schema's limits are gone.
std::optional<Forced> bent_without_limits(const Machine& refusing, std::string_view unread) {
  const matcher::Refusal& refusal = refusing.refusal();
  if (refusal.why == Why::too_long && refusal.alternative->strings.cap == "format")
    return Forced{refusing.pointer(), "format"};
  const auto cause = what_bent_number(refusing, unread);
  return cause ? std::optional(Forced{refusing.pointer(), std::string(*cause)}) : std::nullopt;
}

bool has_key_patterns(const matcher::Alternative& object) {
  bool found = false;
  object.form->for_each_own(
      [&](const schema::Node& node) { found |= node.objects && !node.objects->patterned.empty(); });
  return found;
}

/// Names the limit behind a refusal that the machine without limits does not share.
std::optional<Forced> limit_behind(Machine& refusing) {
  const matcher::Refusal refusal = refusing.refusal();
  MatchFault fault = refusing.fault();
  const bool is_named = schema::is_limit_keyword(fault.keyword) ||
                        text::is_one_of(fault.keyword, {"propertyNames", "x-rules", "format"});
  if (is_named) return Forced{std::move(fault.pointer), std::move(fault.keyword)};
  // That machine runs no deferred check, not even one that is about types, keys or choices.
  if (refusal.why == Why::deferred && !text::is_one_of(fault.keyword, {"not", "oneOf", "anyOf"}))
    return std::nullopt;
  const bool is_patterned = refusal.why == Why::key && has_key_patterns(*refusal.alternative);
  return Forced{std::move(fault.pointer), is_patterned ? "patternProperties" : "condition"};
}

}  // namespace

LimitFinder::LimitFinder(const Schema& schema, const MatchOptions& options)
    : grammar_(std::make_shared<matcher::Grammar>(schema, matcher::Profile::generate_unlimited,
                                                  options)) {}

bool LimitFinder::catch_up(const matcher::Style& style, std::span<const Token> tokens,
                           const Lexicon& lexicon) {
  if (!unlimited_) unlimited_.emplace(grammar_, style).set_checking(false);
  while (before_.size() < tokens.size()) {
    const matcher::ReadState here = unlimited_->read_state();
    if (!unlimited_->feed(lexicon.bytes(tokens[before_.size()]))) {
      unlimited_->restore(here);
      return false;
    }
    before_.push_back(here);
  }
  return true;
}

std::optional<Forced> LimitFinder::limit_against(Token token, Machine& masks,
                                                 std::span<const Token> tokens,
                                                 const Lexicon& lexicon) {
  // Should the two machines ever part, a refusal counts only if it names a limit itself.
  const bool can_compare = catch_up(masks.style(), tokens, lexicon);
  std::optional<Forced> limit;
  if (can_compare) {
    const matcher::ReadState here = unlimited_->read_state();
    const auto unread = refused_part(*unlimited_, token, lexicon);
    if (unread) limit = bent_without_limits(*unlimited_, *unread);
    const bool is_wanted = !unread && (!lexicon.is_end(token) || unlimited_->is_complete());
    unlimited_->restore(here);
    if (!is_wanted) return limit;
  }
  const matcher::ReadState here = masks.read_state();
  if (refused_part(masks, token, lexicon)) limit = limit_behind(masks);
  masks.restore(here);
  if (!can_compare && limit && !schema::is_limit_keyword(limit->limit)) limit.reset();
  return limit;
}

void LimitFinder::rollback(std::size_t kept) {
  if (!unlimited_ || kept >= before_.size()) return;
  unlimited_->restore(before_[kept]);
  before_.resize(kept);
}

}  // namespace holdform::decoding
