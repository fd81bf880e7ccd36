// Cuts a value that is still arriving into tokens. It accepts and refuses what recover::Reader
// does, by the rules in recover/tolerant_syntax.hpp.
//
// It looks only a few bytes ahead, and waits where they have not come, so its time is linear
// however the text is split. For example, as `{name: 'Ad` and then `a', ok: Tr` arrive:
//
//   first piece    open  key_begin  key_part "name"  key_end  colon  string_begin  string_part "Ad"
//   second piece   string_part "a"  string_end  comma  key_begin ... colon  literal_ahead "true"
//
// Where the reader would look at the rest of the response to choose between two readings of an
// escape, this gives an `uncertain_escape`.
//
// Neither can do the other's work at its speed. In instructions, on the 733 bytes of the test
// data's speed/broken.txt (GCC -O3, callgrind):
//
//                                   whole text   in pieces of 4 bytes
//   recover::Reader                     12,500   990,000, as it must begin again each time
//   Tokenizer, building no value        32,500    71,000
//
// All of `diagnose` takes 23,300 on that text, so reading it through tokens would nearly double it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "diagnose/restorer.hpp"
#include "recover/tolerant_syntax.hpp"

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
    /// An escape that what follows may yet give another reading. It holds one of them.
    uncertain_escape,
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

class Tokenizer {
 public:
  /// With `strict`, every deviation is a fault.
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
  /// Whether an escape so far shows that the model does not double its backslashes.
  [[nodiscard]] bool leaves_backslashes_unescaped() const { return leaves_unescaped_; }
  [[nodiscard]] bool is_escaped_twice() const { return quotes_.are_escaped(); }
  /// The marks that would close the open string and containers.
  [[nodiscard]] std::string closing_marks() const;

 private:
  enum class Expected : std::uint8_t {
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

  // Structure.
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

  // Strings.
  Next begin_string(const recover::Quotes& quotes, Token::Kind kind);
  Next string();
  Next straight_quote();
  Next escape();
  Next twice_escaped();
  Next control_escape(char meaning);
  Next unicode_escape();
  Next content(std::size_t length, std::string_view meaning, bool certain = true);

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return recover::byte_at(text_, at_ + ahead);
  }
  [[nodiscard]] char mark() const { return strict_ ? peek() : recover::mark_at(text_, at_); }
  [[nodiscard]] bool has(std::size_t bytes) const { return at_ + bytes <= text_.size(); }
  Token take(Token::Kind kind, std::size_t length, Expected then);
  Token take_mark(Token::Kind kind, Expected then);
  Token end_value(Token::Kind kind, std::size_t length);
  Token fail(std::string_view fault, Token::Kind kind = Token::Kind::fault);
  Token fail(json::Fault fault) { return fail(describe(fault)); }

  std::string_view text_;
  std::size_t at_;
  bool strict_;
  Expected expected_ = Expected::value;
  std::vector<Step> steps_;
  /// For each step, whether its brace is doubled.
  std::vector<bool> doubled_;
  bool just_opened_ = false;
  bool leaves_unescaped_ = false;
  bool is_key_ = false;

  // Since the last token.
  std::optional<recover::OpenComment> comment_;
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
