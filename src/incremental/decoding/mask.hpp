#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "holdform/decoding.hpp"

namespace holdform::decoding {

/// A view of one bit for each token.
class Mask {
 public:
  explicit Mask(std::span<std::uint32_t> words) : words_(words) {}

  [[nodiscard]] bool has(Token token) const {
    return (words_[token / 32] >> (token % 32) & 1) != 0;
  }
  void add(Token token) { words_[token / 32] |= 1U << (token % 32); }
  void add(std::span<const Token> tokens) {
    for (const Token token : tokens) add(token);
  }
  void remove(std::span<const Token> tokens) {
    for (const Token token : tokens) words_[token / 32] &= ~(1U << (token % 32));
  }
  /// `other` must be no longer than this mask.
  void add_words(std::span<const std::uint32_t> other) {
    std::uint32_t* __restrict const words = words_.data();
    for (std::size_t index = 0; index < other.size(); ++index) words[index] |= other[index];
  }

 private:
  std::span<std::uint32_t> words_;
};

}  // namespace holdform::decoding
