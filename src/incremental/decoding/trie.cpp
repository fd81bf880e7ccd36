#include "decoding/trie.hpp"

#include <algorithm>

namespace holdform::decoding {

Trie::Trie(std::vector<Entry> entries) {
  std::ranges::sort(entries, {}, &Entry::bytes);
  values_.reserve(entries.size());
  for (const Entry& entry : entries) values_.push_back(entry.value);
  nodes_.push_back({.last_value = static_cast<std::uint32_t>(entries.size())});
  bytes_.push_back(0);
  grow(root, 0, entries);
}

void Trie::grow(std::uint32_t node, std::size_t depth, std::span<const Entry> entries) {
  const std::uint32_t last = nodes_[node].last_value;
  std::uint32_t next = nodes_[node].first_value;
  while (next < last && entries[next].bytes.size() == depth) ++next;
  nodes_[node].last_own = next;
  const auto first_child = static_cast<std::uint32_t>(nodes_.size());
  while (next < last) {
    const std::uint32_t first = next;
    const char byte = entries[first].bytes[depth];
    while (next < last && entries[next].bytes[depth] == byte) ++next;
    nodes_.push_back({.first_value = first, .last_value = next});
    bytes_.push_back(static_cast<std::uint8_t>(byte));
  }
  const auto last_child = static_cast<std::uint32_t>(nodes_.size());
  nodes_[node].first_child = first_child;
  nodes_[node].last_child = last_child;
  for (std::uint32_t each = first_child; each < last_child; ++each) grow(each, depth + 1, entries);
}

std::uint32_t Trie::child(std::uint32_t node, std::uint8_t byte) const {
  const auto last = bytes_.begin() + nodes_[node].last_child;
  const auto found = std::lower_bound(bytes_.begin() + nodes_[node].first_child, last, byte);
  return found != last && *found == byte ? static_cast<std::uint32_t>(found - bytes_.begin())
                                         : root;
}

std::size_t Trie::memory() const {
  return nodes_.size() * (sizeof(Node) + 1) + values_.size() * sizeof(std::uint32_t);
}

}  // namespace holdform::decoding
