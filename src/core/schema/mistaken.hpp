#pragma once

#include <optional>
#include <string>

#include "holdform/json.hpp"

namespace holdform::schema {

/// Why a document that loads as a schema cannot have been meant as one.
struct Mistake {
  json::Value where;
  std::string problem;
};

/// `root` has no tool definition around it.
[[nodiscard]] std::optional<Mistake> find_mistaken_document(json::Value root);

/// Its keys, for a message that asks to choose one.
[[nodiscard]] std::string names_in(json::Value object);

}  // namespace holdform::schema
