// Tells whether a text that the machine has taken can still be finished: in the tokens that are
// left, and without a repeat in a unique array.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "decoding/lexicon.hpp"
#include "matcher/completion.hpp"
#include "matcher/estimates.hpp"

namespace holdform::decoding {

/// The tokens of a short completion. Nothing, if none is found that could fit in `max_tokens`.
[[nodiscard]] std::optional<std::vector<Token>> plan_completion(matcher::Machine& machine,
                                                                const Lexicon& lexicon,
                                                                std::size_t max_tokens,
                                                                matcher::Checks checks);

[[nodiscard]] inline bool is_within(matcher::Cost cost, const Lexicon& lexicon,
                                    std::size_t tokens) {
  return cost < matcher::vast && cost * lexicon.tokens_per_byte() <= tokens;
}

/// For the states that one token can lead to from where `machine` is now.
class Lookahead {
 public:
  Lookahead(const matcher::Machine& machine, const Lexicon& lexicon,
            std::optional<std::size_t> tokens_after, matcher::Checks checks)
      : lexicon_(lexicon),
        base_(machine.read_state()),
        tokens_after_(tokens_after),
        checks_(checks),
        is_wary_(matcher::may_be_cornered(machine)) {}

  [[nodiscard]] bool surely_covers(matcher::Cost cost) const {
    return !tokens_after_ || is_within(cost, lexicon_, *tokens_after_);
  }
  [[nodiscard]] bool surely_fits(matcher::Machine& machine) const {
    return !is_wary_ && surely_covers(matcher::completion_bound(machine));
  }
  [[nodiscard]] bool fits(matcher::Machine& machine);
  /// Whether the budget has.
  [[nodiscard]] bool has_barred() const { return has_barred_; }

 private:
  [[nodiscard]] bool is_cornered(matcher::Machine& machine);
  [[nodiscard]] std::size_t tokens_to_finish(matcher::Machine& machine, std::size_t max_tokens);

  const Lexicon& lexicon_;
  matcher::ReadState base_;
  std::optional<std::size_t> tokens_after_;
  matcher::Checks checks_;
  bool is_wary_;
  /// Both by the key of a completion.
  std::unordered_map<std::uint64_t, std::size_t> lengths_;
  std::unordered_map<std::uint64_t, bool> cornered_;
  bool has_barred_ = false;
};

}  // namespace holdform::decoding
