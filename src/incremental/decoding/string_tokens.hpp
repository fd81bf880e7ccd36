// A vocabulary, sorted by what each token does to a string that is in one state of an automaton.
//
// A token either stays inside the string, or closes it, or is refused and not listed. For the
// pattern ^[a-z]+$ and an empty string:
//
//   ab      stays inside. It is among the InnerTokens of the state "one letter or more".
//   ab",    closes the string. It is among the ClosingTokens, with 2 characters and the tail `,`.
//   a1      is refused by the automaton, and so is a lone quote.
//
// The result holds no length limits and nothing of the schema around the string, so it serves every
// string that has the same automaton, in any schema. The Masker applies the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "automaton/automaton.hpp"
#include "decoding/mask.hpp"
#include "decoding/trie.hpp"
#include "holdform/decoding.hpp"
#include "matcher/string_lexer.hpp"

namespace holdform::decoding {

/// Tokens that stay inside a string, and lead its automaton to one state. Safe to share.
class InnerTokens {
 public:
  /// Tokens that are neighbours in the order of the trie. Each adds `Lexicon::length_at` plus
  /// `surplus` characters to the string. Escapes make the surplus negative.
  struct Run {
    std::uint32_t first;
    std::uint32_t last;
    std::int32_t surplus;
  };

  InnerTokens(const Lexicon& lexicon, automaton::State state, bool is_pending,
              std::vector<Run> runs);

  [[nodiscard]] automaton::State state() const { return state_; }
  /// Whether they end inside a character. That one counts, and may lead to other states too.
  [[nodiscard]] bool is_pending() const { return is_pending_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Empty if it is quicker to add the tokens one by one.
  [[nodiscard]] std::span<const std::uint32_t> words() const { return words_; }
  void add_to(Mask mask) const;
  /// For each number of characters, the tokens that add so many. Sorted on first use, since only
  /// a length that binds needs them.
  [[nodiscard]] const std::vector<std::vector<Token>>& by_count() const;
  /// With what `by_count` may come to need.
  [[nodiscard]] std::size_t memory() const;

 private:
  const Lexicon& lexicon_;
  automaton::State state_;
  bool is_pending_;
  std::size_t size_ = 0;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> words_;
  mutable std::once_flag sorted_;
  mutable std::vector<std::vector<Token>> by_count_;
};

/// Tokens that close the string with one label.
struct ClosingTokens {
  struct Entry {
    Token token;
    std::uint32_t count;  // Of characters before the quote.
  };

  automaton::Label label;
  std::vector<Entry> entries;
  /// The indexes of `entries`, by the bytes that follow the quote.
  Trie tails;
};

struct StringTokens {
  std::deque<InnerTokens> inner;
  std::vector<ClosingTokens> closing;

  [[nodiscard]] std::size_t memory() const;
};

[[nodiscard]] StringTokens find_string_tokens(const Lexicon& lexicon,
                                              const automaton::Automaton& automaton,
                                              automaton::State state, matcher::StringLexer lexer);

}  // namespace holdform::decoding
