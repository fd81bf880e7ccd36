// The keys of objects and the items of unique arrays, in one hash table that can be wound back.
//
// An entry belongs to the container whose bracket is at a given offset of the text, so nothing has
// to be removed when a container closes. Entries are only appended, and each goes to the front of
// its bucket. The newest entry is thus always first in its bucket, and `shrink` undoes one in
// constant time. A ReadState needs to hold only their number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::matcher {

inline constexpr std::uint32_t none = UINT32_MAX;

/// Seeded anew in each process, so that no text can be made to collide.
[[nodiscard]] std::uint32_t hash_text(std::string_view text);

class RepeatTable {
 public:
  /// Strings and other values are told apart, so that "1" is not 1.
  struct Owner {
    std::uint32_t container;
    bool of_strings;

    [[nodiscard]] std::uint32_t key() const { return container << 1 | (of_strings ? 1U : 0U); }
  };

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  [[nodiscard]] bool contains(Owner owner, std::string_view text, std::uint32_t hash) const {
    if (entries_.empty()) return false;
    for (std::uint32_t index = buckets_[bucket_of(owner.key(), hash)]; index != none;
         index = entries_[index].next) {
      const Entry& entry = entries_[index];
      if (entry.hash == hash && entry.owner == owner.key() && this->text(index) == text)
        return true;
    }
    return false;
  }
  /// Returns the entry's number. `earlier` is that of the container's last entry, or `none`.
  std::uint32_t add(Owner owner, std::string_view text, std::uint32_t hash, std::uint32_t earlier);
  /// Forgets all but the first `count` entries.
  void shrink(std::uint32_t count);

  [[nodiscard]] std::string_view text(std::uint32_t index) const {
    return {texts_.data() + entries_[index].begin, entries_[index].size};
  }
  [[nodiscard]] bool is_string(std::uint32_t index) const {
    return (entries_[index].owner & 1) != 0;
  }
  [[nodiscard]] std::uint32_t earlier(std::uint32_t index) const { return entries_[index].earlier; }

 private:
  struct Entry {
    std::size_t begin;
    std::uint32_t size;
    std::uint32_t owner;
    std::uint32_t hash;
    std::uint32_t next;  // In its bucket.
    std::uint32_t earlier;
  };

  [[nodiscard]] std::size_t bucket_of(std::uint32_t owner, std::uint32_t hash) const {
    return (hash + (owner * 0x9E3779B97F4A7C15U >> 32)) & (buckets_.size() - 1);
  }
  void link(std::uint32_t index);

  std::string texts_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> buckets_;
};

}  // namespace holdform::matcher
