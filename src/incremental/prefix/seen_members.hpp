// A key may be written twice if its values are equal, and the matcher takes no key twice.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::prefix {

/// The members of one open object.
class SeenMembers {
 public:
  [[nodiscard]] bool has(std::string_view key) const { return members_.contains(key); }
  /// Whether a key begins with `start`, whose last `added` bytes are new since the last call.
  [[nodiscard]] bool has_key_from(std::string_view start, std::size_t added);

  /// Notes a member whose value is `written` in `text`. False if it surely differs from an
  /// earlier one of that key.
  [[nodiscard]] bool add(const std::string& key, std::string_view text, Span written);

 private:
  struct First {
    Span written;
    bool was_read = false;
    /// Null if its reading depends on the rest of the response.
    std::unique_ptr<json::Document> value;
  };

  std::map<std::string, First, std::less<>> members_;
  /// The key that the last call found.
  std::string_view likely_;
};

}  // namespace holdform::prefix
