// JSON as editors let people write it in files of settings and schemas.
#pragma once

#include <string>
#include <string_view>

namespace holdform::json {

/// `text` with spaces in place of `//` and `/* */` comments and of trailing commas. Every other
/// byte and every line end keeps its offset, so a place in one text is that place in the other.
[[nodiscard]] std::string without_comments(std::string_view text);

}  // namespace holdform::json
