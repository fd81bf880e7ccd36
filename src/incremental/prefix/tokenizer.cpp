#include "prefix/tokenizer.hpp"

#include <algorithm>
#include <array>

#include "json/scan.hpp"
#include "recover/latex.hpp"
#include "recover/phrases.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/ascii.hpp"
#include "text/utf8.hpp"

namespace holdform::prefix {

using json::Fault;
using recover::npos;
using Kind = Token::Kind;

namespace {

/// Whether `text` is a \uXXXX that is not whole yet.
bool begins_unicode_escape(std::string_view text) {
  return text.size() < 6 && std::string_view("\\u").starts_with(text.substr(0, 2)) &&
         recover::skip(text, 2, text::is_hex) >= text.size();
}

std::string_view spelling_of(const recover::Literal& literal) {
  if (literal.type == json::Type::null) return "null";
  return literal.truth ? "true" : "false";
}

}  // namespace

std::optional<Token> Tokenizer::next(std::string_view text) {
  text_ = text;
  if (expected_ == Expected::nothing || !has(1)) return std::nullopt;
  const Next token = expected_ == Expected::string     ? string()
                     : expected_ == Expected::number   ? number()
                     : expected_ == Expected::bare_key ? bare_key()
                                                       : after_trivia();
  if (!token) return token;
  just_opened_ = token->kind == Kind::open;
  if (token->kind == Kind::literal_ahead) return token;
  last_ = token->kind;
  token_end_ = at_;
  first_comment_ = npos;
  passed_line_ = false;
  return token;
}

std::string Tokenizer::closing_marks() const {
  std::string marks(expected_ == Expected::string ? quotes_.close : "");
  for (std::size_t depth = steps_.size(); depth-- > 0;) {
    marks.append(doubled_[depth] ? 2 : 1, steps_[depth].in_object ? '}' : ']');
  }
  return marks;
}

Tokenizer::Next Tokenizer::after_trivia() {
  for (;;) {
    if (comment_) {
      if (const Next fault = pass_comment(); fault || comment_) return fault;
    }
    for (; text::is_space(peek()); ++at_) passed_line_ |= peek() == '\n';
    if (!has(1) || recover::ends_inside_character(text_, at_)) return std::nullopt;
    if (strict_) break;
    if (peek() == '<' && recover::may_become_quote_token(text_, at_)) return std::nullopt;
    if (recover::is_among(peek(), "/.\\") && !has(2)) return std::nullopt;
    if (const std::size_t length = recover::other_space_at(text_, at_)) {
      at_ += length;
      continue;
    }
    if (!recover::starts_comment(text_, at_)) break;
    const bool after_quote =
        last_ == Kind::string_end || (last_ == Kind::key_end && !quotes_.close.empty());
    if (after_quote && at_ == token_end_) return fail(recover::faults::inner_quote);
    first_comment_ = std::min(first_comment_, at_);
    comment_ = {at_};
  }
  if (expected_ == Expected::value) return value();
  if (expected_ == Expected::entry) return entry();
  if (expected_ == Expected::separator) return separator();
  return mark() == ':' ? take_mark(Kind::colon, Expected::value) : fail(Fault::expected_colon);
}

Tokenizer::Next Tokenizer::pass_comment() {
  const std::size_t end = comment_->end_in(text_);
  if (end == npos) return std::nullopt;
  const std::string_view comment = text_.substr(at_, end - at_);
  if (recover::stands_for_omitted_items(comment, !steps_.empty() && !steps_.back().in_object)) {
    return fail(recover::faults::omitted_items);
  }
  passed_line_ |= comment.find('\n') != npos;
  comment_.reset();
  at_ = end;
  return std::nullopt;
}

Tokenizer::Next Tokenizer::value() {
  const char first = mark();
  if (recover::is_opener(first)) {
    if (steps_.size() == json::max_depth) return fail(describe(Fault::too_deep), Kind::limit);
    steps_.push_back({.in_object = first == '{'});
    doubled_.push_back(false);
    return take_mark(Kind::open, Expected::entry);
  }
  if (const auto quotes = recover::quotes_at(text_, at_)) {
    return begin_string(*quotes, Kind::string_begin);
  }
  if (recover::starts_number(text_, at_)) {
    number_begin_ = at_;
    return take(Kind::number_begin, 0, Expected::number);
  }
  return literal();
}

Tokenizer::Next Tokenizer::entry() {
  const bool in_object = steps_.back().in_object;
  if (!strict_ && last_ == Kind::open && at_ == token_end_ && !doubled_.back() &&
      recover::has_at(text_, at_ - 1, "{{")) {
    doubled_.back() = true;
    ++at_;
    return after_trivia();
  }
  if (mark() != (in_object ? '}' : ']')) return in_object ? key() : value();
  if (last_ == Kind::comma && strict_) {
    return fail(in_object ? Fault::expected_key : Fault::expected_value);
  }
  if (last_ == Kind::open && first_comment_ != npos &&
      !recover::says_nothing_is_there(text_.substr(first_comment_, at_ - first_comment_))) {
    at_ = first_comment_;
    return fail(recover::faults::omitted_items);
  }
  return close();
}

Tokenizer::Next Tokenizer::separator() {
  Step& step = steps_.back();
  if (mark() == (step.in_object ? '}' : ']')) return close();
  if (mark() == ',' && peek() != ',') {
    const bool digits_go_on = recover::skip(text_, at_ + 3, text::is_digit) == text_.size();
    if (digits_go_on && !has(recover::digit_group_bytes)) return std::nullopt;
    if (recover::may_group_digits(text_, at_)) return fail(recover::faults::comma_in_number);
  }
  const recover::AfterValue after{.in_object = step.in_object,
                                  .was_string = last_ == Kind::string_end,
                                  .was_container = last_ == Kind::close,
                                  .new_line = passed_line_};
  if (mark() == ',' || (!strict_ && recover::lacks_only_comma(text_, at_, after))) {
    ++step.index;
    return mark() == ',' ? take_mark(Kind::comma, Expected::entry)
                         : take(Kind::comma, 0, Expected::entry);
  }
  return fail(recover::separator_fault(text_, at_, after));
}

Tokenizer::Next Tokenizer::close() {
  std::size_t length = recover::mark_length(text_, at_);
  if (doubled_.back()) {
    if (!has(length + 1)) return std::nullopt;
    if (peek(length++) != '}') return fail(recover::faults::lone_brace);
  }
  const bool in_object = steps_.back().in_object;
  steps_.pop_back();
  doubled_.pop_back();
  Token token = end_value(Kind::close, length);
  token.text = in_object ? "}" : "]";
  return token;
}

Tokenizer::Next Tokenizer::key() {
  steps_.back().key.clear();
  is_key_ = true;
  if (const auto quotes = recover::quotes_at(text_, at_)) {
    return begin_string(*quotes, Kind::key_begin);
  }
  if (strict_ || recover::key_character(text_, at_) == 0) {
    return fail(recover::key_fault(text_, at_));
  }
  if (recover::continues_number(text_, at_)) return fail(recover::faults::comma_in_number);
  quotes_ = {};
  return take(Kind::key_begin, 0, Expected::bare_key);
}

Tokenizer::Next Tokenizer::bare_key() {
  std::size_t end = at_;
  while (const std::size_t length = recover::key_character(text_, end)) end += length;
  if (end > at_) return content(end - at_, text_.substr(at_, end - at_));
  if (recover::ends_inside_character(text_, at_)) return std::nullopt;
  is_key_ = false;
  return take(Kind::key_end, 0, Expected::colon);
}

Tokenizer::Next Tokenizer::number() {
  const auto may_follow = [&](std::size_t at) {
    const char c = text::to_lower(text_[at]);
    if (c == '-' || c == '+') return at == number_begin_ || text::to_lower(text_[at - 1]) == 'e';
    return text::is_digit(c) || c == '.' || c == 'e';
  };
  std::size_t end = at_;
  while (end < text_.size() && may_follow(end)) ++end;
  if (end > at_) return take(Kind::number_part, end - at_, Expected::number);

  const char* const stop = text_.data() + at_;
  const json::NumberToken token = json::scan_number(
      text_.data() + number_begin_, [&](const char* at) { return at < stop ? *at : '\0'; });
  if (token.fault == Fault::huge_exponent) return fail(describe(*token.fault), Kind::limit);
  if (token.fault || token.end != stop) return fail(Fault::bad_number);
  return end_value(Kind::number_end, 0);
}

Tokenizer::Next Tokenizer::literal() {
  const std::string_view word =
      recover::bare_word_at(text_.substr(0, at_ + recover::longest_word + 1), at_);
  for (const recover::Literal& known : recover::literals) {
    if (strict_ && known.word != spelling_of(known)) continue;
    if (word == known.word) {
      Token token = end_value(Kind::literal, word.size());
      token.text = spelling_of(known);
      return token;
    }
    if (!has(word.size() + 1) && known.word.starts_with(word)) {
      return Token{Kind::literal_ahead, at_, spelling_of(known)};
    }
  }
  return fail(recover::value_fault(text_, at_, word));
}

Tokenizer::Next Tokenizer::begin_string(const recover::Quotes& quotes, Token::Kind kind) {
  if (strict_ && quotes.open != "\"") {
    return fail(is_key_ ? json::Fault::expected_key : json::Fault::expected_value);
  }
  quotes_ = quotes;
  return take(kind, quotes.open.size(), Expected::string);
}

Tokenizer::Next Tokenizer::string() {
  const char* const run = text_.data() + at_;
  const char* const last = text_.data() + text_.size();
  const char* const end =
      quotes_.are_raw()
          ? std::find_if(run, last, [](char c) { return c == '<' || (c & 0x80) != 0; })
          : json::find_special(run, last, quotes_.stop());
  if (end != run) return content(std::size_t(end - run), {run, end});
  if (recover::has_at(text_, at_, quotes_.close)) {
    if (!is_key_) return end_value(Token::Kind::string_end, quotes_.close.size());
    is_key_ = false;
    return take(Token::Kind::key_end, quotes_.close.size(), Expected::colon);
  }
  if (peek() == '<') {
    return recover::may_become_quote_token(text_, at_) ? std::nullopt : content(1, {run, 1});
  }
  if (peek() == '\\') return quotes_.are_escaped() ? twice_escaped() : escape();
  if (peek() == '"') {
    return quotes_.are_escaped() ? fail(recover::faults::two_kinds_of_quotes) : straight_quote();
  }
  if (static_cast<unsigned char>(peek()) < ' ') {
    if (strict_) return fail(json::Fault::control_character);
    return recover::leaves_key_open(peek(), is_key_) ? fail(recover::faults::open_key)
                                                     : content(1, {run, 1});
  }
  if (recover::ends_inside_character(text_, at_)) return std::nullopt;
  if (recover::has_at(text_, at_, quotes_.open)) return fail(recover::faults::two_kinds_of_quotes);
  const std::size_t length = text::sequence_length(text_.substr(at_));
  return length == 0 ? fail(json::Fault::bad_utf8) : content(length, {run, length});
}

Tokenizer::Next Tokenizer::straight_quote() {
  spaces_end_ = recover::skip_space(text_, std::max(spaces_end_, at_ + 1));
  if (spaces_end_ == text_.size() || recover::ends_inside_character(text_, spaces_end_)) {
    return std::nullopt;
  }
  return recover::may_end_curly_string(recover::mark_at(text_, spaces_end_))
             ? fail(recover::faults::two_kinds_of_quotes)
             : content(1, "\"");
}

Tokenizer::Next Tokenizer::escape() {
  if (!has(2)) return std::nullopt;
  const char letter = peek(1);
  if (letter == 'u') return unicode_escape();
  const char meaning = json::simple_escape(letter);
  if (strict_) return meaning == 0 ? fail(json::Fault::bad_escape) : content(2, {&meaning, 1});
  if (letter == '\\' && !has(3)) return std::nullopt;
  if (recover::is_control_escape(text_, at_)) return control_escape(meaning);
  if (letter == '"' || letter == quotes_.stop()) return content(2, {&letter, 1});
  if (letter == '\\') return content(2, "\\", !text::is_space(peek(2)));
  // These keep their backslash if others turn out to be unescaped.
  if (recover::is_among(letter, "/'_")) return content(2, {&letter, 1}, false);
  leaves_unescaped_ = true;
  return content(1, "\\");
}

Tokenizer::Next Tokenizer::twice_escaped() {
  if (!has(2) || (peek(1) == '\\' && !has(3))) return std::nullopt;
  std::size_t length = recover::twice_escaped_length(text_, at_);
  if (!has(length)) return std::nullopt;
  // A control character, or one of several bytes, has checks of its own.
  if (static_cast<signed char>(peek(length - 1)) < ' ') --length;
  return content(length, text_.substr(at_, length), false);
}

/// An escape that recovery may refuse, as in a path, is no concern here: either reading will do.
Tokenizer::Next Tokenizer::control_escape(char meaning) {
  const std::string_view near = text_.substr(0, at_ + recover::longest_command + 2);
  const std::size_t end = recover::skip(near, at_ + 1, text::is_letter);
  if (end == text_.size()) return std::nullopt;
  const recover::Spelling spelling = recover::spelling_at(text_, at_);
  if (spelling <= recover::Spelling::letter) return content(2, {&meaning, 1}, meaning != '\b');
  leaves_unescaped_ |= spelling == recover::Spelling::unmistakable;
  return content(end - at_, text_.substr(at_, end - at_), false);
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
  Token token = take(certain ? part : Token::Kind::uncertain_escape, length, expected_);
  if (token.text != meaning) token.text = unescaped_ = meaning;
  if (is_key_) steps_.back().key += meaning;
  return token;
}

Token Tokenizer::take(Kind kind, std::size_t length, Expected then) {
  const Token token{kind, at_, text_.substr(at_, length)};
  at_ += length;
  expected_ = then;
  return token;
}

/// The token has the ASCII form of the mark.
Token Tokenizer::take_mark(Kind kind, Expected then) {
  constexpr std::string_view marks = "{[,:";
  const std::string_view plain = marks.substr(marks.find(mark()), 1);
  Token token = take(kind, recover::mark_length(text_, at_), then);
  token.text = plain;
  return token;
}

Token Tokenizer::end_value(Kind kind, std::size_t length) {
  return take(kind, length, steps_.empty() ? Expected::nothing : Expected::separator);
}

Token Tokenizer::fail(std::string_view fault, Kind kind) {
  expected_ = Expected::nothing;
  return {kind, at_, fault};
}

}  // namespace holdform::prefix
