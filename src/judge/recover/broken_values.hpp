// Text that tries to be a value and fails. Its extent matters, since no fragment of it may be
// taken for the answer, and so do its keys, since it may compete with the answer.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

struct Extent {
  std::size_t end;
  /// Whether the brackets closed. Otherwise a fence, the end of reasoning or of the text came
  /// first.
  bool closed;
};

/// Matches brackets from `at`, inside `depth` open ones. With `within_paragraph`, a blank line
/// ends the search too.
[[nodiscard]] Extent match_brackets(std::string_view text, std::size_t at, std::size_t depth,
                                    bool within_paragraph);

/// Whether the text after `value`, which was read as whole, shows that it was not all: a bracket
/// in a string closed it early, or it lies within something larger.
[[nodiscard]] bool goes_on_after(std::string_view text, Span value);

/// Whether a key such as `"child":` stands before `at`, as it does in an object without a start.
[[nodiscard]] bool follows_key(std::string_view text, std::size_t at);

/// Whether a value that starts at `begin` and never closes still looks finished: it ends in a
/// closing bracket on a line of its own, or its fence was closed.
[[nodiscard]] bool looks_finished(std::string_view text, std::size_t begin, bool inside_string,
                                  bool fenced);

/// Whether `test` holds for anything in `text` that is written like a key.
[[nodiscard]] bool any_key_in(std::string_view text,
                              const std::function<bool(std::string_view)>& test);

}  // namespace holdform::recover
