#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::json {

/// Whether two names differ only in letter case, spaces, hyphens and underscores. SDKs and
/// spreadsheets respell keys: "finishReason", "finish_reason", "Finish reason".
[[nodiscard]] bool same_name(std::string_view left, std::string_view right);

/// Walks JSON that someone else wrote. A step that leads nowhere gives an absent cursor, from
/// which further steps are harmless.
class Cursor {
 public:
  Cursor() = default;
  /// `source` is the text that the value's document was read from.
  Cursor(Value value, std::string_view source) : value_(value), source_(source) {}

  /// The member of that name, else one of the same_name.
  [[nodiscard]] Cursor operator[](std::string_view key) const;
  [[nodiscard]] Cursor item(std::size_t index) const;
  [[nodiscard]] std::vector<Cursor> items() const;
  /// Another value of the same document.
  [[nodiscard]] Cursor with(Value value) const { return {value, source_}; }

  /// Whether the step led somewhere, be it to null.
  [[nodiscard]] bool exists() const { return !source_.empty(); }
  /// Whether there is something other than null or "".
  explicit operator bool() const {
    return !value_.is_null() && !(value_.is_string() && value_.string().empty());
  }
  [[nodiscard]] Cursor otherwise(const Cursor& other) const { return *this ? *this : other; }

  [[nodiscard]] Value value() const { return value_; }
  [[nodiscard]] const Value* operator->() const { return &value_; }
  /// A string, or the digits of a number.
  [[nodiscard]] std::string_view text() const {
    return value_.is_number() ? value_.digits() : value_.string();
  }
  /// What a string holds; any other value but null exactly as it is written.
  [[nodiscard]] std::string_view written() const;

 private:
  Value value_;
  std::string_view source_;
};

}  // namespace holdform::json
