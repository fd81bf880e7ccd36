#include "study/runner.hpp"

#include <fmt/core.h>

#include "json/writer.hpp"

namespace holdform::study {

namespace {

/// An object with the earlier steps' values, beside the other fields of `record`.
json::Document with_steps(json::Value record, const Run& run) {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  for (const json::Member field : record.members()) {
    if (field.name() != steps_variable) out.key(field.name()).value(field.value);
  }
  out.key(steps_variable).begin_object();
  for (std::size_t step = 0; step < run.values.size(); ++step) {
    out.key(run.arm->steps[step].name).raw(run.values[step]);
  }
  out.end_object().end_object();
  return json::Document::copy_of(json::Document::parse(text).root());
}

std::string labels_of(const Run& run, const Step& step) {
  std::string text;
  json::Writer out(text);
  out.begin_object().key("question_id").string(run.question->id).key("step").string(step.name);
  out.key("arm").string(run.arm->name);
  for (std::size_t factor = 0; factor < factor_names.size(); ++factor) {
    out.key(factor_names.at(factor)).string(run.arm->levels[factor]);
  }
  out.end_object();
  return text;
}

}  // namespace

Runner::Runner(const Design& design, std::vector<Run>& runs, batch::Supervisor& supervisor)
    : design_(design), supervisor_(supervisor) {
  for (Run& each : runs) {
    if (each.state == Run::State::open) waiting_.push_back(&each);
  }
}

std::optional<exchange::Task> Runner::next() {
  while (!waiting_.empty()) {
    Run& due = *waiting_.front();
    waiting_.pop_front();
    try {
      return begin_step(due);
    } catch (const std::runtime_error& error) {
      // An earlier value lacks an optional field that this step's prompt needs.
      due.state = Run::State::failed;
      supervisor_.observer().notice(fmt::format("run {} cannot go on: {}", due.id, error.what()));
    }
  }
  return std::nullopt;
}

exchange::Task Runner::begin_step(Run& run) {
  const Step& step = run.arm->steps[run.values.size()];
  std::string text = step.prompt.fill(with_steps(run.question->record.root(), run).root());
  const RunningStep& running = running_[run.id] = {&run, with_steps({}, run)};
  return {plan_runs_.try_emplace(step.plan, *step.plan).first->second,
          {.messages = {provider::text_message(provider::Role::user, std::move(text))},
           .run_id = run.id,
           .labels = labels_of(run, step),
           .rule_variables = running.variables.root(),
           .earlier_lines = std::move(run.earlier_lines),
           .source = design_.source_of(*run.question)},
          ++seed_};
}

void Runner::advanced(exchange::Task& task, const batch::Attempts& attempts, bool finished) {
  Run& asked = *running_.at(task.prompt().run_id).run;
  for (const exchange::Attempt& attempt : attempts) record(attempt, asked);
  if (!finished) return;
  if (const auto& error = task.result().error) {
    if (!batch::was_cancelled(task)) note_error(asked, *error);
  } else if (asked.state == Run::State::open) {
    waiting_.push_front(&asked);
  }
  running_.erase(asked.id);
}

void Runner::record(const exchange::Attempt& attempt, Run& run) {
  const std::string note = note_on(design_, run, attempt);
  supervisor_.record_or_rescue(attempt, "\"study\":" + note);
  run.take(json::Document::parse(note).root());
}

void Runner::note_error(const Run& run, const exchange::Error& error) {
  if (error.kind == exchange::Error::Kind::rejected) {
    // The arm's other runs would send the same schema in the same mode. Other arms may not.
    std::erase_if(waiting_, [&](const Run* other) { return other->arm == run.arm; });
    supervisor_.report_failure("arm " + run.arm->name, error);
  } else if (error.ends_run) {
    supervisor_.stop(error);
  } else {
    supervisor_.report_failure("run " + run.id, error);
    supervisor_.stop_if_provider_is_down(error);
  }
}

}  // namespace holdform::study
