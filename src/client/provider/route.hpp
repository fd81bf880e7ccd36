// The ways in which a schema can reach a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace holdform::provider {

/// How the schema reaches the model, from strongest to weakest.
enum class Mode : std::uint8_t { native, tool, json, prompt };

[[nodiscard]] std::string_view name(Mode mode);
[[nodiscard]] std::optional<Mode> parse_mode(std::string_view word);

/// The dialect of a schema that is only shown in the prompt.
inline constexpr std::string_view shown_dialect = "prompt";

/// One way of asking for a value.
struct Route {
  Mode mode = Mode::prompt;
  /// What the schema is compiled for.
  std::string_view dialect = shown_dialect;
  /// Whether a tool asks for enforcement.
  bool strict = false;
  /// Whether the model must call a tool. Some models refuse to be forced.
  bool must_call = true;
};

}  // namespace holdform::provider
