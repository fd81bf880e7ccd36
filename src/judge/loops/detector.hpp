// Tells whether a response is going round in a loop. docs/check/categories.md has the rules.
//
// There are two questions. A response that was cut off has failed anyway, and a likely loop only
// names the reason. A stream might still end well, so only a certain loop may cancel it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "loops/item_loop.hpp"
#include "loops/text_loop.hpp"

namespace holdform::loops {

struct Loop {
  enum class Kind : std::uint8_t { text, white_space, items, members };

  Kind kind = Kind::text;
  /// The offset of the repeated text, or of the bracket that opens the list or object.
  std::size_t begin = 0;
  /// For items: how many the list has, and the wordiest string of the last.
  std::size_t count = 0;
  std::string_view phrase;
};

/// Follows the strings and brackets of a text that may not be JSON. Time and memory are linear,
/// and no result depends on how the text was split.
class Detector {
 public:
  /// `text` is all that has come, and begins with what was read before.
  void read(std::string_view text);
  /// Reads like `read`, but stops once a loop is certain, and then returns how much it has read.
  [[nodiscard]] std::optional<std::size_t> read_until_certain(std::string_view text);

  /// The loop that `text`, which was read last, ends in.
  [[nodiscard]] std::optional<Loop> likely_loop(std::string_view text) const;

 private:
  struct Container {
    std::size_t begin;
    Items items;
    /// All of its items, the one that is being written, and the one before that.
    Item whole;
    Item open;
    Item last;
    std::size_t open_begin = begin;
    std::size_t longest_item = 0;
    bool awaits_key = items.are_members();
  };

  struct RunningText {
    std::string_view text;
    Surroundings surroundings;
  };

  void read_string(std::string_view text);
  void read_outside_strings(char c);
  void read_in_container(char c);
  void end_item();
  void close_container();

  /// Nothing amid the items of a long value.
  [[nodiscard]] std::optional<RunningText> running_text(std::string_view text) const;
  [[nodiscard]] bool is_certain(std::string_view text) const;

  std::size_t read_ = 0;
  std::vector<Container> containers_;
  /// The quote that will end the string; 0 outside strings.
  char quote_ = 0;
  bool is_escaped_ = false;
  std::size_t string_begin_ = 0;
  std::size_t white_space_ = 0;  // So many bytes at the end, outside strings.
  bool follows_word_ = false;
  std::size_t whole_values_ = 0;
  /// Whether a value turned into prose, so that later brackets may be parts of it.
  bool lost_track_ = false;
  bool is_certain_ = false;
};

/// The loop that a response was in when it was cut off. With `was_closed`, token masks have added
/// the shortest valid ending.
[[nodiscard]] std::optional<Loop> find_loop(std::string_view response, bool was_closed = false);

}  // namespace holdform::loops
