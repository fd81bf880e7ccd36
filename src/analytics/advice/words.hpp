#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace holdform::advice {

/// "12,345".
[[nodiscard]] inline std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

/// "1 attempt", "2 attempts".
[[nodiscard]] inline std::string counted(std::uint64_t number, std::string_view noun) {
  return grouped(number) + " " + std::string(noun) + (number == 1 ? "" : "s");
}

}  // namespace holdform::advice
