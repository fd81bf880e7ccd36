// A minimal deterministic automaton over code points, which knows how long its strings can be.
//
// The regex module says whether a finished string matches. This one says whether an unfinished
// string can still come to match, within limits on its length. A pattern becomes a Program
// (program.hpp), then a Table (determinise.cpp), and is then minimised. That leaves one state from
// which nothing is accepted, so "can this still match?" is a comparison with `dead`.
//
// Lengths are kept out of the states, since `maxLength: 1000` would multiply them by a thousand.
// Instead each state knows the lengths of the strings that it accepts (length_sets.hpp). For
// ^(ab)+$ with a maximum length of 5, the text "ababa" is in a live state. But that state accepts
// only 1, 3, 5 or more further characters, and there is room for none, so `can_finish` says no.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "automaton/length_sets.hpp"
#include "automaton/table.hpp"

namespace holdform::automaton {

/// How many more code points a string may have. Both ends are included.
struct Window {
  std::size_t min = 0;
  std::size_t max = unlimited;

  /// After `count` code points, which must not be more than `max`.
  [[nodiscard]] Window after(std::size_t count) const {
    return {min > count ? min - count : 0, max == unlimited ? max : max - count};
  }
};

inline constexpr char32_t first_surrogate = 0xD800;
inline constexpr char32_t last_surrogate = 0xDFFF;

/// Both ends are included.
struct Edge {
  char32_t first;
  char32_t last;
  State target;

  friend bool operator==(const Edge&, const Edge&) = default;
};

/// Immutable, and safe to share between threads.
class Automaton {
 public:
  static constexpr std::size_t max_states = UINT16_MAX;

  /// Null if it would be too large.
  [[nodiscard]] static std::shared_ptr<const Automaton> from(Table table);
  /// `minimal` has at most `max_states` states.
  Automaton(Table minimal, LengthSets lengths, std::optional<LengthSets> writable_lengths);

  [[nodiscard]] State start() const { return start_; }
  /// States are numbered from 0, `dead` included.
  [[nodiscard]] std::size_t size() const { return labels_.size(); }
  [[nodiscard]] State next(State state, char32_t code) const {
    return code < ascii_size ? ascii_[state * ascii_size + code] : search_edges(state, code);
  }
  /// In order, and none to `dead`.
  [[nodiscard]] std::span<const Edge> edges(State state) const {
    return {edges_.data() + first_edge_[state], edges_.data() + first_edge_[state + 1]};
  }
  [[nodiscard]] Label label(State state) const { return labels_[state]; }

  /// Whether every string is accepted from here, all with one label.
  [[nodiscard]] bool is_free(State state) const { return is_free_[state] != 0; }
  /// Whether only finitely many strings are accepted from here.
  [[nodiscard]] bool is_finite(State state) const { return lengths_.is_finite(state); }
  /// Whether a string with a length in `window` is accepted from here. Exact.
  [[nodiscard]] bool can_finish(State state, Window window) const {
    return lengths_.has_between(state, window.min, window.max);
  }
  /// No state needs more than `window.min + longest_way()` code points, if it can finish at all.
  [[nodiscard]] std::size_t longest_way() const { return lengths_.longest_gap(); }

  /// A shortest such string, in UTF-8, that `wanted` takes. Letters and digits come first, and
  /// what JSON must escape comes last. After `tries` refusals it gives nothing. Surrogates
  /// occur only if no string does without them.
  [[nodiscard]] std::optional<std::string> ending(
      State state, Window window, const std::function<bool(std::string_view)>& wanted,
      std::size_t tries) const;

  /// Automata that give each string the same label are equal.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  friend bool operator==(const Automaton& left, const Automaton& right);

  [[nodiscard]] const Alphabet& alphabet() const { return alphabet_; }

 private:
  static constexpr std::size_t ascii_size = 128;

  void add_edges(State state, std::span<const State> row);
  [[nodiscard]] State search_edges(State state, char32_t code) const;

  State start_;
  Alphabet alphabet_;
  std::vector<Label> labels_;
  LengthSets lengths_;
  /// Of the strings without surrogates, where those may differ.
  std::optional<LengthSets> writable_lengths_;
  std::vector<std::uint16_t> ascii_;
  std::vector<std::uint8_t> is_free_;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> first_edge_;
  std::uint64_t hash_ = 0;
};

}  // namespace holdform::automaton
