#include "cli/monitor.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "holdform/files.hpp"

namespace holdform::cli {

namespace {

constexpr std::size_t failures_named = 10;
/// A longer wait after an error would look like a hang, and is explained.
constexpr std::chrono::seconds longest_silent_wait{5};
constexpr std::chrono::minutes log_interval{1};

}  // namespace

void Monitor::tell_once(std::string_view message, void (*print)(std::string_view)) {
  if (told_.contains(message)) return;
  told_.emplace(message);
  bar_.erase();
  print(message);
}

void Monitor::show(const batch::Progress& progress) {
  if (progress.stopped_by) tell_once(progress.stopped_by->message, print_error);
  if (!progress.file_fault.empty()) tell_once(progress.file_fault, print_error);
  if (progress.has_fault() && progress.calls > 0) {
    const auto now = std::chrono::steady_clock::now();
    if (!stopping_since_) stopping_since_ = now;
    if (now - *stopping_since_ > longest_silent_wait) {
      notice("Waiting for the calls in flight, which are paid for. Ctrl-C cuts them off.");
    }
  }
  if (!bar_.is_shown()) return log_remote_work(progress);
  if (!bar_.is_due()) return;
  const Bar bar = describe_(progress);
  bar_.draw(bar.share, bar.words);
}

/// A batch API takes hours, during which a log would show no sign of life.
void Monitor::log_remote_work(const batch::Progress& progress) {
  const std::uint64_t done = progress.remote.done;
  if (done == logged_done_ || done == 0 || done == progress.remote.requests) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_log_) return;
  next_log_ = now + log_interval;
  logged_done_ = done;
  print_note(describe_(progress).words + ".");
}

void Monitor::notice(std::string_view message) {
  tell_once(message, print_note);
}

void Monitor::failed(std::string_view name, const exchange::Error& error) {
  if (++failures_ > failures_named) return;
  tell_once(fmt::format("{}: {}", name, error.message), print_warning);
}

void Monitor::rescue(std::string_view line) {
  bar_.erase();
  try {
    print_json(line);
    ++rescued_;
  } catch (const FileError&) {
    print_note(line);
  }
}

ExitStatus Monitor::conclude(const batch::Progress& progress, ExitStatus job_status) {
  bar_.erase();
  if (has_rescued()) {
    print_warning(
        fmt::format("{} went to standard output instead; append those lines to the {} to keep them",
                    terminal::counted(rescued_, "result"), store_));
  }
  if (progress.stopped_by || progress.failures > 0) return ExitStatus::provider_failure;
  return progress.file_fault.empty() ? job_status : ExitStatus::unusable_input;
}

}  // namespace holdform::cli
