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
  if (!loop_) look_for_loop(stream);
  const std::string_view answer = wants_call() ? stream.arguments() : stream.text();
  if (answer.size() == read_) return;
  if (!watcher_) begin(stream.tool(), answer);
  if (!watcher_) return;
  withheld_ = plan_.redact_data(withheld_.append(answer.substr(read_)));
  read_ = answer.size();
  const std::size_t safe = withheld_.size() - plan_.start_of_key_at_end(withheld_);
  watcher_->feed(std::string_view(withheld_).substr(0, safe));
  withheld_.erase(0, safe);
}

void StreamWatcher::look_for_loop(const provider::StreamDecoder& stream) {
  const auto look = [&](loops::Detector& detector, std::string_view text, bool is_call) {
    const auto size = detector.read_until_certain(text);
    if (size) loop_ = Looped{plan_.redact_data(std::string(text.substr(0, *size))), is_call};
  };
  if (wants_call() && !stream.arguments().empty()) {
    look(in_call_, stream.arguments(), true);
  } else if (!stream.text().empty()) {
    look(in_text_, stream.text(), false);
  } else if (in_reasoning_.read_until_certain(stream.reasoning())) {
    loop_ = Looped{.in_reasoning = true};
  }
}

void StreamWatcher::begin(std::string_view tool, std::string_view answer) {
  if (wants_call()) {
    const auto called = expected_of(stage_).index_of(tool);
    if (!called) return;
    answer_type_ = *called;
    // A call that holds one item of the list is not the value, and is judged only with the others.
    if (!list_tool_) list_tool_ = list_tool_of(stage_, answer_type_);
    if (list_tool_ && !list_tool_->after_opening(answer)) return;
  }
  options_ = judging_options(std::move(options_), prompt_, stage_, answer_type_, wants_call());
  watcher_.emplace(plan_.answer_types()[answer_type_].schema, options_, prefix::Scope::response);
}

void StreamWatcher::judge(Attempt& attempt) const {
  if (!has_early_fault()) throw std::logic_error("the answer has no early fault");
  attempt.answer_type = answer_type_;
  if (is_in_loop()) {
    // As an aborted answer its text shows the loop again, here and in a journal.
    attempt.response = loop_->response;
    attempt.options = judging_options(options_, prompt_, stage_, answer_type_, loop_->is_call);
    attempt.options.reasoning_loops = loop_->in_reasoning;
  } else {
    attempt.response = watcher_->text();
    attempt.options = options_;
    attempt.options.early_fault = watcher_->early_fault();
  }
  attempt.options.finish = Finish::aborted;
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

std::optional<OpenAnswer> StreamWatcher::open_answer(const provider::StreamDecoder& stream,
                                                     std::size_t request) const {
  if (!watcher_ || has_early_fault()) return std::nullopt;
  return OpenAnswer{request, wants_call() ? stream.arguments() : stream.text(), options_};
}

}  // namespace holdform::exchange
