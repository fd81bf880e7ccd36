// Brackets and commas.
#include <algorithm>
#include <utility>

#include "matcher/machine.hpp"

namespace holdform::matcher {

bool Machine::open_container(Kind kind) {
  find_candidates(kind);
  if (candidates_.empty()) return refuse(Why::type);
  if (frame().depth == json::max_depth) return refuse(Why::limit);
  const std::uint32_t first = read_state_.threads;
  for (const Candidate& candidate : candidates_) {
    if (kind == Kind::object) grammar_->prepare_keys(*candidate.at);
    const Members& members = candidate.at->members;
    threads_.push(read_state_.threads, {candidate.at, nullptr, 0, members.required,
                                        members.required_cost, candidate.outer});
  }
  frames_.push(read_state_.frames,
               {.parent = read_state_.frames - 1,
                .first_thread = first,
                .last_thread = read_state_.threads,
                .offset = read_state_.offset,
                .last_seen = none,
                .depth = static_cast<std::uint16_t>(frame().depth + 1),
                .of = kind == Kind::array ? Frame::Of::array : Frame::Of::object});
  read_state_.phase = kind == Kind::array ? Phase::first_item : Phase::first_key;
  return true;
}

bool Machine::can_close(const Thread& thread) const {
  return thread.missing == 0 && frame().count >= thread.at->min_count &&
         thread.progress >= thread.at->items.min_matches;
}

bool Machine::close_container() {
  survivors_.clear();
  for (const Thread& thread : threads(frame())) {
    if (can_close(thread)) survivors_.push_back(thread.at);
  }
  if (survivors_.empty()) return refuse(Why::too_few);
  return end_value(frame().offset, frames_[frame().parent], false);
}

Cost Machine::cost_after(const Thread& thread) const {
  if (thread.at == nullptr) return 0;
  Cost owed = thread.owed;
  const std::size_t sure = std::size_t{frame().count} + thread.missing;
  if (thread.at->kind == Kind::array) {
    if (frame().count == 0) owed = thread.at->cost;
  } else if (sure < thread.at->min_count) {
    owed = plus(owed, times(thread.at->min_count - sure, thread.at->members.filler_cost));
  }
  return plus(plus(owed, thread.is_doubtful() ? doubt_margin : 1), thread.outer);
}

void Machine::add_item_thread(Thread thread, ValueSet& value_set, std::uint32_t count) {
  if (grammar_->cost(value_set) == impossible) return;
  thread.child = &value_set;
  thread.owed = grammar_->items_cost(*thread.at, count, thread.progress);
  if (thread.owed != impossible) threads_.push(read_state_.threads, thread);
}

bool Machine::begin_item() {
  Frame next = frame();
  const std::uint32_t first = read_state_.threads;
  for (std::uint32_t index = next.first_thread; index < next.last_thread; ++index) {
    Thread thread = threads_[index];
    const Items& items = thread.at->items;
    // Threads that forked over `contains` lie in the order of their matches. One is idle beside the
    // next if that has as many or, with no upper limit, more.
    if (index + 1 < next.last_thread && threads_[index + 1].at == thread.at &&
        (items.max_matches == SIZE_MAX || threads_[index + 1].progress == thread.progress)) {
      continue;
    }
    add_item_thread(thread, items.at(next.count), next.count + 1);
    if (items.matching == nullptr) continue;
    if (thread.progress >= items.min_matches && items.max_matches == SIZE_MAX) continue;
    ++thread.progress;
    add_item_thread(thread, *items.matching, next.count + 1);
  }
  if (read_state_.threads == first) return refuse(Why::too_many);
  ++next.count;
  next.first_thread = first;
  next.last_thread = read_state_.threads;
  const auto is_unique = [](const Thread& thread) { return thread.at->items.unique; };
  next.some_unique = std::ranges::any_of(threads(next), is_unique);
  next.all_unique = std::ranges::all_of(threads(next), is_unique);
  frames_.push(read_state_.frames, next);
  read_state_.phase = Phase::value;
  return !next.all_unique || next.last_seen == none || !generates() || has_fresh_item() ||
         refuse(Why::duplicate_item);
}

bool Machine::has_fresh_item() {
  const ReadState before = read_state_;
  for (std::uint32_t index = frame().first_thread; index < frame().last_thread; ++index) {
    for (const Alternative* const item : threads_[index].child->alternatives) {
      bool is_fresh = item->kind >= Kind::array;
      if (item->kind <= Kind::no) is_fresh = !has_seen(false, word_of(item->kind));
      if (item->kind == Kind::number) is_fresh = number_ending(*item, "").has_value();
      if (item->kind == Kind::string) is_fresh = begin_string();
      restore(before);
      if (is_fresh) return true;
    }
  }
  return false;
}

bool Machine::has_room_for_optional(const Thread& thread) const {
  return std::size_t{frame().count} + thread.missing < thread.at->max_count;
}

bool Machine::offers_member(const Thread& thread, std::uint32_t index) {
  Alternative& object = *thread.at;
  const Member& member = object.members.known[index];
  if (!member.required && !has_room_for_optional(thread)) return false;
  if (manner_.schema_order) {
    const std::size_t later = object.members.known.size() - member.order;
    const bool starves = !object.strings.automaton && frame().count + later < object.min_count;
    const bool skips_required = member.required_before + thread.missing > object.members.required;
    if (member.order < thread.progress || skips_required || starves) return false;
  }
  if (frame().last_seen != none &&
      seen_.contains(owner(true), object.strings.literals[index], member.hash)) {
    return false;
  }
  return member.required || grammar_->cost(grammar_->member_shape(object, index)) != impossible;
}

bool Machine::expect_key() {
  const Phase before = std::exchange(read_state_.phase, Phase::next_key);
  read_state_.first_reading = read_state_.readings;
  read_state_.content = read_state_.decoded;
  read_state_.length = 0;
  for (std::uint32_t index = frame().first_thread; index < frame().last_thread; ++index) {
    const Thread& thread = threads_[index];
    const Strings& keys = thread.at->strings;
    const bool takes_others = keys.automaton && has_room_for_optional(thread) &&
                              !(manner_.schema_order && thread.missing > 0);
    Reading reading{thread.at, 0, static_cast<std::uint32_t>(keys.literals.size()),
                    takes_others ? keys.automaton->start() : automaton::dead, index};
    if (is_alive(reading)) readings_.push(read_state_.readings, reading);
  }
  if (read_state_.readings > read_state_.first_reading) return true;
  read_state_.phase = before;
  return refuse(Why::too_many);
}

}  // namespace holdform::matcher
