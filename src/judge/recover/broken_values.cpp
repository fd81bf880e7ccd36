#include "recover/broken_values.hpp"

#include "json/scan.hpp"
#include "recover/fences_and_tags.hpp"
#include "recover/text.hpp"
#include "recover/tolerant_syntax.hpp"
#include "text/ascii.hpp"

namespace holdform::recover {
namespace {

constexpr std::size_t longest_key = 200;

bool is_quote(char c) {
  return c == '"' || c == '\'';
}

bool is_blank_line(std::string_view text, std::size_t at) {
  return text[at] == '\n' && ends_line(text, at + 1);
}

bool ends_reasoning(std::string_view text, std::size_t at) {
  const auto tag = tag_at(text, at);
  return tag && tag->kind == Tag::Kind::ends_reasoning;
}

/// Goes on towards the next `quote`, backslash or "<", but not to the end of the text.
std::size_t skip_whole_chunks(std::string_view text, std::size_t at, char quote) {
  for (std::size_t lane = json::chunk_bytes;
       lane == json::chunk_bytes && at + json::chunk_bytes < text.size(); at += lane) {
    const json::Chunk c = json::load_chunk(text.data() + at);
    lane = json::first_lane((c == static_cast<signed char>(quote)) | (c == '\\') | (c == '<'));
  }
  return at;
}

/// Past the string that opens at `at`. Since quotes inside it may be unescaped, only one that
/// stands before punctuation or at the end of a line closes it.
std::size_t end_of_sloppy_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  for (++at; at < text.size(); ++at) {
    at = skip_whole_chunks(text, at, quote);
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == quote) {
      const char next = mark_at(text, skip(text, at + 1, is_blank));
      if (is_closer(next) || next == ',' || next == ':' || next == '/' || next == '\n')
        return at + 1;
    } else if (text[at] == '<' && ends_reasoning(text, at) &&
               ends_line(text, text.find('>', at) + 1)) {
      return at;  // A draft may break off in the middle of a string.
    }
  }
  return text.size();
}

bool is_key_at(std::string_view text, std::size_t at) {
  if (!is_quote(byte_at(text, at))) return false;
  const std::size_t close = text.substr(0, at + longest_key).find(text[at], at + 1);
  if (close == npos) return false;
  const std::size_t colon = skip_space(text, close + 1);
  // Prose that explains a field goes on with a word, where JSON has a value.
  const std::string_view next = slice(
      text,
      word_at(text, skip_space(text, std::min(colon + mark_length(text, colon), text.size()))));
  return mark_at(text, colon) == ':' &&
         (!is_letter(byte_at(next, 0)) ||
          is_one_of(lowered(next), {"true", "false", "null", "none"}));
}

std::size_t indentation(std::string_view text, std::size_t at) {
  const std::size_t line = text.rfind('\n', at) + 1;
  return skip(text, line, is_blank) - line;
}

}  // namespace

Extent match_brackets(std::string_view text, std::size_t at, std::size_t depth,
                      bool within_paragraph) {
  char previous = ',';
  while (at < text.size()) {
    const char c = mark_at(text, at);
    const bool may_open_string = is_opener(previous) || previous == ',' || previous == ':';
    if (is_quote(c) && (may_open_string || starts_line(text, at))) {
      at = end_of_sloppy_string(text, at);
    } else if (!is_word(c) && c != ' ' &&
               (ends_reasoning(text, at) || (within_paragraph && is_blank_line(text, at)) ||
                fence_at(text, at))) {
      break;
    } else {
      at += mark_length(text, at);
      if (is_opener(c)) ++depth;
      if (is_closer(c) && --depth == 0) return {at, true};
    }
    if (!text::is_space(c)) previous = c;
  }
  return {skip_back(text, at, text::is_space), false};
}

bool goes_on_after(std::string_view text, Span value) {
  const std::size_t next = skip_space(text, value.end);
  const char first = mark_at(text, next);
  if (is_closer(first) || is_key_at(text, next)) return true;
  if (next == value.end && is_quote(first)) return byte_at(text, value.begin - 1U) != first;
  if (first == ',') {
    const std::size_t after = skip_space(text, next + mark_length(text, next));
    if (is_key_at(text, after) || has_at(text, after, "...") || has_at(text, after, "…"))
      return true;
  }
  for (std::size_t at = next; at < text.size(); ++at) {
    const char c = text[at];
    if (is_opener(c) || c == '`' || is_blank_line(text, at)) break;
    if (is_closer(c) && !is_quote(byte_at(text, at + 1))) {
      return first == ',' || is_quote(text[skip_back(text, at, text::is_space) - 1]);
    }
  }
  return false;
}

bool follows_key(std::string_view text, std::size_t at) {
  const std::size_t colon = last_character(text.substr(0, skip_back(text, at, is_blank))).begin;
  if (colon < 2 || mark_at(text, colon) != ':' || text[colon - 1] != '"') return false;
  const std::size_t from = colon - std::min(colon, longest_key);
  const std::size_t open = text.substr(from, colon - 1 - from).rfind('"');
  if (open == npos) return false;
  const std::size_t before = skip_back(text, from + open, is_blank);
  return before == 0 ||
         is_among(mark_at(text, last_character(text.substr(0, before)).begin), ",\n");
}

bool looks_finished(std::string_view text, std::size_t begin, bool inside_string, bool fenced) {
  for (std::size_t at = text.find('\n', begin); at != npos; at = text.find('\n', at + 1)) {
    const std::size_t first = skip(text, at + 1, is_blank);
    const auto fence = fence_at(text, first);
    if (fenced && fence && fence->marks_end == text.size()) return true;
    if (!is_closer(byte_at(text, first)) || !ends_line(text, first + 1)) continue;
    const std::size_t rest = skip_space(text, first + 1);
    // An indented bracket closes an inner value, after which the text may well have been cut.
    const bool outermost = inside_string || first - at - 1 <= indentation(text, begin);
    const auto tag = tag_at(text, rest);
    const bool wrapper_closes =
        (fenced && fence_at(text, rest)) || (tag && tag->kind == Tag::Kind::closing);
    if (rest == text.size() ? outermost : wrapper_closes) return true;
  }
  return false;
}

bool any_key_in(std::string_view text, const std::function<bool(std::string_view)>& test) {
  std::size_t from = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (mark_at(text, at) != ':' && text[at] != '=') continue;
    const std::string_view before = text.substr(from, at - from);
    from = at + mark_length(text, at);
    const std::size_t delimiter = before.find_last_of("{,\n");
    std::string_view key = trim_end(before.substr(skip_space(before, delimiter + 1)));
    for (const std::string_view quote : {"\\\"", "\"", "'", "“", "”", "‘", "’"}) {
      if (key.ends_with(quote)) key.remove_suffix(quote.size());
      if (const std::size_t open = key.rfind(quote); open != npos) {
        key.remove_prefix(open + quote.size());
      }
    }
    if (test(key)) return true;
  }
  return false;
}

}  // namespace holdform::recover
