// Finds all the tokens that a machine takes next, without feeding it the whole vocabulary.
//
// Between values, few tokens can pass. The machine walks the vocabulary's trie, and goes back to a
// saved ReadState after each child, so one refused byte rules out every token that begins that way.
//
// Inside a string nearly every token may pass, and a walk would visit the whole trie. What a token
// does there depends mostly on the state of the string's automaton, so the Lexicon sorts the
// vocabulary once for each state into StringTokens, and the mask is put together from those. Take a
// key that has just been opened, in an object that allows any key and already has "id":
//
//   1. Tokens that stay inside the string, such as `na` and `id`, are added in whole groups.
//   2. For tokens that close it, such as `me":` and `id":`, the machine assumes that some allowed
//      key has just closed, and reads only what follows the quote. Many tokens share a few
//      such tails.
//   3. Those two steps know nothing of declared names, listed values or earlier keys. So `recheck`
//      feeds the machine the few tokens that spell one of those, and its answer replaces theirs.
//      Here that takes `id":` out again, as a repeated key.
//
// A token is fed on its own where an assumption cannot decide it, as when a deferred check needs
// the string's real content.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "decoding/lexicon.hpp"
#include "decoding/lookahead.hpp"
#include "decoding/mask.hpp"
#include "matcher/machine.hpp"

namespace holdform::decoding {

class Masker {
 public:
  /// `mask` must be clear. `lookahead` may be null.
  Masker(matcher::Machine& machine, const Lexicon& lexicon, Mask mask, Lookahead* lookahead)
      : machine_(machine),
        lexicon_(lexicon),
        trie_(lexicon.trie()),
        mask_(mask),
        lookahead_(lookahead) {}

  /// The machine is left as it was.
  void fill();

 private:
  [[nodiscard]] bool fits() { return lookahead_ == nullptr || lookahead_->fits(machine_); }
  /// The machine has taken the bytes that lead to `node`.
  void enter(std::uint32_t node);
  void walk(std::uint32_t node);
  void try_token(Token token);
  bool fill_thought();

  /// Returns false, with the mask untouched, if the trie must be walked instead.
  bool fill_string();
  /// Adds the tokens of the group after which the string can still end with a length in `window`.
  void add_inner(const InnerTokens& group, const automaton::Automaton& automaton,
                 automaton::Window window);
  void add_inner_within_budget(const InnerTokens& group, const automaton::Automaton& automaton,
                               automaton::Window window);
  void add_alike(std::span<const Token> tokens);
  void walk_tails(const ClosingTokens& closing, std::uint32_t node, automaton::Window window);
  /// Walks the tokens below `node` that follow a literal, or an earlier key or item. The earlier
  /// ones that still match the text are those of `earlier_` from `first_earlier` on.
  void recheck(std::uint32_t node, std::size_t first_earlier);

  matcher::Machine& machine_;
  const Lexicon& lexicon_;
  const Trie& trie_;
  Mask mask_;
  Lookahead* lookahead_;
  /// Tokens that must be fed one by one.
  std::vector<Token> unsure_;
  /// Entries of the RepeatTable, with one stretch for each level of `recheck`.
  std::vector<std::uint32_t> earlier_;
};

}  // namespace holdform::decoding
