#include "recover/paths.hpp"

#include "recover/latex.hpp"
#include "recover/phrase_set.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

/// Common names of folders that are no word without their first letter.
constexpr auto folder_names =
    phrases("nas", "net", "network", "new", "nginx", "node", "nodejs", "notes", "raw", "readme",
            "records", "release", "repo", "report", "reports", "repos", "research", "resources",
            "results", "root", "ruby", "target", "tasks", "temp", "templates", "test", "testing",
            "tests", "tmp", "todo", "tomcat", "tools", "training", "transfer");

bool is_in_file_name(char c) {
  return is_word(c) || (c & 0x80) != 0 || is_among(c, ".-~%");
}

/// Whether the backslash at `at` is one that JSON does not allow, before a name.
bool is_lone_separator(std::string_view body, std::size_t at) {
  return byte_at(body, at) == '\\' && byte_at(body, at - 1) != '\\' &&
         is_in_file_name(byte_at(body, at + 1)) && !is_control_escape(body, at);
}

/// What the names and separators before `backslash` show.
InPath path_before(std::string_view body, std::size_t backslash) {
  InPath found = InPath::no;
  bool has_spaces = false;
  const std::size_t first = backslash - std::min(backslash, evidence_reach);
  for (std::size_t at = backslash; at-- > first;) {
    const char c = body[at];
    if (c == '\\') {
      // An earlier line break ends the path, or else is in doubt itself.
      if (is_control_escape(body, at) && byte_at(body, at - 1) != '\\' &&
          spelling_at(body, at) == Spelling::no_command) {
        break;
      }
      if (follows_drive(body, at) && (is_in_file_name(body[at + 1]) || body[at + 1] == '\\')) {
        return InPath::yes;
      }
      const bool begins_title = is_word(byte_at(body, at - 1)) && !text::is_lower(body[at + 1]);
      if (is_lone_separator(body, at) && (!has_spaces || begins_title)) found = InPath::maybe;
    } else if (!is_in_file_name(c)) {
      if (!is_among(c, " ()&'") || (c == ' ' && byte_at(body, at - 1) == '.')) break;
      has_spaces = true;
    }
  }
  return found;
}

}  // namespace

bool follows_drive(std::string_view text, std::size_t at) {
  // A, B and most small letters are far more often labels.
  const char letter = byte_at(text, at - 2);
  return byte_at(text, at - 1) == ':' && !is_word(byte_at(text, at - 3)) &&
         ((letter >= 'C' && letter <= 'Z') || letter == 'c' || letter == 'd');
}

bool begins_legal_path(std::string_view text, std::size_t backslash) {
  if (!follows_drive(text, backslash) || !text::is_lower(byte_at(text, backslash + 2)))
    return false;
  const std::string_view rest = text.substr(backslash, evidence_reach);
  const std::string_view folder = rest.substr(1, skip(rest, 1, is_letter) - 1);
  if (folder.size() >= 3 && folder_names.contains(folder)) return true;

  std::size_t at = 0;
  std::size_t names = 0;
  std::string_view name;
  for (; is_control_escape(rest, at) && is_word(byte_at(rest, at + 2)); at += 1 + name.size()) {
    name = rest.substr(at + 1, skip(rest, at + 1, is_in_file_name) - at - 1);
    if (name[0] == 'b' || name[0] == 'f') return true;
    ++names;
  }
  const std::size_t dot = name.rfind('.');
  return names > 1 && byte_at(rest, at) != '\\' && dot != npos && is_letter(byte_at(name, dot + 1));
}

InPath in_path(std::string_view body, std::size_t backslash) {
  if (backslash == 2 && follows_drive(body, backslash)) return InPath::yes;
  const char previous = byte_at(body, backslash - 1);
  // No name ends in a space or a full stop, but the folders . and .. do.
  const bool ends_sentence =
      previous == '.' && !is_among(byte_at(body, backslash - 2), ".\\ ") && backslash > 1;
  if (previous == ' ' || ends_sentence) return InPath::no;
  const InPath before = path_before(body, backslash);
  if (before == InPath::yes) return before;
  if (!is_word(byte_at(body, backslash + 2))) return InPath::no;
  const std::size_t name_end = skip(body, backslash + 1, is_in_file_name);
  return is_lone_separator(body, name_end) ? InPath::maybe : before;
}

}  // namespace holdform::recover
