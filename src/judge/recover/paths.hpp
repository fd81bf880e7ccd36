// Windows paths whose backslashes were not doubled. In C:\Apps\n8n, JSON sees a line break.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace holdform::recover {

/// Whether a drive such as `C:` ends just before `at`.
[[nodiscard]] bool follows_drive(std::string_view text, std::size_t at);

/// Whether the control escape at `backslash` begins a path that happens to be legal JSON, as
/// C:\temp\new is. The label of a line or of a cell, as in "C:\tyes", begins none.
[[nodiscard]] bool begins_legal_path(std::string_view text, std::size_t backslash);

enum class InPath : std::uint8_t {
  no,
  maybe,  // Among names and lone backslashes, which a formula has too.
  yes,    // After a drive.
};

/// Where the escape at `backslash` stands, in a string that may leave backslashes unescaped. `body`
/// is all that stands between its quotes.
[[nodiscard]] InPath in_path(std::string_view body, std::size_t backslash);

}  // namespace holdform::recover
