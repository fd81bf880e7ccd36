// A coarse set of characters, in 128 bits. It tells whether a whole subtree of the trie leaves an
// automaton in the state that it is in, which spares walking the subtree. For example, a state
// inside [a-z]+ loops on the small letters, so a subtree that has no other characters is taken
// whole. Characters beyond ASCII are not told apart, so the answer may be a needless no, but never
// a wrong yes.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "automaton/automaton.hpp"

namespace holdform::decoding {

class CharacterSet {
 public:
  /// The characters, written without an escape, on which `state` leads to itself.
  [[nodiscard]] static CharacterSet looping(const automaton::Automaton& automaton,
                                            automaton::State state);
  /// What a single byte does not show: rare spaces, and characters that are not whole.
  [[nodiscard]] static CharacterSet hidden_in(std::string_view token);

  void add(std::uint8_t byte) { set(byte >= 0x80 ? wide : (byte < 0x20 ? irregular : byte)); }
  void add(CharacterSet other) {
    words_[0] |= other.words_[0];
    words_[1] |= other.words_[1];
  }
  [[nodiscard]] bool is_within(CharacterSet other) const {
    return ((words_[0] & ~other.words_[0]) | (words_[1] & ~other.words_[1])) == 0;
  }

 private:
  // Printable ASCII stands for itself. Three places of control characters stand for the rest.
  static constexpr unsigned irregular = 0;
  static constexpr unsigned wide = 1;
  static constexpr unsigned wide_space = 2;

  void set(unsigned place) { words_[place >> 6] |= std::uint64_t{1} << (place & 63); }

  std::array<std::uint64_t, 2> words_{};
};

}  // namespace holdform::decoding
