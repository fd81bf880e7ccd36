#include "provider/message.hpp"

#include <algorithm>

#include "json/cursor.hpp"
#include "provider/providers.hpp"

namespace holdform::provider {

namespace {

using json::Cursor;

constexpr std::string_view pdf_type = "application/pdf";

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t index = 0; index < group.size(); ++index) {
      bits |= std::uint32_t{static_cast<unsigned char>(group[index])} << (16 - 8 * index);
    }
    for (std::size_t index = 0; index < 4; ++index) {
      text += index <= group.size() ? digits[(bits >> (18 - 6 * index)) & 63] : '=';
    }
  }
  return text;
}

std::string_view media_type_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xff\xd8\xff")) return "image/jpeg";
  if (bytes.starts_with("GIF8")) return "image/gif";
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return "image/webp";
  // Readers allow a kilobyte of anything before the header.
  return bytes.substr(0, 1024).find("%PDF-") != std::string_view::npos ? pdf_type : "";
}

[[noreturn]] void refuse_message(std::size_t number, const std::string& problem) {
  throw ConfigError("message " + std::to_string(number) + ": " + problem);
}

Part file_part(Part::Kind kind, std::string_view source, std::size_t number) {
  constexpr std::string_view scheme = "data:";
  constexpr std::string_view mark = ";base64,";
  Part part{.kind = kind, .media_type = std::string(kind == Part::Kind::pdf ? pdf_type : "")};
  const std::size_t end = source.find(mark);
  if (source.starts_with(scheme) && end != std::string_view::npos) {
    part.media_type = source.substr(scheme.size(), source.find(';') - scheme.size());
    part.data = source.substr(end + mark.size());
  } else if (source.find("://") != std::string_view::npos) {
    part.url = source;
  } else {
    refuse_message(number, "a file must be a URL, or \"data:TYPE;base64,...\"");
  }
  if (part.media_type == pdf_type) {
    part.kind = Part::Kind::pdf;
  } else if (part.media_type.starts_with("image/")) {
    part.kind = Part::Kind::image;
  } else if (part.url.empty()) {
    refuse_message(number, "a file must be an image or a PDF");
  }
  return part;
}

Part parse_part(const Cursor& block, std::size_t number) {
  if (block->is_string()) return {.data = std::string(block.text())};
  const std::string_view type = block["type"].text();
  if (type.ends_with("text") && block["text"]->is_string()) {
    return {.data = std::string(block["text"].text())};
  }
  if (type == "image_url" || type == "input_image") {
    const Cursor image = block["image_url"];
    Part part = file_part(Part::Kind::image, image["url"].otherwise(image).text(), number);
    part.detail = image["detail"].otherwise(block["detail"]).text();
    return part;
  }
  if (type == "file" || type == "input_file") {
    const Cursor file = block["file"].otherwise(block);
    Part part =
        file_part(Part::Kind::pdf, file["file_data"].otherwise(file["file_url"]).text(), number);
    part.file_name = file["filename"].text();
    return part;
  }
  refuse_message(number, "a part's type must be text, image_url or file");
}

Message parse_message(const Cursor& written, std::size_t number) {
  const std::string_view role = written["role"].text();
  Message message;
  if (json::same_name(role, "system") || json::same_name(role, "developer")) {
    message.role = Role::system;
  } else if (json::same_name(role, "assistant")) {
    message.role = Role::assistant;
  } else if (!json::same_name(role, "user")) {
    refuse_message(number, "the role must be system, developer, user or assistant");
  }
  if (written["tool_calls"]->size() > 0) refuse_message(number, "tool calls cannot be sent");

  const Cursor content = written["content"];
  if (content->is_string()) {
    message.parts.push_back(parse_part(content, number));
  } else if (!content->is_array()) {
    refuse_message(number, "the content must be a string or a list of parts");
  }
  for (const Cursor& block : content.items()) message.parts.push_back(parse_part(block, number));
  return message;
}

}  // namespace

Message text_message(Role role, std::string text) {
  Message message{role};
  message.parts.push_back({.data = std::move(text)});
  return message;
}

std::vector<Message> parse_messages(json::Value messages) {
  if (!messages.is_array()) throw ConfigError("the messages must be a list");
  // A cursor needs a source, though only to quote it, which nothing here does.
  const Cursor list(messages, "[]");
  std::vector<Message> parsed;
  for (const Cursor& item : list.items()) parsed.push_back(parse_message(item, parsed.size() + 1));
  return parsed;
}

Part attachment(std::string_view file_name, std::string_view bytes) {
  const std::string_view type = media_type_of(bytes);
  if (type.empty()) {
    throw ConfigError(std::string(file_name) + " is not a PNG, JPEG, GIF, WebP or PDF file");
  }
  return {.kind = type == pdf_type ? Part::Kind::pdf : Part::Kind::image,
          .data = to_base64(bytes),
          .media_type = std::string(type),
          // The folders are none of the provider's business.
          .file_name = std::string(file_name.substr(file_name.rfind('/') + 1))};
}

}  // namespace holdform::provider
