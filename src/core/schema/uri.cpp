#include "schema/uri.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

namespace holdform::schema {

namespace {

/// Each component keeps its delimiter, so that an absent one is empty.
struct Components {
  std::string_view scheme;
  std::string_view authority;
  std::string_view path;
  std::string_view query;
};

std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

Components components_of(std::string_view uri) {
  Components parts;
  const std::size_t colon = uri.find_first_of(":/?");
  if (colon != std::string_view::npos && uri[colon] == ':') parts.scheme = take(uri, colon + 1);
  if (uri.starts_with("//")) parts.authority = take(uri, uri.find_first_of("/?", 2));
  parts.path = take(uri, uri.find('?'));
  parts.query = uri;
  return parts;
}

/// A relative path keeps the ".." segments that lead out of it.
std::string without_dot_segments(std::string_view path) {
  const bool absolute = path.starts_with('/');
  std::string result(take(path, absolute ? 1 : 0));
  std::vector<std::string_view> kept;
  while (!path.empty()) {
    const std::string_view segment = take(path, std::min(path.find('/'), path.size()) + 1);
    if (segment == "." || segment == "./") continue;
    const bool up = segment == ".." || segment == "../";
    if (up && !kept.empty() && kept.back() != "../") {
      kept.pop_back();
    } else if (!up || !absolute) {
      kept.push_back(segment);
    }
  }
  for (const std::string_view segment : kept) result += segment;
  return result;
}

}  // namespace

Reference split_fragment(std::string_view reference) {
  const std::size_t mark = reference.find('#');
  if (mark == std::string_view::npos) return {reference, {}};
  return {reference.substr(0, mark), reference.substr(mark + 1)};
}

std::string resolve_uri(std::string_view base, std::string_view address) {
  const Components from = components_of(base);
  Components to = components_of(address);
  std::string path(to.path);
  if (to.scheme.empty()) {
    to.scheme = from.scheme;
    if (to.authority.empty()) {
      to.authority = from.authority;
      if (path.empty()) {
        path = from.path;
        if (to.query.empty()) to.query = from.query;
      } else if (path.front() != '/') {
        const bool at_root = from.path.empty() && !from.authority.empty();
        path.insert(0, at_root ? "/" : from.path.substr(0, from.path.rfind('/') + 1));
      }
    }
  }
  return std::string(to.scheme)
      .append(to.authority)
      .append(without_dot_segments(path))
      .append(to.query);
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned byte = 0;
    const bool escape = text.size() >= 3 && text.front() == '%' &&
                        std::from_chars(&text[1], &text[2] + 1, byte, 16).ptr == &text[2] + 1;
    decoded += escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace holdform::schema
