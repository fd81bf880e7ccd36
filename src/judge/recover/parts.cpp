#include "recover/parts.hpp"

#include "recover/fences_and_tags.hpp"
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

/// The key of a line such as `name: Ada`, `- **name**: Ada` or `name = "Ada"`. Empty if the line
/// does not begin with one word and its separator.
std::string_view key_of_line(std::string_view line) {
  const auto is_markup = [](char c) {
    return is_blank(c) || c == '*' || c == '"' || c == '\'' || c == '`';
  };
  const std::size_t begin = skip(line, 0, [&](char c) { return is_markup(c) || c == '-'; });
  const std::size_t separator = std::min(line.find_first_of(":="), line.find("："));
  if (separator == npos || separator <= begin) return {};
  const std::string_view key = line.substr(begin, skip_back(line, separator, is_markup) - begin);
  return std::ranges::all_of(key, is_name_byte) ? key : std::string_view();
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
    const std::size_t label_end = skip_back(text_, candidate_.span.begin, text::is_space);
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

    const std::size_t above = line == 0 ? 0 : start_of_line(text_, line - 1);
    const std::size_t below = std::min(end_of_line(text_, candidate_.span.end) + 1, text_.size());
    return is_sibling(key, key_of_line(text_.substr(above, line - above))) ||
           is_sibling(key, key_of_line(text_.substr(below, end_of_line(text_, below) - below)));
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

  /// "Thought: ..." above "Answer: ..." is prose. Keys are in lower case, or are the schema's.
  [[nodiscard]] bool is_sibling(std::string_view key, std::string_view other) const {
    if (other.empty()) return false;
    const bool look_like_keys = text::is_lower(key[0]) && text::is_lower(other[0]);
    return names_answer(key) ? look_like_keys && is_field(other)
                             : look_like_keys || is_field(other);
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
  if (in_block) {
    before.remove_prefix(fence.end);
    after = after.substr(0, after.find(text.substr(fence.begin, 3)));
  }
  before = trim_end(before);
  after.remove_prefix(skip_space(after, 0));
  if (before.empty() && after.empty()) return false;

  const bool is_assigned = before.ends_with('=');
  if (is_assigned) {
    const std::size_t line = start_of_line(before, before.size());
    if (!is_plain_assignment(before.substr(line))) return true;
    before = before.substr(0, line);
  }
  if (in_block && (is_assigned || content_of_fence(slice(text, fence)) == FenceContent::code)) {
    return !holds_only_comments(before) || !holds_only_comments(after);
  }
  if (is_assigned) return before.find_first_of("=(") != npos || after.find_first_of("=([") != npos;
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
  return !opens_fence && finder.follows_key();
}

}  // namespace holdform::recover
