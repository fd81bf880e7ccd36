// Reading one string, in any quotes, under the rules in backslashes.hpp.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "json/scan.hpp"
#include "recover/backslashes.hpp"
#include "recover/deviation.hpp"
#include "recover/text.hpp"
#include "recover/tolerant_syntax.hpp"

namespace holdform::recover {

struct StringToken {
  /// Past the closing quote, at the fault, or at the end of a text that was cut off.
  std::size_t end = 0;
  /// Empty for a whole string.
  std::string_view fault;
  /// Lives until the next string is read.
  std::string_view content;
};

class StringReader {
 public:
  /// `unescaped` says that the response is already known to leave backslashes unescaped.
  StringReader(std::string_view text, bool unescaped, DeviationLog& deviations, std::string& buffer)
      : text_(text), unescaped_(unescaped), deviations_(deviations), buffer_(buffer) {}

  [[nodiscard]] StringToken read(std::size_t begin, const Quotes& quotes, bool is_key) {
    const char* const end = text_.data() + text_.size();
    const char* const content = text_.data() + begin + 1;
    const char* const stop = content[-1] == '"' ? json::find_special(content, end) : end;
    if (stop == end || *stop != '"') return read_slowly(begin, quotes, is_key);
    return {std::size_t(stop + 1 - text_.data()), {}, {content, stop}};
  }

  /// Whether an escape was read before a later one showed that the response leaves backslashes
  /// unescaped, and would have been read differently had that been known.
  [[nodiscard]] bool misread() const { return unescaped_ && depended_on_escaping_; }

 private:
  [[nodiscard]] StringToken read_slowly(std::size_t begin, const Quotes& quotes, bool is_key);
  [[nodiscard]] StringToken read_escaped_twice(bool is_key);
  [[nodiscard]] StringToken read_raw();
  void copy_ordinary(char quote);
  void put(char c) { buffer_[size_++] = c; }
  [[nodiscard]] std::string_view read_non_ascii();
  /// Most escapes can only mean what they do in JSON. False, and nothing read, for any other.
  [[nodiscard]] bool take_plain_escape();
  void read_escape();
  [[nodiscard]] Backslash meaning_of_backslash();
  void read_as_json();
  void keep_backslash(DeviationKind kind, std::size_t length);
  void note_at_cursor(DeviationKind kind, std::size_t length);
  [[nodiscard]] std::string_view body() const;

  std::string_view text_;
  bool unescaped_;
  bool depended_on_escaping_ = false;
  DeviationLog& deviations_;
  std::string& buffer_;

  std::size_t begin_ = 0;
  std::size_t at_ = 0;
  std::size_t size_ = 0;  // Of the content in the buffer, which has room to spare after it.
  Quotes quotes_;
  std::optional<StringBackslashes> backslashes_;  // Made only for a string that needs it.
};

}  // namespace holdform::recover
