#include "rules/lexer.hpp"

#include <algorithm>
#include <charconv>

#include "json/writer.hpp"
#include "rules/rule.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::rules {
namespace {

std::optional<std::uint64_t> whole_number(std::string_view digits, int base) {
  std::uint64_t number = 0;
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, number, base);
  return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace

void Lexer::advance(std::size_t bytes) {
  taken_ = offset_ += bytes;
  while (true) {
    offset_ = std::min(source_.find_first_not_of(" \t\n\f\r", offset_), source_.size());
    if (!rest().starts_with("//")) return;
    offset_ = source_.find('\n', offset_);
  }
}

std::string_view Lexer::next_word() const {
  const std::string_view text = rest();
  return text.substr(0, std::find_if_not(text.begin(), text.end(), text::is_word) - text.begin());
}

bool Lexer::take(std::string_view token) {
  if (text::is_word(token[0]) ? next_word() != token : !rest().starts_with(token)) return false;
  advance(token.size());
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!take(token)) fail_expecting(json::quoted(token));
}

std::string_view Lexer::take_name() {
  const std::string_view word = next_word();
  if (word.empty() || text::is_digit(word[0])) return {};
  advance(word.size());
  return word;
}

std::string Lexer::take_hexadecimal() {
  std::string_view digits = next_word().substr(2);
  if (digits.ends_with('u') || digits.ends_with('U')) digits.remove_suffix(1);
  const auto number = whole_number(digits, 16);
  if (!number) fail(offset_, "bad hexadecimal number");
  advance(next_word().size());
  return std::to_string(*number);
}

std::optional<std::string> Lexer::take_number() {
  const std::string_view text = rest();
  if (text.starts_with("0x") || text.starts_with("0X")) return take_hexadecimal();
  const auto at = [&](std::size_t index) { return index < text.size() ? text[index] : '\0'; };
  std::size_t end = 0;
  const auto skip_digits = [&] {
    while (text::is_digit(at(end))) ++end;
  };
  skip_digits();
  const std::size_t whole = end;
  if (at(end) == '.' && text::is_digit(at(end + 1))) {
    ++end;
    skip_digits();
  }
  if (end == 0) return std::nullopt;
  if (at(end) == 'e' || at(end) == 'E') {
    end += at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1;
    skip_digits();
  }
  // JSON wants a digit before the point, and no zeros before that.
  const std::size_t zeros = std::min(text.find_first_not_of('0'), whole);
  std::string digits = (zeros == whole ? "0" : "") + std::string(text.substr(zeros, end - zeros));
  if (end == whole && (at(end) == 'u' || at(end) == 'U')) ++end;
  if (text::is_word(at(end)) || json::Document().read(digits)) fail(offset_, "bad number");
  advance(end);
  return digits;
}

std::optional<std::string> Lexer::take_string() {
  const bool raw = next_word() == "r" || next_word() == "R";
  const std::string_view opening = rest().substr(raw ? 1 : 0);
  if (!opening.starts_with('"') && !opening.starts_with('\'')) return std::nullopt;
  const bool triple = opening.starts_with(std::string(3, opening[0]));
  const std::string_view quote = opening.substr(0, triple ? 3 : 1);

  std::string text;
  std::size_t at = offset_ + (raw ? 1 : 0) + quote.size();
  while (!source_.substr(at).starts_with(quote)) {
    if (at == source_.size() || (!triple && (source_[at] == '\n' || source_[at] == '\r'))) {
      fail(offset_, "a string is not closed");
    }
    if (source_[at] == '\\' && !raw) {
      at += read_escape(at, text);
    } else {
      text += source_[at++];
    }
  }
  advance(at + quote.size() - offset_);
  return text;
}

std::size_t Lexer::read_escape(std::size_t at, std::string& out) const {
  constexpr std::string_view letters = "abfnrtv\\?\"'`";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\?\"'`";
  const char letter = at + 1 < source_.size() ? source_[at + 1] : '\0';
  if (const std::size_t found = letters.find(letter); found != std::string_view::npos) {
    out += meanings[found];
    return 2;
  }
  const bool octal = letter >= '0' && letter <= '3';
  const std::size_t length = letter == 'U' ? 10 : (letter == 'u' ? 6 : 4);
  const bool known = octal || letter == 'x' || letter == 'X' || length > 4;
  const std::string_view escape = source_.substr(at, length);
  const auto code = known && escape.size() == length
                        ? whole_number(escape.substr(octal ? 1 : 2), octal ? 8 : 16)
                        : std::nullopt;
  if (!code || *code > 0x10FFFF || (*code >= 0xD800 && *code <= 0xDFFF)) {
    fail(at, "bad escape; to keep a backslash, use a raw string such as r'\\d'");
  }
  char bytes[4];
  out.append(bytes, text::encode(char32_t(*code), bytes));
  return length;
}

void Lexer::fail(std::size_t offset, const std::string& problem) const {
  const Position position = position_in(source_, offset);
  const std::string line = position.line > 1 ? "line " + std::to_string(position.line) + ", " : "";
  throw RuleError(line + "column " + std::to_string(position.column) + ": " + problem);
}

void Lexer::fail_expecting(const std::string& wanted) const {
  const std::string_view found =
      next_word().empty() ? text::first_code_points(rest(), 1) : next_word();
  fail(offset_, "expected " + wanted + ", not " + (at_end() ? "the end" : json::quoted(found)));
}

}  // namespace holdform::rules
