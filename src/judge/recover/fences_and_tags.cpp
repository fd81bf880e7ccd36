#include "recover/fences_and_tags.hpp"

#include <array>

#include "json/scan.hpp"
#include "recover/text.hpp"

namespace holdform::recover {
namespace {

struct Block {
  std::string_view open;
  std::string_view close;
};

/// Reasoning in XML-like tags: the name, and how the closing tag begins.
constexpr auto reasoning_tags = std::to_array<Block>({
    {"think", "</think"},
    {"thinking", "</think"},
    {"thought", "</thought"},
    {"thoughts", "</thought"},
    {"reasoning", "</reasoning"},
    {"reflection", "</reflection"},
    {"scratchpad", "</scratchpad"},
    {"seed:think", "</seed:think"},
});

constexpr auto reasoning_tokens = std::to_array<Block>({
    {"[think]", "[/think]"},
    {"◁think▷", "◁/think▷"},
    {"<|begin_of_thought|>", "<|end_of_thought|>"},
    {"<|start_thinking|>", "<|end_thinking|>"},
    {"<|channel>thought", "<channel|>"},
    {"<|channel|>analysis", "<|channel|>final"},
});

bool is_language_character(char c) {
  return is_word(c) || c == '+' || c == '-' || c == '.' || c == '/';
}

std::optional<Tag> xml_tag_at(std::string_view text, std::size_t at) {
  const bool closing = byte_at(text, at + 1) == '/';
  const std::size_t name_begin = at + (closing ? 2 : 1);
  const char first = byte_at(text, name_begin);
  if (!is_letter(first) && first != '|') return std::nullopt;

  const std::string_view near = text.substr(0, at + longest_tag);
  const std::size_t name_end =
      skip(near, name_begin, [](char c) { return is_word(c) || c == ':' || c == '-' || c == '|'; });
  const std::size_t end = near.find_first_of("<>{[\n", name_end);
  if (byte_at(text, end) != '>') return std::nullopt;

  const std::string name = lowered(text.substr(name_begin, name_end - name_begin));
  for (const Block& block : reasoning_tags) {
    if (name != block.open || text[end - 1] == '/') continue;
    return Tag{closing ? Tag::Kind::ends_reasoning : Tag::Kind::opens_reasoning, end + 1,
               block.close};
  }
  if (is_one_of(name, {"a", "b", "i", "u", "em", "strong", "sub", "sup", "span", "li", "td"})) {
    return Tag{Tag::Kind::inline_html, end + 1};
  }
  return Tag{closing ? Tag::Kind::closing : Tag::Kind::opening, end + 1};
}

}  // namespace

std::optional<Fence> fence_at(std::string_view text, std::size_t at) {
  const char mark = byte_at(text, at);
  if (mark != '`' && mark != '~') return std::nullopt;
  const std::size_t marks_end = skip(text, at, [&](char c) { return c == mark; });
  if (marks_end - at < 3) return std::nullopt;

  const std::size_t word = skip(text, marks_end, is_blank);
  if (byte_at(text, word) == '{') {  // As in R Markdown: ```{json}
    const std::size_t close = skip(text, word + 1, is_language_character);
    if (close > word + 1 && byte_at(text, close) == '}') return Fence{marks_end, close + 1, true};
  }
  const std::size_t word_end = skip(text, word, is_language_character);
  if (!is_letter(byte_at(text, word)) ||
      is_one_of(text.substr(word, word_end - word), {"true", "false", "null"})) {
    return Fence{marks_end, marks_end, false};
  }
  // Attributes such as title="x" may follow the language. So may the value.
  const std::size_t stop = text.substr(0, word_end + longest_tag).find_first_of("\n{[`", word_end);
  const bool attributes =
      byte_at(text, stop) == '\n' && text.substr(word_end, stop - word_end).find('=') != npos;
  return Fence{marks_end, attributes ? stop : word_end, word == marks_end};
}

bool opens_block(const Fence& fence, std::string_view text, std::size_t at, bool in_block) {
  return !in_block || (fence.names_language && starts_line(text, at));
}

bool may_become_fence(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.size() > 2 * longest_tag) return false;
  const std::size_t marks = skip(rest, 0, [&](char c) { return c == rest[0]; });
  if (marks < 3) return marks == rest.size();
  const std::size_t stop = rest.find_first_of("\n{[`", marks);
  return stop == npos || (rest[stop] == '{' && skip(rest, stop + 1, is_word) == rest.size());
}

std::optional<Tag> tag_at(std::string_view text, std::size_t at) {
  const char first = byte_at(text, at);
  if (first != '<' && first != '[' && first != "◁"[0]) return std::nullopt;
  for (const Block& block : reasoning_tokens) {
    if (has_at_any_case(text, at, block.open)) {
      return Tag{Tag::Kind::opens_reasoning, at + block.open.size(), block.close};
    }
    if (has_at_any_case(text, at, block.close)) {
      return Tag{Tag::Kind::ends_reasoning, at + block.close.size(), block.close};
    }
  }
  return first == '<' ? xml_tag_at(text, at) : std::nullopt;
}

bool may_become_tag(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto begins = [&](std::string_view token) {
    return rest.size() < token.size() && has_at_any_case(rest, 0, token.substr(0, rest.size()));
  };
  for (const Block& block : reasoning_tokens) {
    if (begins(block.open) || begins(block.close)) return true;
  }
  return rest.starts_with('<') && rest.size() < longest_tag &&
         rest.find_first_of("<>{[\n", 1) == npos;
}

std::size_t end_of_plain_prose(std::string_view text, std::size_t at) {
  constexpr auto stops =
      std::to_array<signed char>({'{', '[', '<', '`', '~', '\n', static_cast<signed char>("◁"[0])});
  for (; at + json::chunk_bytes <= text.size(); at += json::chunk_bytes) {
    const json::Chunk chunk = json::load_chunk(text.data() + at);
    json::Chunk lanes{};
    for (const signed char stop : stops) lanes |= chunk == stop;
    if (const std::size_t lane = json::first_lane(lanes); lane != json::chunk_bytes) {
      return at + lane;
    }
  }
  return skip(text, at, [&](char c) {
    return std::find(stops.begin(), stops.end(), static_cast<signed char>(c)) == stops.end();
  });
}

std::size_t end_of_reasoning(std::string_view text, const Tag& opening) {
  const char first = opening.closer.front();
  for (std::size_t at = text.find(first, opening.end); at != npos; at = text.find(first, at + 1)) {
    if (!has_at_any_case(text, at, opening.closer)) continue;
    const auto tag = tag_at(text, at);
    if (!tag || tag->kind != Tag::Kind::ends_reasoning) continue;
    const char before = text[at - 1];
    const bool is_quoted = (before == '"' || before == '`') && byte_at(text, tag->end) == before &&
                           !fence_at(text, tag->end);
    if (!is_quoted) return tag->end;
  }
  return npos;
}

}  // namespace holdform::recover
