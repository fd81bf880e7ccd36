#include "batch/journal.hpp"

#include <mutex>

namespace holdform::batch {

Journal::Journal(const std::filesystem::path& path) : file_(path) {
  const std::lock_guard lock(file_);
  repair_last_line();
}

void Journal::repair_last_line() {
  const std::string last = file_.unended_line();
  if (last.empty()) return;
  if (is_torn(last, journal_opening)) {
    file_.truncate(file_.size() - last.size());
  } else {
    file_.append("");
  }
}

std::string Journal::line_for(const exchange::Exchange& exchange, const exchange::Attempt& attempt,
                              std::string_view member) {
  std::string line = exchange::journal_line(exchange, attempt);
  if (!member.empty()) {
    line.back() = ',';
    line.append(member) += '}';
  }
  return line;
}

void Journal::record(const exchange::Exchange& exchange, const exchange::Attempt& attempt,
                     std::string_view member) {
  std::string line = line_for(exchange, attempt, member);
  const std::lock_guard lock(file_);
  // Another process may have been killed in the middle of its line.
  repair_last_line();
  file_.append(std::move(line));
}

void Journal::for_each_line(const std::function<void(std::string_view, json::Value)>& take) const {
  json::Document document;
  file_.for_each_line([&](const LineFile::Line& line) {
    for (const std::string_view part : parts_between_zeros(line.text)) {
      const bool may_be_whole =
          part.size() == line.text.size() || part.starts_with(journal_opening);
      if (may_be_whole && !document.read(part)) take(part, document.root());
    }
  });
}

}  // namespace holdform::batch
