// The machine's state, laid out so that going back costs almost nothing. A token mask tries
// thousands of continuations from one point, and undoes each of them.
//
// Frames, threads and readings are never changed once written. A step that changes one appends a
// new copy to a Buffer, and the ReadState holds how much of each buffer is in use. Saving a point
// is therefore copying a ReadState, and going back is assigning it. For example, if two readings
// are live and a character leaves one of them:
//
//   before   [cat cow]       first_reading = 0, readings = 2
//   after    [cat cow cat]   first_reading = 2, readings = 3
//
// The old ReadState still describes the first two entries. Steps after going back overwrite what
// lies beyond, so only points on the way to the present text can be restored. A reader that never
// goes back calls Machine::compact to keep the buffers short.
#pragma once

#include <cstdint>
#include <vector>

#include "matcher/grammar.hpp"
#include "matcher/repeat_table.hpp"
#include "matcher/string_lexer.hpp"

namespace holdform::matcher {

/// One alternative that an open array or object may still be, as in a regex engine that follows
/// several threads at once. An array with `contains` may have several for one alternative.
struct Thread {
  Alternative* alternative;  // Null at the root.
  /// What the item or member value that is due, or being read, must be.
  ValueSet* child;
  /// Items that count for `contains`; or in an object, the next place in the schema's order.
  std::uint32_t progress;
  /// How many required members have not come yet.
  std::uint32_t missing;
  /// The cost of those members, or in an array, of the items that must still follow.
  Cost remaining_cost;
  /// The cost of all that must follow this container.
  Cost outer_cost;

  /// Whether how its container must end depends on more than the state shows.
  [[nodiscard]] bool may_fail_on_close() const {
    return alternative != nullptr &&
           (alternative->may_fail_on_close() ||
            (alternative->items.unique && child != nullptr && holds_containers(*child)));
  }
};

/// One alternative that the open scalar may still be, or for a key, one thread of its object.
struct Reading {
  Alternative* alternative;
  /// The literals that begin with the text so far.
  std::uint32_t first;
  std::uint32_t last;
  automaton::State state;
  /// For a value, the cost of all that must follow it. For a key, the number of its thread.
  std::uint32_t context;
};

/// An open array or object, or the root. Its threads end just before `last_thread`.
struct Frame {
  enum class Of : std::uint8_t { root, array, object };

  std::uint32_t parent;
  std::uint32_t first_thread;
  std::uint32_t last_thread;
  /// Items or members begun.
  std::uint32_t count;
  /// Of its bracket in the text. It also names the frame in RepeatTable.
  std::uint32_t offset;
  /// Its latest key or unique item in the RepeatTable, or `none`.
  std::uint32_t last_entry;
  std::uint16_t depth;
  Of of;
  /// Whether some, and all, of its threads forbid equal items.
  bool some_unique;
  bool all_unique;
  /// Whether one of its keys or unique items was taken on trust.
  bool has_skipped;
};

enum class Phase : std::uint8_t {
  // White space may come in these.
  value,
  first_item,
  first_key,
  next_key,
  colon,
  after_value,
  preamble,  // A value, or a thinking block.
  // But not in these.
  key,
  string,
  number,
  word,
  opening,  // Inside the tag that starts a thinking block.
  thinking,
};

enum class NumberPart : std::uint8_t {
  minus,
  point,
  exponent_mark,
  exponent_sign,
  // A number may end in these.
  zero,
  whole,
  fraction,
  exponent,
};

struct ReadState {
  Phase phase = Phase::value;
  NumberPart number = NumberPart::minus;
  /// Whether a step needed text that was taken on trust.
  bool unsure = false;
  std::uint32_t spaces = 0;
  StringLexer lexer;
  /// Code points of a string, or bytes of a word or a tag.
  std::uint32_t length = 0;
  /// Characters or digits that can follow without a change to any reading.
  std::uint32_t free_run = 0;
  /// Where the open scalar begins in the text, and a string's content among the decoded bytes.
  std::uint32_t offset = 0;
  std::uint32_t content = 0;
  /// Past the last place in the text that was taken on trust.
  std::uint32_t skipped_end = 0;
  std::uint32_t first_reading = 0;

  // The open frame and the live readings are the last in their buffers.
  std::uint32_t readings = 0;
  std::uint32_t frames = 0;
  std::uint32_t threads = 0;
  std::uint32_t text = 0;
  std::uint32_t decoded = 0;
  std::uint32_t entries = 0;
};

/// An array whose height is kept elsewhere. Pushing ends the life of references into it.
template <typename Element>
class Buffer {
 public:
  void push(std::uint32_t& height, const Element& element) {
    if (height == capacity_) [[unlikely]] {
      return grow_and_push(height, element);
    }
    elements_[height++] = element;
  }
  Element& operator[](std::size_t index) { return elements_[index]; }
  const Element& operator[](std::size_t index) const { return elements_[index]; }
  [[nodiscard]] const Element* data() const { return elements_.data(); }

 private:
  [[gnu::noinline]] void grow_and_push(std::uint32_t& height, Element element) {
    capacity_ = 2 * capacity_ + 32;
    elements_.resize(capacity_);
    elements_[height++] = element;
  }

  std::vector<Element> elements_;
  std::uint32_t capacity_ = 0;
};

}  // namespace holdform::matcher
