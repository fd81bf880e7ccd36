#include "recover/unambiguous_text.hpp"

#include "json/lexical.hpp"
#include "json/writer.hpp"
#include "recover/backslashes.hpp"
#include "recover/latex.hpp"
#include "recover/paths.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

std::size_t find_doubtful_escape(std::string_view json_text, std::size_t from) {
  std::size_t at = json_text.find('\\', from);
  while (at != npos && !may_be_doubted(json_text, at)) at = json_text.find('\\', at + 2);
  return at;
}

}  // namespace

bool has_doubtful_escape(std::string_view json_text) {
  return find_doubtful_escape(json_text, 0) != npos;
}

std::string with_doubts_spelt_out(std::string_view json_text) {
  std::string text;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = find_doubtful_escape(json_text, from)) != npos; from = at + 2) {
    text.append(json_text.substr(from, at - from)).append("\\u000");
    text +=
        std::string_view("0123456789abcdef")[std::size_t(json::simple_escape(json_text[at + 1]))];
  }
  return text.append(json_text.substr(from));
}

bool would_be_doubted(std::string_view text, std::size_t index) {
  if (!text::is_lower(byte_at(text, index + 1))) return false;
  if (follows_drive(text, index) &&
      begins_legal_path("C:" + json::quoted(text.substr(index, evidence_reach)).substr(1), 2)) {
    return true;
  }
  const char letter = text[index] == '\n' ? 'n' : text[index] == '\t' ? 't' : 'r';
  return spelling_at(std::string{'\\', letter}.append(text.substr(index + 1, longest_command)),
                     0) != Spelling::no_command;
}

std::string unambiguous_text(json::Value value, int indent) {
  std::string text;
  json::Writer(text, indent, would_be_doubted).value(value);
  return text;
}

}  // namespace holdform::recover
