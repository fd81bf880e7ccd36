#include "io/line_reader.hpp"

namespace holdform::io {

LineReader::LineReader(const std::filesystem::path& path, std::size_t max_line)
    : input_(path), max_line_(max_line), block_(std::size_t{1} << 18) {}

std::optional<Line> LineReader::next() {
  while (auto line = next_even_if_blank()) {
    // Logs that were joined with `cat` have a mark at the start of each part.
    if (line->number == 1 || line->text.starts_with('\xEF')) {
      line->text = files::without_byte_order_mark(line->text, name());
    }
    if (line->text.ends_with('\r')) line->text.remove_suffix(1);
    if (line->too_long || line->text.find_first_not_of(" \t\r") != std::string_view::npos) {
      return line;
    }
  }
  return std::nullopt;
}

std::optional<Line> LineReader::next_even_if_blank() {
  if (ended_) return std::nullopt;
  joined_.clear();
  std::size_t length = 0;
  while (true) {
    if (unread_.empty()) unread_ = {block_.data(), input_.read(block_)};
    ended_ = unread_.empty();
    const std::string_view piece = unread_.substr(0, unread_.find('\n'));
    const bool has_line_end = piece.size() < unread_.size();
    unread_.remove_prefix(piece.size() + (has_line_end ? 1 : 0));
    length += piece.size();

    const bool too_long = length > max_line_;
    if (has_line_end && !too_long && joined_.empty()) return Line{piece, ++number_};
    if (too_long) {
      joined_.clear();
    } else {
      joined_ += piece;
    }
    if (has_line_end || ended_) return Line{joined_, ++number_, too_long};
  }
}

}  // namespace holdform::io
