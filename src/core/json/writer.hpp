#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::json {

/// Says whether the line feed, tab or return at `text[index]` must be written as \u00XX.
using SpellOut = bool (*)(std::string_view text, std::size_t index);

/// Appends a JSON string. Every control character is escaped (DEL and C1 too, which steer
/// terminals), and a byte that is not UTF-8 becomes U+FFFD.
void append_quoted(std::string& out, std::string_view text, SpellOut spell_out = nullptr);
[[nodiscard]] std::string quoted(std::string_view text);

/// Appends JSON text to a string, placing commas and indentation.
///
///   Writer(out).begin_object().key("count").integer(3).end_object();
class Writer {
 public:
  /// With an `indent` of 0, everything goes on one line.
  explicit Writer(std::string& out, int indent = 0, SpellOut spell_out = nullptr)
      : out_(out), indent_(indent), spell_out_(spell_out) {}

  Writer& begin_object() { return open('{'); }
  Writer& end_object() { return close('}'); }
  Writer& begin_array() { return open('['); }
  Writer& end_array() { return close(']'); }
  Writer& key(std::string_view name);

  Writer& null() { return raw("null"); }
  Writer& boolean(bool value) { return raw(value ? "true" : "false"); }
  template <typename Integer>
  Writer& integer(Integer value) {
    return raw(std::to_string(value));
  }
  /// The shortest digits that read back as `value`; null if it is not finite.
  Writer& real(double value);
  Writer& string(std::string_view text);
  Writer& value(Value value);
  /// `json` must be one whole JSON value.
  Writer& raw(std::string_view json);

 private:
  Writer& open(char bracket);
  Writer& close(char bracket);
  void separate();
  void break_line();

  std::string& out_;
  int indent_;
  SpellOut spell_out_;
  int depth_ = 0;
  bool first_ = true;
  bool after_key_ = false;
};

}  // namespace holdform::json
