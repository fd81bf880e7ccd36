#include "batch/journal.hpp"

#include <mutex>

namespace holdform::batch {

namespace {

constexpr std::string_view output_line_key = R"(,"output_line":)";

}  // namespace

Journal::Journal(const std::filesystem::path& path) : file_(path) {
  const std::lock_guard lock(file_);
  mend_last_line();
}

void Journal::mend_last_line() {
  const std::string last = file_.unended_line();
  if (last.empty()) return;
  if (is_torn(last, R"({"v":)")) {
    file_.truncate(file_.size() - last.size());
  } else {
    file_.append("");
  }
}

void Journal::record(const exchange::Exchange& exchange, const exchange::Attempt& attempt,
                     std::string_view output_line) {
  std::string line = exchange::journal_line(exchange, attempt);
  if (!output_line.empty()) {
    line.pop_back();
    line.append(output_line_key).append(output_line) += '}';
  }
  const std::lock_guard lock(file_);
  // Another process may have been killed in the middle of its line.
  mend_last_line();
  file_.append(std::move(line));
}

void Journal::for_each_output_line(
    const std::function<void(std::string_view, json::Value)>& take) const {
  json::Document document;
  file_.for_each_line([&](const LineFile::Line& line) {
    if (document.read(line.text)) return;
    if (const auto found = document.root().find("output_line")) {
      const Span span = found->span();
      take(line.text.substr(span.begin, span.end - span.begin), *found);
    }
  });
}

}  // namespace holdform::batch
