#include "automaton/format_patterns.hpp"

#include <stdexcept>

namespace holdform::automaton {
namespace {

using Text = std::string;

constexpr const char* hex = "[0-9A-Fa-f]";
constexpr const char* percent_escape = "%[0-9A-Fa-f]{2}";
constexpr const char* json_pointer = "(/([^~]|~[01])*)?";
constexpr const char* beyond_ascii = R"(\x80-\u{10FFFF})";

Text date_pattern() {
  const Text fourth = "(0[48]|[2468][048]|[13579][26])";
  return R"((\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|(\d\d)" +
         fourth + "|(00|" + fourth + ")00)-02-29)";
}

/// Where a leap second may fall depends on the offset, which takes thousands of states to follow.
FormatPatterns time_patterns(const Text& before) {
  const Text minute = R"(([01]\d|2[0-3]):[0-5]\d)";
  const Text rest = R"((\.\d+)?([Zz]|[+-])" + minute + ")";
  return {{before + minute + R"(:([0-5]\d|60))" + rest}, {before + minute + R"(:[0-5]\d)" + rest}};
}

Text duration_pattern() {
  return R"(P(\d+W|(?!$)(\d+Y)?(\d+M)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?))";
}

Text uuid_pattern(std::string_view version) {
  const Text digit = hex;
  const Text marked =
      version.empty() ? digit + "{4}-" + digit : Text(version) + digit + "{3}-[89ABab]";
  return digit + "{8}-" + digit + "{4}-" + marked + digit + "{3}-" + digit + "{12}";
}

Text ipv4_pattern() {
  const Text octet = R"((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d))";
  return octet + R"((\.)" + octet + "){3}";
}

/// RFC 3986 section 3.2.2, arranged so that few ways are open at once.
Text ipv6_pattern() {
  const Text group = Text(hex) + "{1,4}";
  const auto at_most = [&](int groups) -> Text {
    if (groups < 2) return groups == 0 ? "" : "(" + group + ")?";
    return "(" + group + "|(" + group + ":){0," + std::to_string(groups - 2) + "}(" + group + ":" +
           group + "|" + ipv4_pattern() + "))?";
  };
  Text rest = group + ":(:|" + group + ")|" + ipv4_pattern();
  for (int written = 6; written > 0; --written)
    rest = group + ":(:" + at_most(7 - written) + "|" + rest + ")";
  return "(::" + at_most(7) + "|" + rest + ")";
}

Text dotted(const Text& label, const Text& dot = R"(\.)") {
  return label + "(" + dot + label + ")*";
}

constexpr const char* counted_label = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?";
constexpr const char* uncounted_label = "[A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?";
/// What follows this prefix must decode to a valid label, which no small automaton can tell.
constexpr const char* not_encoded = "(?![Xx][Nn]--)";

Text any_host(bool unicode) {
  if (!unicode) return dotted(counted_label);
  // The dots of other scripts are among these characters.
  const Text end = "[A-Za-z0-9" + Text(beyond_ascii) + "]";
  return dotted(end + "((" + end + "|-)*" + end + ")?");
}

/// The limits apply to a name in Punycode, where a letter takes at most four characters if its
/// label has up to 14 below U+0460, and at most six if it has up to 9. Four such labels fit.
Text short_unicode_host() {
  const auto label = [](const Text& letter, const Text& count) {
    return "([A-Za-z0-9]|" + letter + "|(?<=[^.@-])-(?=[^.-])){1," + count + "}";
  };
  const Text european = R"((?=\p{Ll})[\xDF-\u024F\u03AC-\u03CE\u0430-\u045F])";
  const Text east_asian = R"([\u3041-\u3096\u30A1-\u30FA\u30FC\u4E00-\u9FA5\uAC00-\uD7A3])";
  const Text either = "(" + label(european, "14") + "|" + label(east_asian, "9") + ")";
  return either + R"((\.)" + either + "){0,3}";
}

Text ordinary_host(const Text& ascii_label, bool unicode) {
  return "(" + dotted(not_encoded + ascii_label) + (unicode ? "|" + short_unicode_host() : "") +
         ")";
}

FormatPatterns hostname_patterns(bool unicode) {
  constexpr Window lengths{0, 253};
  return {{any_host(unicode), lengths}, {ordinary_host(counted_label, unicode), lengths}};
}

FormatPatterns email_patterns(bool unicode) {
  const Text more = unicode ? beyond_ascii : "";
  const Text atoms = dotted("[-A-Za-z0-9!#$%&'*+/=?^_`{|}~" + more + "]+");
  const Text quoted = R"("([ !#-\[\]-~)" + more + R"(]|\\[ -~)" + more + R"(])*")";
  const Text literal = R"(\[()" + ipv4_pattern() + R"(|[Ii][Pp][Vv]6:[0-9A-Fa-f:.]+)\])";
  // In so short an address no label can pass 63 characters, so no states are spent on counting.
  constexpr Window ordinary{0, 65};
  return {{"(" + atoms + "|" + quoted + ")@(" + any_host(unicode) + "|" + literal + ")"},
          {atoms + "@" + ordinary_host(uncounted_label, unicode), ordinary}};
}

/// RFC 3987's `ucschar`.
Text international() {
  Text ranges = R"(\xA0-\uD7FF\uF900-\uFDCF\uFDF0-\uFFEF\u{E1000}-\u{EFFFD})";
  for (const char plane : std::string_view("123456789ABCD"))
    ranges += Text("\\u{") + plane + "0000}-\\u{" + plane + "FFFD}";
  return ranges;
}

constexpr const char* private_use = R"(\uE000-\uF8FF\u{F0000}-\u{FFFFD}\u{100000}-\u{10FFFD})";
constexpr const char* uri_plain = R"(A-Za-z0-9.\-_~!$&'()*+,;=)";

Text uri_text(const Text& also) {
  return "([" + (uri_plain + also) + "]|" + percent_escape + ")*";
}

Text uri_pattern(bool unicode, bool relative) {
  const Text more = unicode ? international() : "";
  const Text literal =
      R"(\[()" + ipv6_pattern() + "|[Vv]" + hex + R"(+\.[)" + uri_plain + R"(:]+)\])";
  const Text authority =
      "//(" + uri_text(":" + more) + "@)?(" + literal + "|" + uri_text(more) + R"()(:\d*)?)";
  const Text scheme = "[A-Za-z][A-Za-z0-9+.-]*:";
  return (relative ? "(" + scheme + "|(?![^/?#]*:))" : scheme) + "(" + authority +
         "(?![^/?#])|(?!//))" + uri_text("/:@" + more) + R"((\?)" +
         uri_text("/:@?" + more + (unicode ? private_use : "")) + ")?(#" + uri_text("/:@?" + more) +
         ")?";
}

Text uri_template_pattern() {
  const Text literal = uri_text(R"(/:@?#\[\])" + international() + private_use);
  const Text variable = dotted(R"((\w|)" + Text(percent_escape) + ")+") + R"((\*|:[1-9]\d{0,3})?)";
  return literal + R"((\{[+#./;?&]?)" + dotted(variable, ",") + R"(\})" + literal + ")*";
}

/// Patterns as people write them, with groups three deep and no references or named groups.
Text ordinary_regex() {
  const Text escape = R"(\\([dDsSwWtnvfr]|[^\w]|_))";
  const Text ranges = R"((0-[0-9]|1-[1-9]|[2-9]-9|[aA]-[a-z]|A-[A-Z]|[b-y]-z|[B-Y]-Z)(-(?!-))?)";
  const Text set = R"(\[(\^|(?!\^))-?(()" + ranges + R"(|[^\\\]\-]|)" + escape + R"()+-?)?\])";
  const Text counts =
      R"(\{(\d{1,4},?|[01],[1-9]\d{0,3}|\d,[1-9]\d{1,3}|2,[2-9]|3,[3-9]|4,[4-9]|[1-9]\d,[1-9]\d{2,3})\})";
  const Text repeat = "(([*+?]|" + counts + R"()\??)?)";
  const Text atom = R"([^\\^$|?*+()\[\]{}]|)" + escape + "|" + set;
  Text body;
  for (int depth = 0; depth <= 3; ++depth) {
    const Text group = depth == 0 ? "" : R"(|\((\?[:=!])?)" + body + R"(\))";
    body = R"(([$^|]|\\[bB]|()" + atom + group + ")" + repeat + ")*";
  }
  return body;
}

}  // namespace

FormatPatterns patterns_of(std::string_view name) {
  if (name == "date") return {{date_pattern()}};
  if (name == "time") return time_patterns("");
  if (name == "date-time") return time_patterns(date_pattern() + "[Tt]");
  if (name == "duration") return {{duration_pattern()}};
  if (name.starts_with("uuid")) return {{uuid_pattern(name.substr(4))}};
  if (name == "ipv4") return {{ipv4_pattern()}};
  if (name == "ipv6") return {{ipv6_pattern()}};
  if (name.ends_with("hostname")) return hostname_patterns(name.starts_with("idn-"));
  if (name.ends_with("email")) return email_patterns(name.starts_with("idn-"));
  if (name == "uri-template") return {{uri_template_pattern()}};
  if (name.starts_with("uri") || name.starts_with("iri"))
    return {{uri_pattern(name.starts_with("iri"), name.ends_with("-reference"))}};
  if (name == "json-pointer") return {{json_pointer}};
  if (name == "relative-json-pointer") return {{R"((0|[1-9]\d*)(#|)" + Text(json_pointer) + ")"}};
  // At four bytes each, this many characters stay within the parser's limit.
  if (name == "regex") return {{"[^]*"}, {ordinary_regex(), {0, 65'536}}};
  throw std::logic_error("no automaton for the format " + Text(name));
}

}  // namespace holdform::automaton
