#include "recover/backslashes.hpp"

#include "json/lexical.hpp"
#include "recover/latex.hpp"
#include "recover/paths.hpp"
#include "recover/text.hpp"

namespace holdform::recover {

bool may_be_doubted(std::string_view json_text, std::size_t backslash) {
  if (byte_at(json_text, backslash + 1) == 'b') return true;
  return text::is_lower(byte_at(json_text, backslash + 2)) &&
         is_control_escape(json_text, backslash) &&
         (spelling_at(json_text, backslash) != Spelling::no_command ||
          begins_legal_path(json_text, backslash));
}

Backslash StringBackslashes::meaning_at(std::size_t at, bool unescaped) {
  using enum Backslash;
  if (is_control_escape(body_, at)) return control_escape(at, unescaped);
  switch (byte_at(body_, at + 1)) {
    case '"': return as_json;
    case '\\': return unescaped ? pair(at) : as_json;
    case '/': return unescaped && signs().has_invalid_escape ? invalid : as_json;
    case '\'': return unescaped ? invalid : needless;
    case '_': {
      const std::size_t dots = skip_back(body_, at, [](char c) { return c == '.'; });
      const bool begins_path = follows_drive(body_, at) || (dots == 0 && at > 0);
      return unescaped || begins_path ? invalid : needless;
    }
    default:
      if (!json::read_unicode_escape(body_.substr(at))) return invalid;
      return unescaped && in_path(body_, at) == InPath::yes ? ambiguous : as_json;
  }
}

Backslash StringBackslashes::control_escape(std::size_t at, bool unescaped) {
  using enum Backslash;
  if (!unescaped && begins_legal_path(body_, at)) return suspect;
  const InPath path = unescaped ? in_path(body_, at) : InPath::no;
  if (path == InPath::yes) return ambiguous;
  const Command command = command_at(body_, at, unescaped);
  if (command == Command::certain) return latex_command;

  const bool is_b = body_[at + 1] == 'b';
  if (!unescaped)
    return command == Command::suspect || (is_b && is_like_boundary(at)) ? suspect : as_json;
  const bool before_word = text::is_lower(byte_at(body_, at + 2));
  if (is_b && opens_word(at)) return invalid;
  if (before_word || path == InPath::maybe) return ambiguous;
  return is_b ? invalid : as_json;
}

/// A model that leaves some backslashes unescaped often doubles others, so \\ is mostly one.
Backslash StringBackslashes::pair(std::size_t at) {
  using enum Backslash;
  const char previous = byte_at(body_, at - 1);
  const char next = byte_at(body_, at + 2);
  if (previous == '\\' || has_at(body_, at + 2, "\\\\")) {
    return signs().may_hold_pairs && !text::is_space(next) && next != '\\' ? ambiguous : as_json;
  }
  if (text::is_space(next)) return row_break;

  const std::size_t name_end =
      skip(body_, at + 2, [](char c) { return is_word(c) || is_among(c, ".-?$"); });
  const bool may_name_server = (at == 0 || is_among(previous, " \"'")) &&
                               byte_at(body_, name_end) == '\\' &&
                               is_word(byte_at(body_, name_end + 1));
  const bool may_be_literal = text::is_digit(next) || is_among(next, "-/:") ||
                              (next == ']' && !signs().opens_display) ||
                              (next == '\\' && byte_at(body_, at + 3) != '"');
  return may_name_server || may_be_literal || signs().may_hold_pairs ? ambiguous : as_json;
}

/// Whether the \b at `at` is the first of two around a word. A backspace follows what it rubs out.
bool StringBackslashes::opens_word(std::size_t at) {
  const char previous = byte_at(body_, at - 1);
  const char next = byte_at(body_, at + 2);
  return (at == 0 || is_among(previous, " ()|^/'\":=")) && next != previous &&
         (is_word(next) || is_among(next, "([") || has_at(body_, at + 2, "\\\\")) &&
         signs().last_boundary > at;
}

/// Whether the \b at `at` is more likely part of a pattern than a backspace, in legal JSON.
bool StringBackslashes::is_like_boundary(std::size_t at) {
  const bool rubs_out_nothing = at == 0 && skip(body_, 2, is_letter) > 3;
  return rubs_out_nothing || opens_word(at) || signs().has_doubled_class;
}

const StringBackslashes::Signs& StringBackslashes::signs() {
  if (signs_) return *signs_;
  Signs& signs = signs_.emplace(Signs{});
  for (std::size_t at = body_.find('\\'); at != npos; at = body_.find('\\', at + 2)) {
    const char letter = byte_at(body_, at + 1);
    const char next = byte_at(body_, at + 2);
    signs.has_invalid_escape |= json::simple_escape(letter) == 0 && letter != 'u';
    signs.may_hold_pairs |=
        (is_among(letter, "dswDSW") && !is_letter(next)) || has_at(body_, at, "\\begin{");
    signs.has_doubled_class |=
        letter == '\\' && is_among(next, "dsw") && !is_letter(byte_at(body_, at + 3));
    signs.opens_display |= letter == '\\' && next == '[';
    const char previous = byte_at(body_, at - 1);
    const bool is_in_run = has_at(body_, at + 2, "\\b") || has_at(body_, at - 2, "\\b");
    if (letter == 'b' && !is_word(next) && next != previous && !is_in_run &&
        (is_word(previous) || is_among(previous, ")]}+*?"))) {
      signs.last_boundary = at;
    }
  }
  return signs;
}

}  // namespace holdform::recover
