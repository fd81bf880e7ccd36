// Decodes the body of a reply that was not streamed.
//
//   const auto document = json::Document::parse(text);
//   const Cursor body(document.root(), text);
//   if (const WireFormat* format = recognise(body)) use(decode(*format, body).answers);
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/diagnose.hpp"
#include "json/cursor.hpp"

namespace holdform::provider {

using json::Cursor;

struct WireFormat;

struct ToolCall {
  std::string id;
  std::string name;
  /// As written, and so not always JSON.
  std::string arguments;
};

/// What a finish reason says beyond Finish.
enum class Mishap : std::uint8_t {
  none,
  bad_generation,  // The provider found the output unusable.
  resumable,       // The answer is paused or pending.
  stopped,         // The provider broke the answer off, for a reason of its own.
  faulty_request,
  account_disabled,
};

/// One choice or candidate. Its text holds no reasoning or commentary.
struct Answer {
  std::string text;
  std::vector<ToolCall> tool_calls;
  /// What the model or the filter said in declining, if anything.
  std::string refusal;
  Finish finish = Finish::unknown;
  Mishap mishap = Mishap::none;
  /// The provider's own word.
  std::string finish_reason;
  /// Where token masks chose the text.
  std::vector<Forced> forced;
  /// The last block of reasoning, where the provider shows it. It points into the body.
  std::string_view reasoning;
  /// The provider sent it as an error, so the body holds no turn that could go back.
  bool is_from_error = false;

  /// Sets how it ended from `word`. A refusal that is already there outranks it.
  void end_with(std::string_view word);
};

/// Input includes cached tokens, and output includes reasoning.
struct Usage {
  std::uint64_t input_tokens = 0;
  std::uint64_t output_tokens = 0;
  /// Of the input, those read from the provider's cache, and those written to it.
  std::uint64_t cached_tokens = 0;
  std::uint64_t cache_write_tokens = 0;
  /// Of the output.
  std::uint64_t reasoning_tokens = 0;

  Usage& operator+=(const Usage& other);
  bool operator==(const Usage&) const = default;
};

struct Reply {
  std::string id;
  std::string model;
  /// More than one only if the request asked for that; none if the call failed.
  std::vector<Answer> answers;
  Usage usage;
  /// The provider's message, if it reports a failure.
  std::string error;
};

/// The wire format whose reply `body` is, or null. It takes several marks together, so that an
/// object which merely has "choices" or "content" is none.
[[nodiscard]] const WireFormat* recognise(const Cursor& body);

/// Whether `body` has all the marks of a provider's error.
[[nodiscard]] bool is_error(const Cursor& body);
/// The words of an "error" member, however it is nested.
[[nodiscard]] std::string_view error_message(const Cursor& error);

/// Whatever is missing from `body` is empty in the reply. An error may be an answer too: see
/// error_answer.hpp.
[[nodiscard]] Reply decode(const WireFormat& format, const Cursor& body);

/// Reads an assistant message of Chat Completions or Anthropic, as loggers store them alone.
[[nodiscard]] Answer decode_message(const Cursor& message);

/// The text to judge for a model's content or a tool's input. An object or an array has been parsed
/// already, so it is spelt in a way that recovery cannot read differently.
[[nodiscard]] std::string text_to_judge(const Cursor& content);

}  // namespace holdform::provider
