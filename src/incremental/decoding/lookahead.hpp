// Tells whether a text that the machine has taken can still be finished, in the tokens that are
// left and without a repeat in a unique array. The machine alone cannot know either. If the items
// are unique objects whose only member is a boolean "a", then after [{"a":true},{"a": it takes the
// t of true, although the item can then only end as a repeat.
//
// Both questions need a search, and a mask asks them for thousands of tokens. Most of those lead to
// states that have the same completion, so the answers are kept by matcher::completion_key.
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
[[nodiscard]] std::optional<std::vector<Token>> completion_tokens(matcher::Machine& machine,
                                                                  const Lexicon& lexicon,
                                                                  std::size_t max_tokens,
                                                                  matcher::Checks checks);

[[nodiscard]] inline bool is_within(matcher::Cost cost, const Lexicon& lexicon,
                                    std::size_t tokens) {
  return cost < matcher::vast && cost * lexicon.tokens_per_byte() <= tokens;
}

/// Serves one mask: it is asked about the states that one token can lead to from where `machine` is
/// now. `tokens_after` is the budget that is left after that token.
class Lookahead {
 public:
  Lookahead(const matcher::Machine& machine, const Lexicon& lexicon,
            std::optional<std::size_t> tokens_after, matcher::Checks checks)
      : lexicon_(lexicon),
        base_(machine.read_state()),
        tokens_after_(tokens_after),
        checks_(checks),
        may_repeat_(matcher::may_force_repeat(machine)) {}

  [[nodiscard]] bool surely_covers(matcher::Cost cost) const {
    return !tokens_after_ || is_within(cost, lexicon_, *tokens_after_);
  }
  [[nodiscard]] bool surely_fits(matcher::Machine& machine) const {
    return !may_repeat_ && surely_covers(matcher::completion_bound(machine));
  }
  [[nodiscard]] bool fits(matcher::Machine& machine);
  /// Whether `fits` has refused a state because of the budget.
  [[nodiscard]] bool has_barred() const { return has_barred_; }

 private:
  [[nodiscard]] bool must_repeat(matcher::Machine& machine);
  [[nodiscard]] std::size_t tokens_to_finish(matcher::Machine& machine, std::size_t max_tokens);

  const Lexicon& lexicon_;
  matcher::ReadState base_;
  std::optional<std::size_t> tokens_after_;
  matcher::Checks checks_;
  bool may_repeat_;
  /// Both by the key of a completion.
  std::unordered_map<std::uint64_t, std::size_t> lengths_;
  std::unordered_map<std::uint64_t, bool> must_repeat_;
  bool has_barred_ = false;
};

}  // namespace holdform::decoding
