#include "evidence/words.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace holdform::evidence {
namespace {

/// Of a longer gap only the ends are read.
constexpr std::size_t longest_gap = 1024;

/// "And", "in", "to", "from", "the", "that" and "as", which these scripts join to the next word.
bool may_be_prefix(std::string_view folded) {
  return folded.size() == 2 && folded[0] >= '\xD7' && folded[0] <= '\xD9' &&
         text::is_one_of(folded, {"ו", "ב", "ל", "מ", "ה", "ש", "כ", "و", "ف", "ب", "ل", "ك"});
}

void add_separator(Gap& gap, char like) {
  if (like == '\0') return;
  if (like == '\n' && gap.last == '\r') {
    gap.last = like;
    return;
  }
  if (like == '\n' || like == '\r' || like == '\f') {
    ++gap.lines;
    gap.ends_page |= like == '\f';
  } else if (like == ' ' || like == '\t' || like == '|') {
    ++gap.spaces;
    gap.is_wide |= like != ' ' || gap.last == ' ';
  } else if (gap.marks++ == 0) {
    gap.mark = like;
  }
  if (gap.first == 0) gap.first = like;
  gap.before_last = gap.last;
  gap.last = like;
}

void add_separators(Gap& gap, std::string_view text, std::size_t offset, std::size_t end) {
  bool after_soft_hyphen = false;
  while (offset < end) {
    if (text[offset] == ' ') {
      add_separator(gap, text[offset++]);
      continue;
    }
    const Character character = read_character(text, offset);
    const char like = character.bytes[0];
    if (character.kind == Kind::separator) {
      if (after_soft_hyphen && (like == '\n' || like == '\r')) add_separator(gap, '-');
      add_separator(gap, like);
    }
    after_soft_hyphen = character.kind == Kind::invisible && like == '-';
  }
}

}  // namespace

Words::Words(std::string_view text) : text_(text) {
  words_.reserve(text.size() / 5 + 2);
  // No ASCII letter or digit grows, so there is always room for those that are left.
  folded_.resize(text.size());
  std::size_t used = 0;
  std::size_t open_end = std::string_view::npos;  // Where the last word could go on.
  const auto extend = [&](Kind kind, std::size_t begin, std::size_t end) {
    const bool goes_on =
        open_end == begin &&
        (kind == Kind::mark || (kind <= Kind::small_digit && words_.back().kind == kind));
    if (!goes_on) {
      words_.push_back({std::uint32_t(used), std::uint32_t(begin), 0,
                        kind == Kind::mark ? Kind::letter : kind, 0});
    }
    words_.back().end = std::uint32_t(end);
    open_end = end;
  };

  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    const char c = text[offset];
    char* out = folded_.data() + used;
    if (text::is_letter(c)) {
      do {
        *out++ = char(text[offset] | 0x20);
      } while (++offset < text.size() && text::is_lower(char(text[offset] | 0x20)));
      extend(Kind::letter, begin, offset);
      used += offset - begin;
    } else if (c == ' ' || c == '\n' || c == ',' || c == '.') {
      ++offset;
    } else if (text::is_digit(c)) {
      do {
        *out++ = text[offset];
      } while (++offset < text.size() && text::is_digit(text[offset]));
      extend(Kind::digit, begin, offset);
      used += offset - begin;
    } else {
      Character character = read_character(text, offset);
      if (character.kind == Kind::separator) continue;
      if (character.kind > Kind::mark) {
        if (open_end != begin) continue;
        open_end = offset;
        if (character.kind == Kind::accent) words_.back().end = std::uint32_t(offset);
      } else {
        const bool opens = open_end != begin || words_.back().kind != Kind::letter;
        if (opens && may_be_prefix(character.folded())) character.kind = Kind::prefix;
        extend(character.kind, begin, offset);
        const std::size_t needed = used + character.size + (text.size() - offset);
        if (needed > folded_.size()) folded_.resize(needed + needed / 4);
        std::ranges::copy(character.folded(), folded_.data() + used);
        used += character.size;
      }
      words_.back().accents += character.accents;
    }
  }
  folded_.resize(used);
  const auto end = std::uint32_t(text.size());
  words_.push_back({std::uint32_t(used), end, end, Kind::separator, 0});
}

std::size_t Words::letters(std::size_t index) const {
  constexpr std::size_t enough = 64;
  return text::count_code_points(folded(index).substr(0, enough));
}

Gap Words::gap_before(std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : words_[index - 1].end;
  const std::size_t end = words_[index].begin;
  if (end == begin + 1 && text_[begin] == ' ') return {.first = ' ', .last = ' ', .spaces = 1};
  Gap gap;
  if (end - begin <= longest_gap) {
    add_separators(gap, text_, begin, end);
    return gap;
  }
  constexpr std::size_t edge = 8;
  add_separators(gap, text_, begin, begin + edge);
  gap.lines += int(longest_gap);
  std::size_t tail = end - edge;
  while (text::is_continuation(text_[tail])) ++tail;
  add_separators(gap, text_, tail, end);
  return gap;
}

std::size_t Words::word_from(std::size_t offset) const {
  const auto found = std::partition_point(words_.begin(), words_.end() - 1,
                                          [&](const Word& word) { return word.end <= offset; });
  return std::size_t(found - words_.begin());
}

}  // namespace holdform::evidence
