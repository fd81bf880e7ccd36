#include "provider/base_url.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace holdform::provider {

std::string BaseUrl::host() const {
  std::string host = text::lowered(origin.substr(origin.find_last_of("/@") + 1));
  const std::size_t port = host.rfind(':');
  if (port != std::string::npos && !host.ends_with(']')) host.resize(port);
  return host;
}

bool BaseUrl::is_in(std::string_view domain) const {
  return ("." + host()).ends_with("." + std::string(domain));
}

bool BaseUrl::has_origin_of(const BaseUrl& other) const {
  return text::lowered(origin) == text::lowered(other.origin);
}

std::string BaseUrl::take_parameter(std::string_view name) {
  const std::string start = std::string(name) + "=";
  std::string value;
  std::erase_if(parameters, [&](const std::string& parameter) {
    if (!parameter.starts_with(start)) return false;
    value = parameter.substr(start.size());
    return true;
  });
  return value;
}

std::optional<std::string> BaseUrl::cut_path_at(std::string_view marker) {
  const std::size_t at = (path + "/").rfind(std::string(marker) + "/");
  if (at == std::string::npos) return std::nullopt;
  std::string rest = path.substr(std::min(at + marker.size() + 1, path.size()));
  path.resize(at);
  return rest;
}

std::string BaseUrl::with(std::string_view end, std::string_view parameter) const {
  std::string query;
  for (const std::string& own : parameters) query.append("&").append(own);
  if (!parameter.empty()) query.append("&").append(parameter);
  if (!query.empty()) query[0] = '?';
  return origin + path + std::string(end) + query;
}

std::optional<BaseUrl> parse_base_url(std::string_view url) {
  const std::string lower = text::lowered(url);
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) return std::nullopt;
  const std::size_t host = url.find("://") + 3;
  const std::size_t path = std::min(url.find_first_of("/?", host), url.size());
  if (path == host || url.find_first_of(" \t#") != std::string_view::npos ||
      std::ranges::any_of(url, is_control_byte)) {
    return std::nullopt;
  }
  const std::size_t query = std::min(url.find('?'), url.size());
  BaseUrl base{std::string(url.substr(0, path)), std::string(url.substr(path, query - path))};
  if (query + 1 < url.size()) base.parameters = split_at('&', url.substr(query + 1));
  while (base.path.ends_with('/')) base.path.pop_back();
  return base;
}

std::vector<std::string> split_at(char separator, std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

}  // namespace holdform::provider
