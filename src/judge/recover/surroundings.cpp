#include "recover/surroundings.hpp"

#include "recover/fences_and_tags.hpp"
#include "recover/text.hpp"
#include "recover/wording.hpp"
#include "text/ascii.hpp"

namespace holdform::recover {
namespace {

/// `[1]`, `[2, 3]`, `[ ]` and `{}` are common in prose, as citations, check boxes and blanks.
bool is_like_citation(json::Value value) {
  const auto items = value.items();
  return (value.is_array() || value.size() == 0) &&
         std::all_of(items.begin(), items.end(), [](json::Value item) {
           return item.is_number() &&
                  skip(item.digits(), 0, text::is_digit) == item.digits().size();
         });
}

/// Emphasis, quotes and the signs of maths, which may hug a value on both sides.
bool is_decoration(char c) {
  return is_blank(c) || c == '*' || c == '`' || c == '$' || c == '"' || c == '\'';
}

bool ends_with_one_of(std::string_view text, std::initializer_list<std::string_view> ends) {
  return std::ranges::any_of(ends, [&](std::string_view end) { return text.ends_with(end); });
}

/// The last few words of the sentence that `before` ends in.
std::string_view last_words(std::string_view before) {
  constexpr std::size_t bytes = 40;
  before = trim_end(before);
  before.remove_prefix(before.size() - std::min(before.size(), bytes));
  return before.substr(
      skip_back(before, before.size(), [](char c) { return c != '.' && c != '\n'; }));
}

/// As in `[TOOL_CALLS]search` and `<|tool_call>call:search`. Phi writes `functools` for all its
/// calls.
bool ends_with_tool_name(std::string_view before) {
  before.remove_prefix(before.size() - std::min(before.size(), longest_tag));
  const std::size_t name = skip_back(
      before, before.size(), [](char c) { return is_word(c) || c == '.' || c == ':' || c == '-'; });
  const std::string_view markup = before.substr(0, skip_back(before, name, is_blank));
  if (before.substr(name) == "functools") return true;
  if (name == before.size() || !ends_with_one_of(markup, {">", "]"})) return false;
  const std::size_t tag = markup.rfind(markup.ends_with('>') ? '<' : '[');
  return tag != npos && marks_tool_call(markup.substr(tag));
}

/// Whether the sentence is over at `at`. Where a script has no capitals, a space must show it.
bool ends_sentence(std::string_view text, std::size_t at) {
  const std::size_t next = skip(text, at, is_decoration);
  const char first = byte_at(text, next);
  // One last word or comma, such as the name of the next speaker, makes no sentence.
  if (skip(text, next + (first == ',' ? 1 : 0), is_word) == text.size()) return true;
  if ((first & 0x80) == 0) return !text::is_lower(first) && first != ',' && first != ')';
  if (has_at(text, next, "。") || has_at(text, next, "！") || has_at(text, next, "（")) return true;
  const auto second = static_cast<unsigned char>(byte_at(text, next + 1));
  const bool is_small_letter =
      (first == '\xC3' && second >= 0x9F) || (first == '\xD0' && second >= 0xB0) || first == '\xD1';
  return next > at && !is_small_letter;
}

}  // namespace

std::size_t start_of_bullet(std::string_view text, std::size_t at) {
  const std::size_t end = skip_back(text, at, is_blank);
  if (end == at || end == 0) return at;
  std::size_t begin = end - 1;
  if (is_among(text[begin], ".)")) {
    begin = skip_back(text, begin, text::is_digit);
    if (begin == end - 1) return at;
  } else if (text.substr(0, end).ends_with("•")) {
    begin = end - std::string_view("•").size();
  } else if (!is_among(text[begin], "-*")) {
    return at;
  }
  return starts_line(text, begin) ? begin : at;
}

Lead lead_of(std::string_view before) {
  if (start_of_bullet(before, before.size()) < before.size()) return Lead::sentence;
  // A byte order mark, a zero-width space, a no-break space and an ideographic one.
  for (const std::string_view unseen :
       {"\xEF\xBB\xBF", "\xE2\x80\x8B", "\xC2\xA0", "\xE3\x80\x80"}) {
    before = before.substr(0, skip_back(before, before.size(), is_decoration));
    if (before.ends_with(unseen)) before.remove_suffix(unseen.size());
  }
  const std::string_view words = before.substr(
      0, skip_back(before, before.size(), [](char c) { return is_decoration(c) || c == '\n'; }));
  if (ends_with_one_of(words, {":", "：", "=", "->", "=>", "→", "⇒", "—", "–"})) return Lead::label;
  if (ends_with_linking_verb(words)) return Lead::statement;
  // A value may be quoted in Markdown's way, too.
  if (before.empty() || before == ">" ||
      ends_with_one_of(before, {"\n", "\n>", ".", "!", "?", "。", "！", "？"})) {
    return Lead::sentence;
  }
  if (ends_with_tool_name(before)) return Lead::label;
  // A bracket or an operator makes the value a part of code, whatever the words are.
  const bool ends_in_word = is_word(before.back()) || (before.back() & 0x80) != 0 ||
                            ends_with_one_of(before, {",", " -"});
  return ends_in_word && names_answer(last_words(before)) ? Lead::pointer : Lead::none;
}

bool is_stated_in_passing(std::string_view text, Span value) {
  const std::string_view before = text.substr(0, value.begin);
  const std::string_view after = text.substr(skip(text, value.end, is_decoration));
  return lead_of(before) == Lead::statement && !names_answer(last_words(before)) &&
         !begins_with_reason(after) && !only_takes_leave(after);
}

bool ends_slot(std::string_view text, std::size_t at) {
  if (at == text.size() || fence_at(text, at)) return true;
  const auto tag = tag_at(text, at);
  return tag && tag->kind != Tag::Kind::inline_html;
}

bool Surroundings::leads() const {
  return in_slot || starts_line(text, at);
}

Standing Surroundings::standing(std::size_t end) const {
  const std::size_t next = skip_space(text, end);
  if (leads() && (ends_line(text, end) || ends_slot(text, next))) return Standing::alone;
  // Values that touch are all offered alike.
  if (follows_value || (leads() && byte_at(text, next) == text[at])) return Standing::announced;
  const std::size_t mark = skip(text, end, is_decoration);
  if (byte_at(text, mark) == '?' || has_at(text, mark, "？")) return Standing::embedded;

  const std::string_view before = text.substr(0, at);
  const Lead lead = lead_of(before);
  const bool is_offered =
      lead == Lead::label || ((lead != Lead::none || in_slot) && ends_sentence(text, end)) ||
      (lead == Lead::statement &&
       (names_answer(last_words(before)) || begins_with_reason(text.substr(mark)))) ||
      (in_slot && has_at(text, mark, "is ") && names_answer(text.substr(mark, 16)));
  return is_offered ? Standing::announced : Standing::embedded;
}

bool Surroundings::admits_scalar() const {
  if (in_slot) return true;
  // Most lines after a colon are prose, which the first letter rules out before any wording does.
  if (is_letter(text[at]) && !is_among(to_lower(text[at]), "tfn")) return false;
  return starts_line(text, at) && byte_at(text, skip_back(text, at, text::is_space) - 1) == ':' &&
         !speaks_of_references(last_words(text.substr(0, at)));
}

bool Surroundings::ends_scalar(std::size_t next) const {
  if (!in_slot) return next == text.size();
  // A tag may be only a part of a sentence: "I saw <count>3</count> or more".
  const auto tag = tag_at(text, next);
  return ends_slot(text, next) &&
         !(tag && is_letter(byte_at(text, skip(text, tag->end, is_blank))));
}

Mention Surroundings::mention(json::Value value, Standing standing, std::size_t end) const {
  if (standing == Standing::alone) return Mention::none;
  const char previous = byte_at(text, at - 1);
  const bool touches_value = follows_value && previous == ']';
  const bool attached = (is_word(previous) || previous == ']' || previous == ')') && !touches_value;
  if (value.is_array() && !in_slot && (attached || byte_at(text, end) == '(')) {
    return ends_with_tool_name(text.substr(0, at)) ? Mention::none : Mention::notation;
  }
  if (!is_like_citation(value) || touches_value) return Mention::none;

  const std::string_view before = text.substr(0, at);
  if (value.is_object() && lead_of(before) != Lead::label) return Mention::notation;
  if (!in_slot && speaks_of_references(last_words(before))) return Mention::notation;
  const Lead lead = lead_of(before);
  const bool closes = ends_line(text, end) || byte_at(text, end) == '.' || has_at(text, end, "。");
  const bool is_offered =
      value.size() > 1 ? lead == Lead::label || lead == Lead::statement || in_slot || follows_value
                       : lead == Lead::label && closes;
  if (is_offered && standing == Standing::announced) return Mention::none;
  return value.is_array() && (value.size() > 1 || closes || lead == Lead::statement)
             ? Mention::numbers
             : Mention::notation;
}

bool Surroundings::is_maths_group() const {
  if (text[at] != '{' || in_slot) return false;
  const std::size_t end = skip(text, at + 1, is_word);
  return end > at + 1 && byte_at(text, end) == '}';
}

bool Surroundings::is_quoted_bracket() const {
  const char before = byte_at(text, at - 1);
  return (before == '"' || before == '\'') && byte_at(text, at + 1) == before;
}

}  // namespace holdform::recover
