// Parts of a request that several wire formats write alike.
#pragma once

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
[[nodiscard]] bool is_only_text(const Message& message);
/// The text parts, a blank line apart.
[[nodiscard]] std::string text_of(const Message& message);
/// The part's URL, or its bytes as a data URL.
[[nodiscard]] std::string url_of(const Part& file);
[[nodiscard]] std::string_view file_name_of(const Part& pdf);

/// Whether a field of a chat message or of its tool call holds reasoning or a signature of it.
[[nodiscard]] bool is_reasoning_field(std::string_view field);

/// Writes the token cap and the temperature, where they are set.
void write_sampling(json::Writer& out, const Settings& settings, std::string_view cap_field);
/// Writes a tool's name, description and schema.
void write_tool(json::Writer& out, const SentSchema& tool, std::string_view schema_field);

}  // namespace holdform::provider
