#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/input.hpp"
#include "holdform/json.hpp"

namespace holdform::io {

struct Line {
  /// Without its line end or byte order mark. Empty if the line is too long.
  std::string_view text;
  /// From 1.
  std::size_t number = 0;
  bool too_long = false;
};

/// Streams the lines of a file that are not blank, in memory that grows with the longest line.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path, std::size_t max_line = json::max_bytes);

  [[nodiscard]] const std::string& name() const { return input_.name(); }
  /// The line's text dies with the next call.
  [[nodiscard]] std::optional<Line> next();

 private:
  [[nodiscard]] std::optional<Line> next_even_if_blank();

  files::Input input_;
  std::size_t max_line_;
  std::size_t number_ = 0;
  std::vector<char> block_;
  std::string_view unread_;  // Of the block.
  std::string joined_;       // A line that crosses blocks.
  bool ended_ = false;
};

}  // namespace holdform::io
