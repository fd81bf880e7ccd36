// Numbers and lists in English messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace holdform::text {

/// "12,345".
[[nodiscard]] inline std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

/// "1 item", "2000 items": the number as a schema spells it. The noun's plural must end in "s".
[[nodiscard]] inline std::string with_noun(std::string_view number, std::string_view noun) {
  return std::string(number).append(" ").append(noun).append(number == "1" ? "" : "s");
}

[[nodiscard]] inline std::string with_noun(std::uint64_t number, std::string_view noun) {
  return with_noun(std::to_string(number), noun);
}

/// "1 attempt", "2,000 attempts": the number as a report spells it.
[[nodiscard]] inline std::string counted(std::uint64_t number, std::string_view noun) {
  return with_noun(grouped(number), noun);
}

/// Makes "a, b" of "a" and "b".
inline void append_listed(std::string& list, std::string_view entry) {
  list.append(list.empty() ? "" : ", ").append(entry);
}

/// "a, b, c". With more than `most` entries, "a, b or 3 more".
[[nodiscard]] std::string listing(const auto& entries, std::size_t most = SIZE_MAX) {
  std::string list;
  std::size_t shown = 0;
  for (const std::string_view entry : entries) {
    if (shown == most) return list + " or " + std::to_string(entries.size() - most) + " more";
    list.append(shown++ > 0 ? ", " : "").append(entry);
  }
  return list;
}

}  // namespace holdform::text
