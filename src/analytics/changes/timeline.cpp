#include "changes/timeline.hpp"

#include <array>
#include <ctime>

namespace holdform::changes {

namespace {

std::tm parts_of(std::int64_t time) {
  const auto seconds = std::time_t(time);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  return parts;
}

}  // namespace

std::string iso_text(std::int64_t time) {
  const std::tm parts = parts_of(time);
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::string minute_text(std::int64_t time) {
  return iso_text(time).substr(0, 16).replace(10, 1, " ") + " UTC";
}

}  // namespace holdform::changes
