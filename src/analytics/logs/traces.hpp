// Exports that hold many steps in one entry.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "logs/unpacker.hpp"

namespace holdform::logs {

/// A record of an export that wraps a list.
struct Listed {
  Cursor record;
  /// The trace, resource or page whose fields it shares.
  Cursor shared;
  bool is_otlp = false;
  /// The step around it, if the same entry has that.
  Cursor parent;
};

/// Adds the steps of a trace, or of an export of several. False if `root` is neither. What had to
/// be unpacked lives in `unpacker`.
[[nodiscard]] bool list_steps(const Cursor& root, Unpacker& unpacker, std::vector<Listed>& steps);

/// How much a step tells, from the least to the most.
enum class Reading : std::uint8_t { no_call, call_without_text, call, call_with_schema };

/// Sets each step's `parent`. A framework and the SDK below it may both trace one call, as two
/// steps of which one is inside the other. Only the inner is kept, unless it tells less.
void link_steps(std::vector<Listed>& steps, const std::function<Reading(const Listed&)>& read);

/// Does the same for steps that are entries of their own, where the first of the two must be kept.
class CountedCalls {
 public:
  void clear();
  /// Notes a model call. False if its parent or its child was added before, and told as much.
  [[nodiscard]] bool add(const Cursor& step, Reading reading);

 private:
  std::unordered_map<std::string, Reading> by_id_, by_parent_;
};

}  // namespace holdform::logs
