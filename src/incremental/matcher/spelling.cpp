#include "matcher/spelling.hpp"

#include <algorithm>
#include <vector>

#include "json/writer.hpp"
#include "numeric/number_set.hpp"
#include "regex/code_set.hpp"
#include "text/utf8.hpp"

namespace holdform::matcher {

std::string spelled(std::string_view content) {
  const std::string text = json::quoted(content);
  return text.substr(1, text.size() - 2);
}

std::size_t spelled_size(std::string_view content) {
  std::size_t size = 0;
  for (const char byte : content) {
    const auto code = static_cast<unsigned char>(byte);
    // The last two may begin a C1 control and a lone surrogate.
    const bool may_be_hex = code < 0x20 || code == 0x7F || code == 0xC2 || code == 0xED;
    size += may_be_hex ? 6 : (byte == '"' || byte == '\\' ? 2 : 1);
  }
  return size;
}

std::string in_ascii(std::string_view text) {
  std::string out;
  const auto append_escape = [&out](char32_t unit) {
    out += "\\u";
    for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789abcdef"[unit >> shift & 0xF];
  };
  for (std::size_t offset = 0; offset < text.size();) {
    if (static_cast<unsigned char>(text[offset]) < 0xC0) {
      out += text[offset++];
      continue;
    }
    const char32_t code = text::next_code_point(text, offset);
    if (code > 0xFFFF) append_escape(0xD800 + ((code - 0x10000) >> 10));
    append_escape(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return out;
}

bool calls_for_escape(const automaton::Automaton& automaton, automaton::State state) {
  return std::ranges::any_of(automaton.edges(state), [](const automaton::Edge& edge) {
    return calls_for_escape(edge.first, edge.last);
  });
}

void append_canonical(std::string& out, json::Value value) {
  if (value.is_number()) {
    out += numeric::canonical(value.digits());
  } else if (value.is_string()) {
    out.append(std::to_string(value.string().size())).append("\"").append(value.string());
  } else if (value.is_array()) {
    out += '[';
    for (const json::Value item : value.items()) {
      append_canonical(out, item);
      out += ',';
    }
    out += ']';
  } else if (value.is_object()) {
    std::vector<json::Member> members(value.members().begin(), value.members().end());
    std::ranges::sort(members, {}, &json::Member::name);
    out += '{';
    for (const json::Member member : members) {
      append_canonical(out, member.key);
      append_canonical(out, member.value);
      out += ',';
    }
    out += '}';
  } else {
    out += json::to_string(value);
  }
}

}  // namespace holdform::matcher
