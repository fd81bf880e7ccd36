#include <algorithm>

#include "holdform/json.hpp"
#include "json/scan.hpp"
#include "records/splitter.hpp"
#include "text/ascii.hpp"

namespace holdform::records {

namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

std::string_view without_leading_space(std::string_view text) {
  while (!text.empty() && text::is_space(text.front())) text.remove_prefix(1);
  return text;
}

class LineSplitter final : public Splitter {
 public:
  explicit LineSplitter(std::size_t first_line) : number_(first_line - 1) {}

  [[nodiscard]] bool cuts_at_lines() const override { return true; }

  std::string_view cut(std::string_view text, bool last, Batch& batch) override {
    while (!text.empty()) {
      const std::size_t end = text.find('\n');
      if (in_long_line_ || std::min(end, text.size()) > json::max_bytes) {
        if (!in_long_line_) batch.entries.push_back({too_long, ++number_, Entry::Form::broken});
        in_long_line_ = end == npos;
        text.remove_prefix(in_long_line_ ? text.size() : end + 1);
        continue;
      }
      if (end == npos && !last) break;
      std::string_view line = text.substr(0, end);
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      ++number_;
      // Logs that were joined with `cat` have a mark at the start of each part.
      if (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
      if (!without_leading_space(line).empty()) batch.entries.push_back({line, number_});
    }
    return text;
  }

 private:
  static constexpr std::string_view too_long =
      "the line is over 256 MiB; if it holds many records, put each on its own line";

  std::size_t number_;
  bool in_long_line_ = false;
};

/// The place of the quote that closes a string, of the line end that breaks it, or npos.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  for (const char* const end = text.data() + text.size(); at < text.size(); ++at) {
    at = std::size_t(json::find_special(text.data() + at, end) - text.data());
    if (at == text.size()) break;
    if (text[at] == '"' || text[at] == '\n') return at;
    if (text[at] == '\\' && text.substr(at + 1, 1) != "\n") ++at;
  }
  return npos;
}

/// Values with any line breaks in them, one after another or inside arrays.
class ValueSplitter final : public Splitter {
 public:
  std::string_view cut(std::string_view text, bool last, Batch& batch) override {
    while (skip_between_values(text)) {
      const std::size_t length = length_of_value(text, column_);
      if (length == npos && !last) return text;
      const std::string_view value = text.substr(0, length);
      batch.entries.push_back({value, line_});
      line_ += std::size_t(std::count(value.begin(), value.end(), '\n'));
      text.remove_prefix(value.size());
      if (length == npos) in_array_ = false;  // The torn value tells of the cut.
    }
    if (last && in_array_) {
      batch.entries.push_back({"the file ends before its array does", line_, Entry::Form::broken});
    }
    return text;
  }

 private:
  /// Returns whether a value follows.
  bool skip_between_values(std::string_view& text) {
    for (; !text.empty(); text.remove_prefix(1)) {
      if (text.starts_with(utf8_mark)) {
        text.remove_prefix(utf8_mark.size() - 1);
        continue;
      }
      const char c = text.front();
      if (c == '[' || c == ']') {
        in_array_ = c == '[';
      } else if (c != ',' && !text::is_space(c)) {
        return true;
      }
      line_ += c == '\n' ? 1 : 0;
      column_ = c == '\n' ? 0 : column_ + 1;
    }
    return false;
  }

  std::size_t line_ = 1;
  std::size_t column_ = 0;
  bool in_array_ = false;
};

/// Tells JSON from a title such as "[Draft]", and from a cell with its doubled quotes.
bool opens_like_json(std::string_view text) {
  const bool in_array = text.starts_with('[');
  if (in_array) text = without_leading_space(text.substr(1));
  if (!text.starts_with('{')) return in_array && (text.starts_with(']') || text.starts_with('['));
  text = without_leading_space(text.substr(1));
  return text.starts_with('}') || (text.starts_with('"') && !text.starts_with("\"\""));
}

bool has_one_object_a_line(std::string_view text) {
  if (text.starts_with('[')) return false;
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::size_t length = length_of_value(line, 0);
  if (length != npos) return without_leading_space(line.substr(length)).empty();
  // The first line is torn, or very long, or the first of many for one object.
  const std::string_view rest = text.substr(line.size());
  return rest.empty() || (rest.starts_with("\n{") && line[line.find_last_not_of(" \t\r")] != '[');
}

}  // namespace

std::size_t length_of_value(std::string_view text, std::size_t indent) {
  std::size_t depth = 0;
  bool damaged = false;
  char previous = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = end_of_string(text, at + 1);
      if (at == npos) break;
      damaged = damaged || text[at] == '\n';
    }
    const char c = text[at];
    if (depth == 0 && at > 0 && (c == '\n' || c == ',' || c == ']')) return at;
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && depth > 0 && --depth == 0) return at + 1;
    if (c == '\n' && (damaged || (previous != ',' && previous != '[' && previous != ':'))) {
      const std::size_t next = text.find_first_not_of(" \t", at + 1);
      if (next != npos && text[next] == '{' && next - at - 1 <= indent) return at;
    }
    if (!text::is_space(c)) previous = c;
  }
  return npos;
}

std::unique_ptr<Splitter> line_splitter(std::size_t first_line) {
  return std::make_unique<LineSplitter>(first_line);
}

std::unique_ptr<Splitter> json_splitter(std::string_view head, bool after_other_text) {
  head = without_leading_space(head);
  while (after_other_text && !head.empty() && !opens_like_json(head)) {
    head = without_leading_space(head.substr(std::min(head.find('\n'), head.size())));
  }
  if (!opens_like_json(head) && (after_other_text || !head.starts_with('{'))) return nullptr;
  if (has_one_object_a_line(head)) return line_splitter(1);
  return std::make_unique<ValueSplitter>();
}

}  // namespace holdform::records
