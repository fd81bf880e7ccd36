// JSON Pointers (RFC 6901). Value::at follows one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::json {

/// Appends "/" and the escaped `token`.
void append_token(std::string& pointer, std::string_view token);
/// Undoes the escapes "~0" and "~1".
[[nodiscard]] std::string unescape_token(std::string_view token);

/// The outermost value or key under `root` that begins at `offset` in its text.
[[nodiscard]] std::optional<Value> value_at(Value root, std::uint32_t offset);

/// Says where values stand under a root. Building it is linear in the size of the root, and
/// each answer is linear in the depth, so that no path needs keeping while a value is judged.
class Locator {
 public:
  explicit Locator(Value root);

  [[nodiscard]] bool contains(Value value) const;
  /// The pointer of `value`, or for a key, of its member. With `fold_indices`, every array
  /// index is written "*".
  [[nodiscard]] std::string pointer(Value value, bool fold_indices = false) const;
  /// The container that holds `value`; nothing for the root.
  [[nodiscard]] std::optional<Value> parent(Value value) const;

 private:
  struct Link {
    std::uint32_t parent;
    std::uint32_t step;  // The index in an array, or the node of the key in an object.
  };

  const detail::Node* root_;
  std::vector<Link> links_;
};

}  // namespace holdform::json
