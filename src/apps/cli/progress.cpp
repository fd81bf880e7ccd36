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

void ProgressBar::show(analyze::Progress progress) {
  if (is_due()) draw(progress.share, terminal::counted(progress.records, "record"));
}

bool ProgressBar::is_due() const {
  return wanted_ && std::chrono::steady_clock::now() >= next_drawing_;
}

void ProgressBar::draw(std::optional<double> share, std::string_view words) {
  next_drawing_ = std::chrono::steady_clock::now() + drawing_interval;
  std::string line(erase_line);
  if (share) {
    const std::string done(std::size_t(*share * bar_width), '#');
    line += fmt::format("[{:<{}}] {:3.0f}%  ", done, bar_width, 100 * *share);
  }
  print_diagnostics(line.append(words));
  drawn_ = true;
}

void ProgressBar::erase() {
  if (drawn_) print_diagnostics(erase_line);
  drawn_ = false;
}

}  // namespace holdform::cli
