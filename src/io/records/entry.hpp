#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace holdform::records {

/// Where a log keeps its fields: for each name, a JSON Pointer, a key or a column. A name that
/// is not listed stands for itself.
using FieldMap = std::map<std::string, std::string, std::less<>>;

/// A line, an item of an array or a row of a table, not yet parsed.
struct Entry {
  enum class Form : std::uint8_t {
    json,
    row,     // Of a table, rewritten as a JSON object.
    broken,  // `text` says why it cannot be read.
  };

  std::string_view text;
  /// Where it starts, from 1.
  std::size_t line = 1;
  Form form = Form::json;
  std::string_view file;
  /// Of a broken entry: how much text it stands for, if that may be several records.
  std::size_t lost_bytes = 0;
  /// It stood in a program's own log, where JSON may be about anything.
  bool is_from_a_program = false;
};

}  // namespace holdform::records
