// Why a response was given up on before its end. The rest is unknown, so the reason cannot be
// worked out again under another schema or a class: it travels with the response.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "holdform/verdict.hpp"
#include "json/writer.hpp"

namespace holdform::diagnosis {

struct Doom {
  Category category = Category::parse_error;
  /// Of the byte at which it was certain.
  std::size_t offset = 0;
  /// As in a Finding.
  std::string path;
  std::string field;
  std::string keyword;
  std::string message;
};

/// As one object, which the journal keeps.
void write_doom(json::Writer& out, const Doom& doom);
/// Nothing unless `written` is such an object.
[[nodiscard]] std::optional<Doom> read_doom(json::Value written);

}  // namespace holdform::diagnosis
