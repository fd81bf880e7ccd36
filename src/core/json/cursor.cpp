#include "json/cursor.hpp"

#include "text/ascii.hpp"

namespace holdform::json {

namespace {

constexpr int case_bit = 'a' - 'A';

bool is_filler(char c) {
  return c == '_' || c == ' ' || c == '-';
}

/// Takes the next character that counts in a name, in lower case; -1 at the end.
int take_letter(std::string_view& name) {
  while (!name.empty()) {
    const char c = name.front();
    name.remove_prefix(1);
    if (!is_filler(c)) return static_cast<unsigned char>(text::to_lower(c));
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
  Cursor found;
  const int first = key.empty() || is_filler(key.front()) ? -1 : key.front() | case_bit;
  for (const json::Member member : value_.members()) {
    const std::string_view name = member.name();
    // This runs a dozen times for each record of a log, and the first letter settles most names.
    if (first != -1 && !name.empty() && (name[0] | case_bit) != first && !is_filler(name[0])) {
      continue;
    }
    if (name == key || (!found.exists() && same_name(name, key))) found = with(member.value);
  }
  return found;
}

Cursor Cursor::item(std::size_t index) const {
  for (const Value value : value_.items()) {
    if (index-- == 0) return with(value);
  }
  return {};
}

std::vector<Cursor> Cursor::items() const {
  std::vector<Cursor> all;
  for (const Value value : value_.items()) all.push_back(with(value));
  return all;
}

std::string_view Cursor::written() const {
  if (value_.is_string() || value_.is_null()) return value_.string();
  return source_.substr(value_.span().begin, value_.span().end - value_.span().begin);
}

}  // namespace holdform::json
