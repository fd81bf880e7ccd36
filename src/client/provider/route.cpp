#include "provider/route.hpp"

#include <algorithm>
#include <array>

namespace holdform::provider {

namespace {

constexpr std::array<std::string_view, 4> mode_names{"native", "tool", "json", "prompt"};

}  // namespace

std::string_view name(Mode mode) {
  return mode_names.at(std::size_t(mode));
}

std::optional<Mode> parse_mode(std::string_view word) {
  const auto found = std::find(mode_names.begin(), mode_names.end(), word);
  return found == mode_names.end() ? std::nullopt : std::optional(Mode(found - mode_names.begin()));
}

}  // namespace holdform::provider
