// The fields that every layout supplies under one name, whatever it calls them.
#pragma once

#include <cstdint>
#include <string_view>

#include "logs/call.hpp"

namespace holdform::logs {

enum class CommonField : std::uint8_t { none, time, prompt, input_tokens, output_tokens, cost };

[[nodiscard]] CommonField common_field_called(std::string_view name);
/// Not for `none`.
[[nodiscard]] std::string_view name_of(CommonField field);

/// A bit for each field that some key of `record` may lead to. One pass settles all that it lacks.
[[nodiscard]] unsigned common_fields_in(const Cursor& record);
[[nodiscard]] constexpr unsigned bit_of(CommonField field) {
  return 1U << unsigned(field);
}

/// Absent if the call does not have it.
[[nodiscard]] Cursor find_common_field(CommonField field, Call& call);

}  // namespace holdform::logs
