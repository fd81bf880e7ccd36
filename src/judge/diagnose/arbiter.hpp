// A caller may have its own idea of a valid value, such as a Pydantic class, that the schema only
// approximates. An Arbiter puts it in the schema's place: it sees each value that recovery offers,
// and what it accepts is accepted. Truncation, competing values, echoes and `x-rules` stay the
// engine's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "holdform/json.hpp"
#include "holdform/schema.hpp"
#include "holdform/verdict.hpp"

namespace holdform::diagnosis {

struct Objection {
  /// Neither of the response's level nor a wrapper.
  Category category;
  /// A JSON Pointer. It may lead past the value, as it does for a missing field.
  std::string path;
  std::string message;
  /// Whether the fault is in the member's key, and not in its value.
  bool about_key = false;
  /// Whether the schema's author wrote the message, so that no other words may replace it.
  bool is_custom = false;
};

/// For one response at a time.
class Arbiter {
 public:
  virtual ~Arbiter() = default;

  /// A response begins.
  virtual void begin() = 0;
  /// What is wrong with `value`, which `json` spells; nothing if it is accepted. The result must
  /// live until the next call. One value may be shown several times. If the verdict has a value,
  /// it is the last that was shown.
  [[nodiscard]] virtual std::span<const Objection> review(json::Value value,
                                                          std::string_view json) = 0;
  /// A schema that passes all that `review` accepts, if one is known. Only what breaks it can be
  /// given up on before it is whole.
  [[nodiscard]] virtual std::optional<Schema> envelope() const { return std::nullopt; }
};

}  // namespace holdform::diagnosis
