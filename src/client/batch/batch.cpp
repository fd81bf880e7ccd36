#include "batch/batch.hpp"

#include <fmt/core.h>

#include <tuple>

namespace holdform::batch {

namespace {

using exchange::Task;

std::string id_in(const std::string& id_json) {
  return std::string(id_text(json::Document::parse(id_json).root()));
}

}  // namespace

Batch::Batch(const exchange::Plan& plan, Prompts& prompts, Results& results,
             std::vector<provider::Part> attachments)
    : run_(plan),
      prompts_(prompts),
      results_(results),
      attachments_(std::move(attachments)),
      seed_(random_seed()) {
  for (const provider::Part& part : attachments_) attachments_digest_.add(part.data);
}

void Batch::check(const std::function<void(const Item&)>& inspect) {
  while (std::optional<Item> item = prompts_.next()) {
    if (!results_.expect(item->id, item->digest.add(attachments_digest_.hex()))) {
      throw prompts_.fault(fmt::format("duplicate id {}", item->id_json));
    }
    if (inspect) inspect(*item);
    try {
      std::ignore =
          Task(run_, {.messages = std::move(item->messages), .source = item->source}, seed_);
    } catch (const exchange::ConfigError& error) {
      throw prompts_.fault(error.what());
    }
  }
  prompts_.rewind();
}

std::optional<Item> Batch::next_item() {
  while (std::optional<Item> item = prompts_.next()) {
    if (results_.awaits(item->id, item->digest.add(attachments_digest_.hex()))) return item;
  }
  return std::nullopt;
}

exchange::Prompt Batch::prompt_for(Item item) const {
  for (const provider::Part& part : attachments_) attach(item.messages, part);
  return {.messages = std::move(item.messages),
          .id = std::move(item.id_json),
          .source = std::move(item.source)};
}

std::optional<Task> Batch::next() {
  std::optional<Item> item = next_item();
  if (!item) return std::nullopt;
  std::ignore = results_.take(item->id, item->digest);
  std::vector<std::string> earlier_lines = results_.take_earlier_lines(item->id);
  exchange::Prompt prompt = prompt_for(std::move(*item));
  prompt.earlier_lines = std::move(earlier_lines);
  return Task(run_, std::move(prompt), ++seed_);
}

void Batch::run(Supervisor& supervisor, const net::Limits& limits) {
  supervisor_ = &supervisor;
  supervisor.run(*this, limits);
}

void Batch::advanced(Task& task, const Attempts& attempts, bool finished) {
  const bool has_result = finished && !was_cancelled(task);
  keep(*supervisor_, task, attempts, has_result);
  const std::optional<exchange::Error>& error = task.result().error;
  if (!has_result || !error) return;
  if (error->ends_run) return supervisor_->stop(*error);
  supervisor_->report_failure("id " + task.prompt().id, *error);
  // Prompts that always fail come in a row when a batch resumes, and must not block the rest.
  if (!results_.failed_before(id_in(task.prompt().id))) {
    supervisor_->stop_if_provider_is_down(*error);
  }
}

void Batch::keep(Supervisor& supervisor, const Task& task, const Attempts& attempts,
                 bool finished) {
  if (!finished) {
    record(supervisor, task, attempts, {});
    return;
  }
  const std::optional<exchange::Error>& error = task.result().error;
  const std::string line =
      results_.stamp(id_in(task.prompt().id), exchange::result_json(task.result()));
  const bool in_journal = record(supervisor, task, attempts, error ? std::string_view() : line);
  try {
    results_.write(line, error ? "error" : name(task.result().last->outcome()));
  } catch (const FileError& fault) {
    supervisor.stop(fault);
    if (!error && !in_journal) supervisor.observer().rescue(line);
  }
}

bool Batch::record(Supervisor& supervisor, const Task& task, const Attempts& attempts,
                   std::string_view output_line) {
  bool recorded = false;
  for (const auto& attempt : attempts) {
    const bool is_last = &attempt == &attempts.back() && !output_line.empty();
    recorded = supervisor.record(attempt, is_last ? fmt::format(R"("output_line":{})", output_line)
                                                  : results_.asked(id_in(task.prompt().id)));
  }
  return recorded;
}

}  // namespace holdform::batch
