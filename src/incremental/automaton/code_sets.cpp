// PCRE2 does not show its Unicode tables, so a set is found by matching it against the code points.
#include "automaton/code_sets.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <memory>
#include <mutex>
#include <new>

#include "regex/pattern.hpp"
#include "text/utf8.hpp"

namespace holdform::automaton {
namespace {

using regex::Range;
using regex::Ranges;

std::string spell_out(const Ranges& ranges) {
  std::size_t count = 0;
  for (const Range range : ranges) count += range.last - range.first + 1;
  std::string text(4 * count, '\0');
  char* end = text.data();
  for (const Range range : ranges) {
    for (char32_t code = range.first; code <= range.last; ++code) end = text::encode(code, end);
  }
  text.resize(static_cast<std::size_t>(end - text.data()));
  return text;
}

/// Calls `found(begin, end)` with the offsets of each match in `text`.
template <typename Found>
void each_match(const std::string& pattern, std::string_view text, const Found& found) {
  const std::unique_ptr<pcre2_compile_context, void (*)(pcre2_compile_context*)> context(
      pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  if (!context || !data) throw std::bad_alloc();
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  int error = 0;
  PCRE2_SIZE offset = 0;
  const std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                    PCRE2_UTF | PCRE2_NO_START_OPTIMIZE, &error, &offset, context.get()),
      pcre2_code_free);
  if (!code) throw regex::PatternError("cannot look up the set " + pattern);
  // Where this fails, PCRE2 interprets the pattern.
  pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
  const PCRE2_SIZE* const match = pcre2_get_ovector_pointer(data.get());
  for (offset = 0; pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                               offset, PCRE2_NO_UTF_CHECK, data.get(), nullptr) >= 0;
       offset = match[1])
    found(match[0], match[1]);
}

/// Whole planes are unassigned or private, and there one code point stands for those after it.
std::string representatives() {
  Ranges ranges{{0, 0x3FFFF}, {0xE0000, 0xE1000}};
  for (char32_t plane = 0x40000; plane < regex::max_code_point; plane += 0x10000)
    ranges.insert(ranges.end(), {{plane, plane}, {plane + 0xFFFE, plane + 0xFFFF}});
  regex::normalise(ranges);
  return spell_out(ranges);
}

Ranges look_up(const std::string& item) {
  static const std::string text = representatives();
  static std::mutex mutex;
  static std::map<std::string, Ranges> known;
  const std::lock_guard lock(mutex);
  if (const auto entry = known.find(item); entry != known.end()) return entry->second;
  Ranges ranges;
  each_match(item + "++", text, [&](std::size_t begin, std::size_t end) {
    ranges.push_back({text::next_code_point(text, begin), end < text.size()
                                                              ? text::next_code_point(text, end) - 1
                                                              : regex::max_code_point});
  });
  return known[item] = ranges;
}

/// The long s and the Kelvin sign are all that ASCII folds to beyond itself.
constexpr std::pair<char32_t, char32_t> far_cases[] = {{'s', 0x17F}, {'k', 0x212A}};

Ranges other_ascii_cases(const Ranges& ranges) {
  Ranges others;
  for (char32_t lower = 'a'; lower <= 'z'; ++lower) {
    const char32_t upper = lower ^ 0x20U;
    char32_t third = lower;
    for (const auto& [letter, far] : far_cases) third = letter == lower ? far : third;
    if (regex::contains(ranges, lower) || regex::contains(ranges, upper) ||
        regex::contains(ranges, third))
      others.insert(others.end(), {{lower, lower}, {upper, upper}, {third, third}});
  }
  return others;
}

std::string escaped(std::uint32_t code) {
  std::array<char, 8> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
  return "\\x{" + std::string(digits.data(), end) + '}';
}

Ranges other_cases(const Ranges& ranges) {
  const auto is_like_ascii = [](Range range) {
    return range.last < 0x80 ||
           std::any_of(std::begin(far_cases), std::end(far_cases), [range](const auto& pair) {
             return range.first == pair.second && range.last == pair.second;
           });
  };
  if (std::all_of(ranges.begin(), ranges.end(), is_like_ascii)) return other_ascii_cases(ranges);

  // Beside letters, the iota subscript, Roman numerals and circled letters have cases.
  static const std::string cased =
      spell_out(look_up(R"([\p{L&}\x{345}\x{2160}-\x{217F}\x{24B6}-\x{24E9}])"));
  std::string pattern = "(?i)[";
  for (const Range range : ranges) pattern += escaped(range.first) + '-' + escaped(range.last);
  Ranges others;
  each_match(pattern + "]++", cased, [&](std::size_t begin, std::size_t end) {
    while (begin < end) {
      const char32_t code = text::next_code_point(cased, begin);
      others.push_back({code, code});
    }
  });
  return others;
}

}  // namespace

Ranges members_of(const regex::CodeSet& set) {
  Ranges members = set.ranges;
  const auto add = [&](const Ranges& more) {
    members.insert(members.end(), more.begin(), more.end());
  };
  if (set.ignore_case) add(other_cases(set.ranges));
  for (const regex::Property& property : set.properties) {
    add(look_up(std::string(set.ignore_case ? "(?i)" : "") +
                (property.negated ? "[\\P{" : "[\\p{") + property.name + "}]"));
  }
  regex::normalise(members);
  return set.negated ? regex::complement(members) : members;
}

}  // namespace holdform::automaton
