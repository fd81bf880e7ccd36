// Finds all the tokens that a machine takes next.
//
// Between values few tokens can pass, and the machine itself walks the trie. Inside a string nearly
// all may, so they are taken in bulk from a Reach. The machine then reads only what follows the
// closing quote, and the few tokens that spell a known name, a listed value or a repeat.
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
  // masker.cpp
  [[nodiscard]] bool fits() { return lookahead_ == nullptr || lookahead_->fits(machine_); }
  /// The machine has taken the bytes that lead to `node`.
  void enter(std::uint32_t node);
  void walk(std::uint32_t node);
  void try_token(Token token);
  bool fill_thought();

  // string_masks.cpp
  bool fill_string();
  void add_layer(const Layer& layer, const automaton::Automaton& automaton,
                 automaton::Window window);
  void add_tight_layer(const Layer& layer, const automaton::Automaton& automaton,
                       automaton::Window window);
  void add_alike(std::span<const Token> tokens);
  void walk_tails(const Exits& exits, std::uint32_t node, automaton::Window window);
  /// `first_seen` is where the earlier keys or items that are still in play begin in `seen_`.
  void correct(std::uint32_t node, std::size_t first_seen);

  matcher::Machine& machine_;
  const Lexicon& lexicon_;
  const Trie& trie_;
  Mask mask_;
  Lookahead* lookahead_;
  /// Tokens that must be fed one by one.
  std::vector<Token> unsure_;
  std::vector<std::uint32_t> seen_;
};

}  // namespace holdform::decoding
