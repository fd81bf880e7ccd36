// The state behind a decoding::Matcher, and the place to start reading this module.
//
// Constrained decoding asks one question before each token: which tokens of the vocabulary leave a
// text that can still become a valid value? A matcher::Machine answers that for single bytes. The
// Masker turns it into a mask over the Lexicon, and a Sequence keeps the tokens so far, with a
// ReadState for each so that it can be undone.
//
// With `max_tokens`, a token must also leave enough tokens to finish the value. For most of a text
// a cheap upper bound shows that it does. Near the end, the Lookahead searches for a real
// completion after each token. For example, take an object that requires a string "name", a
// vocabulary of single bytes, and the text {"name":"Al.
//
//   With 3 tokens left for the text, the letter i is allowed, since "} still fits after it.
//   With 2 left, the mask holds only the quote, and with 1 left only the brace.
//
// That search is not sure to find the shortest completion, so it may find one that fits before a
// token and none after it. The Sequence therefore keeps the last completion that fitted, and always
// allows its next token.
//
// A value that a limit shaped is valid, but it is not what the model meant, so each such place is
// listed in `forced()`. Given logits, a limit counts if it barred a token that the model scored
// above every allowed one, which the LimitFinder works out. Without logits that cannot be known, so
// it counts whenever the budget barred a token, or a string closed at a maximum length that it
// could otherwise have passed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "decoding/lexicon.hpp"
#include "decoding/limit_finder.hpp"
#include "holdform/decoding.hpp"
#include "matcher/completion.hpp"
#include "matcher/machine.hpp"

namespace holdform::decoding {

/// Hold `lock()` around each call that is not const.
class Matcher::Sequence {
 public:
  Sequence(const Schema& schema, std::shared_ptr<const Lexicon> lexicon, const Options& options);

  [[nodiscard]] std::lock_guard<std::mutex> lock() const {
    return std::lock_guard(machine_.grammar().mutex());
  }
  [[nodiscard]] const Lexicon& lexicon() const { return *lexicon_; }
  [[nodiscard]] matcher::Machine& machine() { return machine_; }
  [[nodiscard]] std::span<const Token> tokens() const { return tokens_; }
  [[nodiscard]] const std::vector<Forced>& forced() const { return forced_; }
  [[nodiscard]] bool is_finished() const {
    return !tokens_.empty() && lexicon_->is_end(tokens_.back());
  }

  [[nodiscard]] bool allows(Token token);
  /// `words` has the size of a mask.
  void fill(std::span<std::uint32_t> words);
  bool advance(Token token);
  void rollback(std::size_t count);
  bool mask_logits(std::span<float> logits);
  void prefer(Token token);

 private:
  /// Tokens that are known to finish the text within the budget.
  struct Completion {
    std::shared_ptr<const std::vector<Token>> tokens;
    std::size_t next = 0;

    /// Lexicon::unwritable if there is none.
    [[nodiscard]] Token front() const {
      return tokens && next < tokens->size() ? (*tokens)[next] : Lexicon::unwritable;
    }
  };
  /// All that `rollback` needs to undo a token.
  struct Step {
    matcher::ReadState read_state;
    Completion completion;
    std::size_t forced;
  };
  /// What has been found out about the next token. It is cleared whenever the text changes.
  struct NextToken {
    bool has_mask = false;
    bool budget_barred = false;
    bool knows_choice = false;
    std::optional<Forced> denied;
  };

  void set_budget(std::size_t max_tokens);
  /// Whether the cheap bound shows that a completion fits after the next token.
  [[nodiscard]] bool has_tokens_to_spare();
  /// Whether a token that the machine takes may still be barred.
  [[nodiscard]] bool looks_ahead() const { return budget_ || matcher::may_force_repeat(machine_); }
  void fill_into(std::span<std::uint32_t> words);
  void update_mask();
  /// Looks for a completion that fits from here. Returns false if there is none, old or new.
  bool update_completion();

  // These note where a limit, and not the model, chose the text.
  /// The limit or the budget for which the mask lacks this token, if it is for either.
  [[nodiscard]] std::optional<Forced> limit_against(Token token);
  /// Feeds a token that is allowed.
  void take(Token token);
  void note(Forced forced);
  [[nodiscard]] bool only_spaces_can_follow();

  std::shared_ptr<const Lexicon> lexicon_;
  matcher::Machine machine_;
  /// Absent if the value is to be made to fit its limits.
  std::optional<LimitFinder> limit_finder_;
  /// For the text, without the end token.
  std::optional<std::size_t> budget_;
  std::vector<Token> tokens_;
  std::vector<Step> steps_;
  std::vector<Forced> forced_;
  Completion completion_;
  NextToken next_token_;
  std::vector<std::uint32_t> mask_;
};

}  // namespace holdform::decoding
