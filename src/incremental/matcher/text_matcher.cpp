// The public TextMatcher: a Machine with the judging profile, which stops at its first fault.
#include "holdform/matcher.hpp"
#include "matcher/machine.hpp"

namespace holdform {

struct TextMatcher::State {
  matcher::Machine machine;
  std::size_t offset = 0;
  std::optional<MatchFault> fault;

  [[nodiscard]] std::lock_guard<std::mutex> lock() const {
    return std::lock_guard(machine.grammar().mutex());
  }
  void record_fault() {
    fault = machine.fault();
    fault->offset = offset;
  }
  bool attempt(std::string_view bytes, bool keep) {
    if (fault || bytes.size() > json::max_bytes - offset) return false;
    const auto held = lock();
    const matcher::ReadState before = machine.read_state();
    const bool taken = machine.feed(bytes);
    if (taken && keep) {
      offset += bytes.size();
      machine.compact();
    } else {
      machine.restore(before);
    }
    return taken;
  }
  Progress progress() {
    if (fault) return Progress::dead;
    return machine.is_complete() ? Progress::complete : Progress::alive;
  }
};

TextMatcher::TextMatcher(const Schema& schema, const MatchOptions& options)
    : state_(new State{
          {std::make_shared<matcher::Grammar>(schema, matcher::Profile::judge, options), {}}}) {
  if (state_->machine.grammar().root().alternatives.empty())
    state_->fault = {.keyword = "type", .message = "can have no valid value"};
}

TextMatcher::TextMatcher(const TextMatcher& other)
    : state_(std::make_unique<State>(*other.state_)) {}
TextMatcher& TextMatcher::operator=(const TextMatcher& other) {
  return *this = TextMatcher(other);
}
TextMatcher::TextMatcher(TextMatcher&&) noexcept = default;
TextMatcher& TextMatcher::operator=(TextMatcher&&) noexcept = default;
TextMatcher::~TextMatcher() = default;

Progress TextMatcher::feed(std::string_view bytes) {
  State& state = *state_;
  const auto held = state.lock();
  for (std::size_t index = 0; index < bytes.size() && !state.fault; ++index) {
    if (state.offset == json::max_bytes) {
      state.fault = {state.offset, state.machine.pointer(), "limit", {}, "is too large"};
    } else if (state.machine.step(static_cast<std::uint8_t>(bytes[index]))) {
      state.machine.compact();
      ++state.offset;
    } else {
      state.record_fault();
    }
  }
  return state.progress();
}

bool TextMatcher::try_feed(std::string_view bytes) {
  return state_->attempt(bytes, true);
}

bool TextMatcher::allows(std::string_view bytes) {
  return state_->attempt(bytes, false);
}

Progress TextMatcher::skip_value() {
  const auto held = state_->lock();
  if (!state_->fault && !state_->machine.skip_value()) state_->record_fault();
  return state_->progress();
}

Progress TextMatcher::progress() const {
  const auto held = state_->lock();
  return state_->progress();
}

const std::optional<MatchFault>& TextMatcher::fault() const {
  return state_->fault;
}

std::vector<Deferral> TextMatcher::deferred() const {
  const auto held = state_->lock();
  return state_->machine.grammar().deferrals();
}

}  // namespace holdform
