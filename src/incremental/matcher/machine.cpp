// The bytes between values, and the start and end of a value of any kind.
#include "matcher/machine.hpp"

#include <algorithm>
#include <utility>

#include "matcher/spelling.hpp"
#include "schema/program.hpp"
#include "text/ascii.hpp"

namespace holdform::matcher {
namespace {

constexpr std::size_t min_garbage = 4096;

/// How much of `tag` is matched after `byte`, if `matched` of it was before.
std::uint32_t matched_after(std::string_view tag, std::uint32_t matched, char byte) {
  for (std::uint32_t length = matched + 1; length > 0; --length) {
    if (tag[length - 1] == byte && tag.substr(0, matched).ends_with(tag.substr(0, length - 1)))
      return length;
  }
  return 0;
}

}  // namespace

Machine::Machine(std::shared_ptr<Grammar> grammar, Manner manner)
    : grammar_(std::move(grammar)),
      manner_(std::move(manner)),
      surrogates_(grammar_->profile() == Profile::judge ? Surrogates::lone_too
                                                        : Surrogates::paired),
      compact_at_(min_garbage) {
  read_state_.phase = manner_.start;
  grammar_->cost(grammar_->root());
  threads_.push(read_state_.threads, {.child = &grammar_->root()});
  frames_.push(read_state_.frames, {.parent = none, .last_thread = 1, .last_seen = none});
}

bool Machine::feed(std::string_view bytes) {
  return std::ranges::all_of(bytes,
                             [this](char byte) { return step(static_cast<std::uint8_t>(byte)); });
}

bool Machine::take(std::uint8_t byte) {
  if (read_state_.phase >= Phase::preamble) {
    switch (read_state_.phase) {
      case Phase::key:
      case Phase::string: return take_in_string(byte);
      case Phase::number: return take_in_number(byte);
      case Phase::word: return take_in_word(byte);
      default: return take_thought(byte);
    }
  }
  return take_mark(byte);
}

std::uint32_t Machine::max_spaces() const {
  // Enough for the line end that many tokens join to a closing bracket.
  constexpr std::uint32_t after_root = 2;
  if (generates() && read_state_.phase == Phase::after_value && frame().of == Frame::Of::root)
    return std::min(manner_.max_spaces, after_root);
  return manner_.max_spaces + manner_.spaces_per_level * frame().depth;
}

bool Machine::take_mark(std::uint8_t byte) {
  text_.push(read_state_.text, static_cast<char>(byte));
  if (text::is_space(static_cast<char>(byte))) {
    if (read_state_.spaces == max_spaces()) return refuse(Why::limit);
    ++read_state_.spaces;
    return true;
  }
  read_state_.spaces = 0;
  const Frame::Of of = frame().of;
  switch (read_state_.phase) {
    case Phase::first_item:
      if (byte == ']') return close_container();
      return next_bytes().has(byte) ? begin_item() && begin_value(byte) : refuse(Why::syntax);
    case Phase::first_key:
      if (byte == '}') return close_container();
      return byte == '"' ? expect_key() && begin_string() : refuse(Why::syntax);
    case Phase::next_key: return byte == '"' ? begin_string() : refuse(Why::syntax);
    case Phase::colon:
      if (byte != ':') return refuse(Why::syntax);
      read_state_.phase = Phase::value;
      return true;
    case Phase::after_value:
      if (of == Frame::Of::root) return refuse(Why::syntax);
      if (static_cast<char>(byte) == (of == Frame::Of::array ? ']' : '}')) return close_container();
      if (byte != ',') return refuse(Why::syntax);
      read_state_.unsure |= frame().blind;
      return of == Frame::Of::array ? begin_item() : expect_key();
    default: return begin_value(byte);
  }
}

bool Machine::take_thought(std::uint8_t byte) {
  const auto character = static_cast<char>(byte);
  if (read_state_.phase == Phase::thinking) {
    read_state_.length = matched_after(manner_.thinking_end, read_state_.length, character);
    if (read_state_.length == manner_.thinking_end.size()) read_state_.phase = Phase::value;
    return true;
  }
  const std::string_view tag = manner_.thinking_start;
  if (character == tag[read_state_.length]) {
    read_state_.spaces = 0;
    read_state_.phase = ++read_state_.length == tag.size() ? Phase::thinking : Phase::opening;
    if (read_state_.phase == Phase::thinking) read_state_.length = 0;
    return true;
  }
  if (read_state_.phase == Phase::preamble && text::is_space(character)) return take_mark(byte);
  // A tag such as [THINK] begins like a value.
  read_state_.phase = Phase::value;
  return feed(tag.substr(0, read_state_.length)) && take(byte);
}

ByteSet Machine::next_bytes() const {
  static constexpr ByteSet values(" \t\r\n\"[]{-0123456789ntf");
  static constexpr ByteSet keys(" \t\r\n\"}");
  static constexpr ByteSet colon(" \t\r\n:");
  static constexpr ByteSet separators(" \t\r\n,]}");
  static constexpr ByteSet digits(" \t\r\n,]}0123456789.eE+-");
  switch (read_state_.phase) {
    case Phase::value:
    case Phase::first_item: return values;
    case Phase::first_key:
    case Phase::next_key: return keys;
    case Phase::colon: return colon;
    case Phase::after_value: return separators;
    case Phase::number: return digits;
    case Phase::word:
      return ByteSet(word_of(readings().front().at->kind).substr(read_state_.length, 1));
    case Phase::key:
    case Phase::string: {
      const auto is_open = [](const Reading& reading) { return reading.state != automaton::dead; };
      return std::ranges::any_of(readings(), is_open) ? ByteSet::all() : literal_bytes();
    }
    default: return ByteSet::all();
  }
}

bool Machine::begin_value(std::uint8_t byte) {
  read_state_.offset = read_state_.text - 1;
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

Machine::Note& Machine::note_of(const ValueSet& value_set) {
  if (value_set.id >= notes_.size()) notes_.resize(grammar_->shape_count());
  return notes_[value_set.id];
}

void Machine::find_candidates(Kind kind) {
  candidates_.clear();
  const auto add = [&](const ValueSet& value_set, const auto& outer) {
    for (Alternative* const each : value_set.alternatives) {
      if (each->kind == kind) candidates_.push_back({each, outer()});
    }
  };
  const std::span<const Thread> parents = threads(frame());
  if (parents.size() == 1) return add(*parents[0].child, [&] { return cost_after(parents[0]); });
  // Threads that expect the same shape share its cases.
  ++stamp_;
  for (const Thread& parent : parents) {
    const Cost outer = cost_after(parent);
    Note& note = note_of(*parent.child);
    note = {stamp_, note.stamp == stamp_ ? std::min(note.outer, outer) : outer};
  }
  for (const Thread& parent : parents) {
    Note& note = note_of(*parent.child);
    if (std::exchange(note.stamp, 0) == stamp_) add(*parent.child, [&] { return note.outer; });
  }
}

bool Machine::drop_failed_survivors(std::uint32_t offset, const Frame& around) {
  const bool checks_whole = around.of == Frame::Of::root && grammar_->checks_whole();
  const auto has_checks = [](const Alternative* survivor) { return !survivor->deferred.empty(); };
  const bool checks_part =
      grammar_->checks_in_parts() && std::ranges::any_of(survivors_, has_checks);
  if (!is_checking_ || (!checks_whole && !checks_part)) return true;
  if (read_state_.blind_end > offset) {
    read_state_.unsure = true;
    return true;
  }
  if (!close_check_.read(text().substr(offset))) return refuse(Why::limit);
  const auto passes = [this](const Atom& atom) { return close_check_.passes(*grammar_, atom); };
  if (checks_whole) {
    return passes(deferred_atom(Term::passing(grammar_->schema().program().root()), "not")) ||
           refuse(Why::deferred);
  }
  std::erase_if(survivors_, [&](const Alternative* survivor) {
    return !std::ranges::all_of(survivor->deferred, passes);
  });
  return !survivors_.empty() || refuse(Why::deferred);
}

bool Machine::note_item(std::uint32_t offset, bool is_string, Frame& array, bool& is_repeat) {
  if (read_state_.blind_end > offset) {
    array.blind = true;
    read_state_.unsure |= !is_string || !array.all_unique;
    return true;
  }
  std::string canonical;
  if (!is_string) {
    if (!close_check_.read(text().substr(offset))) return refuse(Why::limit);
    append_canonical(canonical, close_check_.value());
  }
  const std::string_view item = is_string ? content() : canonical;
  const Seen::Owner holder{array.offset, is_string};
  const std::uint32_t hash = hash_text(item);
  is_repeat = seen_.contains(holder, item, hash);
  if (is_repeat) return !array.all_unique || refuse(Why::duplicate_item);
  array.last_seen = seen_.add(holder, item, hash, array.last_seen);
  read_state_.seen = seen_.size();
  return true;
}

bool Machine::end_value(std::uint32_t offset, const Frame& around, bool is_string) {
  if (!drop_failed_survivors(offset, around)) return false;
  Frame next = around;
  bool is_repeat = false;
  if (next.some_unique && !note_item(offset, is_string, next, is_repeat)) return false;
  const bool has_rivals = next.last_thread - next.first_thread > 1;
  if (has_rivals) {
    ++stamp_;
    for (const Alternative* const survivor : survivors_)
      note_of(*survivor->value_set).stamp = stamp_;
    const std::uint32_t first = read_state_.threads;
    for (std::uint32_t index = next.first_thread; index < next.last_thread; ++index) {
      const Thread thread = threads_[index];
      if (note_of(*thread.child).stamp == stamp_ && !(is_repeat && thread.at->items.unique))
        threads_.push(read_state_.threads, thread);
    }
    if (read_state_.threads == first) return refuse(Why::duplicate_item);
    next.first_thread = first;
    next.last_thread = read_state_.threads;
  }
  if (has_rivals || next.some_unique || &around != &frame()) frames_.push(read_state_.frames, next);
  read_state_.phase = Phase::after_value;
  read_state_.first_reading = read_state_.readings;
  read_state_.room = 0;
  return true;
}

bool Machine::skip_value() {
  if (read_state_.phase == Phase::first_item && !begin_item()) return false;
  survivors_.clear();
  if (read_state_.phase == Phase::value) {
    read_state_.offset = read_state_.text;
    for (const Thread& parent : threads(frame()))
      survivors_.insert(survivors_.end(), parent.child->alternatives.begin(),
                        parent.child->alternatives.end());
    if (survivors_.empty()) return refuse(Why::type);
  } else if (read_state_.phase >= Phase::string && read_state_.phase <= Phase::word) {
    for (const Reading& reading : readings()) survivors_.push_back(reading.at);
  } else {
    return refuse(Why::syntax);
  }
  text_.push(read_state_.text, ' ');
  read_state_.blind_end = read_state_.text;
  read_state_.lexer = {};
  return end_value(read_state_.offset, frame(), false);
}

bool Machine::is_complete() {
  if (frame().of != Frame::Of::root) return false;
  if (read_state_.phase != Phase::number) return read_state_.phase == Phase::after_value;
  const ReadState before = read_state_;
  const bool complete = end_number();
  restore(before);
  return complete;
}

void Machine::compact() {
  if (std::size_t{read_state_.frames} + read_state_.threads + read_state_.readings < compact_at_)
    return;
  std::vector<Frame> open{frame()};
  while (open.back().parent != none) open.push_back(frames_[open.back().parent]);
  // Everything moves down or stays, in the order in which it lies.
  const std::uint32_t old_first_thread = frame().first_thread;
  read_state_.frames = read_state_.threads = 0;
  for (auto each = open.rbegin(); each != open.rend(); ++each) {
    const std::uint32_t first = read_state_.threads;
    for (std::uint32_t index = each->first_thread; index < each->last_thread; ++index)
      threads_[read_state_.threads++] = threads_[index];
    each->first_thread = first;
    each->last_thread = read_state_.threads;
    each->parent = read_state_.frames - 1;
    frames_[read_state_.frames++] = *each;
  }
  const bool reads_key = read_state_.phase == Phase::key || read_state_.phase == Phase::next_key;
  const std::uint32_t count = read_state_.readings - read_state_.first_reading;
  for (std::uint32_t index = 0; index < count; ++index) {
    readings_[index] = readings_[read_state_.first_reading + index];
    if (reads_key) readings_[index].context -= old_first_thread - frame().first_thread;
  }
  read_state_.first_reading = 0;
  read_state_.readings = count;
  compact_at_ = min_garbage + 2 * (std::size_t{read_state_.frames} + read_state_.threads + count);
}

}  // namespace holdform::matcher
