// The one way from a provider's answer to the response that is judged. `extract`, `analyze` and the
// bindings all take it, so they give one reply the same verdict.
//
// An answer may hold text, tool calls or both, and which of them counts depends on the request.
// Take an answer with the text "Done." and two calls of `invoice`, {"total":1} and {"total":2}:
//
//   The request           What is judged
//   forced `invoice`      One response that holds both inputs, and so two values that conflict.
//   left tools optional   Two responses. An agent may well want to record two invoices.
//   offered no tools      The text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "provider/reply.hpp"

namespace holdform::provider {

/// What a request asked the model for.
struct Expected {
  enum class Kind : std::uint8_t {
    text_or_calls,  // Tools were optional, or the request is not known.
    text,
    one_call,
    some_calls,  // A call was required, and the model was free to make several.
  };

  Kind kind = Kind::text_or_calls;
  /// The tools that could be called. There is at least one if a call was required.
  std::vector<std::string> tools;

  [[nodiscard]] bool requires_call() const {
    return kind == Kind::one_call || kind == Kind::some_calls;
  }
  /// Which of `tools` a call of that name is to, if any.
  [[nodiscard]] std::optional<std::size_t> index_of(std::string_view name) const;
};

/// A text to judge, with what `diagnose` must know of it.
struct Response {
  /// The model's text, or the input of each tool call on a line of its own.
  std::string text;
  /// The tool that was called, or else the only one that should have been; otherwise empty.
  std::string tool;
  // These three are as in DiagnoseOptions.
  Finish finish = Finish::unknown;
  bool tool_call = false;
  std::size_t tools_offered = 0;
  /// The provider reports that it failed to generate this. Its faults are worth telling, but a
  /// value in it may be incomplete, so see `leaves_no_answer`.
  bool discarded = false;
  /// As in diagnosis::Options.
  bool reasoning_loops = false;
};

inline constexpr std::string_view discarded_answer = "the provider discarded its answer";

/// Whether this verdict on a discarded response means that the call got no answer.
[[nodiscard]] inline bool leaves_no_answer(const Verdict& verdict) {
  return verdict.value() || verdict.outcome() == Outcome::truncated;
}

/// Why there is nothing to judge, as when the answer is still being written; otherwise nothing.
[[nodiscard]] std::optional<std::string> why_unanswered(const Answer& answer);

/// For a caller that must reach one verdict. Several calls are then several values.
[[nodiscard]] Response response_in(const Answer& answer, const Expected& expected);

/// Adds the same response to `responses`, unless the request left the model free to make several
/// calls. Each call is then a response of its own.
void add_responses(const Answer& answer, const Expected& expected,
                   std::vector<Response>& responses);

}  // namespace holdform::provider
