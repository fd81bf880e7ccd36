#include "cli/extract_monitor.hpp"

#include <fmt/core.h>

#include <array>
#include <csignal>

#include "cli/console.hpp"
#include "json/writer.hpp"

namespace holdform::cli {

namespace {

constexpr std::size_t failures_named = 10;

struct Deferred {
  int number;
  void (*usual)(int);
};

std::array<Deferred, 2> deferred_signals = {{{SIGINT, SIG_DFL}, {SIGTERM, SIG_DFL}}};
volatile std::sig_atomic_t noted_signal = 0;

void restore_signals() {
  for (const Deferred& signal : deferred_signals) std::signal(signal.number, signal.usual);
}

void note_signal(int number) {
  noted_signal = number;
  restore_signals();
}

}  // namespace

DeferredInterrupt::DeferredInterrupt() {
  for (Deferred& signal : deferred_signals) {
    signal.usual = std::signal(signal.number, note_signal);
    if (signal.usual == SIG_IGN) std::signal(signal.number, SIG_IGN);
  }
}

DeferredInterrupt::~DeferredInterrupt() {
  restore_signals();
  if (noted()) std::raise(noted_signal);
}

bool DeferredInterrupt::noted() {
  return noted_signal != 0;
}

double BatchMonitor::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool BatchMonitor::goes_on(const batch::Progress& progress) {
  if (!stopping_ && (progress.stopped_by || !progress.file_fault.empty())) {
    stopping_ = true;
    bar_.erase();
    if (progress.stopped_by) print_error(progress.stopped_by->message);
    if (!progress.file_fault.empty()) print_error(progress.file_fault);
  }
  if (bar_.is_due()) {
    bar_.draw(
        double(tally_.done) / double(tally_.prompts),
        fmt::format("{:.1f}/s  {} failed  {}", double(tally_.done - tally_.resumed) / seconds(),
                    terminal::grouped(tally_.without_value()),
                    terminal::counted(progress.usage.input_tokens + progress.usage.output_tokens,
                                      "token")));
  }
  return !DeferredInterrupt::noted();
}

void BatchMonitor::notice(std::string_view message) {
  bar_.erase();
  print_note(message);
}

void BatchMonitor::failed(std::string_view id_json, const exchange::Error& error) {
  if (++failures_ > failures_named) return;
  bar_.erase();
  print_warning(fmt::format("id {}: {}", id_json, error.message));
}

void BatchMonitor::rescue(std::string_view line) {
  bar_.erase();
  try {
    print_json(line);
    ++rescued_;
  } catch (const FileError&) {
    print_note(line);
  }
}

std::string BatchMonitor::summary(const batch::Progress& progress) const {
  std::string text = terminal::counted(tally_.prompts, "prompt");
  const char* separator = ": ";
  const auto add = [&](std::size_t count, std::string_view what) {
    if (count == 0) return;
    text += fmt::format("{}{} {}", std::exchange(separator, ", "), terminal::grouped(count), what);
  };
  for (const std::string_view outcome : batch::outcome_words) add(tally_.count(outcome), outcome);
  add(tally_.prompts - tally_.done, "left");
  if (tally_.resumed > 0)
    text += fmt::format(" ({} done earlier)", terminal::grouped(tally_.resumed));
  return fmt::format("{}. {} in {:.1f} s; {} tokens in, {} out.", text,
                     terminal::counted(progress.answers, "answer"), seconds(),
                     terminal::grouped(progress.usage.input_tokens),
                     terminal::grouped(progress.usage.output_tokens));
}

std::string BatchMonitor::summary_json(const batch::Progress& progress) const {
  std::string text;
  json::Writer writer(text, json_indent());
  writer.begin_object()
      .key("prompts")
      .integer(tally_.prompts)
      .key("resumed")
      .integer(tally_.resumed);
  writer.key("left").integer(tally_.prompts - tally_.done).key("outcomes").begin_object();
  for (const std::string_view outcome : batch::outcome_words) {
    writer.key(outcome).integer(tally_.count(outcome));
  }
  writer.end_object().key("answers").integer(progress.answers).key("usage").begin_object();
  writer.key("input_tokens").integer(progress.usage.input_tokens);
  writer.key("output_tokens").integer(progress.usage.output_tokens).end_object();
  writer.key("seconds").real(seconds()).end_object();
  return text;
}

ExitStatus BatchMonitor::conclude(const batch::Progress& progress, bool as_json) {
  bar_.erase();
  if (rescued_ > 0) {
    print_warning(
        terminal::counted(rescued_, "result") +
        " went to standard output instead; append those lines to the output to keep them");
  }
  print_note(summary(progress));
  const bool has_errors = progress.stopped_by || tally_.count("error") > 0;
  if (has_errors || tally_.done < tally_.prompts)
    print_note("Run the same command again to resume.");
  if (as_json) print_json(summary_json(progress));
  if (has_errors) return ExitStatus::provider_failure;
  if (!progress.file_fault.empty()) return ExitStatus::unusable_input;
  return tally_.without_value() > 0 ? ExitStatus::negative_answer : ExitStatus::success;
}

}  // namespace holdform::cli
