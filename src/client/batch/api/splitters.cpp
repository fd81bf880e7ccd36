#include "batch/api/splitters.hpp"

#include "text/strings.hpp"

namespace holdform::batch::api {

void LineSplitter::feed(std::string_view bytes) {
  for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
    line_ += bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    if (!text::trimmed(line_).empty()) take_(line_);
    line_.clear();
  }
  line_ += bytes;
}

void InlineSplitter::feed(std::string_view bytes) {
  for (const char byte : bytes) {
    if (is_in_string(byte)) {
      (depth_ > 0 ? item_ : rest_) += byte;
    } else if (depth_ > 0) {
      take_inside(byte);
    } else {
      take_outside(byte);
    }
  }
}

/// The quotes count as part of the string.
bool InlineSplitter::is_in_string(char byte) {
  if (!in_string_) return in_string_ = byte == '"';
  in_string_ = after_backslash_ || byte != '"';
  after_backslash_ = !after_backslash_ && byte == '\\';
  return true;
}

void InlineSplitter::take_outside(char byte) {
  if (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t') return;
  rest_ += byte;
  if (byte == '[' && rest_.ends_with(R"("inlinedResponses":[)")) depth_ = 1;
}

void InlineSplitter::take_inside(char byte) {
  const bool closes = byte == '}' || byte == ']';
  if (byte == '{' || byte == '[') {
    if (depth_++ == 1) item_.clear();
  }
  if (depth_ > 1) item_ += byte;
  if (!closes) return;
  if (--depth_ == 1) take_(item_);
  if (depth_ == 0) rest_ += byte;
}

}  // namespace holdform::batch::api
