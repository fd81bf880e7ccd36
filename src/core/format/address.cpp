#include "format/parsers.hpp"

namespace holdform::format {
namespace {

bool take_octet(TextReader& in) {
  const std::string_view digits = in.take_while(is_digit);
  if (digits.empty() || digits.size() > 3 || (digits.size() > 1 && digits[0] == '0')) return false;
  return digits.size() < 3 || digits <= "255";
}

bool take_quoted_rest(TextReader& in, Alphabet alphabet) {
  while (!in.take("\"")) {
    in.take("\\");
    if (in.at_end()) return false;
    const char c = in.rest().front();
    if (is_ascii(c) ? c < ' ' || c > '~' : alphabet == Alphabet::ascii) return false;
    in.skip(1);
  }
  return true;
}

bool take_local_part(TextReader& in, Alphabet alphabet) {
  if (in.take("\"")) return take_quoted_rest(in, alphabet);
  const auto is_atom = [alphabet](char c) {
    if (!is_ascii(c)) return alphabet == Alphabet::unicode;
    return is_alnum(c) || is_one_of(c, "!#$%&'*+-/=?^_`{|}~");
  };
  do {
    if (in.take_while(is_atom).empty()) return false;
  } while (in.take("."));
  return true;
}

}  // namespace

bool is_ipv4(std::string_view text) {
  TextReader in(text);
  for (int octet = 0; octet < 3; ++octet) {
    if (!take_octet(in) || !in.take(".")) return false;
  }
  return take_octet(in) && in.at_end();
}

bool is_ipv6(std::string_view text) {
  TextReader in(text);
  bool has_gap = in.take("::");
  int groups = 0;
  while (!in.at_end() && groups <= 8) {
    if (is_ipv4(in.rest())) {
      groups += 2;
      break;
    }
    const std::size_t digits = in.take_while(is_hex).size();
    if (digits == 0 || digits > 4) return false;
    ++groups;
    if (!has_gap && in.take("::")) {
      has_gap = true;
    } else if (!in.at_end() && (!in.take(":") || in.at_end())) {
      return false;
    }
  }
  return has_gap ? groups < 8 : groups == 8;
}

bool is_email(std::string_view text, Alphabet alphabet) {
  TextReader in(text);
  if (!take_local_part(in, alphabet) || !in.take("@")) return false;
  if (!in.take("[")) return is_hostname(in.rest(), alphabet);
  const bool is_version_6 = in.take("ipv6:");
  const std::string_view address = in.take_while([](char c) { return c != ']'; });
  return in.rest() == "]" && (is_version_6 ? is_ipv6(address) : is_ipv4(address));
}

}  // namespace holdform::format
