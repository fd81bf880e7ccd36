#include "exchange/stream_watcher.hpp"

#include <algorithm>
#include <utility>

#include "exchange/judging.hpp"

namespace holdform::exchange {

namespace {

/// A partial value costs its whole size, so the next must be larger by this fraction. The total is
/// then a fixed multiple of the answer.
constexpr std::size_t least_growth = 128;

}  // namespace

void StreamWatcher::follow(const provider::StreamDecoder& stream) {
  const std::string_view answer = wants_call() ? stream.arguments() : stream.text();
  if (answer.size() == read_) return;
  if (!watcher_) begin(stream.tool());
  if (!watcher_) return;
  withheld_ = plan_.redact_data(withheld_.append(answer.substr(read_)));
  read_ = answer.size();
  const std::size_t safe = withheld_.size() - plan_.start_of_key_at_end(withheld_);
  watcher_->feed(std::string_view(withheld_).substr(0, safe));
  withheld_.erase(0, safe);
}

void StreamWatcher::begin(std::string_view tool) {
  if (wants_call()) {
    const auto called = expected_of(stage_).index_of(tool);
    if (!called) return;
    answer_type_ = *called;
  }
  options_ = judging_options(std::move(options_), prompt_, stage_, answer_type_, wants_call());
  watcher_.emplace(plan_.answer_types()[answer_type_].schema, options_, prefix::Scope::response);
}

void StreamWatcher::judge(Attempt& attempt) const {
  if (!watcher_ || !watcher_->early_fault())
    throw std::logic_error("the answer has no early fault");
  attempt.answer_type = answer_type_;
  attempt.response = watcher_->text();
  attempt.options = options_;
  attempt.options.early_fault = watcher_->early_fault();
  diagnose(plan_.answer_types()[answer_type_].schema, attempt.response, attempt.options,
           attempt.verdict);
}

std::string StreamWatcher::take_partial() {
  const std::size_t size = watcher_ ? watcher_->partial_bytes() : 0;
  if (size <= shown_bytes_ + shown_bytes_ / least_growth) return "";
  shown_bytes_ = size;
  // A key that is spelt with escapes shows only now.
  std::string partial = plan_.redact_data(watcher_->partial_value());
  if (partial.empty() || partial == shown_) return "";
  return shown_ = std::move(partial);
}

}  // namespace holdform::exchange
