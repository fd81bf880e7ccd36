// Which of the values in a response is its answer, and whether another disputes it.
#pragma once

#include <optional>
#include <span>

#include "diagnose/value_recovery.hpp"
#include "recover/scanner.hpp"

namespace holdform::diagnosis {

struct Choice {
  /// The answer, or failing that, the likeliest attempt at one. Null if all is prose.
  const recover::Candidate* focus = nullptr;
  /// Another value that was offered, if there is one: a rival, if there is one of those.
  const recover::Candidate* other = nullptr;
  bool other_is_rival = false;
  /// The first candidate that is no more than part of the prose.
  const recover::Candidate* mention = nullptr;
};

/// Leaves no findings behind in `mender`.
[[nodiscard]] Choice choose(std::span<const recover::Candidate> candidates, std::string_view text,
                            ValueRecovery& recovery);

}  // namespace holdform::diagnosis
