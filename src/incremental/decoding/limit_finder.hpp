// Tells whether it is a limit that bars a token, or JSON's syntax, a type, a key or a choice.
//
// The reason for a refusal cannot tell. After {"n": 5, "size": " the letter l may be refused as no
// choice of an enum, although it was a `minimum` on "n" that ruled out the branch with "large". So
// a second machine reads the same text against the schema without its limits. A limit bars exactly
// the tokens that only this machine takes. What both refuse counts only if it leaves a number or a
// formatted string cut short.
//
// It reads nothing until a model prefers a barred token, so masks alone never pay for it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "decoding/lexicon.hpp"
#include "holdform/forced.hpp"
#include "matcher/machine.hpp"

namespace holdform::decoding {

/// Copies share a grammar, which the mutex of the masks' own grammar guards too.
class LimitFinder {
 public:
  LimitFinder(const Schema& schema, const MatchOptions& options);

  /// The limit for which `masks` refuses `token` after `tokens`, if it is for one. `masks` is left
  /// as it was.
  [[nodiscard]] std::optional<Forced> limit_against(Token token, matcher::Machine& masks,
                                                    std::span<const Token> tokens,
                                                    const Lexicon& lexicon);
  /// Call it when all but the first `kept` tokens are undone.
  void rollback(std::size_t kept);

 private:
  [[nodiscard]] bool catch_up(const matcher::Style& style, std::span<const Token> tokens,
                              const Lexicon& lexicon);

  std::shared_ptr<matcher::Grammar> grammar_;
  std::optional<matcher::Machine> unlimited_;
  /// The state before each token that `unlimited_` has read.
  std::vector<matcher::ReadState> before_;
};

}  // namespace holdform::decoding
