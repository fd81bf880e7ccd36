// Why a response was given up on before its end. The rest is unknown, so the reason cannot be
// worked out again under another schema or a class: it travels with the response.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "holdform/verdict.hpp"
#include "json/writer.hpp"

namespace holdform::diagnosis {

struct EarlyFault {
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
void write_early_fault(json::Writer& out, const EarlyFault& early_fault);
/// Nothing unless `written` is such an object.
[[nodiscard]] std::optional<EarlyFault> read_early_fault(json::Value written);

}  // namespace holdform::diagnosis
