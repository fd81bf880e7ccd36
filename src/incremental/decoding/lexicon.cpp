#include "decoding/lexicon.hpp"

#include <algorithm>
#include <stdexcept>

#include "decoding/mask.hpp"
#include "text/utf8.hpp"

namespace holdform::decoding {
namespace {

/// Walks over the trie recurse once for each byte.
constexpr std::size_t max_token_bytes = 1024;
constexpr std::size_t max_cache_memory = std::size_t{128} << 20;

}  // namespace

Lexicon::Lexicon(std::span<const std::string> tokens, std::span<const Token> end_tokens)
    : offsets_{0}, end_tokens_(end_tokens.begin(), end_tokens.end()) {
  if (end_tokens.empty()) throw std::invalid_argument("a vocabulary needs an end token");
  for (const Token token : end_tokens) {
    if (token < tokens.size()) continue;
    throw std::invalid_argument("the end token " + std::to_string(token) + " is not among the " +
                                std::to_string(tokens.size()) + " tokens");
  }
  for (Token token = 0; token < tokens.size(); ++token) {
    if (tokens[token].size() > max_token_bytes) {
      throw std::invalid_argument("token " + std::to_string(token) + " has more than " +
                                  std::to_string(max_token_bytes) + " bytes");
    }
    if (!is_end(token)) text_ += tokens[token];
    offsets_.push_back(text_.size());
    longest_ = std::max(longest_, bytes(token).size());
  }
  std::vector<Trie::Entry> entries;
  for (Token token = 0; token < size(); ++token) {
    if (!bytes(token).empty()) entries.push_back({bytes(token), token});
  }
  trie_ = Trie(std::move(entries));
  summarise();
  // Nearly every schema has a free string, and its first mask should not wait for this.
  const automaton::Shared& free = automaton::anything();
  const std::shared_ptr<const StringTokens> of_free = string_tokens(free, free->start(), {});
  for (const InnerTokens& group : of_free->inner) static_cast<void>(group.by_count());
}

void Lexicon::summarise() {
  // Later lead bytes begin no character that is in use, and many vocabularies leave them out.
  for (unsigned byte = 0x80; byte <= 0xF0; ++byte) {
    const std::uint32_t node = trie_.child(Trie::root, static_cast<std::uint8_t>(byte));
    const bool is_missing = node == Trie::root || trie_.own(node).empty();
    if (is_missing && byte != 0xC0 && byte != 0xC1) tokens_per_byte_ = 3;
  }
  written_.resize(mask_words());
  Mask(written_).add(trie_.under(Trie::root));
  for (const Token token : trie_.under(Trie::root))
    lengths_.push_back(static_cast<std::int16_t>(text::count_code_points(bytes(token))));
  characters_below_.resize(trie_.size());
  // Children come after their parent.
  for (auto node = static_cast<std::uint32_t>(trie_.size()); node-- > 0;) {
    for (std::uint32_t child = trie_[node].first_child; child < trie_[node].last_child; ++child) {
      CharacterSet& characters = characters_below_[node];
      characters.add(trie_.byte(child));
      characters.add(characters_below_[child]);
      if (!trie_.own(child).empty())
        characters.add(CharacterSet::hidden_in(bytes(trie_.own(child).front())));
    }
  }
}

bool Lexicon::is_end(Token token) const {
  return std::ranges::find(end_tokens_, token) != end_tokens_.end();
}

std::span<const Token> Lexicon::tokens_with(char byte) const {
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = tokens_by_byte_.try_emplace(byte);
  for (Token token = 0; is_new && token < size(); ++token) {
    if (bytes(token).find(byte) != std::string_view::npos) place->second.push_back(token);
  }
  return place->second;
}

std::vector<Token> Lexicon::spell(std::string_view text) const {
  constexpr std::uint64_t gap_cost = std::uint64_t{1} << 32;
  struct Way {
    std::uint64_t cost = 0;
    Token token = unwritable;
  };
  std::vector<Way> ways(text.size() + 1);
  for (std::size_t from = text.size(); from-- > 0;) {
    ways[from].cost = ways[from + 1].cost + gap_cost;
    std::uint32_t node = Trie::root;
    for (std::size_t to = from; to < text.size();) {
      node = trie_.child(node, static_cast<std::uint8_t>(text[to++]));
      if (node == Trie::root) break;
      if (!trie_.own(node).empty() && ways[to].cost < ways[from].cost)
        ways[from] = {ways[to].cost + 1, trie_.own(node).front()};
    }
  }
  std::vector<Token> tokens;
  for (std::size_t offset = 0; offset < text.size();) {
    tokens.push_back(ways[offset].token);
    offset += tokens.back() == unwritable ? 1 : bytes(tokens.back()).size();
  }
  return tokens;
}

std::shared_ptr<const StringTokens> Lexicon::string_tokens(const automaton::Shared& automaton,
                                                           automaton::State state,
                                                           matcher::StringLexer lexer) const {
  const Key key{automaton->hash(), state, lexer.key()};
  {
    const std::lock_guard lock(mutex_);
    if (const auto place = places_.find(key); place != places_.end()) {
      Known& known = *place->second;
      if (known.automaton != automaton && *known.automaton == *automaton)
        known.automaton = automaton;
      known_.splice(known_.begin(), known_, place->second);
      if (known.automaton == automaton) return known.string_tokens;
    }
  }
  auto found =
      std::make_shared<const StringTokens>(find_string_tokens(*this, *automaton, state, lexer));
  const std::lock_guard lock(mutex_);
  if (places_.contains(key)) return found;
  known_.push_front({key, automaton, found});
  places_.emplace(key, known_.begin());
  for (memory_ += found->memory(); memory_ > max_cache_memory; known_.pop_back()) {
    memory_ -= known_.back().string_tokens->memory();
    places_.erase(known_.back().key);
  }
  return found;
}

Vocabulary::Vocabulary(std::span<const std::string> tokens, std::span<const Token> end_tokens)
    : lexicon_(std::make_shared<const Lexicon>(tokens, end_tokens)) {}

std::size_t Vocabulary::size() const {
  return lexicon_->size();
}

std::string_view Vocabulary::bytes(Token token) const {
  if (token >= size()) throw std::out_of_range("there is no token " + std::to_string(token));
  return lexicon_->bytes(token);
}

std::span<const Token> Vocabulary::end_tokens() const {
  return lexicon_->end_tokens();
}

}  // namespace holdform::decoding
