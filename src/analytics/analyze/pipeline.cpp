#include "analyze/pipeline.hpp"

#include <algorithm>
#include <future>
#include <system_error>
#include <utility>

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

void Pipeline::run(const std::vector<Work>& workers) {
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
}

void Pipeline::serve(const Work& work) {
  records::Batch batch;
  while (std::optional<Turn> turn = take(batch)) {
    try {
      if (!turn->fault) work(batch, turn->yield);
    } catch (...) {
      turn->fault = std::current_exception();
    }
    if (!hand_in(std::move(*turn))) return;
  }
}

std::optional<Pipeline::Turn> Pipeline::take(records::Batch& batch) {
  const std::lock_guard lock(reading_);
  if (read_to_end_) return std::nullopt;
  Turn turn{turns_taken_};
  try {
    read_to_end_ = !read(batch);
    if (read_to_end_) return std::nullopt;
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

void Pipeline::announce(const Turn& turn) {
  for (const std::string& skip : turn.yield.skips) {
    if (observer_.skipped && skips_named_++ < max_skips_named) observer_.skipped(skip);
  }
  if (observer_.verdicts) observer_.verdicts(turn.yield.verdicts);
  if (turn.fault) std::rethrow_exception(turn.fault);

  records_ += turn.yield.records;
  damage_.merge(turn.yield.damage);
  Progress progress{.records = records_, .hidden_records = damage_.hidden_records()};
  if (total_bytes_) progress.share = std::min(1.0, double(turn.bytes_done) / double(*total_bytes_));
  if (observer_.progress) observer_.progress(progress);
}

}  // namespace holdform::analyze
