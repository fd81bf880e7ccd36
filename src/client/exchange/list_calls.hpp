// A tool's input is an object, so the tool for a list takes {"value": [...]}. Models often spread
// the list over parallel calls instead, with an item or a shorter list in each:
//
//   {"name": "Ann"}
//   {"value": [{"name": "Bo"}, {"name": "Cy"}]}
//
// The items are joined, as they were written, into the input of one call. That text is the response
// that is judged and journalled, so nothing later has to know that there were several.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "exchange/plan.hpp"
#include "provider/reply.hpp"

namespace holdform::exchange {

/// A tool that takes a list.
struct ListTool {
  /// The key under which the list is written.
  std::string wrapper;
  /// As they are written.
  std::set<std::string, std::less<>> item_fields;

  /// What follows `{"value": [` in `arguments`, if they begin so.
  [[nodiscard]] std::optional<std::string_view> after_opening(std::string_view arguments) const;
};

/// Nothing unless the stage offers that answer type as such a tool.
[[nodiscard]] std::optional<ListTool> list_tool_of(const Stage& stage, std::size_t answer_type);

struct JoinedCalls {
  ListTool tool;
  std::string text;
  /// For each call of the answer, how many items it and those before it gave.
  std::vector<std::size_t> item_ends;
  /// A call that is not JSON. Nothing is then joined, and `text` is that call. It must be judged
  /// without recovery, or it might pass for the whole list.
  std::optional<std::size_t> unreadable;
  /// The list that the readable calls make.
  std::string readable_text;
  std::size_t unreadable_count = 0;
};

/// Nothing if the calls are no pieces of one list: they are to other tools, one call has it all, or
/// one repeats the list of another.
[[nodiscard]] std::optional<JoinedCalls> join_calls(const Stage& stage,
                                                    const provider::Answer& answer);

/// Divides `feedback` on the joined list into a result for each call, with that call's faults.
[[nodiscard]] std::vector<std::string> feedback_by_call(const JoinedCalls& joined,
                                                        std::string_view feedback);

}  // namespace holdform::exchange
