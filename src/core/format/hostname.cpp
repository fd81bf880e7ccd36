#include <algorithm>
#include <string>

#include "format/parsers.hpp"
#include "format/punycode.hpp"
#include "regex/pattern.hpp"

namespace holdform::format {
namespace {

constexpr std::size_t max_label = 63;
constexpr std::size_t max_name = 253;
constexpr std::string_view encoded_prefix = "xn--";

bool is_found(const regex::Pattern& pattern, std::string_view label) {
  regex::Budget budget;
  return pattern.search(label, budget) == regex::Match::yes;
}

/// RFC 5891 section 4.2.3, and RFC 5892 with its exceptions and contextual rules.
bool is_unicode_label(std::string_view label) {
  static const regex::Pattern forbidden(
      R"([^-A-Z\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}\p{Nd})"
      R"(\u06FD\u06FE\u0F0B\u3007\u00B7\u0375\u05F3\u05F4\u30FB\u200C\u200D])"
      R"(|[\u0640\u07FA\u302E\u302F\u3031-\u3035\u303B])"
      R"(|^\p{M}|^-|-$|^..--)"
      R"(|(?<![lL])\u00B7|\u00B7(?![lL]))"
      R"(|\u0375(?!\p{Greek}))"
      R"(|(?<!\p{Hebrew})[\u05F3\u05F4])"
      R"(|^(?!.*(?=\p{L})[\p{Hiragana}\p{Katakana}\p{Han}]).*\u30FB)"
      R"(|^(?=.*[\u0660-\u0669]).*[\u06F0-\u06F9])"
      // Any non-spacing mark stands in for a virama, and Arabic letters for those that join.
      R"(|(?<!\p{Mn})(?:\u200D|(?<!\p{Arabic})\u200C|\u200C(?!\p{Arabic})))");
  return !is_found(forbidden, label);
}

/// RFC 5893. One right-to-left label puts all the labels of a name under its rules.
class Directions {
 public:
  void add_ascii(std::string_view label) { broken_ |= is_digit(label.front()); }

  void add_unicode(std::string_view label) {
    static const std::string blocks =
        R"(\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFF\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF})";
    static const regex::Pattern right_to_left(R"((?![\u06F0-\u06F9\p{M}])[)" + blocks + "]");
    static const regex::Pattern out_of_place(R"(^\p{N}|(?![)" + blocks +
                                             R"(])\p{L}|^(?=.*[\u0660-\u0669]).*[0-9])");
    if (is_found(right_to_left, label)) {
      applies_ = true;
      broken_ |= is_found(out_of_place, label);
    } else {
      add_ascii(label);
    }
  }

  [[nodiscard]] bool hold() const { return !applies_ || !broken_; }

 private:
  bool applies_ = false;
  bool broken_ = false;
};

bool is_all_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), is_ascii);
}

bool is_ascii_label(std::string_view label, Directions& directions) {
  const auto is_allowed = [](char c) { return is_alnum(c) || c == '-'; };
  if (label.empty() || label.front() == '-' || label.back() == '-' ||
      !std::all_of(label.begin(), label.end(), is_allowed))
    return false;
  TextReader in(label);
  if (!in.take(encoded_prefix)) {
    directions.add_ascii(label);
    return true;
  }
  const auto decoded = punycode::decode(in.rest());
  if (!decoded) return false;
  directions.add_unicode(*decoded);
  return is_unicode_label(*decoded);
}

bool take_dot(TextReader& in) {
  return in.take(".") || in.take("\u3002") || in.take("\uFF0E") || in.take("\uFF61");
}

std::string_view take_label(TextReader& in) {
  const std::string_view start = in.rest();
  for (;; in.skip(1)) {
    in.take_while([](char c) { return is_ascii(c) && c != '.'; });
    TextReader ahead = in;
    if (in.at_end() || take_dot(ahead)) break;
  }
  return start.substr(0, start.size() - in.rest().size());
}

}  // namespace

bool is_hostname(std::string_view text, Alphabet alphabet) {
  constexpr std::size_t max_bytes_per_character = 4;
  if (text.size() > max_name * max_bytes_per_character) return false;
  if (alphabet == Alphabet::ascii && !is_all_ascii(text)) return false;
  TextReader in(text);
  Directions directions;
  std::size_t size_with_dots = 0;
  do {
    const std::string_view label = take_label(in);
    const bool ascii = is_all_ascii(label);
    const std::size_t size =
        ascii ? label.size() : encoded_prefix.size() + punycode::encoded_size(label);
    if (size > max_label || !(ascii ? is_ascii_label(label, directions) : is_unicode_label(label)))
      return false;
    if (!ascii) directions.add_unicode(label);
    size_with_dots += size + 1;
  } while (take_dot(in));
  return size_with_dots - 1 <= max_name && directions.hold();
}

}  // namespace holdform::format
