#include "provider/request_fields.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace holdform::provider {

namespace {

bool is_text_part(const Part& part) {
  return part.kind == Part::Kind::text;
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

bool is_only_text(const Message& message) {
  return std::all_of(message.parts.begin(), message.parts.end(), is_text_part);
}

std::string text_of(const Message& message) {
  std::string text;
  for (const Part& part : message.parts) {
    if (is_text_part(part)) add_paragraph(text, part.data);
  }
  return text;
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

void write_sampling(json::Writer& out, const Settings& settings, std::string_view cap_field) {
  if (settings.max_tokens) out.key(cap_field).integer(*settings.max_tokens);
  if (settings.temperature) out.key("temperature").real(*settings.temperature);
}

void write_tool(json::Writer& out, const SentSchema& tool, std::string_view schema_field) {
  out.key("name").string(tool.name).key("description").string(tool.description);
  out.key(schema_field).raw(tool.schema);
}

}  // namespace holdform::provider
