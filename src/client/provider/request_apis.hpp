// The parts of request.hpp that differ between APIs, each in a file of its own.
#pragma once

#include <string>
#include <vector>

#include "json/writer.hpp"
#include "provider/request.hpp"

namespace holdform::provider {

/// All of a request but its turns.
struct Ask {
  const Target& target;
  std::string_view system;
  const Route& route;
  std::span<const Format> formats;
  const Settings& settings;
};

struct RequestWriter {
  /// The field that lists the turns.
  std::string_view turns_field;
  /// Writes every other field of the body.
  void (*fields)(json::Writer& out, const Ask& ask);
  void (*message)(json::Writer& out, const Message& message);
  /// Adds the turns of an answer that is whole and not empty, and of the results of its tool
  /// calls, if it has any. Returns false, with nothing added, if the API would not take it back.
  bool (*replay)(std::vector<std::string>& turns, const Target& target, const Cursor& body,
                 const Answer& answer, std::string_view result);
};

extern const RequestWriter openai_chat_writer;
extern const RequestWriter openai_responses_writer;
extern const RequestWriter anthropic_writer;
extern const RequestWriter gemini_writer;

/// Adds a paragraph to a turn of the user's, or to the result of a tool call.
void extend_chat_turn(std::string& turn, std::string_view paragraph);

[[nodiscard]] std::string_view name(Role role);
[[nodiscard]] bool is_only_text(const Message& message);
/// The text parts, a blank line apart.
[[nodiscard]] std::string text_of(const Message& message);
/// The part's URL, or its bytes as a data URL.
[[nodiscard]] std::string url_of(const Part& file);
[[nodiscard]] std::string_view file_name_of(const Part& pdf);

/// The two APIs of OpenAI differ only in how they write a part.
void write_openai_message(json::Writer& out, const Message& message,
                          void (*write_part)(json::Writer&, const Part&));
/// Writes the token cap and the temperature, where they are set.
void write_sampling(json::Writer& out, const Settings& settings, std::string_view cap_field);
/// Writes a tool's name, description and schema.
void write_tool(json::Writer& out, const Format& tool, std::string_view schema_field);

}  // namespace holdform::provider
