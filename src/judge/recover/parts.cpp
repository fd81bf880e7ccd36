#include "recover/parts.hpp"

#include "recover/fences_and_tags.hpp"
#include "recover/surroundings.hpp"
#include "recover/text.hpp"
#include "recover/wording.hpp"

namespace holdform::recover {
namespace {

std::size_t start_of_line(std::string_view text, std::size_t at) {
  return skip_back(text, at, [](char c) { return c != '\n'; });
}

std::size_t end_of_line(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

/// The line above the one that holds `at`, or nothing.
std::string_view line_above(std::string_view text, std::size_t at) {
  const std::size_t end = std::max<std::size_t>(start_of_line(text, at), 1) - 1;
  const std::size_t begin = start_of_line(text, end);
  return text.substr(begin, end - begin);
}

std::string_view line_below(std::string_view text, std::size_t at) {
  const std::size_t begin = std::min(end_of_line(text, at) + 1, text.size());
  return text.substr(begin, end_of_line(text, begin) - begin);
}

bool holds_only_comments(std::string_view code) {
  for (std::size_t at = 0;; at = end_of_line(code, at)) {
    at = skip(code, at, [](char c) { return text::is_space(c) || c == ';'; });
    if (at == code.size()) return true;
    if (code[at] != '#' && !has_at(code, at, "//") && !has_at(code, at, "/*")) return false;
  }
}

/// Whether `head` is like `const data =`, and is no argument, no member and no nested statement.
bool is_plain_assignment(std::string_view head) {
  return head.find_first_of("([,.'\"") == npos && head.find('=') + 1 == head.size();
}

bool is_name_byte(char c) {
  return is_word(c) || c == '-' || c == '.' || (c & 0x80) != 0;
}

/// `POST /people`, or `HTTP/1.1 200 OK`.
bool opens_http_message(std::string_view line) {
  const std::size_t space = line.find(' ');
  return line.starts_with("HTTP/") ||
         (is_one_of(line.substr(0, space), {"GET", "POST", "PUT", "PATCH", "DELETE"}) &&
          (has_at(line, space, " /") || has_at(line, space, " http")));
}

/// `cat <<EOF`, or `cat <<'EOF' > file`.
bool opens_here_document(std::string_view line) {
  const std::size_t arrows = line.find("<<");
  if (arrows == npos) return false;
  const std::size_t word = skip(line, arrows + 2, [](char c) { return is_among(c, " -'\""); });
  return skip(line, word, [](char c) { return c >= 'A' && c <= 'Z'; }) >= word + 3;
}

/// `-d '` or `--data \`, after which a shell reads on.
bool ends_with_open_option(std::string_view line) {
  const std::size_t end =
      skip_back(line, line.size(), [](char c) { return is_among(c, " '\"\\"); });
  const std::string_view word = line.substr(0, end).substr(line.substr(0, end).rfind(' ') + 1);
  return end < line.size() && word.starts_with('-') && is_letter(word.back());
}

/// `2031-05-04 12:00:07 INFO`, with or without brackets.
bool opens_log_entry(std::string_view line) {
  constexpr std::string_view form = "0000-00-00 00:00";
  if (line.starts_with('[')) line.remove_prefix(1);
  return std::ranges::equal(form, line.substr(0, form.size()), [](char wanted, char c) {
    return wanted == '0' ? text::is_digit(c) : wanted == c || c == 'T';
  });
}

/// Whether `before` ends with the head of a command or a message, whose data comes next.
bool ends_with_command(std::string_view before) {
  std::size_t begin = start_of_line(before, before.size());
  std::string_view line = before.substr(begin);
  if (line.starts_with(">>> ") || opens_here_document(line) || ends_with_open_option(line) ||
      opens_log_entry(line)) {
    return true;
  }
  const auto is_header = [](std::string_view one) {
    const std::size_t name = skip(one, 0, is_name_byte);
    return name > 0 && has_at(one, name, ": ");
  };
  for (; is_header(line) && begin > 0; begin -= line.size() + 1) line = line_above(before, begin);
  return opens_http_message(line);
}

/// Whether `after` begins with a method, an index or a pipe, which makes another value of it.
bool begins_with_operation(std::string_view after, json::Value value) {
  const std::size_t name_end = skip(after, 1, is_word);
  return (after.starts_with('.') && name_end > 1 && byte_at(after, name_end) == '(') ||
         (value.is_object() && (after.starts_with("[\"") || after.starts_with("['"))) ||
         (after.starts_with(" | ") && text::is_lower(byte_at(after, 3)));
}

/// The key of a line such as `name: Ada`, `- **name**: Ada` or `name = "Ada"`. Empty if the line
/// does not begin with one or two words and their separator.
std::string_view key_of_line(std::string_view line) {
  const auto is_markup = [](char c) {
    return is_blank(c) || c == '*' || c == '"' || c == '\'' || c == '`';
  };
  const std::size_t begin = skip(line, 0, [&](char c) { return is_markup(c) || c == '-'; });
  const std::size_t separator = std::min(line.find_first_of(":="), line.find("："));
  if (separator == npos || separator <= begin) return {};
  const std::string_view key = line.substr(begin, skip_back(line, separator, is_markup) - begin);
  const std::size_t word = skip(key, 0, is_name_byte);
  const std::size_t end = skip(key, word + (byte_at(key, word) == ' ' ? 1 : 0), is_name_byte);
  return end == key.size() ? key : std::string_view();
}

/// Whether a few words follow the key, and no sentence does. This tells a record from labelled
/// prose in any script.
bool holds_datum(std::string_view line, std::string_view key) {
  constexpr std::size_t longest_datum = 32;
  const std::string_view rest = trim_end(line.substr(line.find(key) + key.size()));
  return rest.find_first_not_of(" *:=：") != npos && rest.size() <= longest_datum &&
         std::ranges::count(rest, ' ') <= 3 && !is_among(rest.back(), ".!?:") &&
         !holds_one_of(rest, {"。", "！", "।"});
}

/// `[server]`, as TOML and INI files have it.
bool is_section_header(std::string_view line) {
  line = trim_end(line);
  const std::size_t name = skip(line, 0, [](char c) { return c == '['; });
  return name > 0 && line.ends_with(']') && byte_at(line, skip(line, name, is_name_byte)) == ']';
}

/// The name of the first tag in `markup`, whether it opens or closes.
std::string_view name_of_tag(std::string_view markup) {
  const std::size_t begin = has_at(markup, 0, "</") ? 2 : 1;
  return markup.substr(begin, skip(markup, begin, is_name_byte) - begin);
}

class FieldFinder {
 public:
  FieldFinder(std::string_view text, const Candidate& candidate, const FieldTest& is_field)
      : text_(text), candidate_(candidate), is_field_(is_field) {}

  [[nodiscard]] bool follows_key() const {
    const std::size_t begin = start_of_bullet(text_, candidate_.span.begin);
    const std::size_t label_end = skip_back(text_, begin, text::is_space);
    const std::size_t line = start_of_line(text_, label_end);
    const std::string_view label = text_.substr(line, label_end - line);
    if (label.ends_with(": |") || label.ends_with(": >") || label.ends_with(": |-")) return true;
    const std::string_view key = key_of_line(label);
    if (key.empty()) return false;
    // More words after the key make the line a sentence.
    const std::string_view rest = label.substr(label.find(key) + key.size());
    if (rest.find_first_not_of(" \t*\"'`:=：") != npos) return false;
    if (names_own_field(key)) return true;
    if (byte_at(text_, candidate_.span.begin - 1U) == '\n') return false;

    const std::string_view above = line_above(text_, line);
    return (label.ends_with('=') && is_section_header(above)) || is_sibling(key, above) ||
           is_sibling(key, line_below(text_, candidate_.span.end));
  }

  [[nodiscard]] bool is_one_of_several_items() const {
    const std::size_t bullet = start_of_bullet(text_, candidate_.span.begin);
    if (bullet == candidate_.span.begin) return false;
    const auto is_item = [](std::string_view line) {
      const std::size_t first = skip_space(line, 0);
      const std::size_t space = line.find(' ', first);
      return space != npos && start_of_bullet(line, space + 1) == first;
    };
    const std::size_t next = skip_space(text_, end_of_line(text_, candidate_.span.end));
    const std::string_view before = trim_end(text_.substr(0, bullet));
    return is_item(before.substr(start_of_line(before, before.size()))) ||
           is_item(text_.substr(next, end_of_line(text_, next) - next));
  }

  [[nodiscard]] bool fills_element() const {
    const std::string_view name = name_of_tag(slice(text_, candidate_.tag));
    if (is_one_of(name, {"parameter", "param", "arg", "arg_value"}) || names_own_field(name) ||
        slice(text_, candidate_.tag).find("parameter name=") != npos) {
      return true;
    }
    const auto closing = tag_at(text_, skip_space(text_, candidate_.span.end));
    if (!closing || closing->kind != Tag::Kind::closing || names_answer(name) ||
        marks_tool_call(name) || is_one_of(name, {"pre", "code", "p"})) {
      return false;
    }

    const std::string_view before = trim_end(text_.substr(0, candidate_.tag.begin));
    const std::size_t previous = before.ends_with('>') ? before.rfind('<') : npos;
    const bool follows_element = previous != npos && has_at(before, previous, "</");
    const std::string_view after = text_.substr(skip_space(text_, closing->end));
    const bool is_nested =
        previous != npos && after.starts_with('<') && follows_element == after.starts_with("</");
    return is_nested || (follows_element && is_field(name_of_tag(before.substr(previous)))) ||
           (after.starts_with('<') && !after.starts_with("</") && is_field(name_of_tag(after)));
  }

 private:
  [[nodiscard]] bool is_field(std::string_view name) const {
    return !name.empty() && (is_field_(name) || is_field_(lowered(name)));
  }

  /// In `Answer: {"answer": 3}` the label is about the whole, as the field is inside the value.
  [[nodiscard]] bool names_own_field(std::string_view name) const {
    return is_field(name) && !candidate_.value.find(name) && !candidate_.value.find(lowered(name));
  }

  /// "Thought: ..." above "Answer: ..." is prose. Keys are in lower case, are the schema's, or
  /// have a bare datum after them.
  [[nodiscard]] bool is_sibling(std::string_view key, std::string_view line) const {
    const std::string_view other = key_of_line(line);
    if (other.empty()) return false;
    const auto looks_like_key = [](std::string_view name) {
      return text::is_lower(name[0]) && name.find(' ') == npos;
    };
    const bool look_like_keys = looks_like_key(key) && looks_like_key(other);
    if (names_answer(key)) return look_like_keys && is_field(other);
    const std::string label = lowered(key);
    const bool names_whole = is_one_of(label, {"data", "action input", "tool input", "value"}) ||
                             label.starts_with("step ");
    return look_like_keys || is_field(other) || (!names_whole && holds_datum(line, other));
  }

  std::string_view text_;
  const Candidate& candidate_;
  const FieldTest& is_field_;
};

}  // namespace

bool is_part_of_program(std::string_view text, const Candidate& candidate) {
  const Span fence = candidate.fence;
  const bool in_block = fence.end - fence.begin >= 3 && fence.end <= candidate.span.begin;
  std::string_view before = text.substr(0, candidate.span.begin);
  std::string_view after = text.substr(candidate.span.end);
  if (begins_with_operation(after, candidate.value)) return true;
  if (in_block) {
    before.remove_prefix(fence.end);
    after = after.substr(0, after.find(text.substr(fence.begin, 3)));
  }
  before = trim_end(before);
  after.remove_prefix(skip_space(after, 0));
  if (before.empty() && after.empty()) return false;

  if (ends_with_command(before) || before.ends_with("='")) return true;

  const bool is_assigned = before.ends_with('=');
  if (is_assigned) {
    const std::size_t line = start_of_line(before, before.size());
    const bool is_nested =
        line > 0 && is_blank(before[line]) && text::is_lower(byte_at(line_above(before, line), 0));
    if (is_nested || !is_plain_assignment(before.substr(line))) return true;
    before = before.substr(0, line);
  }
  if (in_block && (is_assigned || content_of_fence(slice(text, fence)) == FenceContent::code)) {
    return !holds_only_comments(before) || !holds_only_comments(after);
  }
  if (is_assigned) {
    return before.find_first_of("=(") != npos || after.find_first_of("=([") != npos ||
           (after.starts_with(';') && after.find(';', 1) != npos);
  }
  // An argument or an item on a line of its own.
  return before.ends_with('(') || (before.ends_with(',') && after.starts_with(',')) ||
         (after.starts_with(')') && candidate.standing == Standing::alone) ||
         (after.starts_with(',') && ends_line(after, 1) && !text::is_blank_text(after.substr(1)));
}

bool is_one_field(std::string_view text, const Candidate& candidate, const FieldTest& is_field) {
  const FieldFinder finder(text, candidate, is_field);
  if (!is_empty(candidate.tag) && text[candidate.tag.begin] == '<') return finder.fills_element();
  const bool opens_fence =
      !is_empty(candidate.fence) && skip_space(text, candidate.fence.end) == candidate.span.begin;
  return !opens_fence && (finder.follows_key() || finder.is_one_of_several_items());
}

}  // namespace holdform::recover
