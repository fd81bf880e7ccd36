#include "decoding/limit_finder.hpp"

#include <string>

#include "schema/keywords.hpp"
#include "text/strings.hpp"

namespace holdform::decoding {
namespace {

using matcher::Machine;
using Why = matcher::Refusal::Why;

/// An end token writes nothing, but ends a number that is the whole value.
bool read_token(Machine& machine, Token token, const Lexicon& lexicon) {
  if (!lexicon.is_end(token)) return machine.feed(lexicon.bytes(token));
  return machine.read_state().phase != matcher::Phase::number || machine.end_number();
}

/// The masks have caps of their own, which are left when the schema's limits are gone.
std::optional<Forced> own_cap(const Machine& refusing) {
  const matcher::Refusal& refusal = refusing.refusal();
  if (refusal.why == Why::too_long && refusal.alternative->strings.cap == "format")
    return Forced{refusing.pointer(), "format"};
  // A digit that is barred from a fraction changes next to nothing, as in 150.00.
  const matcher::NumberPart part = refusing.read_state().number;
  const bool sets_size =
      part == matcher::NumberPart::whole || part == matcher::NumberPart::exponent;
  if (refusal.why != Why::number || !sets_size) return std::nullopt;
  const std::string_view number = refusing.text().substr(refusing.read_state().offset);
  if (!refusal.alternative->numbers->contains(number)) return std::nullopt;
  return Forced{refusing.pointer(), "spelling"};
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
    const bool is_taken = read_token(*unlimited_, token, lexicon);
    if (!is_taken) limit = own_cap(*unlimited_);
    const bool is_wanted = is_taken && (!lexicon.is_end(token) || unlimited_->is_complete());
    unlimited_->restore(here);
    if (!is_wanted) return limit;
  }
  const matcher::ReadState here = masks.read_state();
  if (!read_token(masks, token, lexicon)) limit = limit_behind(masks);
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
