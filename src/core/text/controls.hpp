#pragma once

namespace holdform::text {

/// Whether showing the character could steer a terminal, or reorder or break the text around it:
/// the C0 and C1 controls, the line and paragraph separators, and the bidirectional controls.
[[nodiscard]] constexpr bool steers_display(char32_t code_point) {
  const auto within = [&](char32_t first, char32_t last) {
    return code_point >= first && code_point <= last;
  };
  return code_point < 0x20 || within(0x7F, 0x9F) || code_point == 0x61C || within(0x200E, 0x200F) ||
         within(0x2028, 0x202E) || within(0x2066, 0x2069);
}

}  // namespace holdform::text
