#include "recover/templates.hpp"

#include <array>

#include "recover/text.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t longest_entry = 120;

constexpr auto type_names = std::to_array<std::string_view>(
    {"string",  "str",  "integer", "int",    "number", "float",  "double",
     "boolean", "bool", "array",   "list",   "object", "dict",   "字符串",
     "整数",    "数字", "布尔值",  "文字列", "数値",   "문자열", "정수"});
/// What may stand beside a type name, or for a value of which nothing is said.
constexpr auto fillers =
    std::to_array<std::string_view>({"null", "0", "0.0", "or", "of", "optional"});

bool parts_words(char c) {
  return text::is_space(c) || c == '|' || c == '/' || c == '?' || c == '<' || c == '>' ||
         c == '(' || c == ')';
}

bool is_placeholder(std::string_view entry) {
  return entry.starts_with('<') || entry == "…" || entry.find_first_not_of("._") == npos;
}

enum class Words : std::uint8_t { data, fillers_only, types };

/// With `unfinished`, the last word may be only the start of one.
Words kind_of_words(std::string_view entry, bool unfinished) {
  Words kind = Words::fillers_only;
  for (std::size_t at = 0; (at = skip(entry, at, parts_words)) < entry.size();) {
    const std::size_t end = skip(entry, at, [](char c) { return !parts_words(c); });
    const std::string_view word = entry.substr(at, end - at);
    const auto matches = [&](std::string_view known) {
      if (known[0] != word[0]) return false;
      return unfinished && end == entry.size() ? known.starts_with(word) : known == word;
    };
    if (std::ranges::any_of(type_names, matches)) {
      kind = Words::types;
    } else if (std::ranges::none_of(fillers, matches)) {
      return Words::data;
    }
    at = end;
  }
  return kind;
}

}  // namespace

void TemplateDetector::feed(std::string_view text) {
  for (std::size_t at = 0; at < text.size() && !has_data_ && !has_ended_; ++at) take(text[at]);
}

bool TemplateDetector::is_possible() const {
  if (has_data_ || has_ended_) return blanks() > 0;
  return is_placeholder(entry_) || std::string_view("…").starts_with(entry_) ||
         kind_of_words(entry_, true) != Words::data;
}

void TemplateDetector::take(char c) {
  if (open_.empty() && !is_opener(c)) {
    has_data_ = true;
  } else if (closer_ == 0 && (c == '"' || c == '\'')) {
    closer_ = c;
  } else if (closer_ != 0 && c == closer_) {
    closer_ = 0;
  } else if (closer_ == 0 && (is_opener(c) || is_closer(c) || c == ',' || c == '\n')) {
    end_entry();
    if (is_opener(c)) open_ += c;
    if (is_closer(c)) open_.pop_back();
    has_ended_ = open_.empty();
    in_key_ = open_.ends_with('{');
    if (in_key_) key_.clear();
  } else if (in_key_) {
    in_key_ = closer_ != 0 || c != ':';
    if (key_.size() < longest_entry) key_ += to_lower(c);
  } else if (!entry_.empty() || !text::is_space(c)) {
    if (closer_ == 0 && c == '<') closer_ = '>';
    entry_ += to_lower(c);
    // Most values are data, and show it by their first letters.
    has_data_ = entry_.size() > longest_entry || (entry_.size() == 3 && !is_possible());
  }
}

void TemplateDetector::end_entry() {
  const std::string_view entry = trim_end(entry_);
  const Words words = kind_of_words(entry, false);
  if (words == Words::types) {
    // In {"type": "string"} the name of a type may well be the data.
    type_names_ += key_.find("type") == npos ? 1 : 0;
  } else if (words == Words::data) {
    // Markup such as "<b>Ada</b>" is data.
    has_data_ = !is_placeholder(entry) || entry.find('>') < entry.size() - 1;
    ++placeholders_;
  }
  entry_.clear();
}

}  // namespace holdform::recover
