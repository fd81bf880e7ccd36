#include "format/parsers.hpp"
#include "regex/code_set.hpp"
#include "text/utf8.hpp"

namespace holdform::format {
namespace {

bool is_private_use(char32_t code) {
  return (code >= 0xE000 && code <= 0xF8FF) || (code >= 0xF0000 && (code & 0xFFFF) <= 0xFFFD);
}

/// RFC 3987's `ucschar`.
bool is_international(char32_t code) {
  if (code >= 0x10000)
    return (code & 0xFFFF) <= 0xFFFD && (code < 0xE0000 || (code >= 0xE1000 && code < 0xF0000));
  return (code >= 0xA0 && code <= 0xD7FF) || (code >= 0xF900 && code <= 0xFDCF) ||
         (code >= 0xFDF0 && code <= 0xFFEF);
}

bool is_plain(char c) {
  return is_alnum(c) || is_one_of(c, ".-_~!$&'()*+,;=");
}

bool take_percent_escape(TextReader& in) {
  const std::string_view rest = in.rest();
  if (rest.size() < 3 || rest[0] != '%' || !is_hex(rest[1]) || !is_hex(rest[2])) return false;
  in.skip(3);
  return true;
}

/// What a component may hold beyond unreserved characters, sub-delimiters and percent escapes.
struct Component {
  std::string_view also;
  bool private_use = false;
};

constexpr Component user_info{":"};
constexpr Component host_name{""};
constexpr Component first_segment{"@"};
constexpr Component path{"/:@"};
constexpr Component query{"/:@?", true};
constexpr Component fragment{"/:@?"};
constexpr Component template_literal{"/:@?#[]", true};

void skip(TextReader& in, Component component, Alphabet alphabet) {
  for (;;) {
    in.take_while([component](char c) { return is_plain(c) || is_one_of(c, component.also); });
    if (take_percent_escape(in)) continue;
    if (in.at_end() || alphabet == Alphabet::ascii) return;
    std::size_t bytes = 0;
    const char32_t code = text::next_code_point(in.rest(), bytes);
    if (!is_international(code) && !(component.private_use && is_private_use(code))) return;
    in.skip(bytes);
  }
}

bool take_scheme(TextReader& in) {
  TextReader ahead = in;
  const std::string_view name =
      ahead.take_while([](char c) { return is_alnum(c) || is_one_of(c, "+-."); });
  if (name.empty() || !is_letter(name.front()) || !ahead.take(":")) return false;
  in = ahead;
  return true;
}

bool is_ip_literal(std::string_view text) {
  TextReader in(text);
  if (!in.take("v")) return is_ipv6(text);
  return !in.take_while(is_hex).empty() && in.take(".") &&
         !in.take_while([](char c) { return is_plain(c) || c == ':'; }).empty() && in.at_end();
}

bool take_authority(TextReader& in, Alphabet alphabet) {
  TextReader ahead = in;
  skip(ahead, user_info, alphabet);
  if (ahead.take("@")) in = ahead;
  if (!in.take("[")) {
    skip(in, host_name, alphabet);
  } else if (!is_ip_literal(in.take_while([](char c) { return c != ']'; })) || !in.take("]")) {
    return false;
  }
  if (in.take(":")) in.take_while(is_digit);
  return in.at_end() || is_one_of(in.rest().front(), "/?#");
}

bool is_after_scheme(TextReader in, Alphabet alphabet) {
  if (in.take("//") && !take_authority(in, alphabet)) return false;
  skip(in, path, alphabet);
  if (in.take("?")) skip(in, query, alphabet);
  if (in.take("#")) skip(in, fragment, alphabet);
  return in.at_end();
}

bool take_variable(TextReader& in) {
  const auto is_name = [](char c) { return is_alnum(c) || c == '_'; };
  do {
    bool any = false;
    while (!in.take_while(is_name).empty() || take_percent_escape(in)) any = true;
    if (!any) return false;
  } while (in.take("."));
  if (in.take("*") || !in.take(":")) return true;
  const std::string_view length = in.take_while(is_digit);
  return !length.empty() && length.size() <= 4 && length.front() != '0';
}

}  // namespace

bool is_uri(std::string_view text, Alphabet alphabet) {
  TextReader in(text);
  return take_scheme(in) && is_after_scheme(in, alphabet);
}

bool is_uri_reference(std::string_view text, Alphabet alphabet) {
  TextReader in(text);
  if (!take_scheme(in)) {
    TextReader ahead = in;
    skip(ahead, first_segment, alphabet);
    if (ahead.take(":")) return false;
  }
  return is_after_scheme(in, alphabet);
}

bool is_uri_template(std::string_view text) {
  TextReader in(text);
  for (;;) {
    skip(in, template_literal, Alphabet::unicode);
    if (!in.take("{")) return in.at_end();
    if (!in.at_end() && is_one_of(in.rest().front(), "+#./;?&")) in.skip(1);
    do {
      if (!take_variable(in)) return false;
    } while (in.take(","));
    if (!in.take("}")) return false;
  }
}

}  // namespace holdform::format
