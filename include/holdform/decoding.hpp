// Token masks, so that a local model can write only valid values.
//
//   holdform::decoding::Matcher matcher(schema, vocabulary, {.max_tokens = 256});
//   while (!matcher.is_finished() && matcher.mask_logits(logits())) matcher.advance(sample());
//   if (matcher.is_complete() && matcher.forced().empty()) use(matcher.text());
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/forced.hpp"
#include "holdform/matcher.hpp"
#include "holdform/schema.hpp"

namespace holdform::decoding {

using Token = std::uint32_t;

class Lexicon;

/// A model's tokens. Make it once: it takes a moment, and keeps what it learns about patterns for
/// all schemas. Cheap to copy, and safe to share between threads.
class Vocabulary {
 public:
  /// `tokens[id]` holds the bytes that a token writes. One with no bytes, as a control token should
  /// be given, is never allowed. The bytes of an end token are ignored.
  /// Throws std::invalid_argument if there is no end token, or one is not among `tokens`.
  Vocabulary(std::span<const std::string> tokens, std::span<const Token> end_tokens);

  [[nodiscard]] std::size_t size() const;
  /// The words that a mask needs.
  [[nodiscard]] std::size_t mask_words() const { return (size() + 31) / 32; }
  /// Throws std::out_of_range.
  [[nodiscard]] std::string_view bytes(Token token) const;
  [[nodiscard]] std::span<const Token> end_tokens() const;

 private:
  friend class Matcher;
  std::shared_ptr<const Lexicon> lexicon_;
};

enum class KeyOrder : std::uint8_t {
  any,
  /// As under `properties`, with other keys last: for schemas that put reasoning first on purpose.
  schema,
};

enum class Thinking : std::uint8_t {
  none,
  /// The model may begin with a block of free text between the two tags.
  optional,
  /// The prompt ends inside such a block.
  open,
};

struct Options {
  /// The value closes within so many tokens. The end token fits too, unless no value leaves room.
  std::optional<std::size_t> max_tokens;
  KeyOrder key_order = KeyOrder::any;
  /// White space in a row. By default 16 bytes, and 4 more for each open bracket.
  std::optional<std::size_t> max_whitespace;
  Thinking thinking = Thinking::none;
  std::string thinking_start = "<think>";
  std::string thinking_end = "</think>";
  MatchOptions match;
  /// Accept a value that was made to fit a limit, so that `forced` lists only the token budget.
  bool enforce_limits = false;
};

using holdform::Forced;

/// One sequence. A copy goes its own way, and may do so on another thread; copying an unused
/// matcher is the quick way to get another for the same schema.
class Matcher {
 public:
  /// Throws std::invalid_argument if no value is valid, or none fits in `max_tokens`.
  Matcher(const Schema& schema, const Vocabulary& vocabulary, const Options& options = {});
  Matcher(const Matcher& other);
  Matcher& operator=(const Matcher& other);
  Matcher(Matcher&&) noexcept;
  Matcher& operator=(Matcher&&) noexcept;
  ~Matcher();

  /// Builds no mask, so a sampler can try its pick first. False for an unknown token.
  [[nodiscard]] bool allows(Token token);
  /// Sets bit `id % 32` of word `id / 32` for each allowed token, and clears all others. False if
  /// none is allowed, which only a deferred check or a gap in the vocabulary can bring about.
  /// Throws std::invalid_argument if `mask` is shorter than Vocabulary::mask_words().
  bool fill_mask(std::span<std::uint32_t> mask);
  /// Sets the score of each token that is not allowed, or is past the vocabulary, to minus
  /// infinity. For `forced`, it notes whether a limit barred a token that outscores all allowed
  /// ones. If none is allowed, it returns false and changes nothing.
  bool mask_logits(std::span<float> logits);
  /// For a loop that does not call `mask_logits`: names the token that the model scored highest
  /// before any mask, so that `forced` can tell whether a limit barred it. Call it before
  /// `advance`.
  void prefer(Token token);

  /// Takes a token. One that is not allowed gives false, and changes nothing. After an end token,
  /// only end tokens are allowed.
  bool advance(Token token);
  /// Undoes the last `count` tokens. Throws std::out_of_range if there were fewer.
  void rollback(std::size_t count);

  /// Whether the text is a valid value, so that an end token is allowed.
  [[nodiscard]] bool is_complete() const;
  /// Whether an end token was taken.
  [[nodiscard]] bool is_finished() const;
  [[nodiscard]] std::span<const Token> tokens() const;
  /// The JSON text so far, without any thinking block. It lives until the next call.
  [[nodiscard]] std::string_view text() const;
  /// The value that is being written, as a JSON Pointer.
  [[nodiscard]] std::string pointer() const;

  /// Unless this is empty, the value is valid but not what the model meant. At a step that went
  /// through `mask_logits` or `prefer`, a limit counts if it barred a better token. At any other,
  /// the budget counts if it barred any token, a cap if the string ends at it, and no other limit
  /// does.
  [[nodiscard]] std::vector<Forced> forced() const;
  /// What the masks cannot enforce before a value closes.
  [[nodiscard]] std::vector<Deferral> deferred() const;

 private:
  class Sequence;
  std::unique_ptr<Sequence> sequence_;
};

}  // namespace holdform::decoding
