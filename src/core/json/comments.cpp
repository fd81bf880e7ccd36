#include "json/comments.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace holdform::json {

namespace {

/// `at` itself if no comment starts there, or if it is never closed.
std::size_t comment_end(std::string_view text, std::size_t at) {
  if (text.substr(at, 2) == "//") return std::min(text.find_first_of("\r\n", at), text.size());
  const std::size_t close = text.substr(at, 2) == "/*" ? text.find("*/", at + 2) : text.size();
  return close < text.size() ? close + 2 : at;
}

std::size_t closing_quote(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at;
}

}  // namespace

std::string without_comments(std::string_view text) {
  std::string plain(text);
  std::size_t last_token = std::string::npos;
  bool is_after_trailing_comma = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (text::is_space(byte)) continue;
    if (byte == '/') {
      const std::size_t end = comment_end(text, at);
      if (end == at) break;  // The parser names the fault.
      std::replace_if(
          plain.begin() + std::ptrdiff_t(at), plain.begin() + std::ptrdiff_t(end),
          [](char each) { return each != '\n' && each != '\r'; }, ' ');
      at = end - 1;
      continue;
    }
    if ((byte == '}' || byte == ']') && is_after_trailing_comma) plain[last_token] = ' ';
    is_after_trailing_comma = byte == ',' && last_token != std::string::npos &&
                              text[last_token] != '[' && text[last_token] != '{';
    last_token = at;
    if (byte == '"') at = closing_quote(text, at);
  }
  return plain;
}

}  // namespace holdform::json
