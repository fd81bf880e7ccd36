#include "json/writer.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "json/scan.hpp"
#include "text/utf8.hpp"

namespace holdform::json {
namespace {

void append_code_unit(std::string& out, unsigned unit) {
  out += "\\u";
  for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789abcdef"[unit >> shift & 15U];
}

/// The first byte that append_quoted cannot copy as it is.
std::size_t find_unusual(std::string_view text, std::size_t at) {
  const auto first_unusual = [](Chunk c) {
    return first_lane((c == '"') | (c == '\\') | (c < ' ') | (c == 0x7F));
  };
  for (; at + chunk_bytes <= text.size(); at += chunk_bytes) {
    const std::size_t lane = first_unusual(load_chunk(text.data() + at));
    if (lane != chunk_bytes) return at + lane;
  }
  Chunk rest{};  // Its zeros stop the search at the end of the text.
  std::memcpy(&rest, text.data() + at, text.size() - at);
  return at + first_unusual(rest);
}

void append_ascii(std::string& out, std::string_view text, std::size_t at, SpellOut spell_out) {
  const char c = text[at];
  const char letter = c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : '\0';
  if (c == '"' || c == '\\') {
    out += {'\\', c};
  } else if (letter != 0 && (spell_out == nullptr || !spell_out(text, at))) {
    out += {'\\', letter};
  } else {
    append_code_unit(out, static_cast<unsigned char>(c));
  }
}

/// For a control character past ASCII, a lone surrogate or a stray byte. Returns the bytes taken.
std::size_t append_unprintable(std::string& out, std::string_view rest) {
  const auto byte = [&](std::size_t i) { return unsigned{static_cast<unsigned char>(rest[i])}; };
  if (text::sequence_length(rest) == 2) {
    append_code_unit(out, byte(1));
    return 2;
  }
  if (rest.size() >= 3 && byte(0) == 0xED && text::is_continuation(rest[1]) &&
      text::is_continuation(rest[2])) {
    append_code_unit(out, 0xD000U | (byte(1) & 0x3FU) << 6U | (byte(2) & 0x3FU));
    return 3;
  }
  out += "\uFFFD";
  return 1;
}

}  // namespace

void append_quoted(std::string& out, std::string_view text, SpellOut spell_out) {
  out += '"';
  for (std::size_t at = 0; at < text.size();) {
    if (static_cast<signed char>(text[at]) < 0) {
      const std::string_view rest = text.substr(at);
      const std::size_t length = printable_length(rest);
      out += rest.substr(0, length);
      at += length != 0 ? length : append_unprintable(out, rest);
    } else if (const std::size_t stop = find_unusual(text, at); stop != at) {
      out += text.substr(at, stop - at);
      at = stop;
    } else {
      append_ascii(out, text, at++, spell_out);
    }
  }
  out += '"';
}

std::string quoted(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

std::string to_string(Value value, int indent) {
  std::string out;
  Writer(out, indent).value(value);
  return out;
}

Writer& Writer::key(std::string_view name) {
  string(name);
  out_ += indent_ > 0 ? ": " : ":";
  after_key_ = true;
  return *this;
}

Writer& Writer::real(double value) {
  if (!std::isfinite(value)) return null();
  std::array<char, 32> digits{};
#ifdef __EMSCRIPTEN__  // The tables of to_chars would be a tenth of the download.
  for (int precision = 15; precision <= 17; ++precision) {
    std::snprintf(digits.data(), digits.size(), "%.*g", precision, value);
    if (std::strtod(digits.data(), nullptr) == value) break;
  }
  return raw(digits.data());
#else
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  return raw({digits.data(), std::size_t(end - digits.data())});
#endif
}

Writer& Writer::string(std::string_view text) {
  separate();
  append_quoted(out_, text, spell_out_);
  return *this;
}

Writer& Writer::value(Value value) {
  switch (value.type()) {
    case Type::null: return null();
    case Type::boolean: return boolean(value.is_true());
    case Type::number: return raw(value.digits());
    case Type::string: return string(value.string());
    case Type::array:
      begin_array();
      for (const Value item : value.items()) this->value(item);
      return end_array();
    case Type::object:
      begin_object();
      for (const Member member : value.members()) key(member.name()).value(member.value);
      return end_object();
  }
  return *this;
}

Writer& Writer::raw(std::string_view json) {
  separate();
  out_ += json;
  return *this;
}

Writer& Writer::open(char bracket) {
  separate();
  out_ += bracket;
  ++depth_;
  first_ = true;
  return *this;
}

Writer& Writer::close(char bracket) {
  --depth_;
  if (!first_) break_line();
  out_ += bracket;
  first_ = false;
  return *this;
}

void Writer::separate() {
  if (!after_key_ && depth_ > 0) {
    if (!first_) out_ += ',';
    break_line();
  }
  first_ = false;
  after_key_ = false;
}

void Writer::break_line() {
  if (indent_ == 0) return;
  out_ += '\n';
  out_.append(std::size_t(indent_) * std::size_t(depth_), ' ');
}

}  // namespace holdform::json
