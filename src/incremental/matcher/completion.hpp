// Ways to finish the text that a Machine has read. Each search leaves the machine as it was.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "matcher/machine.hpp"

namespace holdform::matcher {

enum class Checks : std::uint8_t { all, not_deferred };

struct Search {
  enum class End : std::uint8_t { found, too_long, tried_all, gave_up };

  End end;
  std::string text;
};

/// Looks for a short text that the machine takes, and after which it is complete.
[[nodiscard]] Search find_completion(Machine& machine, std::size_t max_bytes, Checks checks);

/// Whether an open array forbids repeats, and has items that cannot always be told apart by one
/// more member or item of their own.
[[nodiscard]] bool may_force_repeat(const Machine& machine);
/// Whether each way to end the open item of such an array is shown to repeat an earlier one.
[[nodiscard]] bool must_repeat(Machine& machine);

/// Feeds the machine bytes that end an unfinished character, and returns how many it took.
std::size_t finish_character(Machine& machine);

}  // namespace holdform::matcher
