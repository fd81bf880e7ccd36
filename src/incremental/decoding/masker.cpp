#include "decoding/masker.hpp"

namespace holdform::decoding {

void Masker::fill() {
  if (machine_.is_in_string() && fill_string()) return;
  if (machine_.read_state().phase == matcher::Phase::thinking && fill_thought()) return;
  walk(Trie::root);
}

void Masker::enter(std::uint32_t node) {
  if (!trie_.own(node).empty() && fits()) mask_.add(trie_.own(node));
  if (!trie_.is_leaf(node)) walk(node);
}

void Masker::walk(std::uint32_t node) {
  const matcher::ByteSet bytes = machine_.next_bytes();
  const matcher::ReadState here = machine_.read_state();
  for (std::uint32_t child = trie_[node].first_child; child < trie_[node].last_child; ++child) {
    if (!bytes.has(trie_.byte(child))) continue;
    if (machine_.step(trie_.byte(child))) enter(child);
    machine_.restore(here);
  }
}

void Masker::try_token(Token token) {
  const matcher::ReadState here = machine_.read_state();
  if (machine_.feed(lexicon_.bytes(token)) && fits()) mask_.add(token);
  machine_.restore(here);
}

/// Only a token that ends the block can be wrong.
bool Masker::fill_thought() {
  if (lookahead_ != nullptr && !lookahead_->surely_fits(machine_)) return false;
  const std::span<const Token> closers = lexicon_.holding(machine_.manner().thinking_end.back());
  mask_.add_words(lexicon_.written());
  mask_.remove(closers);
  for (const Token token : closers) try_token(token);
  return true;
}

}  // namespace holdform::decoding
