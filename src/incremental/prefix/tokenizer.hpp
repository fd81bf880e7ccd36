// recover::Reader for a value that is still arriving: the same slips pass, and the same faults
// stop it. It looks only a few bytes ahead, and waits where they have not come, so its time is
// linear however the text is split.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/restorer.hpp"
#include "recover/strings.hpp"

namespace holdform::prefix {

using diagnosis::Step;

struct Token {
  enum class Kind : std::uint8_t {
    // These four begin a value, and from `literal` to `number_end` they end one.
    open,
    string_begin,
    number_begin,
    literal,
    close,
    string_end,
    number_end,
    string_part,
    number_part,
    key_begin,
    key_part,
    key_end,
    colon,
    comma,
    /// An escape that what follows may yet give another reading. It holds the likelier one.
    doubt,
    /// The text ends inside this literal, which will come again once it is whole.
    literal_ahead,
    fault,
    limit,
  };

  Kind kind;
  std::size_t begin;
  /// A bracket, an opening quote, content without its escapes, a literal as JSON spells it, or
  /// what is wrong. It lives until the next token.
  std::string_view text;

  [[nodiscard]] bool begins_value() const { return kind <= Kind::literal; }
  [[nodiscard]] bool ends_value() const {
    return kind >= Kind::literal && kind <= Kind::number_end;
  }
  [[nodiscard]] bool is_fault() const { return kind >= Kind::fault; }
};

/// Finds the end of a comment without reading any of it twice.
struct OpenComment {
  std::size_t begin;
  std::size_t searched = begin + 2;

  /// npos until it has come.
  [[nodiscard]] std::size_t end_in(std::string_view text);
};

class Tokenizer {
 public:
  /// With `strict`, every slip is a fault.
  Tokenizer(std::size_t begin, bool strict) : at_(begin), strict_(strict) {}

  /// `text` is the response so far, and only ever grows. Nothing comes after a fault or the end of
  /// the value.
  [[nodiscard]] std::optional<Token> next(std::string_view text);

  /// To the value that the last token is part of. For a key, the last step holds it so far.
  [[nodiscard]] std::span<const Step> path() const {
    return std::span(steps_).first(steps_.size() - (just_opened_ ? 1 : 0));
  }
  /// Past the last token.
  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] bool is_in_key() const { return is_key_; }
  /// The marks that would close the open string and containers.
  [[nodiscard]] std::string closing_marks() const;

 private:
  enum class Due : std::uint8_t {
    value,
    entry,  // A key or an item, or the closing bracket.
    colon,
    separator,
    string,
    number,
    bare_key,
    nothing,
  };
  using Next = std::optional<Token>;

  // tokenizer.cpp: structure.
  Next after_trivia();
  Next pass_comment();
  Next value();
  Next entry();
  Next separator();
  Next close();
  Next key();
  Next bare_key();
  Next number();
  Next literal();

  // tokenizer_strings.cpp
  Next begin_string(const recover::Quotes& quotes, Token::Kind kind);
  Next string();
  Next straight_quote();
  Next escape();
  Next control_escape(char meaning);
  Next unicode_escape();
  Next content(std::size_t length, std::string_view meaning, bool certain = true);

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return recover::byte_at(text_, at_ + ahead);
  }
  [[nodiscard]] bool has(std::size_t bytes) const { return at_ + bytes <= text_.size(); }
  Token take(Token::Kind kind, std::size_t length, Due then);
  Token end_value(Token::Kind kind, std::size_t length);
  Token fail(std::string_view fault, Token::Kind kind = Token::Kind::fault);
  Token fail(json::Fault fault) { return fail(describe(fault)); }

  std::string_view text_;
  std::size_t at_;
  bool strict_;
  Due due_ = Due::value;
  std::vector<Step> steps_;
  bool just_opened_ = false;
  bool is_key_ = false;

  // Since the last token.
  std::optional<OpenComment> comment_;
  std::size_t first_comment_ = recover::npos;
  bool passed_line_ = false;

  std::size_t token_end_ = 0;
  Token::Kind last_ = Token::Kind::colon;
  std::size_t number_begin_ = 0;
  recover::Quotes quotes_;
  /// How far the white space after a straight quote inside curly ones was read.
  std::size_t spaces_end_ = 0;
  std::string unescaped_;
};

}  // namespace holdform::prefix
