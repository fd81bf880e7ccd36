#include "recover/clauses.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "recover/text.hpp"

namespace holdform::recover {
namespace {

/// Appends the character at `at` in lower case, for Latin-1 and Cyrillic. Returns its length.
std::size_t append_lowered(std::string_view text, std::size_t at, std::string& out) {
  const auto first = static_cast<unsigned char>(text[at]);
  const auto second = static_cast<unsigned char>(byte_at(text, at + 1));
  const bool is_capital = (first == 0xC3 && second >= 0x80 && second <= 0x9E) ||
                          (first == 0xD0 && second >= 0x90 && second <= 0xAF);
  if (!is_capital) {
    out += text[at];
    return 1;
  }
  const bool wraps = second >= 0xA0;
  out += char(wraps ? first + 1 : first);
  out += char(wraps ? second - 0x20 : second + 0x20);
  return 2;
}

/// The ASCII mark that does the job of the punctuation at `at`, and its length; 0 if none is there.
std::pair<char, std::size_t> wide_mark_at(std::string_view text, std::size_t at) {
  static constexpr auto marks = std::to_array<std::pair<std::string_view, char>>({{"。", '.'},
                                                                                  {"！", '.'},
                                                                                  {"？", '.'},
                                                                                  {"…", '.'},
                                                                                  {"：", ':'},
                                                                                  {"，", ','},
                                                                                  {"、", ','},
                                                                                  {"；", ','},
                                                                                  {"—", ','},
                                                                                  {"–", ','},
                                                                                  {"（", ','},
                                                                                  {"）", ','},
                                                                                  {"’", '\''},
                                                                                  {"“", ' '},
                                                                                  {"”", ' '},
                                                                                  {"\xC2\xA0", ' '},
                                                                                  {"¡", ' '},
                                                                                  {"¿", ' '}});
  for (const auto& [wide, mark] : marks) {
    if (text[at] == wide[0] && has_at(text, at, wide)) return {mark, wide.size()};
  }
  return {'\0', 0};
}

/// Appends the ASCII letters, digits and single spaces from `at` on, which are most of any text, in
/// one piece. Returns where they end.
std::size_t append_plain_words(std::string_view text, std::size_t at, std::string& out) {
  static constexpr auto spellings = [] {
    std::array<char, 256> table{};
    for (char c = ' '; c <= 'z'; ++c) {
      if (c == ' ' || text::is_alnum(c)) table[static_cast<unsigned char>(c)] = to_lower(c);
    }
    return table;
  }();
  std::array<char, 128> run;
  std::size_t size = 0;
  for (char last = out.back(); at < text.size() && size < run.size(); ++at) {
    const char c = spellings[static_cast<unsigned char>(text[at])];
    if (c == '\0') break;
    run[size] = c;
    size += std::size_t((c | last) != ' ');
    last = c;
  }
  out.append(run.data(), size);
  return at;
}

}  // namespace

std::string clauses_of(std::string_view text) {
  std::string out = " . ";
  out.reserve(text.size() + text.size() / 4);
  const auto end_word = [&] {
    if (out.back() != ' ') out += ' ';
  };
  for (std::size_t at = 0; at < text.size();) {
    at = append_plain_words(text, at, out);
    if (at == text.size()) break;
    char c = text[at];
    std::size_t length = 1;
    if ((c & 0x80) != 0) {
      std::tie(c, length) = wide_mark_at(text, at);
      if (length == 0) {
        at += append_lowered(text, at, out);
        continue;
      }
    }
    at += length;
    const bool joins =
        (c == '\'' || (c == '.' && length == 1)) && out.back() != ' ' && is_word(byte_at(text, at));
    if (is_letter(c) || text::is_digit(c) || joins) {
      out += to_lower(c);
      continue;
    }
    const bool ends_abbreviation = c == '.' && is_letter(out.back()) && out[out.size() - 2] == '.';
    end_word();
    if (ends_abbreviation) continue;
    const char mark = c == '.' || c == '!' || c == '?' || c == '\n'  ? '.'
                      : c == ',' || c == ';' || c == '(' || c == ')' ? ','
                      : c == ':' || c == '='                         ? ':'
                                                                     : '\0';
    if (mark != '\0' && !out.ends_with(" . ")) {
      out += mark;
      out += ' ';
    }
  }
  end_word();
  return out;
}

std::string_view last_part(std::string_view words, std::string_view marks) {
  for (std::size_t at = words.size() - 1; at > 1; --at) {
    if (words[at] == ' ' && words[at - 2] == ' ' && marks.find(words[at - 1]) != npos) {
      return words.substr(at);
    }
  }
  return words;
}

std::string_view first_clause(std::string_view words) {
  std::size_t at = 0;
  while (at + 1 < words.size() && !(words[at] == ' ' && is_mark(words[at + 1]))) ++at;
  return words.substr(0, at + 1);
}

}  // namespace holdform::recover
