// The HTML that a reader of a page does not see.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace holdform::evidence {

struct Markup {
  std::size_t size;
  /// An entity's character. For a tag it is '\n', '|' after a cell, or '\0' within a line.
  char32_t code;
};

/// The entity or the tag for layout that opens `text`. Any other tag is text, since the attributes
/// of a link or of an XML element hold values.
[[nodiscard]] std::optional<Markup> read_markup(std::string_view text);

}  // namespace holdform::evidence
