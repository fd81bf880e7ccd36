#include "prefix/tokenizer.hpp"

#include "recover/phrases.hpp"
#include "recover/words.hpp"
#include "text/ascii.hpp"

namespace holdform::prefix {

using json::Fault;
using recover::npos;
using Kind = Token::Kind;

namespace {

/// "-Infinity"
constexpr std::size_t longest_word = 9;

std::string_view spelling_of(const recover::Literal& literal) {
  if (literal.type == json::Type::null) return "null";
  return literal.truth ? "true" : "false";
}

}  // namespace

std::size_t OpenComment::end_in(std::string_view text) {
  if (text[begin + 1] == '/') {
    searched = recover::skip(text, searched, [](char c) { return c != '\n' && c != '\r'; });
    return searched < text.size() ? searched : npos;
  }
  const std::size_t close = text.find("*/", searched);
  searched = std::max(searched, text.size() - 1);
  return close == npos ? npos : close + 2;
}

std::optional<Token> Tokenizer::next(std::string_view text) {
  text_ = text;
  if (due_ == Due::nothing || !has(1)) return std::nullopt;
  const Next token = due_ == Due::string     ? string()
                     : due_ == Due::number   ? number()
                     : due_ == Due::bare_key ? bare_key()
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
  std::string marks(due_ == Due::string ? quotes_.close : "");
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    marks += step->in_object ? '}' : ']';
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
    if (strict_ || (peek() != '/' && peek() != '.')) break;
    if (!has(2)) return std::nullopt;
    if (peek() != '/' || (peek(1) != '/' && peek(1) != '*')) break;
    const bool after_quote =
        last_ == Kind::string_end || (last_ == Kind::key_end && !quotes_.close.empty());
    if (after_quote && at_ == token_end_) return fail(recover::faults::inner_quote);
    first_comment_ = std::min(first_comment_, at_);
    comment_ = {at_};
  }
  if (due_ == Due::value) return value();
  if (due_ == Due::entry) return entry();
  if (due_ == Due::separator) return separator();
  return peek() == ':' ? take(Kind::colon, 1, Due::value) : fail(Fault::expected_colon);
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
  const char first = peek();
  if (recover::is_opener(first)) {
    if (steps_.size() == json::max_depth) return fail(describe(Fault::too_deep), Kind::limit);
    steps_.push_back({.in_object = first == '{'});
    return take(Kind::open, 1, Due::entry);
  }
  if (const auto quotes = recover::quotes_at(text_, at_)) {
    return begin_string(*quotes, Kind::string_begin);
  }
  if (text::is_digit(first) || (first == '-' && !text::is_letter(peek(1)))) {
    number_begin_ = at_;
    return take(Kind::number_begin, 0, Due::number);
  }
  return literal();
}

Tokenizer::Next Tokenizer::entry() {
  const bool in_object = steps_.back().in_object;
  if (peek() != (in_object ? '}' : ']')) return in_object ? key() : value();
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
  if (peek() == (step.in_object ? '}' : ']')) return close();
  const bool next_is_plain =
      step.in_object ? recover::quotes_at(text_, at_) || recover::key_character(text_, at_) > 0
                     : last_ == Kind::close && recover::is_opener(peek());
  if (peek() == ',' || (!strict_ && passed_line_ && next_is_plain)) {
    ++step.index;
    return take(Kind::comma, peek() == ',' ? 1 : 0, Due::entry);
  }
  if (recover::is_ellipsis_at(text_, at_)) return fail(recover::faults::placeholder);
  if (last_ == Kind::string_end && !passed_line_ && !recover::is_closer(peek())) {
    return fail(recover::faults::inner_quote);
  }
  return recover::is_operator(peek()) ? fail(recover::faults::arithmetic)
                                      : fail(Fault::expected_comma);
}

Tokenizer::Next Tokenizer::close() {
  steps_.pop_back();
  return end_value(Kind::close, 1);
}

Tokenizer::Next Tokenizer::key() {
  steps_.back().key.clear();
  is_key_ = true;
  if (const auto quotes = recover::quotes_at(text_, at_)) {
    return begin_string(*quotes, Kind::key_begin);
  }
  if (recover::is_ellipsis_at(text_, at_)) return fail(recover::faults::placeholder);
  if (strict_ || recover::key_character(text_, at_) == 0) return fail(Fault::expected_key);
  if (recover::continues_number(text_, at_)) return fail(recover::faults::comma_in_number);
  quotes_ = {};
  return take(Kind::key_begin, 0, Due::bare_key);
}

Tokenizer::Next Tokenizer::bare_key() {
  std::size_t end = at_;
  while (const std::size_t length = recover::key_character(text_, end)) end += length;
  if (end > at_) return content(end - at_, text_.substr(at_, end - at_));
  if (recover::ends_inside_character(text_, at_)) return std::nullopt;
  is_key_ = false;
  return take(Kind::key_end, 0, Due::colon);
}

Tokenizer::Next Tokenizer::number() {
  const auto may_follow = [&](std::size_t at) {
    const char c = text::to_lower(text_[at]);
    if (c == '-' || c == '+') return at == number_begin_ || text::to_lower(text_[at - 1]) == 'e';
    return text::is_digit(c) || c == '.' || c == 'e';
  };
  std::size_t end = at_;
  while (end < text_.size() && may_follow(end)) ++end;
  if (end > at_) return take(Kind::number_part, end - at_, Due::number);

  const char* const stop = text_.data() + at_;
  const json::NumberToken token = json::scan_number(
      text_.data() + number_begin_, [&](const char* at) { return at < stop ? *at : '\0'; });
  if (token.fault == Fault::huge_exponent) return fail(describe(*token.fault), Kind::limit);
  if (token.fault || token.end != stop) return fail(Fault::bad_number);
  return end_value(Kind::number_end, 0);
}

Tokenizer::Next Tokenizer::literal() {
  const std::size_t end = recover::skip(text_.substr(0, at_ + longest_word + 1),
                                        at_ + (peek() == '-' ? 1 : 0), text::is_word);
  const std::string_view word = text_.substr(at_, end - at_);
  for (const recover::Literal& known : recover::literals) {
    if (strict_ && known.word != spelling_of(known)) continue;
    if (word == known.word) {
      Token token = end_value(Kind::literal, word.size());
      token.text = spelling_of(known);
      return token;
    }
    if (end == text_.size() && known.word.starts_with(word)) {
      return Token{Kind::literal_ahead, at_, spelling_of(known)};
    }
  }
  if (recover::is_ellipsis_at(text_, at_)) return fail(recover::faults::placeholder);
  if (recover::names_no_number(word)) return fail(recover::faults::not_a_number);
  return word.empty() ? fail(Fault::expected_value) : fail(recover::faults::bare_word);
}

Token Tokenizer::take(Kind kind, std::size_t length, Due then) {
  const Token token{kind, at_, text_.substr(at_, length)};
  at_ += length;
  due_ = then;
  return token;
}

Token Tokenizer::end_value(Kind kind, std::size_t length) {
  return take(kind, length, steps_.empty() ? Due::nothing : Due::separator);
}

Token Tokenizer::fail(std::string_view fault, Kind kind) {
  due_ = Due::nothing;
  return {kind, at_, fault};
}

}  // namespace holdform::prefix
