#include "cli/progress.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"

namespace holdform::cli {

namespace {

constexpr std::chrono::milliseconds drawing_interval{200};
constexpr std::size_t bar_width = 30;
constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

ProgressBar::ProgressBar()
    : next_drawing_(std::chrono::steady_clock::now() + drawing_interval),
      wanted_(obeys_escapes(stderr)) {}

void ProgressBar::show(survey::Progress progress) {
  const auto now = std::chrono::steady_clock::now();
  if (!wanted_ || now < next_drawing_) return;
  next_drawing_ = now + drawing_interval;
  std::string line(erase_line);
  if (progress.share) {
    const std::string done(std::size_t(*progress.share * bar_width), '#');
    line += fmt::format("[{:<{}}] {:3.0f}%  ", done, bar_width, 100 * *progress.share);
  }
  print_diagnostics(line + report::counted(progress.records, "record"));
  drawn_ = true;
}

void ProgressBar::erase() {
  if (drawn_) print_diagnostics(erase_line);
  drawn_ = false;
}

}  // namespace holdform::cli
