#include "regex/scanner.hpp"

#include <algorithm>
#include <string>

#include "text/utf8.hpp"

namespace holdform::regex {
namespace {

bool is_letter(char32_t code) {
  return (code | 0x20) >= 'a' && (code | 0x20) <= 'z';
}

std::uint32_t digit_value(char32_t code) {
  if (code >= '0' && code <= '9') return code - '0';
  return is_letter(code) ? (code | 0x20) - 'a' + 10 : unbounded;
}

Ranges shorthand(char32_t letter, bool ignore_case) {
  if (letter == 'd') return {{'0', '9'}};
  if (letter == 's') {
    return {{'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680},
            {0x2000, 0x200A}, {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F},
            {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};
  }
  Ranges word{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  // The long s and the Kelvin sign fold to "s" and "k", which `\W` must not come to match.
  if (ignore_case) word.insert(word.end(), {{0x17F, 0x17F}, {0x212A, 0x212A}});
  return word;
}

}  // namespace

Ranges all_but_line_ends() {
  return complement({{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}});
}

void Scanner::fail(std::string_view problem) const {
  std::size_t characters = 0;
  for (std::size_t at = 0; at < offset_; ++characters) text::next_code_point(source_, at);
  throw PatternError(std::string(problem) + " at character " + std::to_string(characters));
}

char32_t Scanner::take_code_point() {
  if (at_end()) fail("the pattern ends too early");
  return text::next_code_point(source_, offset_);
}

std::optional<std::uint32_t> Scanner::take_number(std::uint32_t base, std::size_t min_digits,
                                                  std::size_t max_digits) {
  std::uint64_t value = 0;
  std::size_t digits = 0;
  for (const char character : rest().substr(0, max_digits)) {
    const std::uint32_t digit = digit_value(static_cast<unsigned char>(character));
    if (digit >= base) break;
    value = std::min<std::uint64_t>(value * base + digit, unbounded - 1);
    ++digits;
  }
  if (digits < min_digits) return std::nullopt;
  offset_ += digits;
  return static_cast<std::uint32_t>(value);
}

std::string_view Scanner::take_name(std::string_view terminator) {
  const std::size_t start = offset_;
  const std::string_view punctuation = terminator == "}" ? "_=" : "_$";
  while (!at_end()) {
    const auto byte = static_cast<unsigned char>(source_[offset_]);
    if (byte < 0x80 && digit_value(byte) == unbounded && !next_is_one_of(punctuation)) break;
    ++offset_;
  }
  const std::string_view name = source_.substr(start, offset_ - start);
  if (name.empty() || digit_value(static_cast<unsigned char>(name[0])) < 10 || !take(terminator))
    fail("malformed name");
  return name;
}

CodeSet Scanner::take_set(bool ignore_case) {
  if (take("[")) return take_class(ignore_case);
  CodeSet set;
  if (const auto code = take_member(set, ignore_case)) {
    set.ranges = {{*code, *code}};
    set.ignore_case = ignore_case && (*code >= 0x80 || is_letter(*code));
  }
  return set;
}

CodeSet Scanner::take_class(bool ignore_case) {
  CodeSet set{.ignore_case = ignore_case, .negated = take("^")};
  while (!take("]")) {
    if (at_end()) fail("missing ]");
    const auto first = take_member(set, ignore_case);
    if (first) set.ranges.push_back({*first, *first});
    if (rest().starts_with("-]") || !take("-")) continue;
    const auto last = take_member(set, ignore_case);
    if (first && last) {
      if (*first > *last) fail("range out of order");
      set.ranges.push_back({*first, *last});
    } else {
      // In `[\w-.]` the hyphen stands for itself.
      set.ranges.push_back({'-', '-'});
      if (last) set.ranges.push_back({*last, *last});
    }
  }
  normalise(set.ranges);
  if (set.negated && set.is_plain()) return {.ranges = complement(set.ranges)};
  return set;
}

std::optional<char32_t> Scanner::take_member(CodeSet& set, bool ignore_case) {
  if (!take("\\")) return take_code_point();
  if (take_property(set)) return std::nullopt;
  if (!next_is_one_of("dDsSwW")) return take_character_escape();
  const char32_t letter = take_code_point();
  Ranges ranges = shorthand(letter | 0x20, ignore_case);
  if (letter < 'a') ranges = complement(ranges);
  set.ranges.insert(set.ranges.end(), ranges.begin(), ranges.end());
  return std::nullopt;
}

bool Scanner::take_property(CodeSet& set) {
  if (!next_is_one_of("pP")) return false;
  const bool negated = take_code_point() == 'P';
  if (take("{")) {
    set.properties.push_back({property_name(take_name("}")), negated});
  } else if (tolerant() && next_is_one_of("LMNPSZC")) {
    set.properties.push_back({std::string(1, source_[offset_++]), negated});
  } else {
    --offset_;
    return false;
  }
  return true;
}

std::optional<char32_t> Scanner::take_hex_escape(std::size_t digits) {
  if (take("{")) {
    const auto code = take_number(16);
    if (!code || *code > max_code_point || !take("}")) fail("malformed code point");
    return code;
  }
  const auto code = take_number(16, digits, digits);
  if (!code || *code < 0xD800 || *code > 0xDBFF) return code;
  const std::size_t after_high = offset_;
  if (take("\\u")) {
    const std::uint32_t low = take_number(16, 4, 4).value_or(0);
    if (low >= 0xDC00 && low <= 0xDFFF) return 0x10000 + ((*code - 0xD800) << 10) + (low - 0xDC00);
  }
  offset_ = after_high;
  return code;
}

char32_t Scanner::take_character_escape() {
  if (const auto octal = take_number(8, 1, next_is_one_of("0123") ? 3 : 2)) return *octal;
  const char32_t code = take_code_point();
  if (const auto index = std::u32string_view(U"btnvfr").find(code);
      index != std::string_view::npos) {
    return static_cast<char32_t>('\b' + index);
  }
  if (code == 'x' || code == 'u') {
    if (const auto value = take_hex_escape(code == 'x' ? 2 : 4)) return *value;
  }
  if (code == 'c') {
    if (at_end() || !is_letter(static_cast<unsigned char>(source_[offset_])))
      fail("\\c needs a letter");
    return take_code_point() % 32;
  }
  if (is_letter(code) && !tolerant()) fail("unknown escape");
  return code;
}

}  // namespace holdform::regex
