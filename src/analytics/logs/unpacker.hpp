#pragma once

#include <cstddef>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "json/cursor.hpp"

namespace holdform::logs {

using json::Cursor;

/// Opens the JSON that loggers and tables keep inside strings. What it gives lives until clear().
class Unpacker {
 public:
  void clear() { used_ = 0; }

  /// The object or array that a string holds, as JSON or as Python prints it; otherwise `value`
  /// itself.
  [[nodiscard]] Cursor open(const Cursor& value);
  /// Absent unless `text` is JSON.
  [[nodiscard]] Cursor parse(std::string_view text);
  /// An object of those members that have a value; absent if none has.
  [[nodiscard]] Cursor object_of(
      std::initializer_list<std::pair<std::string_view, Cursor>> members);
  /// Follows a key, or a JSON Pointer that may lead into strings.
  [[nodiscard]] Cursor follow(Cursor from, std::string_view path);

 private:
  struct Slot {
    const json::detail::Node* origin = nullptr;
    std::string text;
    json::Document document;
  };

  std::deque<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace holdform::logs
