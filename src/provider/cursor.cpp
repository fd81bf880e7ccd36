#include "provider/cursor.hpp"

namespace holdform::provider {

namespace {

/// Takes the next character that counts in a name, in lower case; -1 at the end.
int take_letter(std::string_view& name) {
  while (!name.empty()) {
    const auto c = static_cast<unsigned char>(name.front());
    name.remove_prefix(1);
    if (c != '_' && c != ' ' && c != '-') return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
  }
  return -1;
}

}  // namespace

bool same_name(std::string_view left, std::string_view right) {
  while (true) {
    const int letter = take_letter(left);
    if (letter != take_letter(right)) return false;
    if (letter < 0) return true;
  }
}

Cursor Cursor::operator[](std::string_view key) const {
  if (const auto exact = value_.find(key)) return with(*exact);
  for (const json::Member member : value_.members()) {
    if (same_name(member.name(), key)) return with(member.value);
  }
  return {};
}

Cursor Cursor::item(std::size_t index) const {
  for (const json::Value value : value_.items()) {
    if (index-- == 0) return with(value);
  }
  return {};
}

std::vector<Cursor> Cursor::items() const {
  std::vector<Cursor> all;
  for (const json::Value value : value_.items()) all.push_back(with(value));
  return all;
}

std::string_view Cursor::written() const {
  if (value_.is_string() || value_.is_null()) return value_.string();
  return source_.substr(value_.span().begin, value_.span().end - value_.span().begin);
}

}  // namespace holdform::provider
