// A program's own log, in which some messages hold JSON:
//
//   2026-01-31 20:19:27,430 INFO app.llm: calling the model
//   2026-01-31 20:19:28,473 INFO app.llm: reply {"id": "chatcmpl-3", "choices": [...]}
//
// A message without JSON is no record. One with JSON is a record only if that JSON is whole and the
// words around it are no part of it, since a piece of a torn line can be an object too.
#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "json/writer.hpp"
#include "records/splitter.hpp"
#include "text/strings.hpp"

namespace holdform::records {

namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::size_t longest_stamp = 80;

std::string_view first_line_of(std::string_view lines) {
  return lines.substr(0, lines.find('\n'));
}

/// In a shape, 9 is any digit, and the other signs have their usual alternatives.
bool opens_with_shape(std::string_view words, std::string_view shape) {
  const auto fits = [](char sign, char c) {
    return sign == '9' ? text::is_digit(c)
                       : c == sign || (sign == '-' && c == '/') || (sign == 'T' && c == ' ');
  };
  return words.size() >= shape.size() &&
         std::equal(shape.begin(), shape.end(), words.begin(), fits);
}

std::size_t find_shape(std::string_view words, std::string_view shape) {
  for (std::size_t at = 0; at < std::min(words.size(), longest_stamp); ++at) {
    if (opens_with_shape(words.substr(at), shape)) return at;
  }
  return nowhere;
}

/// As ISO 8601. Empty unless the date is there with its year first, as any other could be misread.
std::string time_in(std::string_view prefix) {
  constexpr std::string_view shape = "9999-99-99T99:99:99";
  const std::size_t at = find_shape(prefix, shape);
  if (at == nowhere) return {};
  std::string time(prefix.substr(at, shape.size()));
  time[4] = time[7] = '-';
  time[10] = 'T';
  std::string_view rest = prefix.substr(at + shape.size());
  if (opens_with_shape(rest, ".9") || opens_with_shape(rest, ",9")) {
    const std::size_t end = std::min(rest.find_first_not_of("0123456789", 1), rest.size());
    time.append(".").append(rest.substr(1, end - 1));
    rest.remove_prefix(end);
  }
  if (rest.starts_with('Z') || rest.starts_with(" UTC")) return time + 'Z';
  if (rest.starts_with(' ')) rest.remove_prefix(1);
  if (!rest.starts_with('+') && !rest.starts_with('-')) return time;
  if (opens_with_shape(rest.substr(1), "99:99")) return time.append(rest.substr(0, 6));
  if (!opens_with_shape(rest.substr(1), "9999")) return time;
  return time.append(rest.substr(0, 3)).append(":").append(rest.substr(3, 2));
}

/// Whether a line opens with a time of day or a level.
bool is_stamped(std::string_view line) {
  if (line.empty() || text::is_space(line.front())) return false;
  line = line.substr(0, longest_stamp);
  line = line.substr(0, line.find('{'));
  if (text::holds(line, "\":")) return false;
  return find_shape(line, "99:99:99") != nowhere ||
         text::holds_one_of(line, {"INFO", "DEBUG", "WARN", "ERROR", "TRACE", "CRITICAL", "FATAL",
                                   "info:", "debug:", "[info", "[debug", "level="});
}

/// Someone has set this line of JSONL aside, so its mark is no prefix.
bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with("//");
}

/// Where an object opens, or a list of them. Python's spelling and an escaped one count, so that
/// they are reported and not passed over.
std::size_t find_opening(std::string_view words) {
  for (std::size_t at = words.find('{'); at != nowhere; at = words.find('{', at + 1)) {
    const std::size_t next = words.find_first_not_of(" \t\r\n", at + 1);
    if (next != nowhere && !text::holds("\"'\\", words.substr(next, 1))) continue;
    const std::string_view before = text::trim_end(words.substr(0, at));
    return before.ends_with('[') ? before.size() - 1 : at;
  }
  return nowhere;
}

bool is_part_of_json(std::string_view words) {
  const auto count = [&](char c) { return std::ranges::count(words, c); };
  return text::holds(words, "\":") || count('}') > count('{') || count('"') % 2 != 0;
}

/// The word before a value, as in "response=" or "request: ".
std::string_view label_ending(std::string_view words) {
  words = words.substr(0, words.find_last_not_of(" \t=:") + 1);
  return words.substr(words.find_last_of(" \t,;|:") + 1);
}

struct LoggedValue {
  std::string_view label;
  std::string_view json;
};

/// Nothing if any is torn.
std::vector<LoggedValue> values_in(std::string_view message) {
  std::vector<LoggedValue> values;
  for (std::size_t at = find_opening(message); at != nowhere; at = find_opening(message)) {
    const std::string_view before = message.substr(0, at);
    const std::size_t length = length_of_value(message.substr(at), 0);
    if (length == nowhere || is_part_of_json(before) || text::trim_end(before).ends_with(',')) {
      return {};
    }
    values.push_back({label_ending(before), message.substr(at, length)});
    message.remove_prefix(at + length);
  }
  const bool list_goes_on = message.starts_with(']') || text::trimmed(message) == ",";
  if (list_goes_on || is_part_of_json(message)) return {};
  return values;
}

/// A message goes on over the lines of indented JSON. `nowhere` if more text may belong to it.
std::size_t length_of_message(std::string_view lines) {
  std::size_t end = lines.find('\n');
  const std::string_view line = text::trim_end(lines.substr(0, end));
  if (!line.ends_with('{') && !line.ends_with('[')) return end;
  while (end != nowhere && end + 1 < lines.size()) {
    const char first = lines[end + 1];
    if (first == '}' || first == ']') return lines.find('\n', end + 1);
    if (first != ' ' && first != '\t') return end;
    end = lines.find('\n', end + 1);
  }
  return nowhere;
}

class LoggerSplitter final : public Splitter {
 public:
  std::string_view cut(std::string_view lines, bool last, Batch& batch) override {
    while (!lines.empty()) {
      const std::size_t length = length_of_message(lines);
      if (length == nowhere && !last) break;
      const std::string_view message = lines.substr(0, length);
      add(message);
      line_ += 1 + std::size_t(std::ranges::count(message, '\n'));
      lines.remove_prefix(std::min(message.size() + 1, lines.size()));
    }
    rest_ = lines;  // The records are about to take its place.
    records_.move_to(batch);
    for (Entry& entry : batch.entries) entry.is_from_a_program = true;
    return rest_;
  }

 private:
  void add(std::string_view message) {
    const std::size_t opening = find_opening(message);
    if (is_stamped(message)) time_ = time_in(message.substr(0, opening));
    if (opening == nowhere) {
      if (is_part_of_json(message) && text::trim_end(message).ends_with('}')) refuse(message);
      return;
    }
    const std::vector<LoggedValue> values = values_in(message);
    const auto has_label = [](const LoggedValue& value) { return !value.label.empty(); };
    if (values.empty() || (values.size() > 1 && !std::ranges::all_of(values, has_label))) {
      return refuse(message);
    }
    write(values);
    records_.end_entry(line_, Entry::Form::json);
    time_.clear();
  }

  /// Several values, as in "request={...} response={...}", are the fields of one record.
  void write(const std::vector<LoggedValue>& values) {
    std::string& out = records_.text;
    const std::string_view first = values.front().json;
    if (values.size() == 1 && first.starts_with('[')) {
      out += first;
      return;
    }
    // It comes first, so that a `time` of the record's own counts instead.
    out += time_.empty() ? "{" : R"({"time":")" + time_ + "\",";
    if (values.size() == 1) {
      out += first.substr(1);
      return;
    }
    for (const LoggedValue& value : values) {
      out.append(json::quoted(value.label)).append(":").append(value.json).append(",");
    }
    out.back() = '}';
  }

  void refuse(std::string_view message) {
    records_.text += "the JSON in this line is cut off, or is a piece of a longer value";
    records_.end_entry(line_, Entry::Form::broken, message.size());
  }

  Rewriter records_;
  std::string rest_;
  std::string time_;  // Of the last prefix, whose JSON may start on a line of its own.
  std::size_t line_ = 1;
};

}  // namespace

std::unique_ptr<Splitter> logger_splitter(std::string_view head) {
  bool has_prefix = false;
  bool has_json = false;
  while (!head.empty() && !(has_prefix && has_json)) {
    const std::string_view line = first_line_of(head);
    head.remove_prefix(std::min(line.size() + 1, head.size()));
    if (line.starts_with('{')) {
      has_json = true;
      continue;
    }
    if (is_comment(line)) continue;
    const std::size_t opening = find_opening(line);
    const std::string_view before = line.substr(0, opening);
    const bool is_cell = opening != nowhere && before.ends_with('"');
    // Such as "web-1 | {" and "reply: {".
    const bool is_named = opening != nowhere && !text::is_space(line.front()) &&
                          (before.ends_with(": ") || before.ends_with("| ")) &&
                          !values_in(line).empty();
    if (is_cell || (!is_named && !is_stamped(line))) continue;
    has_prefix = true;
    has_json = has_json || opening != nowhere;
  }
  return has_prefix && has_json ? std::make_unique<LoggerSplitter>() : nullptr;
}

}  // namespace holdform::records
