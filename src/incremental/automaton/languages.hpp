// Automata for patterns and formats, and ways to combine them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "automaton/automaton.hpp"
#include "format/format.hpp"

namespace holdform::automaton {

using Shared = std::shared_ptr<const Automaton>;

/// How a language stands to the strings that it was made for.
enum class Fit : std::uint8_t { exact, wider, narrower };

/// The strings that `automaton` accepts, all with the label 1, and whose length is in `lengths`.
struct Language {
  Shared automaton;
  Window lengths;
  Fit fit = Fit::exact;
};

/// Accepts every string, with the label 1. Always the same object.
[[nodiscard]] const Shared& anything();

enum class Lengths : std::uint8_t {
  /// `^[a-z]{2,300}$` may become `^[a-z]+$` and a window.
  apart,
  /// The window is left open, so that the automaton can be negated.
  within,
};

/// The strings in which a valid pattern finds a match. It is `wider` where the pattern is not
/// regular or is too large; at worst it is `anything()`.
[[nodiscard]] Language of_pattern(std::string_view source, Lengths lengths);

/// Every string that has the format: `exact` or `wider`.
[[nodiscard]] const Language& covering(const format::Format& format);
/// Only strings that have the format: `exact`, or `narrower` by oddities such as leap seconds.
/// For a format with no useful regular part, it is the same as `covering`.
[[nodiscard]] const Language& within(const format::Format& format);

inline constexpr std::size_t max_parts = 64;

/// Runs up to `max_parts` automata side by side. Bit N of `accepted` tells whether part N accepts
/// a string, and `label` is asked once for each combination that occurs. Null if it grows too
/// large.
[[nodiscard]] Shared combine(std::span<const Shared> parts,
                             const std::function<Label(std::uint64_t accepted)>& label);

}  // namespace holdform::automaton
