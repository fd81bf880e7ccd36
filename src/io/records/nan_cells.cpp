#include "records/nan_cells.hpp"

#include <cstddef>

namespace holdform::records {

std::string with_nan_as_null(std::string_view record) {
  constexpr std::string_view nan = "NaN";
  std::string mended;
  std::size_t copied = 0;
  std::ptrdiff_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < record.size(); ++at) {
    const char c = record[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      --depth;
    } else if (depth == 1 && record.substr(at).starts_with(nan)) {
      mended.append(record.substr(copied, at - copied)).append("null");
      copied = at + nan.size();
    }
  }
  return mended.append(record.substr(copied));
}

}  // namespace holdform::records
