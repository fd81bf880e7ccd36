// Loops in the items of one list, or the members of one object.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace holdform::loops {

/// What is kept of an item or a member.
struct Item {
  std::uint64_t exact = 0;
  /// The same for items that differ only in their numbers.
  std::uint64_t but_for_numbers = 0;
  /// The string with the most words, keys aside. A word for "nothing here" counts as none.
  std::size_t words = 0;
  std::size_t wordiest_begin = 0;
  std::size_t wordiest_size = 0;

  void add_byte(char c);
  /// `begin` is the offset of the string's `content` in the response.
  void add_string(std::string_view content, std::size_t begin, bool is_key);
  void add_item(const Item& inner);
};

/// Follows whether the latest items repeat earlier ones, always at the same distance.
class Cycle {
 public:
  void add(std::uint64_t fingerprint, std::size_t words);

  /// Whether the cycle has gone round often, and makes up most of a list that had hardly any item
  /// twice before it. A list of labels has many.
  [[nodiscard]] bool dominates() const;
  /// Whether at least `count` different items came before those of the cycle.
  [[nodiscard]] bool follows_others(std::size_t count) const;
  [[nodiscard]] std::size_t rounds() const { return period_ == 0 ? 0 : repeats_ / period_; }
  /// Of the wordiest item in the cycle.
  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  std::unordered_map<std::uint64_t, std::size_t> last_place_;
  std::size_t count_ = 0;
  std::size_t period_ = 0;
  std::size_t repeats_ = 0;
  std::size_t words_ = 0;
};

/// The items of one list, or the members of one object, so far.
class Items {
 public:
  explicit Items(bool are_members) : are_members_(are_members) {}

  void add(const Item& item);

  [[nodiscard]] bool are_members() const { return are_members_; }
  [[nodiscard]] std::size_t count() const { return exact_.count(); }
  [[nodiscard]] bool likely_loop() const;
  /// Never for a list, whose items may be equal on purpose.
  [[nodiscard]] bool certain_loop() const;

 private:
  bool are_members_;
  Cycle exact_;
  Cycle counting_;
};

}  // namespace holdform::loops
