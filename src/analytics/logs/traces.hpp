// Exports that hold many steps in one entry.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_set>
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

enum class Reading : std::uint8_t { no_call, call_without_text, call };

/// Sets each step's `parent`. A framework and the SDK below it may both trace one call, as two
/// steps of which one is inside the other. Only the inner is kept, unless it lacks the text.
void link_steps(std::vector<Listed>& steps, const std::function<Reading(const Listed&)>& read);

/// Does the same for steps that are entries of their own, where the first of the two must be kept.
class CountedCalls {
 public:
  void clear();
  /// Notes a model call. False if it is one that was added before as its parent or its child.
  [[nodiscard]] bool add(const Cursor& step, Reading reading);

 private:
  std::unordered_set<std::string> ids_, parent_ids_;
};

}  // namespace holdform::logs
