#include "study/runner.hpp"

#include <fmt/core.h>

#include "json/writer.hpp"

namespace holdform::study {

namespace {

// How long the answers in flight, which are paid for, may take once the study stops.
constexpr std::chrono::seconds grace_after_fault{30};
constexpr std::chrono::seconds grace_after_interrupt{2};

constexpr std::size_t most_errors_in_a_row = 50;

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

Runner::Runner(const Design& design, std::vector<Run>& runs, batch::Journal& journal,
               batch::CallCap& cap, batch::Watcher& watcher)
    : design_(design), journal_(journal), cap_(cap), watcher_(watcher) {
  for (Run& each : runs) {
    if (each.state == Run::State::open) waiting_.push_back(&each);
  }
}

batch::Progress Runner::run(const net::Limits& limits) {
  if (!waiting_.empty()) net::drive(*this, limits);
  return progress_;
}

std::optional<exchange::Exchange> Runner::next() {
  while (!waiting_.empty() && !cap_.is_spent()) {
    Run& due = *waiting_.front();
    waiting_.pop_front();
    try {
      return begin_step(due);
    } catch (const std::runtime_error& error) {
      // An earlier value lacks an optional field that this step's prompt needs.
      due.state = Run::State::failed;
      watcher_.notice(fmt::format("run {} cannot go on: {}", due.id, error.what()));
    }
  }
  return std::nullopt;
}

exchange::Exchange Runner::begin_step(Run& run) {
  const Step& step = run.arm->steps[run.values.size()];
  std::string text = step.prompt.fill(with_steps(run.question->record.root(), run).root());
  const Flight& flight = flights_[run.id] = {&run, with_steps({}, run)};
  return {standings_.try_emplace(step.plan, *step.plan).first->second,
          {.messages = {provider::text_message(provider::Role::user, std::move(text))},
           .run_id = run.id,
           .labels = labels_of(run, step),
           .rule_variables = flight.variables.root(),
           .earlier_lines = std::move(run.earlier_lines)},
          ++seed_};
}

std::optional<std::chrono::milliseconds> Runner::wants_stop() {
  if (!watcher_.goes_on(progress_)) return grace_after_interrupt;
  if (progress_.stopped_by || !progress_.file_fault.empty()) return grace_after_fault;
  return std::nullopt;
}

void Runner::advanced(exchange::Exchange& exchange, bool finished) {
  Run& asked = *flights_.at(exchange.prompt().run_id).run;
  for (const exchange::Notice& notice : exchange.take_notices()) watcher_.notice(notice.message);
  for (const exchange::Attempt& attempt : exchange.take_attempts()) {
    record(exchange, attempt, asked);
  }
  if (!finished) return;
  flights_.erase(asked.id);
  if (const auto& error = exchange.result().error) {
    if (error->kind != exchange::Error::Kind::cancelled) note_error(asked, *error);
  } else if (asked.state == Run::State::open) {
    waiting_.push_front(&asked);
  }
}

void Runner::record(const exchange::Exchange& exchange, const exchange::Attempt& attempt,
                    Run& run) {
  errors_in_a_row_ = 0;
  ++progress_.answers;
  const std::string note = note_on(design_, run, attempt);
  try {
    journal_.record(exchange, attempt, "\"study\":" + note);
  } catch (const FileError& fault) {
    progress_.file_fault = fault.what();
  }
  run.take(json::Document::parse(note).root());
}

void Runner::note_error(const Run& run, const exchange::Error& error) {
  if (error.kind == exchange::Error::Kind::rejected) {
    // The arm's other runs would send the same schema in the same mode. Other arms may not.
    std::erase_if(waiting_, [&](const Run* other) { return other->arm == run.arm; });
    watcher_.failed(run.id, error);
    return;
  }
  if (!error.ends_run) watcher_.failed(run.id, error);
  if (!progress_.stopped_by && (error.ends_run || ++errors_in_a_row_ >= most_errors_in_a_row)) {
    progress_.stopped_by = error;
  }
}

}  // namespace holdform::study
