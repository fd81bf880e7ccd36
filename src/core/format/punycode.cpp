#include "format/punycode.hpp"

#include <algorithm>
#include <cstdint>

#include "format/text_reader.hpp"
#include "regex/code_set.hpp"
#include "text/utf8.hpp"

namespace holdform::format::punycode {
namespace {

// The RFC's parameters.
constexpr std::int64_t base = 36;
constexpr std::int64_t t_min = 1;
constexpr std::int64_t t_max = 26;
constexpr std::int64_t skew = 38;
constexpr std::int64_t damp = 700;
constexpr std::int64_t initial_bias = 72;
constexpr char32_t initial_code = 128;

std::int64_t threshold(std::int64_t k, std::int64_t bias) {
  return std::clamp(k - bias, t_min, t_max);
}

std::int64_t adapt(std::int64_t delta, std::int64_t points, bool first) {
  delta /= first ? damp : 2;
  delta += delta / points;
  std::int64_t k = 0;
  for (; delta > (base - t_min) * t_max / 2; k += base) delta /= base - t_min;
  return k + (base - t_min + 1) * delta / (delta + skew);
}

std::optional<std::int64_t> take_delta(TextReader& in, std::int64_t bias) {
  constexpr std::int64_t too_large = std::int64_t{1} << 32;
  std::int64_t delta = 0;
  for (std::int64_t k = base, weight = 1; !in.at_end() && weight < too_large; k += base) {
    const char c = to_lower(in.rest().front());
    in.skip(1);
    if (!is_alnum(c)) break;
    const std::int64_t digit = is_digit(c) ? c - '0' + 26 : c - 'a';
    delta += digit * weight;
    if (digit < threshold(k, bias)) return delta;
    weight *= base - threshold(k, bias);
  }
  return std::nullopt;
}

std::size_t digits_of(std::int64_t delta, std::int64_t bias) {
  std::size_t digits = 1;
  for (std::int64_t k = base; delta >= threshold(k, bias); k += base, ++digits) {
    delta = (delta - threshold(k, bias)) / (base - threshold(k, bias));
  }
  return digits;
}

std::string to_utf8(std::u32string_view codes) {
  std::string text;
  for (const char32_t code : codes) {
    char bytes[4];
    text.append(bytes, text::encode(code, bytes));
  }
  return text;
}

}  // namespace

std::optional<std::string> decode(std::string_view encoded) {
  TextReader in(encoded);
  std::u32string codes;
  if (const std::size_t hyphen = encoded.rfind('-');
      hyphen != std::string_view::npos && hyphen > 0) {
    codes.assign(encoded.begin(), encoded.begin() + hyphen);
    in.skip(hyphen + 1);
  }
  std::int64_t code = initial_code;
  std::int64_t bias = initial_bias;
  for (std::int64_t index = 0; !in.at_end(); ++index) {
    const auto delta = take_delta(in, bias);
    if (!delta) return std::nullopt;
    const auto points = static_cast<std::int64_t>(codes.size()) + 1;
    bias = adapt(*delta, points, index == 0);
    code += (index + *delta) / points;
    index = (index + *delta) % points;
    if (code > regex::max_code_point) return std::nullopt;
    codes.insert(codes.begin() + index, static_cast<char32_t>(code));
  }
  return to_utf8(codes);
}

std::size_t encoded_size(std::string_view label) {
  std::u32string codes;
  for (std::size_t offset = 0; offset < label.size();)
    codes += text::next_code_point(label, offset);
  const std::int64_t basic = std::count_if(label.begin(), label.end(), is_ascii);
  auto size = static_cast<std::size_t>(basic > 0 ? basic + 1 : 0);
  std::int64_t bias = initial_bias;
  std::int64_t delta = 0;
  char32_t current = initial_code;
  for (std::int64_t done = basic; done < std::ssize(codes); ++delta, ++current) {
    char32_t least = U'\xFFFFFFFF';
    for (const char32_t code : codes) {
      if (code >= current) least = std::min(least, code);
    }
    delta += (least - current) * (done + 1);
    current = least;
    for (const char32_t code : codes) {
      if (code < current) ++delta;
      if (code != current) continue;
      size += digits_of(delta, bias);
      bias = adapt(delta, done + 1, done == basic);
      delta = 0;
      ++done;
    }
  }
  return size;
}

}  // namespace holdform::format::punycode
