#include "cli/extract_summary.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/console.hpp"
#include "json/writer.hpp"

namespace holdform::cli {

double BatchSummary::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

Monitor::Bar BatchSummary::bar(const batch::Progress& progress) const {
  if (const batch::RemoteWork& work = progress.remote; work.jobs > 0) {
    return {double(tally_.done) / double(tally_.prompts),
            fmt::format("{} at the provider: {} of {} done", terminal::counted(work.jobs, "job"),
                        terminal::grouped(work.done), terminal::counted(work.requests, "request"))};
  }
  const std::uint64_t tokens = progress.usage.input_tokens + progress.usage.output_tokens;
  return {
      double(tally_.done) / double(tally_.prompts),
      fmt::format("{:.1f}/s  {} failed  {}", double(tally_.done - tally_.resumed) / seconds(),
                  terminal::grouped(tally_.without_value()), terminal::counted(tokens, "token"))};
}

std::string BatchSummary::to_text(const batch::Progress& progress) const {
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

std::string BatchSummary::to_json(const batch::Progress& progress) const {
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

}  // namespace holdform::cli
