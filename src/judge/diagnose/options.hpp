// `diagnose` as holdform's own modules call it. The public overloads fill in these options from a
// DiagnoseOptions, and then run the same code.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "diagnose/cut_lists.hpp"
#include "diagnose/early_fault.hpp"
#include "holdform/diagnose.hpp"

namespace holdform::diagnosis {

class Arbiter;
class Restorer;

/// All that decides a verdict, beside the schema and the text. It does not extend DiagnoseOptions,
/// so that no copy or call can lose the later members in silence.
struct Options {
  // As in DiagnoseOptions.
  bool strict = false;
  Accept accept;
  Finish finish = Finish::unknown;
  bool rules_when_strict = false;
  json::Value rule_variables;
  bool tool_call = false;
  std::size_t tools_offered = 0;
  std::vector<Forced> forced;
  std::optional<Source> source;
  std::vector<json::Value> opinions;
  Doubts doubts = Doubts::reject;

  /// Set if the response was written against a compiled form of the schema. It is needed only
  /// during the call.
  const Restorer* restorer = nullptr;
  /// Has the last word on each value that the response offers. It is needed only during the call,
  /// and what it throws leaves `diagnose`.
  Arbiter* arbiter = nullptr;
  /// Set if the response was given up on before its end, for this reason. It is then invalid, and
  /// not truncated.
  std::optional<EarlyFault> early_fault;
  /// `source` is only the user's messages. Just what is under `"x-grounded": true` is held to it,
  /// and null does not say "not found".
  bool marked_only = false;
  /// The category and path of each doubt that a journal lists.
  std::vector<std::pair<Category, std::string>> journalled_doubts;
  /// `source` is one part of a longer one, so the answer may lack any field.
  bool is_part = false;
  /// The lists of earlier answers to the same prompt that were cut off.
  CutLists cut_lists;
  /// The model was shown a source that is no longer at hand, as in a journal.
  bool had_source = false;
  /// The model never came to its answer: its reasoning, which is sent apart, ended in a loop.
  bool reasoning_loops = false;

  /// Whether null in a field may say that the source does not state it; see unstated.hpp.
  [[nodiscard]] bool null_is_unstated() const { return had_source || (source && !marked_only); }
};

[[nodiscard]] Verdict diagnose(const Schema& schema, std::string_view response,
                               const Options& options);
void diagnose(const Schema& schema, std::string_view response, const Options& options,
              Verdict& verdict);

}  // namespace holdform::diagnosis
