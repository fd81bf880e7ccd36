#include "provider/message.hpp"

#include <utility>

#include "provider/providers.hpp"

namespace holdform::provider {

namespace {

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

}  // namespace

Message text_message(Role role, std::string text) {
  Message message{role};
  message.parts.push_back({.data = std::move(text)});
  return message;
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
