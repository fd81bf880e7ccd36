// Strings, under the rules of recover::StringReader. Where that reader would look at the rest of
// the response to choose between two readings, this one gives a `doubt`.
#include <array>
#include <cctype>

#include "prefix/tokenizer.hpp"
#include "recover/latex.hpp"
#include "recover/words.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::prefix {

namespace {

/// Whether `text` is a \uXXXX that is not whole yet.
bool begins_unicode_escape(std::string_view text) {
  const auto is_hex = [](char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; };
  return text.size() < 6 && std::string_view("\\u").starts_with(text.substr(0, 2)) &&
         recover::skip(text, 2, is_hex) >= text.size();
}

}  // namespace

Tokenizer::Next Tokenizer::begin_string(const recover::Quotes& quotes, Token::Kind kind) {
  if (strict_ && quotes.open != "\"") {
    return fail(is_key_ ? json::Fault::expected_key : json::Fault::expected_value);
  }
  quotes_ = quotes;
  return take(kind, quotes.open.size(), Due::string);
}

Tokenizer::Next Tokenizer::string() {
  const char* const run = text_.data() + at_;
  const char stop = quotes_.close == "'" ? '\'' : '"';
  if (const char* const end = json::find_special(run, text_.data() + text_.size(), stop);
      end != run) {
    return content(std::size_t(end - run), {run, end});
  }
  if (recover::has_at(text_, at_, quotes_.close)) {
    if (!is_key_) return end_value(Token::Kind::string_end, quotes_.close.size());
    is_key_ = false;
    return take(Token::Kind::key_end, quotes_.close.size(), Due::colon);
  }
  if (peek() == '\\') return escape();
  if (peek() == '"') return straight_quote();
  if (static_cast<unsigned char>(peek()) < ' ') {
    if (strict_) return fail(json::Fault::control_character);
    return is_key_ && peek() == '\n' ? fail(recover::faults::open_key) : content(1, {run, 1});
  }
  if (recover::ends_inside_character(text_, at_)) return std::nullopt;
  if (recover::has_at(text_, at_, quotes_.open)) return fail(recover::faults::two_kinds_of_quotes);
  const std::size_t length = text::sequence_length(text_.substr(at_));
  return length == 0 ? fail(json::Fault::bad_utf8) : content(length, {run, length});
}

Tokenizer::Next Tokenizer::straight_quote() {
  spaces_end_ = recover::skip_space(text_, std::max(spaces_end_, at_ + 1));
  if (spaces_end_ == text_.size()) return std::nullopt;
  const char next = text_[spaces_end_];
  return next == ',' || next == ':' || recover::is_closer(next)
             ? fail(recover::faults::two_kinds_of_quotes)
             : content(1, "\"");
}

Tokenizer::Next Tokenizer::escape() {
  if (!has(2)) return std::nullopt;
  const char letter = peek(1);
  if (letter == 'u') return unicode_escape();
  const char meaning = json::simple_escape(letter);
  if (strict_) return meaning == 0 ? fail(json::Fault::bad_escape) : content(2, {&meaning, 1});
  if (meaning != 0 && meaning < ' ') return control_escape(meaning);
  if (letter == '\\') {
    // Before white space it may be a LaTeX row break, which keeps both backslashes.
    return has(3) ? content(2, "\\", !text::is_space(peek(2))) : std::nullopt;
  }
  if (meaning != 0 || letter == '\'' || letter == '_') return content(2, {&letter, 1});
  return content(1, "\\");
}

Tokenizer::Next Tokenizer::control_escape(char meaning) {
  const std::string_view near = text_.substr(0, at_ + recover::longest_command + 2);
  const std::size_t end = recover::skip(near, at_ + 1, text::is_letter);
  // Up to two bytes after the word say whether it is a command.
  const bool is_word = end > at_ + 2;
  if (end == text_.size() || (is_word && end + 1 == text_.size() && text_[end] == ' ')) {
    return std::nullopt;
  }
  const recover::Command command = recover::command_at(text_, at_);
  // Otherwise valid JSON is searched for commands only if some escape has a lower-case letter next.
  if (command == recover::Command::certain && text::is_lower(peek(2))) return content(1, "\\");
  return content(2, {&meaning, 1}, command < recover::Command::doubtful);
}

Tokenizer::Next Tokenizer::unicode_escape() {
  const std::string_view rest = text_.substr(at_);
  if (begins_unicode_escape(rest)) return std::nullopt;
  const auto escape = json::read_unicode_escape(rest);
  if (!escape) return strict_ ? fail(json::Fault::bad_escape) : content(1, "\\");
  const bool is_first_half = escape->code_point >= 0xD800 && escape->code_point < 0xDC00;
  if (is_first_half && begins_unicode_escape(rest.substr(escape->length))) return std::nullopt;
  std::array<char, 4> bytes{};
  return content(escape->length, {bytes.data(), text::encode(escape->code_point, bytes.data())});
}

Tokenizer::Next Tokenizer::content(std::size_t length, std::string_view meaning, bool certain) {
  const Token::Kind part = is_key_ ? Token::Kind::key_part : Token::Kind::string_part;
  Token token = take(certain ? part : Token::Kind::doubt, length, due_);
  if (token.text != meaning) token.text = unescaped_ = meaning;
  if (is_key_) steps_.back().key += meaning;
  return token;
}

}  // namespace holdform::prefix
