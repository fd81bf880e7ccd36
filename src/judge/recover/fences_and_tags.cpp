#include "recover/fences_and_tags.hpp"

#include <array>

#include "json/scan.hpp"
#include "recover/text.hpp"
#include "recover/tolerant_syntax.hpp"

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
    {"scratch_pad", "</scratch_pad"},
    {"inner_monologue", "</inner_monologue"},
    {"seed:think", "</seed:think"},
    {"mm:think", "</mm:think"},
});

constexpr auto reasoning_tokens = std::to_array<Block>({
    {"[think]", "[/think]"},
    {"◁think▷", "◁/think▷"},
    {"<|begin_of_thought|>", "<|end_of_thought|>"},
    {"<|start_thinking|>", "<|end_thinking|>"},
    {"<|channel>thought", "<channel|>"},
    {"<|inner_prefix|>", "<|inner_suffix|>"},
    {"<|channel|>analysis", "<|channel|>final"},
});

struct Mark {
  std::string_view text;
  Tag::Kind kind;
};

/// Marks that have no form in common with XML's tags.
constexpr auto other_marks = std::to_array<Mark>({
    {"<|channel|>analysis to=functions.", Tag::Kind::opening},  // A call, on the wrong channel.
    {"[TOOL_CALLS]", Tag::Kind::opening},
    {"[ARGS]", Tag::Kind::opening},
    {"[TOOL_REQUEST]", Tag::Kind::opening},
    {"[END_TOOL_REQUEST]", Tag::Kind::closing},
    {"[ANSWER]", Tag::Kind::opening},
    {"[/ANSWER]", Tag::Kind::closing},
    {"[JSON]", Tag::Kind::opening},
    {"[/JSON]", Tag::Kind::closing},
    {"[BEGIN FINAL RESPONSE]", Tag::Kind::ends_reasoning},
    {"[END FINAL RESPONSE]", Tag::Kind::closing},
});

// OpenAI's harmony format. A server that drops its special tokens leaves the words between them:
// "analysisThe tests fail.assistantfinal{...}". They count only where they begin the response.
constexpr std::string_view bare_analysis = "analysis";
constexpr std::string_view bare_final = "assistantfinal";

std::optional<Tag> bare_channel_at_start(std::string_view text) {
  if (text.starts_with(bare_final)) return Tag{Tag::Kind::ends_reasoning, bare_final.size()};
  const char next = byte_at(text, bare_analysis.size());
  const bool touches_sentence = (is_letter(next) && !text::is_lower(next)) || (next & 0x80) != 0;
  if (!text.starts_with(bare_analysis) || !touches_sentence ||
      has_at(text, bare_analysis.size(), "："))
    return std::nullopt;
  return Tag{Tag::Kind::opens_reasoning, bare_analysis.size(), bare_final};
}

/// Harmony's reasoning ends with its message, whichever channel comes next. Gives the length of
/// such an end at `at`, or 0.
std::size_t length_of_channel_end(std::string_view text, std::size_t at, std::string_view closer) {
  constexpr auto ends = std::to_array<Block>({{"<|channel|>final", "<|end|>"},
                                              {"<|channel|>final", "<|channel|>commentary"},
                                              {bare_final, bare_final},
                                              {bare_final, "assistantcommentary"}});
  for (const auto& [usual, end] : ends) {
    if (has_at(text, at, end) && closer == usual) return end.size();
  }
  return 0;
}

bool is_language_character(char c) {
  return is_word(c) || c == '+' || c == '-' || c == '.' || c == '/';
}

std::optional<Tag> xml_tag_at(std::string_view text, std::size_t at) {
  const bool closing = byte_at(text, at + 1) == '/';
  const std::size_t name_begin = at + (closing ? 2 : 1);
  const char first = byte_at(text, name_begin);
  if (!is_letter(first) && first != '|' && !has_at(text, name_begin, "｜")) return std::nullopt;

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
  if (!is_letter(byte_at(text, word))) return Fence{marks_end, marks_end, false};
  const std::size_t word_end = skip(text, word, is_language_character);
  const std::string_view language = text.substr(word, word_end - word);
  if (language != "json" && is_one_of(language, {"true", "false", "null"})) {
    return Fence{marks_end, marks_end, false};
  }
  if (byte_at(text, word_end) == '\n') return Fence{marks_end, word_end, word == marks_end};
  // Attributes such as title="x" may follow the language. So may the value.
  const std::size_t stop = text.substr(0, word_end + longest_tag).find_first_of("\n{[`", word_end);
  const bool attributes =
      byte_at(text, stop) == '\n' && text.substr(word_end, stop - word_end).find('=') != npos;
  return Fence{marks_end, attributes ? stop : word_end, word == marks_end};
}

bool opens_block(const Fence& fence, std::string_view text, std::size_t at, bool in_block) {
  return !in_block || (fence.names_language && starts_line(text, at));
}

FenceContent content_of_fence(std::string_view opening) {
  const std::size_t begin = skip(opening, 0, [](char c) { return !is_letter(c); });
  const std::string language =
      lowered(opening.substr(begin, skip(opening, begin, is_word) - begin));
  if (lowered(opening).find("json") != npos) return FenceContent::json;
  return is_one_of(language, {"", "text", "txt", "plain", "plaintext", "markdown", "md", "xml",
                              "output", "answer", "result"})
             ? FenceContent::plain
             : FenceContent::code;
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
  if (first == 'a' && at == 0) return bare_channel_at_start(text);
  if (first != '<' && first != '[' && first != "◁"[0]) return std::nullopt;
  for (const Mark& mark : other_marks) {
    if (has_at(text, at, mark.text)) return Tag{mark.kind, at + mark.text.size()};
  }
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

bool marks_tool_call(std::string_view tag) {
  return holds_one_of(lowered(tag), {"tool", "function", "python_tag", "action", "[args]"});
}

bool may_become_tag(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto begins = [&](std::string_view token) {
    return rest.size() < token.size() && has_at_any_case(rest, 0, token.substr(0, rest.size()));
  };
  for (const Block& block : reasoning_tokens) {
    if (begins(block.open) || begins(block.close)) return true;
  }
  const auto is_start_of = [&](std::string_view whole) {
    return rest.size() < whole.size() && whole.starts_with(rest);
  };
  if (std::ranges::any_of(other_marks, is_start_of, &Mark::text)) return true;
  if (at == 0 && (is_start_of(bare_final) || is_start_of("analysis："))) return true;
  return rest.starts_with('<') && rest.size() < longest_tag &&
         rest.find_first_of("<>{[\n", 1) == npos;
}

std::size_t end_of_plain_prose(std::string_view text, std::size_t at) {
  constexpr auto stops =
      std::to_array<signed char>({'{', '[', '<', '`', '~', '\n', static_cast<signed char>("◁"[0]),
                                  static_cast<signed char>(wide_lead)});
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
    if (const std::size_t length = length_of_channel_end(text, at, opening.closer))
      return at + length;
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
