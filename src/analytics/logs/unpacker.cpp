#include "logs/unpacker.hpp"

#include <algorithm>
#include <charconv>

#include "json/pointer.hpp"
#include "json/writer.hpp"
#include "logs/python_repr.hpp"

namespace holdform::logs {

Cursor Unpacker::open(const Cursor& value) {
  const std::string_view text = value->string();
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return value;
  // A value that was encoded twice opens with a quote.
  const bool is_nested = text.starts_with("\"{") || text.starts_with("\"[");
  if (text[first] != '{' && text[first] != '[' && !is_nested && !first_keyword_of_repr(text)) {
    return value;
  }
  // A trace may have thousands of strings, and only the last few are asked for again.
  for (std::size_t index = used_ - std::min<std::size_t>(used_, 64); index < used_; ++index) {
    const Slot& slot = slots_[index];
    if (slot.origin == value->node()) return {slot.document.root(), slot.text};
  }
  Cursor inner = parse(text);
  if (is_nested) inner = parse(inner.text());
  if (!inner.exists()) inner = parse(json_of_repr(text).value_or(""));
  if (!inner->is_container()) return value;
  slots_[used_ - 1].origin = value->node();
  return inner;
}

Cursor Unpacker::parse(std::string_view text) {
  if (used_ == slots_.size()) slots_.emplace_back();
  Slot& slot = slots_[used_];
  if (slot.document.read(text)) return {};
  slot.origin = nullptr;
  slot.text = text;
  ++used_;
  return {slot.document.root(), slot.text};
}

Cursor Unpacker::object_of(std::initializer_list<std::pair<std::string_view, Cursor>> members) {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  for (const auto& [key, value] : members) {
    if (value) out.key(key).value(value.value());
  }
  out.end_object();
  return text == "{}" ? Cursor() : parse(text);
}

Cursor Unpacker::follow(Cursor from, std::string_view path) {
  if (!path.starts_with('/')) return from[path];
  while (!path.empty() && from.exists()) {
    const std::size_t end = std::min(path.find('/', 1), path.size());
    const std::string_view token = path.substr(1, end - 1);
    path.remove_prefix(end);
    from = open(from);
    if (from->is_array()) {
      std::size_t index = 0;
      const auto read = std::from_chars(token.data(), token.data() + token.size(), index);
      const bool whole = read.ec == std::errc() && read.ptr == token.data() + token.size();
      from = whole ? from.item(index) : Cursor();
    } else {
      from = from[json::unescape_token(token)];
    }
  }
  return from;
}

}  // namespace holdform::logs
