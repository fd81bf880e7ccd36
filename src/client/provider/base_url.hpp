// An address as a user gives it, in parts.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::provider {

/// Whether no address or header may hold it.
[[nodiscard]] inline bool is_control_byte(char c) {
  return (static_cast<unsigned char>(c) < ' ' && c != '\t') || c == '\x7f';
}

struct BaseUrl {
  /// Scheme, any user, host and port.
  std::string origin;
  /// Without a slash at the end.
  std::string path;
  /// Each "NAME=VALUE" of the query.
  std::vector<std::string> parameters;

  /// In small letters, without user and port.
  [[nodiscard]] std::string host() const;
  /// Whether the host is `domain` or lies under it.
  [[nodiscard]] bool is_in(std::string_view domain) const;
  [[nodiscard]] bool has_origin_of(const BaseUrl& other) const;
  /// Removes a parameter, and gives its value or "".
  std::string take_parameter(std::string_view name);
  /// Removes `marker` and all after it from the path, and gives what followed it. The marker must
  /// be whole segments, such as "/openai". Of several, the last counts.
  std::optional<std::string> cut_path_at(std::string_view marker);
  /// The whole address, with `end` after its path and a further `parameter`, if that is not empty.
  [[nodiscard]] std::string with(std::string_view end, std::string_view parameter = {}) const;
};

inline constexpr std::string_view base_url_rule =
    "an http:// or https:// address without spaces or \"#\"";

/// Nothing if `url` breaks base_url_rule.
[[nodiscard]] std::optional<BaseUrl> parse_base_url(std::string_view url);

/// The parts between the separators, empty ones too.
[[nodiscard]] std::vector<std::string> split_at(char separator, std::string_view text);

}  // namespace holdform::provider
