// The bytes between values, the start and end of a value of any kind, and brackets and commas.
//
// A comma promises another item or member, so it is refused unless one can follow. That is why
// `begin_item` and `expect_key` run at the comma, before any byte of what comes next.
#include "matcher/machine.hpp"

#include <algorithm>
#include <utility>

#include "matcher/spelling.hpp"
#include "schema/program.hpp"
#include "text/ascii.hpp"

namespace holdform::matcher {
namespace {

constexpr std::size_t min_compacted = 4096;

/// How much of `tag` is matched after `byte`, if `matched` of it was before.
std::uint32_t matched_after(std::string_view tag, std::uint32_t matched, char byte) {
  for (std::uint32_t length = matched + 1; length > 0; --length) {
    if (tag[length - 1] == byte && tag.substr(0, matched).ends_with(tag.substr(0, length - 1)))
      return length;
  }
  return 0;
}

}  // namespace

Machine::Machine(std::shared_ptr<Grammar> grammar, Style style)
    : grammar_(std::move(grammar)),
      style_(std::move(style)),
      surrogates_(grammar_->profile() == Profile::judge ? Surrogates::lone_too
                                                        : Surrogates::paired),
      compact_at_(min_compacted) {
  state_.phase = style_.start;
  grammar_->cost(grammar_->root());
  threads_.push(state_.threads, {.child = &grammar_->root()});
  frames_.push(state_.frames, {.parent = none, .last_thread = 1, .last_entry = none});
}

bool Machine::feed(std::string_view bytes) {
  return std::ranges::all_of(bytes,
                             [this](char byte) { return step(static_cast<std::uint8_t>(byte)); });
}

bool Machine::take(std::uint8_t byte) {
  if (state_.phase >= Phase::preamble) {
    switch (state_.phase) {
      case Phase::key:
      case Phase::string: return take_in_string(byte);
      case Phase::number: return take_in_number(byte);
      case Phase::word: return take_in_word(byte);
      default: return take_thought(byte);
    }
  }
  return take_punctuation(byte);
}

std::uint32_t Machine::max_spaces() const {
  // Enough for the line end that many tokens join to a closing bracket.
  constexpr std::uint32_t after_root = 2;
  if (generates() && state_.phase == Phase::after_value && frame().of == Frame::Of::root)
    return std::min(style_.max_spaces, after_root);
  return style_.max_spaces + style_.spaces_per_level * frame().depth;
}

bool Machine::take_punctuation(std::uint8_t byte) {
  text_.push(state_.text, static_cast<char>(byte));
  if (text::is_space(static_cast<char>(byte))) {
    if (state_.spaces == max_spaces()) return refuse(Why::limit);
    ++state_.spaces;
    return true;
  }
  state_.spaces = 0;
  const Frame::Of of = frame().of;
  switch (state_.phase) {
    case Phase::first_item:
      if (byte == ']') return close_container();
      return next_bytes().has(byte) ? begin_item() && begin_value(byte) : refuse(Why::syntax);
    case Phase::first_key:
      if (byte == '}') return close_container();
      return byte == '"' ? expect_key() && begin_string() : refuse(Why::syntax);
    case Phase::next_key: return byte == '"' ? begin_string() : refuse(Why::syntax);
    case Phase::colon:
      if (byte != ':') return refuse(Why::syntax);
      state_.phase = Phase::value;
      return true;
    case Phase::after_value:
      if (of == Frame::Of::root) return refuse(Why::syntax);
      if (static_cast<char>(byte) == (of == Frame::Of::array ? ']' : '}')) return close_container();
      if (byte != ',') return refuse(Why::syntax);
      state_.unsure |= frame().has_skipped;
      return of == Frame::Of::array ? begin_item() : expect_key();
    default: return begin_value(byte);
  }
}

bool Machine::take_thought(std::uint8_t byte) {
  const auto character = static_cast<char>(byte);
  if (state_.phase == Phase::thinking) {
    state_.length = matched_after(style_.thinking_end, state_.length, character);
    if (state_.length == style_.thinking_end.size()) state_.phase = Phase::value;
    return true;
  }
  const std::string_view tag = style_.thinking_start;
  if (character == tag[state_.length]) {
    state_.spaces = 0;
    state_.phase = ++state_.length == tag.size() ? Phase::thinking : Phase::opening;
    if (state_.phase == Phase::thinking) state_.length = 0;
    return true;
  }
  if (state_.phase == Phase::preamble && text::is_space(character)) return take_punctuation(byte);
  // A tag such as [THINK] begins like a value.
  state_.phase = Phase::value;
  return feed(tag.substr(0, state_.length)) && take(byte);
}

ByteSet Machine::next_bytes() const {
  static constexpr ByteSet values(" \t\r\n\"[]{-0123456789ntf");
  static constexpr ByteSet keys(" \t\r\n\"}");
  static constexpr ByteSet colon(" \t\r\n:");
  static constexpr ByteSet separators(" \t\r\n,]}");
  static constexpr ByteSet digits(" \t\r\n,]}0123456789.eE+-");
  switch (state_.phase) {
    case Phase::value:
    case Phase::first_item: return values;
    case Phase::first_key:
    case Phase::next_key: return keys;
    case Phase::colon: return colon;
    case Phase::after_value: return separators;
    case Phase::number: return digits;
    case Phase::word:
      return ByteSet(word_of(readings().front().alternative->kind).substr(state_.length, 1));
    case Phase::key:
    case Phase::string: {
      const auto is_open = [](const Reading& reading) { return reading.state != automaton::dead; };
      return std::ranges::any_of(readings(), is_open) ? ByteSet::all() : literal_bytes();
    }
    default: return ByteSet::all();
  }
}

bool Machine::begin_value(std::uint8_t byte) {
  state_.offset = state_.text - 1;
  switch (byte) {
    case '"': return begin_string();
    case '[': return open_container(Kind::array);
    case '{': return open_container(Kind::object);
    case 'n': return begin_word(Kind::null);
    case 't': return begin_word(Kind::yes);
    case 'f': return begin_word(Kind::no);
    default:
      if (byte != '-' && !text::is_digit(static_cast<char>(byte))) return refuse(Why::syntax);
      return begin_number(byte);
  }
}

Machine::Visit& Machine::visit_of(const ValueSet& value_set) {
  if (value_set.id >= visits_.size()) visits_.resize(grammar_->value_set_count());
  return visits_[value_set.id];
}

void Machine::find_candidates(Kind kind) {
  candidates_.clear();
  const auto add = [&](const ValueSet& value_set, const auto& outer_cost) {
    for (Alternative* const each : value_set.alternatives) {
      if (each->kind == kind) candidates_.push_back({each, outer_cost()});
    }
  };
  const std::span<const Thread> parents = threads(frame());
  if (parents.size() == 1) return add(*parents[0].child, [&] { return cost_after(parents[0]); });
  // Threads that expect the same ValueSet share its alternatives.
  ++stamp_;
  for (const Thread& parent : parents) {
    const Cost outer_cost = cost_after(parent);
    Visit& visit = visit_of(*parent.child);
    visit = {stamp_, visit.stamp == stamp_ ? std::min(visit.outer_cost, outer_cost) : outer_cost};
  }
  for (const Thread& parent : parents) {
    Visit& visit = visit_of(*parent.child);
    if (std::exchange(visit.stamp, 0) == stamp_)
      add(*parent.child, [&] { return visit.outer_cost; });
  }
}

bool Machine::run_deferred_checks(std::uint32_t offset, const Frame& around) {
  const bool checks_whole = around.of == Frame::Of::root && grammar_->checks_whole();
  const auto has_checks = [](const Alternative* alternative) {
    return !alternative->deferred.empty();
  };
  const bool checks_part =
      grammar_->checks_in_parts() && std::ranges::any_of(ended_as_, has_checks);
  if (!is_checking_ || (!checks_whole && !checks_part)) return true;
  if (state_.skipped_end > offset) {
    state_.unsure = true;
    return true;
  }
  if (!close_check_.read(text().substr(offset))) return refuse(Why::limit);
  const auto passes = [this](const Atom& atom) { return close_check_.passes(*grammar_, atom); };
  if (checks_whole) {
    return passes(deferred_atom(Term::passing(grammar_->schema().program().root()), "not")) ||
           refuse(Why::deferred);
  }
  std::erase_if(ended_as_, [&](const Alternative* alternative) {
    return !std::ranges::all_of(alternative->deferred, passes);
  });
  return !ended_as_.empty() || refuse(Why::deferred);
}

bool Machine::record_item(std::uint32_t offset, bool is_string, Frame& array, bool& is_repeat) {
  if (state_.skipped_end > offset) {
    array.has_skipped = true;
    state_.unsure |= !is_string || !array.all_unique;
    return true;
  }
  std::string canonical;
  if (!is_string) {
    if (!close_check_.read(text().substr(offset))) return refuse(Why::limit);
    append_canonical(canonical, close_check_.value());
  }
  const std::string_view item = is_string ? content() : canonical;
  const RepeatTable::Owner holder{array.offset, is_string};
  const std::uint32_t hash = hash_text(item);
  is_repeat = repeat_table_.contains(holder, item, hash);
  if (is_repeat) return !array.all_unique || refuse(Why::duplicate_item);
  array.last_entry = repeat_table_.add(holder, item, hash, array.last_entry);
  state_.entries = repeat_table_.size();
  return true;
}

bool Machine::end_value(std::uint32_t offset, const Frame& around, bool is_string) {
  if (!run_deferred_checks(offset, around)) return false;
  Frame next = around;
  bool is_repeat = false;
  if (next.some_unique && !record_item(offset, is_string, next, is_repeat)) return false;
  const bool has_many_threads = next.last_thread - next.first_thread > 1;
  if (has_many_threads) {
    ++stamp_;
    for (const Alternative* const alternative : ended_as_)
      visit_of(*alternative->value_set).stamp = stamp_;
    const std::uint32_t first = state_.threads;
    for (std::uint32_t index = next.first_thread; index < next.last_thread; ++index) {
      const Thread thread = threads_[index];
      if (visit_of(*thread.child).stamp == stamp_ &&
          !(is_repeat && thread.alternative->items.unique))
        threads_.push(state_.threads, thread);
    }
    if (state_.threads == first) return refuse(Why::duplicate_item);
    next.first_thread = first;
    next.last_thread = state_.threads;
  }
  // A scalar in a container with one thread changes nothing, so no new frame is needed.
  if (has_many_threads || next.some_unique || &around != &frame())
    frames_.push(state_.frames, next);
  state_.phase = Phase::after_value;
  state_.first_reading = state_.readings;
  state_.free_run = 0;
  return true;
}

bool Machine::skip_value() {
  if (state_.phase == Phase::first_item && !begin_item()) return false;
  ended_as_.clear();
  if (state_.phase == Phase::value) {
    state_.offset = state_.text;
    for (const Thread& parent : threads(frame()))
      ended_as_.insert(ended_as_.end(), parent.child->alternatives.begin(),
                       parent.child->alternatives.end());
    if (ended_as_.empty()) return refuse(Why::type);
  } else if (state_.phase >= Phase::string && state_.phase <= Phase::word) {
    for (const Reading& reading : readings()) ended_as_.push_back(reading.alternative);
  } else {
    return refuse(Why::syntax);
  }
  text_.push(state_.text, ' ');
  state_.skipped_end = state_.text;
  state_.lexer = {};
  return end_value(state_.offset, frame(), false);
}

bool Machine::is_complete() {
  if (frame().of != Frame::Of::root) return false;
  if (state_.phase != Phase::number) return state_.phase == Phase::after_value;
  const ReadState before = state_;
  const bool complete = end_number();
  restore(before);
  return complete;
}

void Machine::compact() {
  if (std::size_t{state_.frames} + state_.threads + state_.readings < compact_at_) return;
  std::vector<Frame> open{frame()};
  while (open.back().parent != none) open.push_back(frames_[open.back().parent]);
  // Everything moves down or stays, in the order in which it lies.
  const std::uint32_t old_first_thread = frame().first_thread;
  state_.frames = state_.threads = 0;
  for (auto each = open.rbegin(); each != open.rend(); ++each) {
    const std::uint32_t first = state_.threads;
    for (std::uint32_t index = each->first_thread; index < each->last_thread; ++index)
      threads_[state_.threads++] = threads_[index];
    each->first_thread = first;
    each->last_thread = state_.threads;
    each->parent = state_.frames - 1;
    frames_[state_.frames++] = *each;
  }
  const bool reads_key = state_.phase == Phase::key || state_.phase == Phase::next_key;
  const std::uint32_t count = state_.readings - state_.first_reading;
  for (std::uint32_t index = 0; index < count; ++index) {
    readings_[index] = readings_[state_.first_reading + index];
    if (reads_key) readings_[index].context -= old_first_thread - frame().first_thread;
  }
  state_.first_reading = 0;
  state_.readings = count;
  compact_at_ = min_compacted + 2 * (std::size_t{state_.frames} + state_.threads + count);
}

bool Machine::open_container(Kind kind) {
  find_candidates(kind);
  if (candidates_.empty()) return refuse(Why::type);
  if (frame().depth == json::max_depth) return refuse(Why::limit);
  const std::uint32_t first = state_.threads;
  for (const Candidate& candidate : candidates_) {
    if (kind == Kind::object) grammar_->prepare_keys(*candidate.alternative);
    const Members& members = candidate.alternative->members;
    threads_.push(state_.threads, {candidate.alternative, nullptr, 0, members.required,
                                   members.required_cost, candidate.outer_cost});
  }
  frames_.push(state_.frames, {.parent = state_.frames - 1,
                               .first_thread = first,
                               .last_thread = state_.threads,
                               .offset = state_.offset,
                               .last_entry = none,
                               .depth = static_cast<std::uint16_t>(frame().depth + 1),
                               .of = kind == Kind::array ? Frame::Of::array : Frame::Of::object});
  state_.phase = kind == Kind::array ? Phase::first_item : Phase::first_key;
  return true;
}

bool Machine::can_close(const Thread& thread) const {
  return thread.missing == 0 && frame().count >= thread.alternative->min_count &&
         thread.progress >= thread.alternative->items.min_matches;
}

bool Machine::close_container() {
  ended_as_.clear();
  for (const Thread& thread : threads(frame())) {
    if (can_close(thread)) ended_as_.push_back(thread.alternative);
  }
  if (ended_as_.empty()) return refuse(Why::too_few);
  return end_value(frame().offset, frames_[frame().parent], false);
}

Cost Machine::cost_after(const Thread& thread) const {
  if (thread.alternative == nullptr) return 0;
  Cost remaining_cost = thread.remaining_cost;
  const std::size_t sure = std::size_t{frame().count} + thread.missing;
  if (thread.alternative->kind == Kind::array) {
    if (frame().count == 0) remaining_cost = thread.alternative->cost;
  } else if (sure < thread.alternative->min_count) {
    remaining_cost = plus(remaining_cost, times(thread.alternative->min_count - sure,
                                                thread.alternative->members.filler_cost));
  }
  return plus(plus(remaining_cost, thread.may_fail_on_close() ? close_check_margin : 1),
              thread.outer_cost);
}

void Machine::add_item_thread(Thread thread, ValueSet& value_set, std::uint32_t count) {
  if (grammar_->cost(value_set) == impossible) return;
  thread.child = &value_set;
  thread.remaining_cost = grammar_->items_cost(*thread.alternative, count, thread.progress);
  if (thread.remaining_cost != impossible) threads_.push(state_.threads, thread);
}

bool Machine::begin_item() {
  Frame next = frame();
  const std::uint32_t first = state_.threads;
  for (std::uint32_t index = next.first_thread; index < next.last_thread; ++index) {
    Thread thread = threads_[index];
    const Items& items = thread.alternative->items;
    // Threads that forked over `contains` lie in the order of their matches. One is idle beside the
    // next if that has as many or, with no upper limit, more.
    if (index + 1 < next.last_thread && threads_[index + 1].alternative == thread.alternative &&
        (items.max_matches == SIZE_MAX || threads_[index + 1].progress == thread.progress)) {
      continue;
    }
    add_item_thread(thread, items.at(next.count), next.count + 1);
    if (items.matching == nullptr) continue;
    if (thread.progress >= items.min_matches && items.max_matches == SIZE_MAX) continue;
    ++thread.progress;
    add_item_thread(thread, *items.matching, next.count + 1);
  }
  if (state_.threads == first) return refuse(Why::too_many);
  ++next.count;
  next.first_thread = first;
  next.last_thread = state_.threads;
  const auto is_unique = [](const Thread& thread) { return thread.alternative->items.unique; };
  next.some_unique = std::ranges::any_of(threads(next), is_unique);
  next.all_unique = std::ranges::all_of(threads(next), is_unique);
  frames_.push(state_.frames, next);
  state_.phase = Phase::value;
  return !next.all_unique || next.last_entry == none || !generates() || has_fresh_item() ||
         refuse(Why::duplicate_item);
}

bool Machine::has_fresh_item() {
  const ReadState before = state_;
  for (std::uint32_t index = frame().first_thread; index < frame().last_thread; ++index) {
    for (const Alternative* const item : threads_[index].child->alternatives) {
      bool is_fresh = item->kind >= Kind::array;
      if (item->kind <= Kind::no) is_fresh = !has_earlier(false, word_of(item->kind));
      if (item->kind == Kind::number) is_fresh = number_ending(*item, "").has_value();
      if (item->kind == Kind::string) is_fresh = begin_string();
      restore(before);
      if (is_fresh) return true;
    }
  }
  return false;
}

bool Machine::has_room_for_optional(const Thread& thread) const {
  return std::size_t{frame().count} + thread.missing < thread.alternative->max_count;
}

bool Machine::offers_member(const Thread& thread, std::uint32_t index) {
  Alternative& object = *thread.alternative;
  const Member& member = object.members.known[index];
  if (!member.required && !has_room_for_optional(thread)) return false;
  if (style_.schema_order) {
    const std::size_t later = object.members.known.size() - member.order;
    const bool leaves_too_few =
        !object.strings.automaton && frame().count + later < object.min_count;
    const bool skips_required = member.required_before + thread.missing > object.members.required;
    if (member.order < thread.progress || skips_required || leaves_too_few) return false;
  }
  if (frame().last_entry != none &&
      repeat_table_.contains(owner(true), object.strings.literals[index], member.hash)) {
    return false;
  }
  return member.required || grammar_->cost(grammar_->member_values(object, index)) != impossible;
}

bool Machine::expect_key() {
  const Phase before = std::exchange(state_.phase, Phase::next_key);
  state_.first_reading = state_.readings;
  state_.content = state_.decoded;
  state_.length = 0;
  for (std::uint32_t index = frame().first_thread; index < frame().last_thread; ++index) {
    const Thread& thread = threads_[index];
    const Strings& keys = thread.alternative->strings;
    const bool takes_others = keys.automaton && has_room_for_optional(thread) &&
                              !(style_.schema_order && thread.missing > 0);
    Reading reading{thread.alternative, 0, static_cast<std::uint32_t>(keys.literals.size()),
                    takes_others ? keys.automaton->start() : automaton::dead, index};
    if (is_alive(reading)) readings_.push(state_.readings, reading);
  }
  if (state_.readings > state_.first_reading) return true;
  state_.phase = before;
  return refuse(Why::too_many);
}

}  // namespace holdform::matcher
