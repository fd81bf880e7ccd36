#pragma once

#include <optional>
#include <string_view>

#include "diagnose/options.hpp"
#include "diagnose/verdict_state.hpp"
#include "json/writer.hpp"

namespace holdform::diagnosis {

/// One row of `final_checks`.
struct FinalCheck {
  /// Whether the options give it anything to do. This is asked of every response, so keep it cheap.
  bool (*applies)(const Options& options);
  /// Adds, changes or drops `state.records`. `value` is what they are about, valid or not, and is
  /// absent if none could be read. A record that is not `recovered` withholds it from the user.
  void (*run)(VerdictState& state, const Options& options, std::optional<json::Value> value);

  /// The member of a journal line that keeps the check's own part of the options, if it has one.
  std::string_view journal_key;
  /// Writes that member's value, if the check applies.
  void (*write)(json::Writer& out, const Options& options) = nullptr;
  /// `written` is null if the line has no such member.
  void (*read)(json::Value written, Options& options) = nullptr;
};

}  // namespace holdform::diagnosis
