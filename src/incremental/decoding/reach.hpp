// What every token of a vocabulary does to a string that is in one state of an automaton. It holds
// no lengths and nothing of the schema around, so one Reach serves all that share the pattern.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

#include "automaton/automaton.hpp"
#include "decoding/layer.hpp"
#include "decoding/trie.hpp"
#include "holdform/decoding.hpp"
#include "matcher/string_lexer.hpp"

namespace holdform::decoding {

/// Tokens that close the string with one label.
struct Exits {
  struct Exit {
    Token token;
    std::uint32_t count;  // Of characters before the quote.
  };

  automaton::Label label;
  std::vector<Exit> exits;
  /// Their numbers, by what follows the quote.
  Trie tails;
};

struct Reach {
  std::deque<Layer> layers;
  std::vector<Exits> exits;

  [[nodiscard]] std::size_t memory() const;
};

[[nodiscard]] Reach find_reach(const Lexicon& lexicon, const automaton::Automaton& automaton,
                               automaton::State state, matcher::StringLexer lexer);

}  // namespace holdform::decoding
