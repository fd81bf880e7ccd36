#include "matcher/repeat_table.hpp"

#include <algorithm>

namespace holdform::matcher {

std::uint32_t hash_text(std::string_view text) {
  static const char anchor = 0;  // Its address moves from run to run.
  std::uint64_t hash = reinterpret_cast<std::uintptr_t>(&anchor);
  for (const char byte : text) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return static_cast<std::uint32_t>(hash);
}

std::uint32_t RepeatTable::add(Owner owner, std::string_view text, std::uint32_t hash,
                               std::uint32_t earlier) {
  const std::uint32_t index = size();
  if (index == buckets_.size()) {
    buckets_.assign(std::max<std::size_t>(64, 4 * buckets_.size()), none);
    for (std::uint32_t old = 0; old < index; ++old) link(old);
  }
  entries_.push_back(
      {texts_.size(), static_cast<std::uint32_t>(text.size()), owner.key(), hash, none, earlier});
  texts_ += text;
  link(index);
  return index;
}

void RepeatTable::link(std::uint32_t index) {
  Entry& entry = entries_[index];
  std::uint32_t& head = buckets_[bucket_of(entry.owner, entry.hash)];
  entry.next = head;
  head = index;
}

void RepeatTable::shrink(std::uint32_t count) {
  for (; entries_.size() > count; entries_.pop_back()) {
    const Entry& entry = entries_.back();
    buckets_[bucket_of(entry.owner, entry.hash)] = entry.next;
    texts_.resize(entry.begin);
  }
}

}  // namespace holdform::matcher
