// What each backslash in one string means. docs/check/recovery.md gives the rules in words.
//
// An escape is what JSON says, until the value shows that the model did not double its backslashes:
// by an escape that JSON does not have, or by one that can only be a LaTeX command. From then on
// some escapes stand for themselves, and some have two readings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace holdform::recover {

enum class Backslash : std::uint8_t {
  as_json,
  needless,       // \' and \_, which stand for their second character.
  invalid,        // It stands for itself, as in \d.
  latex_command,  // It stands for itself, as in \frac.
  row_break,      // Both of \\ stand for themselves.
  suspect,        // Legal JSON, but very likely part of a formula, a pattern or a path.
  ambiguous,      // It has two readings, as other backslashes are unescaped.
};

/// Whether the escape at `backslash` may be anything but `as_json` in text that is legal JSON. It
/// is cheap, and never wrongly false.
[[nodiscard]] bool may_be_doubted(std::string_view json_text, std::size_t backslash);

class StringBackslashes {
 public:
  /// `body` is all that stands between the quotes.
  explicit StringBackslashes(std::string_view body) : body_(body) {}

  /// `unescaped` says that the value is known to leave backslashes unescaped.
  [[nodiscard]] Backslash meaning_at(std::size_t at, bool unescaped);

 private:
  /// What the whole string shows, of backslashes that are not doubled.
  struct Signs {
    bool has_invalid_escape = false;
    /// A class such as \d, or a \begin{: in both a pattern and a matrix, \\ is common.
    bool may_hold_pairs = false;
    /// A class such as \\d, which makes the string a pattern.
    bool has_doubled_class = false;
    /// Whether a \\[ opens a display, which a \\] may then close.
    bool opens_display = false;
    /// The last \b that stands where a word ends; 0 if none does.
    std::size_t last_boundary = 0;
  };

  [[nodiscard]] Backslash control_escape(std::size_t at, bool unescaped);
  [[nodiscard]] Backslash pair(std::size_t at);
  [[nodiscard]] bool opens_word(std::size_t at);
  [[nodiscard]] bool is_like_boundary(std::size_t at);
  [[nodiscard]] const Signs& signs();

  std::string_view body_;
  std::optional<Signs> signs_;
};

}  // namespace holdform::recover
