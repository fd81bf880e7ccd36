#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace holdform::rules {

/// A cursor in a rule, always at the start of a token. Bad tokens throw RuleError.
class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) { advance(0); }

  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] bool at_end() const { return offset_ == source_.size(); }
  /// The tokens taken from `begin` on.
  [[nodiscard]] std::string_view since(std::size_t begin) const {
    return source_.substr(begin, taken_ - begin);
  }

  /// Takes punctuation or a whole word, if it comes next.
  bool take(std::string_view token);
  void expect(std::string_view token);
  /// Empty if no name comes next.
  std::string_view take_name();
  /// Gives the number as JSON spells it.
  std::optional<std::string> take_number();
  std::optional<std::string> take_string();

  [[noreturn]] void fail(std::size_t offset, const std::string& problem) const;
  /// Says that `wanted` should stand where the next token does.
  [[noreturn]] void fail_expecting(const std::string& wanted) const;

 private:
  [[nodiscard]] std::string_view rest() const { return source_.substr(offset_); }
  [[nodiscard]] std::string_view next_word() const;
  void advance(std::size_t bytes);
  std::string take_hexadecimal();
  /// Appends what the escape at `at` stands for, and returns its length.
  std::size_t read_escape(std::size_t at, std::string& out) const;

  std::string_view source_;
  std::size_t offset_ = 0;
  std::size_t taken_ = 0;  // The end of the last token.
};

}  // namespace holdform::rules
