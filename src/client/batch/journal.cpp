#include "batch/journal.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "holdform/files.hpp"
#include "text/strings.hpp"

namespace holdform::batch {

namespace {

/// How each line begins.
constexpr std::string_view journal_opening = R"({"v":)";

constexpr std::chrono::milliseconds time_to_finish_line{50};

/// The first that is not blank.
std::string first_line_of(const LineFile& file) {
  for (std::size_t count = 4096;; count *= 16) {
    const std::string start = file.read(0, count);
    const std::size_t mark = start.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    const std::string_view lines = text::trimmed(std::string_view(start).substr(mark));
    const std::size_t end = lines.find('\n');
    if (end != std::string_view::npos || start.size() < count || count >= json::max_bytes) {
      return std::string(lines.substr(0, end));
    }
  }
}

bool takes_journal_lines(const LineFile& file) {
  std::error_code absent;
  if (std::filesystem::equivalent(file.path(), "/dev/stderr", absent)) return true;
  // A kill or a power cut may have cut the first line off anywhere.
  const std::string start = file.read(0, journal_opening.size());
  if (journal_opening.starts_with(start.substr(0, start.find('\0')))) return true;
  const std::string line = first_line_of(file);
  json::Document document;
  if (!document.read(line))
    return document.root().find("response") || document.root().find("run_id");
  // Another writer's only record may be unfinished.
  return line.empty() || (line.starts_with('{') && line.size() == file.size());
}

}  // namespace

Journal::Journal(const std::filesystem::path& path) : file_(path) {
  const std::lock_guard lock(file_);
  if (!takes_journal_lines(file_)) {
    throw FileError(
        path,
        "is not a journal, so holdform leaves it as it is. Name another file for the journal");
  }
  repair_last_line();
}

void Journal::repair_last_line() {
  std::string last = file_.unended_line();
  // Node cannot take the lock, so this may be a line of its that is just being written.
  for (std::uint64_t size = 0; !last.empty() && size != file_.size(); last = file_.unended_line()) {
    size = file_.size();
    std::this_thread::sleep_for(time_to_finish_line);
  }
  if (last.empty()) return;
  if (is_torn(last, journal_opening)) {
    file_.truncate(file_.size() - last.size());
  } else {
    file_.append("");
  }
}

std::string Journal::line_for(const exchange::Attempt& attempt, std::string_view member) {
  std::string line = exchange::journal_line(attempt);
  if (!member.empty()) {
    line.back() = ',';
    line.append(member) += '}';
  }
  return line;
}

void Journal::record(const exchange::Attempt& attempt, std::string_view member) {
  std::string line = line_for(attempt, member);
  const std::lock_guard lock(file_);
  // Another process may have been killed in the middle of its line.
  repair_last_line();
  file_.append(std::move(line));
}

void Journal::for_each_line(const std::function<void(std::string_view, json::Value)>& take) const {
  for_each_placed_line(
      [&](std::string_view text, json::Value line, LineFile::Place) { take(text, line); });
}

void Journal::for_each_placed_line(
    const std::function<void(std::string_view, json::Value, LineFile::Place)>& take) const {
  json::Document document;
  file_.for_each_line([&](const LineFile::Line& line) {
    for (const std::string_view part : parts_between_zeros(line.text)) {
      const bool may_be_whole =
          part.size() == line.text.size() || part.starts_with(journal_opening);
      if (may_be_whole && !document.read(part)) take(part, document.root(), line.place_of(part));
    }
  });
}

}  // namespace holdform::batch
