#pragma once

#include <string_view>

namespace holdform::text {

[[nodiscard]] constexpr bool within(char32_t code, char32_t first, char32_t last) {
  return code >= first && code <= last;
}

[[nodiscard]] constexpr bool among(char32_t code, std::u32string_view codes) {
  return codes.find(code) != std::u32string_view::npos;
}

}  // namespace holdform::text
