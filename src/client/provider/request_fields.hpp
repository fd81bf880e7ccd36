// Parts of a request that several wire formats write alike.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "json/writer.hpp"
#include "provider/request.hpp"

namespace holdform::provider {

/// `end`, or "" if `path` already ends with it.
[[nodiscard]] std::string missing_end(std::string_view path, std::string_view end);
/// Percent-encodes all that could change the meaning of a URL.
[[nodiscard]] std::string as_path_segment(std::string_view text);

/// Appends after a blank line.
void add_paragraph(std::string& text, std::string_view paragraph);
[[nodiscard]] std::string_view name(Role role);
[[nodiscard]] bool has_file(std::span<const Part> parts);
[[nodiscard]] bool has_cache_mark(std::span<const Part> parts);
/// Whether they hold nothing but white space.
[[nodiscard]] bool is_blank(std::span<const Part> parts);
/// Whether it holds no file, be it in a result.
[[nodiscard]] bool is_only_text(const Message& message);
/// The text parts, a blank line apart.
[[nodiscard]] std::string text_of(std::span<const Part> parts);
[[nodiscard]] inline std::string text_of(const Message& message) {
  return text_of(message.parts);
}
/// What every API allows: at most 64 letters, digits, "_" and "-", and no digit or "-" first.
[[nodiscard]] std::string as_tool_name(std::string_view name);
/// The part's URL, or its bytes as a data URL.
[[nodiscard]] std::string url_of(const Part& file);
[[nodiscard]] std::string_view file_name_of(const Part& pdf);

/// Whether a field of a chat message or of its tool call holds reasoning or a signature of it.
[[nodiscard]] bool is_reasoning_field(std::string_view field);

/// Writes those fields of a chat message or its tool call that may go back to `provider`, beyond
/// the standard ones.
void write_returned_fields(json::Writer& out, json::Value said, const Provider& provider);
/// Writes the member `cache_control`, unless `mark` is empty.
void write_cache_mark(json::Writer& out, std::string_view mark);
/// Comes between two turns that `write_message` writes for one message.
void begin_next_turn(json::Writer& out);
/// Writes a turn for each result, then one for the rest of the message unless there is none.
void write_results_apart(json::Writer& out, const Message& message,
                         void (*write_result)(json::Writer&, const ToolResult&),
                         void (*write_rest)(json::Writer&, const Message&));

/// Writes the token cap and the temperature, where they are set.
void write_sampling(json::Writer& out, const Settings& settings, std::string_view cap_field);
/// Writes a tool's name, description and schema.
void write_tool(json::Writer& out, const SentSchema& tool, std::string_view schema_field);

}  // namespace holdform::provider
