#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "text/controls.hpp"
#include "text/strings.hpp"
#include "text/utf8.hpp"

namespace holdform::text {

/// `word` as a POSIX shell must be given it. Bytes that a page or a terminal would not show as they
/// are become octal escapes in $'...'.
[[nodiscard]] inline std::string shell_word(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./,:=@+";
  // zsh expands a word that starts with "=".
  if (!word.empty() && word[0] != '=' && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  std::string quoted = "'";
  for (std::size_t at = 0; at < word.size();) {
    const std::size_t begin = at;
    const bool is_utf8 = is_ascii(word[at]) || sequence_length(word.substr(at)) > 0;
    if (is_utf8 && !steers_display(next_code_point(word, at))) {
      quoted += word[begin] == '\'' ? R"('\'')" : word.substr(begin, at - begin);
      continue;
    }
    at = std::max(at, begin + 1);
    quoted += "'$'";
    for (const char byte : word.substr(begin, at - begin)) {
      quoted += '\\';
      for (const unsigned shift : {6U, 3U, 0U}) {
        quoted += char('0' + (unsigned(static_cast<unsigned char>(byte)) >> shift) % 8);
      }
    }
    quoted += "''";
  }
  return quoted + "'";
}

}  // namespace holdform::text
