// Byte strings by their common beginnings. The children of a node lie side by side, and so do all
// the entries under it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace holdform::decoding {

class Trie {
 public:
  struct Entry {
    std::string_view bytes;
    std::uint32_t value;
  };
  struct Node {
    std::uint32_t first_child;
    std::uint32_t last_child;
    std::uint32_t first_value;
    /// Past the values of the entries that end here, and past those of all below.
    std::uint32_t last_own;
    std::uint32_t last_value;
  };
  static constexpr std::uint32_t root = 0;

  /// It keeps none of the bytes.
  explicit Trie(std::vector<Entry> entries = {});

  [[nodiscard]] const Node& operator[](std::uint32_t node) const { return nodes_[node]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// The byte that leads to a node.
  [[nodiscard]] std::uint8_t byte(std::uint32_t node) const { return bytes_[node]; }
  [[nodiscard]] bool is_leaf(std::uint32_t node) const {
    return nodes_[node].first_child == nodes_[node].last_child;
  }
  /// The root, if there is no such child.
  [[nodiscard]] std::uint32_t child(std::uint32_t node, std::uint8_t byte) const;
  [[nodiscard]] std::span<const std::uint32_t> own(std::uint32_t node) const {
    return {values_.data() + nodes_[node].first_value, values_.data() + nodes_[node].last_own};
  }
  /// Its own included.
  [[nodiscard]] std::span<const std::uint32_t> under(std::uint32_t node) const {
    return {values_.data() + nodes_[node].first_value, values_.data() + nodes_[node].last_value};
  }
  [[nodiscard]] std::size_t memory() const;

 private:
  void grow(std::uint32_t node, std::size_t depth, std::span<const Entry> entries);

  std::vector<Node> nodes_;
  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint32_t> values_;
};

}  // namespace holdform::decoding
