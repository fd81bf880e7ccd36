#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "diagnose/options.hpp"
#include "prefix/watcher.hpp"

namespace holdform::prefix {

/// How many bytes of `text` it takes to give up on it, when they come one by one.
inline std::optional<std::size_t> bytes_to_fault(const Schema& schema, std::string_view text,
                                                 const diagnosis::Options& options = {},
                                                 Scope scope = Scope::first_value) {
  Watcher watcher(schema, options, scope);
  for (std::size_t at = 0; at < text.size(); ++at) {
    watcher.feed(text.substr(at, 1));
    if (watcher.early_fault()) return at + 1;
  }
  return std::nullopt;
}

}  // namespace holdform::prefix
