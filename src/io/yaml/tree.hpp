// The structure of a YAML document, as libyaml finds it. Scalars are still text, and an alias is
// the very node of its anchor, so the tree is no larger than the file.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"

namespace holdform::yaml {

struct Node {
  enum class Kind : std::uint8_t {
    /// A scalar without quotes, whose spelling decides its type.
    plain,
    string,
    sequence,
    mapping,
  };

  Kind kind = Kind::plain;
  std::string text;
  Span span;
  /// Of a mapping, keys and values in turn.
  std::vector<const Node*> children;
};

class Tree {
 public:
  /// Throws SchemaError. `text` must outlive the tree.
  Tree(std::string name, std::string_view text);

  [[nodiscard]] const Node& root() const { return *root_; }
  /// Throws SchemaError.
  [[noreturn]] void refuse(Span where, const std::string& problem) const;

 private:
  friend class TreeBuilder;

  std::string name_;
  std::string_view text_;
  std::deque<Node> nodes_;
  const Node* root_ = nullptr;
};

}  // namespace holdform::yaml
