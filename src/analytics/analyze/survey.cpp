#include "analyze/survey.hpp"

#include <fmt/core.h>

#include <deque>
#include <mutex>

#include "analyze/filter.hpp"
#include "analyze/judge.hpp"
#include "analyze/occasion_reader.hpp"
#include "analyze/pipeline.hpp"
#include "analyze/recorded_findings.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::analyze {

namespace {

/// Past this many records a worker's tally joins the whole, or every thread would come to hold
/// every question and every group.
constexpr std::uint64_t records_a_part = 50'000;

statistics::TallyOptions tally_options(const Job& job) {
  return {job.by, job.redact, job.options.strict};
}

statistics::AnswerIds answer_ids(const Job& job) {
  if (!job.expected) return {};
  statistics::AnswerIds ids{.repeated = job.expected->repeated()};
  for (const auto& [id, row] : job.expected->rows()) ids.all.insert(ids.all.end(), id);
  return ids;
}

std::string_view name(logs::Skip::Kind kind) {
  switch (kind) {
    case logs::Skip::Kind::clipped: return "clipped";
    case logs::Skip::Kind::not_recorded: return "not_recorded";
    case logs::Skip::Kind::provider_error: return "provider_error";
    case logs::Skip::Kind::unknown_schema: return "unknown_schema";
    case logs::Skip::Kind::no_request: return "no_request";
    case logs::Skip::Kind::bad_schema: return "bad_schema";
    default: return "unreadable";
  }
}

/// Counts the records of one thread. `Count` judges one, or says why it does not count.
template <typename Tally, typename Count>
class Worker {
 public:
  Worker(const Job& job, Count count)
      : job_(job),
        count_(std::move(count)),
        part_(tally_options(job), job.where),
        record_(job.fields),
        key_(job.by.size()) {}

  void work(const Portion& portion, Yield& yield) {
    record_.begin_batch(portion.earlier_steps);
    for (const records::Entry& entry : portion.batch.entries) {
      record_.read(entry);
      measure(entry, yield.damage);
      do {
        count_record(yield);
      } while (record_.next());
    }
    records_ += yield.records;
  }

  [[nodiscard]] bool is_full() const { return records_ >= records_a_part; }

  void empty_into(Tally& whole) {
    whole.merge(part_);
    part_ = Tally(tally_options(job_), job_.where);
    records_ = 0;
  }

 private:
  void measure(const records::Entry& entry, Damage& damage) const {
    if (entry.form == records::Entry::Form::broken) {
      damage.note_unreadable(entry.lost_bytes);
    } else if (!record_.skip()) {
      damage.note_readable(entry.text.size());
    } else if (json::Document().read(entry.text)) {
      damage.note_unreadable(entry.text.size());
    }
  }

  /// What cannot be read may be anything, and so no filter hides it.
  [[nodiscard]] bool is_filtered_out() {
    if (job_.where.empty()) return false;
    const auto& why = record_.skip();
    if (why &&
        (why->kind == logs::Skip::Kind::unreadable || why->kind == logs::Skip::Kind::not_a_call))
      return false;
    return !passes_filter(record_, job_.redact, part_.selection());
  }

  void note_run(const logs::Run& run, Yield& yield) {
    if (run.has_ended) return yield.runs_ended.push_back(std::string(run.id));
    statistics::Selection uncounted = part_.selection();
    if (passes_filter(record_, job_.redact, uncounted)) {
      yield.runs_started.emplace(run.id, skip_message("the run has no end in the log"));
    }
  }

  void count_record(Yield& yield) {
    if (const auto& run = record_.run()) note_run(*run, yield);
    if (is_filtered_out()) return;
    if (const auto& why = record_.skip()) {
      if (why->kind != logs::Skip::Kind::not_a_call) skip(name(why->kind), why->reason, yield);
      return;
    }
    for (std::size_t index = 0; index < key_.size(); ++index) {
      key_[index].clear();
      json::Writer(key_[index]).value(record_.label(job_.by[index]));
    }
    if (const auto problem = count_(record_, key_, part_, yield)) {
      if (problem->kind == logs::Skip::Kind::unstructured) {
        ++part_.selection().unstructured;
      } else {
        skip(name(problem->kind), problem->reason, yield);
      }
    } else {
      ++yield.records;
    }
  }

  void skip(std::string_view kind, std::string_view reason, Yield& yield) {
    part_.skip(kind);
    if (yield.skips.size() == max_skips_named) return;
    // A reason may quote the record.
    yield.skips.push_back(skip_message(job_.redact ? kind : reason));
  }

  [[nodiscard]] std::string skip_message(std::string_view reason) const {
    return fmt::format("{}:{}: skipped: {}", record_.file(), record_.line(), reason);
  }

  const Job& job_;
  Count count_;
  Tally part_;
  std::uint64_t records_ = 0;
  logs::Record record_;
  statistics::GroupKey key_;
};

template <typename Tally>
Tally tally_logs(const Job& job, const Observer& observer, auto make_count) {
  Tally whole(tally_options(job), job.where);
  if (job.is_scored()) whole.expect(answer_ids(job));
  std::mutex merging;
  std::deque<Worker<Tally, decltype(make_count())>> workers;
  std::vector<Pipeline::Work> work;
  do {
    work.emplace_back([&, worker = &workers.emplace_back(job, make_count())](const Portion& portion,
                                                                             Yield& yield) {
      if (observer.checkpoint) observer.checkpoint();
      worker->work(portion, yield);
      if (!worker->is_full()) return;
      const std::lock_guard lock(merging);
      worker->empty_into(whole);
    });
  } while (work.size() < job.threads);
  for (auto unended = Pipeline(job, observer).run(work); unended > 0; --unended) {
    whole.skip(name(logs::Skip::Kind::not_recorded));
  }
  for (auto& worker : workers) worker.empty_into(whole);
  return whole;
}

using Verdicts = statistics::LogTally<statistics::Tally>;
using Shifts = statistics::LogTally<statistics::ComparisonTally>;
using Problem = std::optional<logs::Skip>;

struct CountVerdict {
  Judge judge;
  OccasionReader occasions;
  bool keeps_verdicts;
  bool redact;

  Problem operator()(const logs::Record& record, const statistics::GroupKey& key, Verdicts& tally,
                     Yield& yield) {
    auto judged = judge.judge(record);
    if (const auto* problem = std::get_if<logs::Skip>(&judged)) return *problem;
    auto& attempt = std::get<statistics::Attempt>(judged);
    attempt.occasion = occasions.read(record, attempt.version);
    tally.add(key, attempt);
    if (keeps_verdicts) {
      const bool shows_no_value = redact || record.is_outcome_only();
      yield.verdicts.append(statistics::verdict_line(attempt, shows_no_value)).append("\n");
    }
    return std::nullopt;
  }
};

struct CountShift {
  Judge old_judge;
  Judge new_judge;

  Problem operator()(const logs::Record& record, const statistics::GroupKey& key, Shifts& tally,
                     Yield& /*yield*/) {
    if (record.is_outcome_only()) return lack_of_content();
    const auto before = old_judge.judge(record);
    if (const auto* problem = std::get_if<logs::Skip>(&before)) return *problem;
    const auto after = new_judge.judge(record);
    if (const auto* problem = std::get_if<logs::Skip>(&after)) return *problem;
    tally.add(key, std::get<statistics::Attempt>(before), std::get<statistics::Attempt>(after));
    return std::nullopt;
  }
};

}  // namespace

bool groups_by_text(const Job& job) {
  const auto place_of = [&](std::string name) {
    if (const auto mapped = job.fields.find(name); mapped != job.fields.end())
      name = mapped->second;
    return (name.starts_with('/') ? "" : "/") + text::lowered(name) + "/";
  };
  for (const std::string& field : job.by) {
    for (const char* const text : {"response", "feedback", "expected"}) {
      const std::string key = place_of(field);
      if (key.starts_with(place_of(text)) || place_of(text).starts_with(key)) return true;
    }
  }
  return false;
}

Verdicts analyze(const Job& job, logs::SchemaSet& schemas, const Observer& observer) {
  LoggedSchemas logged(schemas.options(), job.options.strict);
  return tally_logs<Verdicts>(job, observer, [&] {
    return CountVerdict{
        {job, schemas, schemas, logged}, OccasionReader(job), bool(observer.verdicts), job.redact};
  });
}

Shifts compare(const Job& job, logs::SchemaSet& before, logs::SchemaSet& after,
               const Observer& observer) {
  LoggedSchemas logged(before.options(), job.options.strict);
  return tally_logs<Shifts>(job, observer, [&] {
    return CountShift{{job, before, before, logged}, {job, after, before, logged}};
  });
}

}  // namespace holdform::analyze
