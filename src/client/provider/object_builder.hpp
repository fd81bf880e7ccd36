#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "json/cursor.hpp"

namespace holdform::provider {

using json::Cursor;

/// The members of a JSON object that arrives in pieces. Members that no code here knows of are
/// kept too, because a replay must hand them back.
class ObjectBuilder {
 public:
  /// Replaces a member, though never by null or "", which events send for "no news".
  void set(std::string_view name, const Cursor& value);
  /// Sets every member of `object` but one.
  void merge(const Cursor& object, std::string_view except = {});
  void set_json(std::string_view name, std::string json);
  void erase(const std::string& name) { members_.erase(name); }
  /// These two extend a string and an array. They replace a member that is anything else.
  void append_text(std::string_view name, std::string_view text);
  void append_item(std::string_view name, std::string_view json);

  [[nodiscard]] std::string to_json() const;

 private:
  enum class Form : std::uint8_t { json, text, items };
  struct Piece {
    Form form = Form::json;
    std::string content;
  };

  std::string& growing(std::string_view name, Form form);

  std::map<std::string, Piece, std::less<>> members_;
};

/// One JSON array with the objects and arrays in both, as they are written.
[[nodiscard]] std::string joined_lists(const Cursor& first, const Cursor& second);

}  // namespace holdform::provider
