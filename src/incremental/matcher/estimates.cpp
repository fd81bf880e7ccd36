#include "matcher/estimates.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace holdform::matcher {
namespace {

/// The rest of a surrogate pair in escapes.
constexpr Cost longest_pending = 11;

Cost value_bound(const Machine& machine, const Thread& thread) {
  Cost value = thread.child->cost;
  if (machine.frame().some_unique) {
    for (const Alternative* const item : thread.child->alternatives)
      value = std::max(value, item->ending_cost);
    value = plus(value, longest_pending);
  }
  return plus(value, machine.cost_after(thread));
}

template <typename Range, typename CostOf>
Cost least(const Range& range, CostOf cost_of) {
  Cost cost = impossible;
  for (const auto& each : range) cost = std::min(cost, cost_of(each));
  return cost;
}

/// If so, the values that have closed bear on the completion too.
bool may_fail_later(const Machine& machine) {
  for (const Frame* open = &machine.frame(); open->parent != none;
       open = &machine.frame_at(open->parent)) {
    if (std::ranges::any_of(machine.threads(*open), &Thread::may_fail_on_close)) return true;
  }
  return false;
}

class Hasher {
 public:
  void add(std::uint64_t value) {
    hash_ = (hash_ ^ value) * 0x9E3779B97F4A7C15U;
    hash_ ^= hash_ >> 29;
  }
  void add(const void* address) { add(reinterpret_cast<std::uintptr_t>(address)); }
  void add(std::string_view text) { add(std::hash<std::string_view>()(text)); }
  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  std::uint64_t hash_ = 1;
};

}  // namespace

Cost reading_bound(Machine& machine, const Reading& reading) {
  if (reading.alternative->kind != Kind::object)
    return plus(plus(reading.alternative->ending_cost, longest_pending), reading.context);
  return plus(plus(machine.grammar().max_member_cost(*reading.alternative), longest_pending),
              machine.cost_after(machine.thread_at(reading.context)));
}

Cost completion_bound(Machine& machine) {
  const ReadState& read_state = machine.read_state();
  const auto threads = machine.threads(machine.frame());
  const auto of_value = [&](const Thread& thread) { return value_bound(machine, thread); };
  const auto of_rest = [&](const Thread& thread) { return machine.cost_after(thread); };
  const auto of_reading = [&](const Reading& reading) { return reading_bound(machine, reading); };
  const Style& style = machine.style();
  switch (read_state.phase) {
    case Phase::opening:
    case Phase::thinking:
      return plus(least(threads, of_value),
                  capped_cost(style.thinking_start.size() + style.thinking_end.size()));
    case Phase::preamble:
    case Phase::colon:
    case Phase::value: return plus(least(threads, of_value), 1);
    case Phase::first_item:
    case Phase::first_key:
    case Phase::after_value: return least(threads, of_rest);
    default: break;
  }
  if (!read_state.lexer.is_pending()) return least(machine.readings(), of_reading);
  // Some of the readings may not live through the character.
  Cost most = 0;
  for (const Reading& reading : machine.readings()) most = std::max(most, of_reading(reading));
  return most;
}

std::uint64_t completion_key(const Machine& machine, const ReadState& base) {
  const ReadState& read_state = machine.read_state();
  Hasher hasher;
  hasher.add(static_cast<std::uint64_t>(read_state.phase));
  hasher.add(read_state.lexer.key());
  for (std::uint32_t index = read_state.frames - 1;; index = machine.frame_at(index).parent) {
    if (index == none || index < base.frames) {
      hasher.add(index);
      break;
    }
    const Frame& frame = machine.frame_at(index);
    hasher.add(frame.count);
    for (const Thread& thread : machine.threads(frame)) {
      hasher.add(thread.alternative);
      hasher.add(thread.child);
      hasher.add(std::uint64_t{thread.progress} << 32 | thread.missing);
    }
  }
  for (std::uint32_t index = base.entries; index < read_state.entries; ++index)
    hasher.add(machine.repeat_table().text(index));
  if (may_fail_later(machine)) {
    std::string_view closed = machine.text().substr(base.text);
    if (machine.is_in_string()) closed = closed.substr(0, closed.rfind('"') + 1);
    for (const char byte : closed) {
      if (!text::is_space(byte)) hasher.add(static_cast<std::uint8_t>(byte));
    }
  }
  if (read_state.phase < Phase::key) return hasher.value();
  if (read_state.phase == Phase::number) {
    const std::string_view number = machine.text().substr(read_state.offset);
    const bool needs_nothing = read_state.number >= NumberPart::zero &&
                               !machine.frame().some_unique && machine.readings().size() == 1 &&
                               machine.readings().front().alternative->numbers->contains(number);
    hasher.add(needs_nothing ? "" : number);
  }
  if (!machine.is_in_string()) hasher.add(read_state.length);
  for (const Reading& reading : machine.readings()) {
    const automaton::Window window = reading.alternative->strings.window;
    hasher.add(reading.alternative);
    hasher.add(reading.state);
    if (!machine.is_in_string()) continue;
    if (read_state.length < window.min || window.max != automaton::unlimited)
      hasher.add(read_state.length);
    if (reading.first < reading.last) hasher.add(machine.content());
  }
  if (machine.is_in_string() && machine.avoids_repeats())
    hasher.add(machine.is_content_repeat() ? 1U : 0U);
  return hasher.value();
}

}  // namespace holdform::matcher
