// A part ends at the strongest break in its last third. The next one begins at a strong break some
// way before that, so that a record of several lines that was cut stands whole in it.
#include "parts/cut.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "text/ascii.hpp"
#include "text/code_points.hpp"
#include "text/utf8.hpp"

namespace holdform::parts {
namespace {

/// What ends before an offset, from the worst place for a cut to the best.
enum class Break : std::uint8_t {
  none,
  code_point,
  character,
  digit_group,
  word,
  sentence,
  line,
  paragraph,
  page,
};

struct Cut {
  std::size_t offset = 0;
  Break kind = Break::none;
};

bool is_invisible(char32_t code) {
  return code <= U' ' || (code >= 0x7F && code <= 0xA0) || (code >= 0x2000 && code <= 0x200F) ||
         text::among(code, U"\u00AD\u1680\u2028\u2029\u202F\u205F\u2060\u3000\uFEFF");
}

/// Whether it changes the character before it, as an accent or a skin tone does.
bool is_modifier(char32_t code) {
  return text::within(code, 0x300, 0x36F) || text::within(code, 0xE30, 0xE3A) ||
         text::within(code, 0xE47, 0xE4E) || text::within(code, 0x1160, 0x11FF) ||
         text::within(code, 0x3099, 0x309A) || text::within(code, 0xFE00, 0xFE0F) ||
         text::within(code, 0x1F3FB, 0x1F3FF) || code == 0x200D;
}

bool is_numeral(char32_t code) {
  return (code >= U'0' && code <= U'9') || (code >= U'０' && code <= U'９');
}

/// Whether it may stand inside a number, a date or a code.
bool is_in_token(char32_t code) {
  return is_numeral(code) || (code < 0x80 && text::is_letter(char(code))) ||
         text::among(code, U".,:/-'_%．，\u00A0\u202F〇一二三四五六七八九十百千万萬億亿年月日");
}

class Cutter {
 public:
  Cutter(std::string_view text, std::size_t size)
      : text_(text),
        size_(size),
        overlap_(std::max(size / 8, std::min(size / 3, longest_usual_record))) {}

  [[nodiscard]] std::vector<Part> run() const {
    std::vector<Part> found;
    for (std::size_t begin = 0, done = 0; done < text_.size();) {
      const Cut end = end_of_part(begin, done);
      if (has_content(done, end.offset)) {
        found.push_back(
            {begin, end.offset, Source(std::string(text_.substr(begin, end.offset - begin)))});
      }
      begin = begin_of_next(std::max(done, ahead(begin, 1)), end);
      done = end.offset;
    }
    return found;
  }

 private:
  static constexpr std::size_t longest_usual_record = 600;

  /// `done` is where the part before it ended.
  [[nodiscard]] Cut end_of_part(std::size_t begin, std::size_t done) const {
    const std::size_t limit = ahead(begin, size_);
    if (limit == text_.size()) return {limit, Break::page};
    const Cut late = strongest(std::max(done + 1, behind(limit, size_ / 3)), limit);
    if (late.kind >= Break::line) return late;
    const Cut early = strongest(done + 1, limit);
    if (early.kind >= Break::line) {
      const std::size_t line = last_line_start(early.offset, limit);
      if (end_of_line(line) <= ahead(line, size_)) return {line, Break::line};
    }
    return late.kind < Break::word && early.kind >= Break::word ? early : late;
  }

  [[nodiscard]] std::size_t begin_of_next(std::size_t earliest, Cut end) const {
    earliest = std::max(earliest, behind(end.offset, std::min(2 * overlap_, size_ / 2)));
    if (end.kind >= Break::line) {
      // The overlap must leave room for the next line, unless nothing would.
      const std::size_t room = behind(end_of_line(end.offset), size_);
      if (room <= end.offset) earliest = std::max(earliest, room);
    }
    const Cut ample = strongest(earliest, std::max(earliest, behind(end.offset, overlap_)));
    if (ample.kind >= Break::line) return ample.offset;
    for (std::size_t offset = earliest; offset < end.offset; ++offset) {
      if (break_at(offset) >= Break::line) return offset;
    }
    // Half a row misleads more than it helps.
    const Break needed = end.kind >= Break::line ? Break::sentence : Break::code_point;
    return ample.kind >= needed ? ample.offset : end.offset;
  }

  /// Of equal breaks from `first` to `last`, the latest.
  [[nodiscard]] Cut strongest(std::size_t first, std::size_t last) const {
    Cut best{last};
    for (std::size_t offset = first; offset <= last; ++offset) {
      if (const Break kind = break_at(offset); kind >= best.kind) best = {offset, kind};
    }
    return best;
  }

  [[nodiscard]] std::size_t last_line_start(std::size_t first, std::size_t last) const {
    while (last > first && break_at(last) < Break::line) --last;
    return last;
  }

  /// It looks no further than it takes to show that the line does not fit in a part.
  [[nodiscard]] std::size_t end_of_line(std::size_t offset) const {
    const std::size_t limit = ahead(offset, size_ + 1);
    while (offset < limit && break_at(++offset) < Break::line) {
    }
    return offset;
  }

  [[nodiscard]] Break break_at(std::size_t offset) const {
    if (offset >= text_.size()) return Break::page;
    if (text::is_continuation(text_[offset])) return Break::none;
    const std::size_t previous = behind(offset, 1);
    const char32_t before = code_at(previous);
    const char32_t after = code_at(offset);
    if (before == U'\r' && after == U'\n') return Break::none;
    if (before == U'\f') return Break::page;
    if (before == U'\n' || before == U'\r') {
      return ends_blank_line(offset) ? Break::paragraph : Break::line;
    }
    if (is_modifier(after) || before == 0x200D) return Break::code_point;
    if (text::among(before, U"。！？।\u2028\u2029")) return Break::sentence;
    const char32_t earlier = code_at(behind(previous, 1));
    if (text::among(before, U" \t\u3000")) {
      if (is_numeral(earlier) && is_numeral(after)) return Break::digit_group;
      return text::among(earlier, U".!?;؟") && !is_invisible(after) ? Break::sentence : Break::word;
    }
    if (text::among(before, U",;、，；") && !(is_numeral(earlier) && is_numeral(after))) {
      return Break::word;
    }
    return is_in_token(before) && is_in_token(after) ? Break::code_point : Break::character;
  }

  [[nodiscard]] bool ends_blank_line(std::size_t offset) const {
    std::string_view before = text_.substr(0, offset);
    before.remove_suffix(before.ends_with("\r\n") ? 2 : 1);
    const std::size_t last = before.find_last_not_of(" \t");
    return last != std::string_view::npos && (before[last] == '\n' || before[last] == '\r');
  }

  [[nodiscard]] bool has_content(std::size_t begin, std::size_t end) const {
    while (begin < end) {
      if (!is_invisible(text::next_code_point(text_, begin))) return true;
    }
    return false;
  }

  [[nodiscard]] char32_t code_at(std::size_t offset) const {
    return text::next_code_point(text_, offset);
  }

  [[nodiscard]] std::size_t ahead(std::size_t offset, std::size_t count) const {
    return offset + text::first_code_points(text_.substr(offset), count).size();
  }

  [[nodiscard]] std::size_t behind(std::size_t offset, std::size_t count) const {
    while (offset > 0 && count > 0) {
      if (!text::is_continuation(text_[--offset])) --count;
    }
    return offset;
  }

  std::string_view text_;
  std::size_t size_;
  /// The least that neighbours should share.
  std::size_t overlap_;
};

}  // namespace

void check_part_size(std::size_t size) {
  if (size >= min_part_size) return;
  throw std::invalid_argument("a part must have room for at least " +
                              std::to_string(min_part_size) + " characters");
}

std::vector<Part> cut(const Source& source, std::size_t size) {
  check_part_size(size);
  const std::string_view whole = source.text();
  std::vector<Part> found;
  if (text::count_code_points(whole) > size) found = Cutter(whole, size).run();
  if (found.empty()) found.push_back({0, whole.size(), source});
  return found;
}

}  // namespace holdform::parts
