// Thompson's automaton: all the ways through a pattern are followed at once, so nothing backtracks.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "regex/backtracker.hpp"
#include "regex/syntax.hpp"

namespace holdform::regex {

enum class Counts : std::uint8_t {
  exact,
  /// `x{2,30}` is read as `x+`, which leaves only the characters to be wrong.
  loose,
};

/// Exact for a regular pattern. Otherwise it accepts more: a look-around always holds, and a
/// back-reference matches anything. It points into the tree, which must outlive it.
class Nfa {
 public:
  /// Whether the pattern is small enough, with its exact counts written out.
  [[nodiscard]] static bool fits(const Node& root);

  Nfa(const Node& root, Counts counts);

  [[nodiscard]] Match search(std::string_view subject, Budget& budget) const;
  /// The code points at which some plain set begins or ceases to match, in order, from 0.
  [[nodiscard]] std::vector<char32_t> boundaries() const;

 private:
  friend class Walk;

  enum class Op : std::uint8_t { accept, consume, fork, text_start, text_end };
  struct State {
    Op op;
    std::uint32_t next = 0;
    std::uint32_t other = 0;
    const Node* set = nullptr;  // Null consumes anything.
  };

  std::uint32_t add(State state);
  /// Builds backwards: returns the state that matches `node` and goes on to `next`.
  std::uint32_t build(const Node& node, std::uint32_t next);
  std::uint32_t build_repeat(const Node& node, std::uint32_t next);
  [[nodiscard]] bool consumes(const State& state, char32_t code, std::string_view character,
                              std::int64_t& work) const;

  Counts counts_;
  bool anchored_;
  std::vector<State> states_;
  std::map<const Node*, Backtracker> symbolic_sets_;
  std::uint32_t start_ = 0;
};

/// The states that a search has reached.
class Walk {
 public:
  using States = std::vector<std::uint32_t>;

  explicit Walk(const Nfa& nfa);

  /// `character` holds the bytes of `code`. Only sets that are not plain look at it.
  void step(char32_t code, std::string_view character);
  /// Continues from states that were reached after at least one step.
  void resume(const States& states);
  /// Ends the subject, and tells whether it matched.
  [[nodiscard]] bool finish();

  [[nodiscard]] bool matched() const { return matched_; }
  [[nodiscard]] bool is_dead() const { return !matched_ && states_.empty() && nfa_.anchored_; }
  /// Whether any character at all could come next.
  [[nodiscard]] bool expects_more() const;
  [[nodiscard]] const States& states() const { return states_; }
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  /// Replaces the states by all that the pending ones reach without reading a character.
  void settle(bool at_end);

  const Nfa& nfa_;
  States states_;
  States pending_;
  States visited_;
  std::vector<bool> is_visited_;
  std::int64_t work_ = 0;
  bool at_start_ = true;
  bool matched_ = false;
};

}  // namespace holdform::regex
