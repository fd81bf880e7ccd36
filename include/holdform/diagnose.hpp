// Judges one response: a valid value, or every reason why not.
//
//   const holdform::Verdict verdict = holdform::diagnose(schema, response);
//   if (verdict.value()) use(*verdict.value());
//   else ask_again(verdict.feedback());
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "holdform/forced.hpp"
#include "holdform/schema.hpp"
#include "holdform/source.hpp"
#include "holdform/verdict.hpp"

namespace holdform {

/// A longer response gives `limit_exceeded`.
inline constexpr std::size_t max_response_bytes = std::size_t{64} << 20;

/// Why the model stopped writing. With `aborted`, the server broke the generation off.
enum class Finish : std::uint8_t { unknown, stop, length, aborted, refusal };

/// Reads any provider's own word, such as "max_tokens" or "SAFETY", in any letter case.
[[nodiscard]] Finish parse_finish_reason(std::string_view word);

/// Recoveries that involve a guess or a loss. Each is still reported as a finding.
struct Accept {
  /// Take "HIGH" for "high", where just one choice differs only in case.
  bool enum_case = false;
  /// Drop an optional field that is null and may not be.
  bool null_as_absent = false;
  /// Drop fields that the schema forbids.
  bool extra_fields = false;
};

/// What becomes of a value that is `ungrounded` or `disputed`.
enum class Doubts : std::uint8_t {
  reject,  // It is invalid.
  warn,    // The value and the outcome stay, and the findings are listed.
};

struct DiagnoseOptions {
  /// Parse, then validate, with no recovery and no checks beyond the schema.
  bool strict = false;
  Accept accept;
  Finish finish = Finish::unknown;
  /// Run `x-rules` even under `strict`.
  bool rules_when_strict = false;
  /// An object with a value for each of SchemaOptions::rule_variables.
  json::Value rule_variables;
  /// The response is the input of a tool call. Providers close up the input of a call that the
  /// token cap stopped, so with Finish::length it is truncated even if it validates.
  bool tool_call = false;
  /// How many tools the model had to choose from, if it had to call one. A response that is no
  /// `tool_call` then gives `no_tool_call`. With one tool, a value in the text is recovered.
  std::size_t tools_offered = 0;
  /// Where token masks chose the text. With any, the response is truncated even if it validates.
  /// They are needed only during the call.
  std::span<const Forced> forced;
  /// The text that the answer is drawn from. Each string and number must be found in it.
  std::optional<Source> source;
  /// Verdict::opinion() of other answers to the same question. They are needed only during the
  /// call.
  std::span<const json::Value> opinions;
  Doubts doubts = Doubts::reject;
};

/// Bad output is ordinary data: whatever the response holds, this returns a verdict.
[[nodiscard]] Verdict diagnose(const Schema& schema, std::string_view response,
                               const DiagnoseOptions& options = {});

/// The same, reusing the memory of `verdict`, whose earlier value and findings die.
void diagnose(const Schema& schema, std::string_view response, const DiagnoseOptions& options,
              Verdict& verdict);

}  // namespace holdform
