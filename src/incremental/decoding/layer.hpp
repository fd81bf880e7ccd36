#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "automaton/automaton.hpp"
#include "decoding/mask.hpp"

namespace holdform::decoding {

/// Tokens that stay inside a string, and lead its automaton to one state. Safe to share.
class Layer {
 public:
  /// Neighbours in the trie. Each adds `surplus` more characters than it has on its own.
  struct Run {
    std::uint32_t first;
    std::uint32_t last;
    std::int32_t surplus;
  };

  Layer(const Lexicon& lexicon, automaton::State state, bool is_pending, std::vector<Run> runs);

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

}  // namespace holdform::decoding
