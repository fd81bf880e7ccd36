// ECMA-262 patterns, as JSON Schema uses them, under a work budget.
//
// A pattern is parsed once, and searched by the cheapest of three engines that can decide it:
//
//   a table (dfa.hpp)         for a regular pattern, such as ^[a-z]+$. It needs no budget.
//   threads (nfa.hpp)         for a regular pattern whose table would be too large.
//   PCRE2 (backtracker.hpp)   for the rest, such as (a+)\1, and patterns too large for threads.
//
// The last two count their steps, and answer `undecided` when the budget runs out. Steps are
// counted in place of time so that the answer does not depend on the machine or its load.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace holdform::regex {

/// `what()` says what is wrong with the pattern, and where in it.
class PatternError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Match : std::uint8_t { no, yes, undecided };

/// Steps that searches may still take. One budget serves all the searches of one response, so
/// that many slow strings cannot add up. A search first adds an allowance for its subject's
/// length, so that honest long strings pass.
struct Budget {
  std::int64_t steps = 1'000'000;
};

/// Why a string does not match. At least one cause is set.
struct Mismatch {
  bool too_long = false;
  bool too_short = false;
  bool bad_character = false;
  bool other = false;
  /// Of the first bad character: its index in code points, from 0, and its bytes in the subject.
  std::size_t position = 0;
  std::string_view character;
};

/// The lengths, in code points, of the strings that a pattern can match.
struct Lengths {
  std::size_t min = 0;
  std::optional<std::size_t> max;
};

/// Immutable, and safe to share between threads. Subjects are UTF-8, in which a lone surrogate
/// may stand in its three-byte form.
class Pattern {
 public:
  /// Throws PatternError.
  explicit Pattern(std::string_view source);
  Pattern(Pattern&&) noexcept;
  Pattern& operator=(Pattern&&) noexcept;
  ~Pattern();

  [[nodiscard]] std::string_view source() const;
  /// Whether the pattern matches anywhere in `subject`.
  [[nodiscard]] Match search(std::string_view subject, Budget& budget) const;
  /// For a subject that does not match. Bounded in work, like search.
  [[nodiscard]] Mismatch explain(std::string_view subject) const;
  [[nodiscard]] Lengths lengths() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

/// Equality under Unicode's simple case folding.
[[nodiscard]] bool equal_ignoring_case(std::string_view left, std::string_view right);

}  // namespace holdform::regex
