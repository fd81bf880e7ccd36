#include "provider/request_fields.hpp"

#include <algorithm>

#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

bool is_text_part(const Part& part) {
  return part.kind == Part::Kind::text;
}

/// Services add fields to a reply that they refuse in a request, such as Groq's `channel`. Any of
/// them may be behind an address, so where a provider lists none, only reasoning goes back.
bool is_returned(std::string_view field, const Provider& provider) {
  if (const auto& listed = provider.returned_fields) {
    return std::ranges::find(*listed, field) != listed->end();
  }
  return is_reasoning_field(field);
}

}  // namespace

std::string missing_end(std::string_view path, std::string_view end) {
  return std::string(path.ends_with(end) ? "" : end);
}

std::string as_path_segment(std::string_view text) {
  std::string segment;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (text::is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == '_' ||
        c == '~') {
      segment += c;
    } else {
      segment += {'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    }
  }
  return segment;
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  if (!text.empty() && !paragraph.empty()) text += "\n\n";
  text += paragraph;
}

std::string_view name(Role role) {
  return role == Role::system ? "system" : role == Role::user ? "user" : "assistant";
}

bool has_file(std::span<const Part> parts) {
  return !std::ranges::all_of(parts, is_text_part);
}

bool has_cache_mark(std::span<const Part> parts) {
  return std::ranges::any_of(parts, [](const Part& part) { return !part.cache_control.empty(); });
}

bool is_blank(std::span<const Part> parts) {
  return std::ranges::all_of(
      parts, [](const Part& part) { return is_text_part(part) && text::is_blank_text(part.data); });
}

bool is_only_text(const Message& message) {
  return !has_file(message.parts) &&
         std::ranges::none_of(message.results, [](const auto& one) { return has_file(one.parts); });
}

std::string text_of(std::span<const Part> parts) {
  std::string text;
  for (const Part& part : parts) {
    if (is_text_part(part)) add_paragraph(text, part.data);
  }
  return text;
}

std::string as_tool_name(std::string_view name) {
  std::string plain(name);
  const auto is_other = [](char c) {
    return !text::is_letter(c) && !text::is_digit(c) && c != '-';
  };
  std::ranges::replace_if(plain, is_other, '_');
  if (!text::is_letter(plain[0]) && plain[0] != '_') plain.insert(0, "_");
  return plain.substr(0, 64);
}

std::string url_of(const Part& file) {
  return file.url.empty() ? "data:" + file.media_type + ";base64," + file.data : file.url;
}

std::string_view file_name_of(const Part& pdf) {
  return pdf.file_name.empty() ? std::string_view("document.pdf") : pdf.file_name;
}

bool is_reasoning_field(std::string_view field) {
  return field.starts_with("reasoning") || field.starts_with("thinking") ||
         field.starts_with("thought") || field == "extra_content" || field == "encrypted_content";
}

void write_returned_fields(json::Writer& out, json::Value said, const Provider& provider) {
  for (const json::Member member : said.members()) {
    // Replies hold nulls and empty lists that a request may not.
    const bool empty = member.value.is_array() ? member.value.size() == 0 : member.value.is_null();
    if (!empty && is_returned(member.name(), provider)) out.key(member.name()).value(member.value);
  }
}

void write_cache_mark(json::Writer& out, std::string_view mark) {
  if (!mark.empty()) out.key("cache_control").raw(mark);
}

void begin_next_turn(json::Writer& out) {
  out.raw(",");
}

void write_results_apart(json::Writer& out, const Message& message,
                         void (*write_result)(json::Writer&, const ToolResult&),
                         void (*write_rest)(json::Writer&, const Message&)) {
  for (const ToolResult& result : message.results) {
    if (&result != message.results.data()) begin_next_turn(out);
    write_result(out, result);
  }
  if (!message.results.empty()) {
    if (is_blank(message.parts)) return;
    begin_next_turn(out);
  }
  write_rest(out, message);
}

void write_sampling(json::Writer& out, const Settings& settings, std::string_view cap_field) {
  if (settings.max_tokens) out.key(cap_field).integer(*settings.max_tokens);
  if (settings.temperature) out.key("temperature").real(*settings.temperature);
}

void write_tool(json::Writer& out, const SentSchema& tool, std::string_view schema_field) {
  out.key("name").string(tool.name).key("description").string(tool.description);
  out.key(schema_field).raw(tool.schema);
}

}  // namespace holdform::provider
