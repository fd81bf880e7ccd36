#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "regex/syntax.hpp"

namespace holdform::regex {

/// A cursor in a pattern, and the readers for all that stands for a single character.
class Scanner {
 public:
  Scanner(std::string_view source, Flavour flavour) : source_(source), flavour_(flavour) {}

  [[nodiscard]] bool tolerant() const { return flavour_ == Flavour::tolerant; }
  [[nodiscard]] bool at_end() const { return offset_ == source_.size(); }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::string_view rest() const { return source_.substr(offset_); }
  [[nodiscard]] bool next_is_one_of(std::string_view characters) const {
    return !at_end() && characters.find(source_[offset_]) != std::string_view::npos;
  }
  bool take(std::string_view text) {
    if (!rest().starts_with(text)) return false;
    offset_ += text.size();
    return true;
  }
  char32_t take_code_point();
  /// Saturates below `unbounded`.
  std::optional<std::uint32_t> take_number(std::uint32_t base, std::size_t min_digits = 1,
                                           std::size_t max_digits = std::string_view::npos);
  /// Reads a group's or property's name, and its terminator.
  std::string_view take_name(std::string_view terminator);
  /// Reads a literal, an escape or a bracketed class.
  CodeSet take_set(bool ignore_case);

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  CodeSet take_class(bool ignore_case);
  /// Returns a single character, or else adds what an escape such as `\d` stands for to `set`.
  std::optional<char32_t> take_member(CodeSet& set, bool ignore_case);
  bool take_property(CodeSet& set);
  char32_t take_character_escape();
  std::optional<char32_t> take_hex_escape(std::size_t digits);

  std::string_view source_;
  Flavour flavour_;
  std::size_t offset_ = 0;
};

[[nodiscard]] Ranges all_but_line_ends();

}  // namespace holdform::regex
