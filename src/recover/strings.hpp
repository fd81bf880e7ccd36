// Reading one string, in any quotes, under the rules for backslashes in docs/recovery.md.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "recover/slip.hpp"

namespace holdform::recover {

struct Quotes {
  std::string_view open;
  std::string_view close;
};

/// The quotes that open a string at `at`, if any do.
[[nodiscard]] std::optional<Quotes> quotes_at(std::string_view text, std::size_t at);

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
  StringReader(std::string_view text, bool unescaped, SlipLog& slips, std::string& buffer)
      : text_(text), unescaped_(unescaped), slips_(slips), buffer_(buffer) {}

  [[nodiscard]] StringToken read(std::size_t begin, Quotes quotes, bool is_key);

  /// Whether a string so far showed that the response leaves backslashes unescaped.
  [[nodiscard]] bool found_unescaped() const { return found_unescaped_; }

 private:
  [[nodiscard]] std::string_view read_non_ascii();
  void read_escape();
  void read_control_escape(char meaning);
  void keep_backslash(SlipKind kind, std::size_t length);
  [[nodiscard]] bool between_dollars();

  std::string_view text_;
  bool unescaped_;
  bool found_unescaped_ = false;
  SlipLog& slips_;
  std::string& buffer_;

  std::size_t begin_ = 0;
  std::size_t at_ = 0;
  Quotes quotes_;
  std::optional<Span> maths_;  // From the string's first $ to its last, once looked for.
};

}  // namespace holdform::recover
