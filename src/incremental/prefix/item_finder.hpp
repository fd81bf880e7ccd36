// Finds each item of a list as it closes, in a response that is still arriving.
//
// An item is given out before the response has ended, so this is far more wary than Watcher. It
// reads only a list that stands first, or after reasoning or the opening of a fence: one that
// follows prose may be an example. At the first thing that later text could give another meaning,
// it stops for good, and leaves the rest to the verdict on the whole response.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "prefix/tokenizer.hpp"
#include "prefix/value_finder.hpp"

namespace holdform::prefix {

/// Time is linear in the text, and the items are the same, however it is split.
class ItemFinder {
 public:
  /// For `wrapper`, see diagnosis::WrittenForm.
  ItemFinder(std::string_view wrapper, bool strict) : wrapper_(wrapper), strict_(strict) {}

  /// `text` is the response so far, and only ever grows. Returns a response that holds only the
  /// next item, in a list as this response writes it.
  [[nodiscard]] std::optional<std::string> next(std::string_view text);

 private:
  [[nodiscard]] bool begin(std::string_view text);
  /// Whether the token is part of the way into the list.
  [[nodiscard]] bool take_opening(const Token& token);
  [[nodiscard]] bool has_one_reading(const Token& token) const;
  [[nodiscard]] std::string alone(std::string_view text) const;

  std::string wrapper_;
  bool strict_;
  ValueFinder finder_;
  std::optional<Tokenizer> tokens_;
  /// The length of an item's path; 0 until the list has opened.
  std::size_t depth_ = 0;
  std::size_t item_begin_ = 0;
  std::size_t item_end_ = 0;
  /// A scalar has ended. It waits for its comma, since `"He said "` may go on with `no""`.
  bool has_scalar_ = false;
  bool has_stopped_ = false;
};

}  // namespace holdform::prefix
