// What stands behind a Matcher: a machine, the tokens that it took, and their budget.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "decoding/lexicon.hpp"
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

  // sequence.cpp
  [[nodiscard]] bool allows(Token token);
  /// `words` has the size of a mask.
  void fill(std::span<std::uint32_t> words);
  bool advance(Token token);
  void rollback(std::size_t count);

  // forcing.cpp
  bool mask_logits(std::span<float> logits);

 private:
  /// Tokens that are known to finish the text within the budget.
  struct Plan {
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
    Plan plan;
    std::size_t forced;
  };
  /// What has been found out about the next token.
  struct Outlook {
    bool has_mask = false;
    bool budget_barred = false;
    bool saw_logits = false;
    std::optional<Forced> denied;
  };

  // sequence.cpp
  void set_budget(std::size_t max_tokens);
  [[nodiscard]] bool has_tokens_to_spare();
  /// Whether a token that the machine takes may still be barred.
  [[nodiscard]] bool looks_ahead() const { return budget_ || matcher::may_be_cornered(machine_); }
  void fill_into(std::span<std::uint32_t> words);
  void update_mask();
  /// False if there is no plan, old or new.
  bool update_plan();

  // forcing.cpp
  [[nodiscard]] std::optional<Forced> limit_against(Token token);
  /// Feeds a token that is allowed.
  void take(Token token);
  void note(Forced forced);
  [[nodiscard]] bool only_spaces_can_follow();

  std::shared_ptr<const Lexicon> lexicon_;
  matcher::Machine machine_;
  /// For the text, without the end token.
  std::optional<std::size_t> budget_;
  std::vector<Token> tokens_;
  std::vector<Step> steps_;
  std::vector<Forced> forced_;
  Plan plan_;
  Outlook outlook_;
  std::vector<std::uint32_t> mask_;
};

}  // namespace holdform::decoding
