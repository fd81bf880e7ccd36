#include "format/format.hpp"

#include "format/parsers.hpp"
#include "regex/syntax.hpp"

namespace holdform::format {
namespace {

bool is_uuid(std::string_view text) {
  constexpr std::string_view shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (text.size() != shape.size()) return false;
  for (std::size_t index = 0; index < shape.size(); ++index) {
    if (shape[index] == '-' ? text[index] != '-' : !is_hex(text[index])) return false;
  }
  return true;
}

/// Only RFC 9562's variant, told by the twentieth character, has versions.
template <char version>
bool is_uuid_of(std::string_view text) {
  return is_uuid(text) && text[14] == version && is_one_of(to_lower(text[19]), "89ab");
}

bool is_json_pointer(std::string_view text) {
  if (!text.empty() && text.front() != '/') return false;
  TextReader in(text);
  do {
    in.take_while([](char c) { return c != '~'; });
  } while (in.take("~0") || in.take("~1"));
  return in.at_end();
}

bool is_relative_json_pointer(std::string_view text) {
  TextReader in(text);
  if (!in.take("0") && in.take_while(is_digit).empty()) return false;
  return in.rest() == "#" || is_json_pointer(in.rest());
}

bool is_regex(std::string_view text) {
  try {
    static_cast<void>(regex::parse(text, regex::Flavour::ecma));
    return true;
  } catch (const regex::PatternError&) {
    return false;
  }
}

using Parser = bool (*)(std::string_view, Alphabet);

template <Parser parser>
bool in_ascii(std::string_view text) {
  return parser(text, Alphabet::ascii);
}

template <Parser parser>
bool in_unicode(std::string_view text) {
  return parser(text, Alphabet::unicode);
}

constexpr Format formats[] = {
    {"date-time", is_date_time, "2025-03-14T09:30:00Z"},
    {"date", is_date, "2025-03-14"},
    {"time", is_time, "09:30:00Z"},
    {"duration", is_duration, "P1DT2H30M"},
    {"email", in_ascii<is_email>, "name@example.com"},
    {"idn-email", in_unicode<is_email>, "name@example.com"},
    {"hostname", in_ascii<is_hostname>, "www.example.com"},
    {"idn-hostname", in_unicode<is_hostname>, "www.example.com"},
    {"ipv4", is_ipv4, "192.0.2.1"},
    {"ipv6", is_ipv6, "2001:db8::1"},
    {"uri", in_ascii<is_uri>, "https://example.com/page"},
    {"uri-reference", in_ascii<is_uri_reference>, "/page#part"},
    {"iri", in_unicode<is_uri>, "https://example.com/page"},
    {"iri-reference", in_unicode<is_uri_reference>, "/page#part"},
    {"uri-template", is_uri_template, "/orders/{id}"},
    {"json-pointer", is_json_pointer, "/items/0"},
    {"relative-json-pointer", is_relative_json_pointer, "1/name"},
    {"regex", is_regex, "^[a-z]+$"},
    {"uuid", is_uuid, "3f2b8c1e-7a4d-4e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid1", is_uuid_of<'1'>, "3f2b8c1e-7a4d-1e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid2", is_uuid_of<'2'>, "3f2b8c1e-7a4d-2e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid3", is_uuid_of<'3'>, "3f2b8c1e-7a4d-3e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid4", is_uuid_of<'4'>, "3f2b8c1e-7a4d-4e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid5", is_uuid_of<'5'>, "3f2b8c1e-7a4d-5e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid6", is_uuid_of<'6'>, "3f2b8c1e-7a4d-6e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid7", is_uuid_of<'7'>, "3f2b8c1e-7a4d-7e9b-a6c5-0d1e2f3a4b5c"},
    {"uuid8", is_uuid_of<'8'>, "3f2b8c1e-7a4d-8e9b-a6c5-0d1e2f3a4b5c"},
};

}  // namespace

const Format* find(std::string_view name) {
  for (const Format& format : formats) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

}  // namespace holdform::format
