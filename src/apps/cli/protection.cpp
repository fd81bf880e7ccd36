#include "cli/protection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "cli/command.hpp"
#include "files/input.hpp"
#include "records/log_reader.hpp"
#include "text/strings.hpp"

namespace holdform::cli {

namespace {

namespace fs = std::filesystem;

bool names_one_file(const fs::path& left, const fs::path& right) {
  if (left.empty() || right.empty()) return false;
  std::error_code absent;
  if (fs::exists(left, absent)) {
    return fs::is_regular_file(left) && fs::equivalent(left, right, absent);
  }
  return fs::weakly_canonical(fs::absolute(left)) ==
         fs::weakly_canonical(fs::absolute(right), absent);
}

/// What a file that exists begins with, as far as its second line at least. Empty for a device, a
/// pipe, or the file of standard error, since those are only ever added to.
std::string start_of(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent) || fs::equivalent(path, "/dev/stderr", absent)) return {};
  files::Input input(path);
  std::string start;
  std::array<char, 1 << 16> block;
  for (bool has_line = false; start.size() <= json::max_bytes;) {
    const std::string_view part(block.data(), input.read(block));
    start += part;
    if (part.empty() || has_line) break;
    has_line = part.find('\n') != std::string_view::npos;
  }
  return start;
}

std::string_view first_line(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) start.remove_prefix(3);
  start = text::trimmed(start);
  return start.substr(0, start.find('\n'));
}

/// A few words, or nothing, cannot be a log or a schema.
bool holds_no_data(std::string_view start) {
  const auto is_wording = [](char c) {
    return text::is_word(c) || c == ' ' || c == '.' || c == '\'';
  };
  start = text::trimmed(start);
  return std::all_of(start.begin(), start.end(), is_wording) && start != "true" && start != "false";
}

bool opens_as_json(std::string_view start) {
  return first_line(start).starts_with('{') || first_line(start).starts_with('[');
}

[[noreturn]] void refuse_to_write(const fs::path& path, std::string_view option,
                                  std::string_view kind) {
  throw FileError(
      path, fmt::format("is not {}, so {} leaves it as it is. Name another file; a "
                        "pattern such as *.jsonl gives its first file to the option before it",
                        kind, option));
}

}  // namespace

void require_separate(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const fs::path& output = outputs[index];
    if (output == "-") throw UsageError("an output or journal is a file; \"-\" names none");
    for (const fs::path& input : inputs) {
      if (names_one_file(output, input == "-" ? "/dev/stdin" : input)) {
        throw FileError(output, "is also an input; name another file to write to");
      }
    }
    for (const fs::path& other : outputs.first(index)) {
      if (names_one_file(output, other)) {
        throw FileError(output, "cannot be both the output and the journal");
      }
    }
  }
}

void require_fit_for_page(const fs::path& path) {
  const std::string start = start_of(path);
  const std::string opening = text::lowered(first_line(start).substr(0, 20));
  if (opening.starts_with("<!doctype html") || opening.starts_with("<html")) return;
  const bool is_named_html = text::lowered(path.extension().string()).starts_with(".htm");
  if (is_named_html && !opens_as_json(start)) return;
  // A log that is empty now may be open for writing.
  if (holds_no_data(start) && !(records::is_named_like_a_log(path) && fs::is_regular_file(path)))
    return;
  refuse_to_write(path, "--html", "a page");
}

void require_fit_for_verdicts(const fs::path& path) {
  const std::string start = start_of(path);
  if (holds_no_data(start)) return;
  json::Document document;
  if (!document.read(first_line(start))) {
    const json::Value line = document.root();
    // The results of a batch are verdicts too, but they were paid for.
    const bool is_more = line.find("response") || line.find("attempts");
    if (line.find("outcome") && line.find("findings") && !is_more) return;
  }
  refuse_to_write(path, "--verdicts", "a file of verdicts");
}

void require_fit_for_schema(const fs::path& path, std::string_view schema) {
  if (holds_no_data(start_of(path))) return;
  if (fs::file_size(path) == schema.size() && files::Input(path).read_text(schema.size()) == schema)
    return;
  throw FileError(path,
                  "holds something else than the advised schema, so --suggest leaves it as it "
                  "is. Remove it, or name another file");
}

}  // namespace holdform::cli
