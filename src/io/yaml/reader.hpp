#pragma once

#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::yaml {

/// Reads a schema file in YAML 1.2 as JSON values, whose spans are in `text`. Aliases and merge
/// keys are spelt out. Throws SchemaError. It is a files::YamlReader.
[[nodiscard]] json::Document read_schema(const std::string& name, std::string_view text);

}  // namespace holdform::yaml
