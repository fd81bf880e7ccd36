// What stands behind a Vocabulary: the bytes of each token, a trie of them, and a cache of
// StringTokens. The cache is keyed by an automaton's content and not its address, so schemas that
// have a pattern in common share the work. When it is full, the least recently used entries go.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "automaton/languages.hpp"
#include "decoding/character_set.hpp"
#include "decoding/string_tokens.hpp"
#include "decoding/trie.hpp"
#include "holdform/decoding.hpp"

namespace holdform::decoding {

/// Safe to share between threads.
class Lexicon {
 public:
  Lexicon(std::span<const std::string> tokens, std::span<const Token> end_tokens);

  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  [[nodiscard]] std::size_t mask_words() const { return (size() + 31) / 32; }
  /// Empty for an end token.
  [[nodiscard]] std::string_view bytes(Token token) const {
    return {text_.data() + offsets_[token], offsets_[token + 1] - offsets_[token]};
  }
  [[nodiscard]] std::span<const Token> end_tokens() const { return end_tokens_; }
  [[nodiscard]] bool is_end(Token token) const;
  [[nodiscard]] std::size_t longest() const { return longest_; }
  /// The most that one byte of JSON text takes. It is more than one where escapes must stand in.
  [[nodiscard]] std::size_t tokens_per_byte() const { return tokens_per_byte_; }
  [[nodiscard]] const Trie& trie() const { return trie_; }
  /// The characters on all the paths that lead down from a node of the trie.
  [[nodiscard]] CharacterSet characters_below(std::uint32_t node) const {
    return characters_below_[node];
  }
  /// The characters in the token at a place in the trie's order, if escapes are not decoded. A
  /// character that the token only begins counts too.
  [[nodiscard]] std::int32_t length_at(std::uint32_t place) const { return lengths_[place]; }
  /// All tokens that have bytes, as a mask.
  [[nodiscard]] std::span<const std::uint32_t> written() const { return written_; }

  /// The tokens that have this byte somewhere.
  [[nodiscard]] std::span<const Token> tokens_with(char byte) const;

  /// The fewest tokens that write `text`. `unwritable` stands for a byte that none can write.
  [[nodiscard]] std::vector<Token> spell(std::string_view text) const;
  static constexpr Token unwritable = UINT32_MAX;

  [[nodiscard]] std::shared_ptr<const StringTokens> string_tokens(
      const automaton::Shared& automaton, automaton::State state, matcher::StringLexer lexer) const;

 private:
  using Key = std::tuple<std::uint64_t, automaton::State, std::uint64_t>;
  struct Known {
    Key key;
    automaton::Shared automaton;
    std::shared_ptr<const StringTokens> string_tokens;
  };

  void summarise();

  std::string text_;
  std::vector<std::size_t> offsets_;
  std::vector<Token> end_tokens_;
  std::size_t longest_ = 1;
  std::size_t tokens_per_byte_ = 1;
  Trie trie_;
  std::vector<CharacterSet> characters_below_;
  std::vector<std::int16_t> lengths_;
  std::vector<std::uint32_t> written_;

  mutable std::mutex mutex_;
  /// The most recently used first.
  mutable std::list<Known> known_;
  mutable std::map<Key, std::list<Known>::iterator> places_;
  mutable std::size_t memory_ = 0;
  mutable std::map<char, std::vector<Token>> tokens_by_byte_;
};

}  // namespace holdform::decoding
