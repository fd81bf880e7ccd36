#include "analyze/pipeline.hpp"

#include <algorithm>
#include <future>
#include <system_error>
#include <utility>

#include "text/strings.hpp"

namespace holdform::analyze {

namespace {

std::optional<std::uint64_t> size_of(const std::vector<std::filesystem::path>& logs) {
  std::uint64_t bytes = 0;
  for (const std::filesystem::path& log : logs) {
    std::error_code not_a_file;
    bytes += std::filesystem::file_size(log, not_a_file);
    if (not_a_file || log == "-") return std::nullopt;
  }
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

/// The two spans of one call begin and end together, so only other threads' spans come between.
std::vector<std::string> last_steps_of(const records::Batch& batch) {
  constexpr std::size_t most_bytes = std::size_t{128} << 10;
  constexpr int most_other_entries = 4;
  std::vector<std::string> steps;
  std::size_t bytes = 0;
  int others = 0;
  for (auto entry = batch.entries.rbegin(); entry != batch.entries.rend(); ++entry) {
    bytes += entry->text.size();
    if (bytes > most_bytes || others == most_other_entries) break;
    if (text::holds_one_of(entry->text, {"\"parent", "span_id\"", "spanId\""})) {
      steps.emplace_back(entry->text);
    } else {
      ++others;
    }
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

}  // namespace

void Damage::note_unreadable(std::size_t bytes) {
  ++entries_;
  bytes_ += bytes;
}

void Damage::merge(const Damage& other) {
  note_readable(other.longest_readable_);
  entries_ += other.entries_;
  bytes_ += other.bytes_;
}

std::uint64_t Damage::hidden_records() const {
  if (longest_readable_ == 0) return 0;
  return std::max(bytes_ / longest_readable_, entries_) - entries_;
}

Pipeline::Pipeline(const Job& job, const Observer& observer)
    : job_(job), observer_(observer), total_bytes_(size_of(job.logs)) {
  if (job.lines) reader_.emplace(*job.lines);
}

std::size_t Pipeline::run(const std::vector<Work>& workers) {
  std::vector<std::future<void>> others;
  for (std::size_t index = 1; index < workers.size(); ++index) {
    try {
      others.push_back(std::async(std::launch::async, [&, index] { serve(workers[index]); }));
    } catch (const std::system_error&) {
      break;  // A container may allow fewer threads than it has cores, and any number will do.
    }
  }
  serve(workers.front());
  for (std::future<void>& other : others) other.get();
  if (fault_) std::rethrow_exception(fault_);
  for (const auto& [id, message] : open_runs_) announce_skip(message);
  return open_runs_.size();
}

void Pipeline::serve(const Work& work) {
  Portion portion;
  while (std::optional<Turn> turn = take(portion)) {
    try {
      if (!turn->fault) work(portion, turn->yield);
    } catch (...) {
      turn->fault = std::current_exception();
    }
    if (!hand_in(std::move(*turn))) return;
  }
}

std::optional<Pipeline::Turn> Pipeline::take(Portion& portion) {
  const std::lock_guard lock(reading_);
  if (read_to_end_) return std::nullopt;
  Turn turn{turns_taken_};
  try {
    read_to_end_ = !read(portion.batch);
    if (read_to_end_) return std::nullopt;
    portion.earlier_steps = std::exchange(last_steps_, last_steps_of(portion.batch));
    turn.bytes_done = earlier_bytes_ + reader_->bytes_consumed();
  } catch (...) {
    read_to_end_ = true;
    turn.fault = std::current_exception();
  }
  ++turns_taken_;
  return turn;
}

bool Pipeline::read(records::Batch& batch) {
  while (!reader_ || !reader_->next(batch)) {
    if (next_log_ == job_.logs.size()) return false;
    if (reader_) earlier_bytes_ += reader_->bytes_consumed();
    reader_.emplace(job_.logs[next_log_++], job_.fields, job_.folder, job_.encoding);
  }
  return true;
}

bool Pipeline::hand_in(Turn turn) {
  std::unique_lock lock(announcing_);
  const std::uint64_t number = turn.number;
  caught_up_.wait(lock, [&] { return fault_ || number <= turns_announced_ + 2 * job_.threads; });
  try {
    waiting_.emplace(number, std::move(turn));
    while (!fault_ && waiting_.contains(turns_announced_)) {
      announce(waiting_.extract(turns_announced_++).mapped());
    }
  } catch (...) {
    fault_ = std::current_exception();
  }
  caught_up_.notify_all();
  return !fault_;
}

void Pipeline::announce_skip(const std::string& message) {
  if (observer_.skipped && skips_named_++ < max_skips_named) observer_.skipped(message);
}

void Pipeline::announce(const Turn& turn) {
  for (const std::string& skip : turn.yield.skips) announce_skip(skip);
  open_runs_.insert(turn.yield.runs_started.begin(), turn.yield.runs_started.end());
  for (const std::string& id : turn.yield.runs_ended) open_runs_.erase(id);
  if (observer_.verdicts) observer_.verdicts(turn.yield.verdicts);
  if (turn.fault) std::rethrow_exception(turn.fault);

  records_ += turn.yield.records;
  damage_.merge(turn.yield.damage);
  Progress progress{.records = records_, .hidden_records = damage_.hidden_records()};
  if (total_bytes_) progress.share = std::min(1.0, double(turn.bytes_done) / double(*total_bytes_));
  if (observer_.progress) observer_.progress(progress);
}

}  // namespace holdform::analyze
