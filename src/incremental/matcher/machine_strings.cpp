// Strings and keys. The StringLexer turns bytes into code points, and each Reading follows two
// things side by side: the sorted literals of its alternative, and its automaton.
//
// The literals that begin with the text so far are always neighbours, so a reading holds them as a
// range, which each character narrows by binary search. With "car", "cat" and "cow", the range is
// all three after c, the first two after ca, and empty after cab.
//
// What a literal means depends on the alternative:
//
//   a string with no automaton   The literals are the only values, as for `enum`.
//   a string with an automaton   They are exceptions to it, as for `not` around `enum`.
//   an object                    They are its known names. The automaton takes all other keys, and
//                                its label at the closing quote tells what the value must be.
//
// Being in a live state of the automaton is not enough. A reading is kept only if the string can
// still end within its length limits, and as something other than an exception. The same is asked
// inside an escape or a UTF-8 sequence, of all the code points that it may become.
#include <algorithm>

#include "matcher/machine.hpp"
#include "matcher/spelling.hpp"
#include "text/utf8.hpp"

namespace holdform::matcher {
namespace {

/// The code point of `literal` at `offset`, plus one; 0 at its end. Literals sort by this.
char32_t rank_at(std::string_view literal, std::size_t offset) {
  return offset < literal.size() ? text::next_code_point(literal, offset) + 1 : 0;
}

/// Keeps the literals that have one of `codes` at `offset`.
void narrow_literals(Reading& reading, regex::Range codes, std::size_t offset) {
  if (reading.first == reading.last) return;
  const std::string_view* const literals = reading.alternative->strings.literals.data();
  const auto first_above = [&](std::uint32_t from, char32_t rank) {
    const auto is_below = [&](std::string_view literal) {
      return rank_at(literal, offset) <= rank;
    };
    return static_cast<std::uint32_t>(
        std::partition_point(literals + from, literals + reading.last, is_below) - literals);
  };
  reading.first = first_above(reading.first, codes.first);
  reading.last = first_above(reading.first, codes.last + 1);
}

/// The literal that is all of the content, if there is one. It sorts first.
std::optional<std::uint32_t> whole_literal(const Reading& reading, std::string_view content) {
  if (reading.first == reading.last) return std::nullopt;
  if (reading.alternative->strings.literals[reading.first].size() != content.size())
    return std::nullopt;
  return reading.first;
}

automaton::Label label_at_end(const Reading& reading, std::size_t length) {
  if (reading.state == automaton::dead || length < reading.alternative->strings.window.min)
    return 0;
  return reading.alternative->strings.automaton->label(reading.state);
}

}  // namespace

bool Machine::begin_string() {
  if (state_.phase == Phase::next_key) {
    state_.phase = Phase::key;
    measure_free_run();
    return true;
  }
  find_candidates(Kind::string);
  if (candidates_.empty()) return refuse(Why::type);
  state_.phase = Phase::string;
  state_.first_reading = state_.readings;
  state_.content = state_.decoded;
  state_.length = 0;
  for (const Candidate& candidate : candidates_) {
    const Strings& strings = candidate.alternative->strings;
    Reading reading{candidate.alternative, 0, static_cast<std::uint32_t>(strings.literals.size()),
                    strings.automaton ? strings.automaton->start() : automaton::dead,
                    candidate.outer_cost};
    if (!avoids_repeats() || is_alive(reading)) readings_.push(state_.readings, reading);
  }
  measure_free_run();
  return state_.readings > state_.first_reading || refuse(Why::duplicate_item);
}

bool Machine::take_in_string(std::uint8_t byte) {
  text_.push(state_.text, static_cast<char>(byte));
  if (StringLexer::is_plain(byte) && !state_.lexer.is_pending()) return take_character(byte);
  const bool begins_escape = byte == '\\' && !state_.lexer.is_pending();
  if (begins_escape && generates() && state_.free_run == 0 && !keep_readings_with_escapes())
    return false;
  char32_t code = 0;
  StringLexer::Event event = state_.lexer.step(byte, surrogates_, code);
  if (event == StringLexer::Event::lone) {
    if (!take_character(code)) return false;
    event = state_.lexer.step(byte, surrogates_, code);
  }
  switch (event) {
    case StringLexer::Event::character: return take_character(code);
    case StringLexer::Event::closed: return state_.phase == Phase::key ? end_key() : end_string();
    case StringLexer::Event::pending: break;
    default: return refuse(Why::syntax);
  }
  if (state_.free_run > 0) return true;
  const StringLexer::Prospects prospects = state_.lexer.prospects(surrogates_);
  for (const Reading& reading : readings()) {
    for (const regex::Range codes : prospects) {
      if (admits_pending(reading, codes)) return true;
    }
  }
  return refuse_string(readings().front(), *prospects.begin());
}

/// A model whose own pick is barred often takes a backslash, and then spells junk in hex. So it is
/// offered one only where a character that calls for it can come.
bool Machine::keep_readings_with_escapes() {
  const std::uint32_t first = state_.first_reading;
  const std::uint32_t last = state_.readings;
  for (std::uint32_t index = first; index < last; ++index) {
    Reading reading = readings_[index];
    const Strings& strings = reading.alternative->strings;
    if (reading.state != automaton::dead && !calls_for_escape(*strings.automaton, reading.state))
      reading.state = automaton::dead;
    bool is_kept = reading.state != automaton::dead;
    for (std::uint32_t literal = reading.first; !is_kept && literal < reading.last; ++literal) {
      const char32_t rank = rank_at(strings.literals[literal], content().size());
      is_kept = rank > 0 && calls_for_escape(rank - 1, rank - 1) && offers(reading, literal);
    }
    if (is_kept) readings_.push(state_.readings, reading);
  }
  if (state_.readings == last) return refuse(Why::syntax);
  state_.first_reading = last;
  return true;
}

void Machine::append_decoded(char32_t code) {
  ++state_.length;
  if (code < 0x80) return decoded_.push(state_.decoded, static_cast<char>(code));
  char bytes[4];
  std::for_each(bytes, text::encode(code, bytes),
                [this](char byte) { decoded_.push(state_.decoded, byte); });
}

bool Machine::take_character(char32_t code) {
  const std::size_t offset = content().size();
  append_decoded(code);
  if (state_.free_run > 0) {
    --state_.free_run;
    return true;
  }
  const std::uint32_t first = state_.first_reading;
  const std::uint32_t last = state_.readings;
  for (std::uint32_t index = first; index < last; ++index) {
    Reading reading = advanced(readings_[index], code, offset);
    if (is_alive(reading)) readings_.push(state_.readings, reading);
  }
  if (state_.readings == last) {
    --state_.length;
    return refuse_string(readings_[first], {code, code});
  }
  state_.first_reading = last;
  measure_free_run();
  return true;
}

Reading Machine::advanced(Reading reading, char32_t code, std::size_t offset) const {
  narrow_literals(reading, {code, code}, offset);
  if (reading.state != automaton::dead) {
    const Strings& strings = reading.alternative->strings;
    reading.state = state_.length > strings.window.max
                        ? automaton::dead
                        : strings.automaton->next(reading.state, code);
  }
  return reading;
}

bool Machine::admits_character(const Reading& reading, char32_t code) {
  const ReadState before = state_;
  const std::size_t offset = content().size();
  append_decoded(code);
  Reading next = advanced(reading, code, offset);
  const bool alive = is_alive(next);
  state_ = before;
  return alive;
}

bool Machine::admits_pending(const Reading& reading, regex::Range codes) {
  Reading narrowed = reading;
  narrow_literals(narrowed, codes, content().size());
  if (offers_any(narrowed)) return true;
  const Strings& strings = reading.alternative->strings;
  if (reading.state == automaton::dead || state_.length >= strings.window.max) return false;
  const automaton::Window window = strings.window.after(state_.length + 1);
  for (const automaton::Edge& edge : strings.automaton->edges(reading.state)) {
    if (edge.first > codes.last) break;
    if (edge.last < codes.first || !strings.automaton->can_finish(edge.target, window)) continue;
    // Only an exception can fail here, so this ends soon.
    const char32_t last = std::min(edge.last, codes.last);
    for (char32_t code = std::max(edge.first, codes.first); code <= last; ++code) {
      if (admits_character(reading, code)) return true;
    }
  }
  return false;
}

void Machine::measure_free_run() {
  std::size_t free_run = UINT32_MAX;
  for (const Reading& reading : readings()) {
    const Strings& strings = reading.alternative->strings;
    const std::size_t left = strings.window.max - state_.length;
    const bool is_free = reading.first == reading.last && reading.state != automaton::dead &&
                         strings.automaton->is_free(reading.state);
    // The last character may have to avoid a repeat.
    free_run = is_free && left > 0 ? std::min(free_run, left - 1) : 0;
    if (free_run == 0) break;
  }
  state_.free_run = static_cast<std::uint32_t>(free_run);
}

/// `codes` could not follow the characters that `state_.length` counts.
bool Machine::refuse_string(const Reading& reported, regex::Range codes) {
  for (const Reading& reading : readings()) {
    const Strings& strings = reading.alternative->strings;
    if (reading.state == automaton::dead || strings.window.max == automaton::unlimited) continue;
    const bool is_full = state_.length >= strings.window.max;
    for (const automaton::Edge& edge : strings.automaton->edges(reading.state)) {
      if (edge.first > codes.last || edge.last < codes.first) continue;
      const std::size_t left = is_full ? 0 : strings.window.max - state_.length - 1;
      if (is_full || !strings.automaton->can_finish(edge.target, {0, left}))
        return refuse(Why::too_long, reading.alternative);
    }
  }
  return refuse(state_.phase == Phase::key ? Why::key : Why::string, reported.alternative);
}

bool Machine::end_string() {
  ended_as_.clear();
  for (const Reading& reading : readings()) {
    const bool is_literal = whole_literal(reading, content()).has_value();
    const bool is_open = reading.alternative->strings.automaton != nullptr;
    if (is_open ? !is_literal && label_at_end(reading, state_.length) != 0 : is_literal)
      ended_as_.push_back(reading.alternative);
  }
  if (ended_as_.empty()) return refuse_closing(Why::string);
  return end_value(state_.offset, frame(), true);
}

void Machine::add_member_thread(const Reading& reading, std::optional<std::uint32_t> literal,
                                automaton::Label label) {
  Thread thread = threads_[reading.context];
  Alternative& object = *thread.alternative;
  if (literal) {
    const Member& member = object.members.known[*literal];
    thread.child = &grammar_->member_values(object, *literal);
    if (style_.schema_order) thread.progress = member.order + 1;
    if (member.required) {
      --thread.missing;
      if (thread.remaining_cost < vast)
        thread.remaining_cost -= grammar_->member_cost(object, *literal);
    }
  } else {
    thread.child = object.members.others[label - 1];
    if (style_.schema_order) thread.progress = UINT32_MAX;
  }
  threads_.push(state_.threads, thread);
}

bool Machine::end_key() {
  const std::uint32_t hash = hash_text(content());
  if (repeat_table_.contains(owner(true), content(), hash)) return refuse(Why::duplicate_key);
  Frame next = frame();
  next.first_thread = state_.threads;
  for (const Reading& reading : readings()) {
    const std::optional<std::uint32_t> literal = whole_literal(reading, content());
    const automaton::Label label = label_at_end(reading, state_.length);
    if (literal ? offers(reading, *literal) : label != 0)
      add_member_thread(reading, literal, label);
  }
  if (state_.threads == next.first_thread) return refuse_closing(Why::key);
  next.last_entry = repeat_table_.add(owner(true), content(), hash, next.last_entry);
  state_.entries = repeat_table_.size();
  begin_member(next);
  return true;
}

void Machine::begin_member(Frame object) {
  object.last_thread = state_.threads;
  ++object.count;
  frames_.push(state_.frames, object);
  state_.phase = Phase::colon;
  state_.first_reading = state_.readings;
  state_.free_run = 0;
}

bool Machine::assume_closed(std::size_t reading, automaton::Label label) {
  const Reading assumed = readings()[reading];
  text_.push(state_.text, '"');
  state_.skipped_end = state_.text;
  state_.lexer = {};
  if (state_.phase == Phase::string) {
    ended_as_.assign(1, assumed.alternative);
    return end_value(state_.offset, frame(), true);
  }
  Frame next = frame();
  next.first_thread = state_.threads;
  next.has_skipped = true;
  add_member_thread(assumed, std::nullopt, label);
  begin_member(next);
  return true;
}

bool Machine::avoids_repeats() const {
  return frame().last_entry != none && (state_.phase != Phase::string || frame().all_unique);
}

bool Machine::is_alive(Reading& reading) {
  if (reading.state != automaton::dead) {
    const Strings& strings = reading.alternative->strings;
    if (strings.automaton->can_finish(reading.state, strings.window.after(state_.length)) &&
        (!may_run_out(reading) || ending(reading))) {
      return true;
    }
    reading.state = automaton::dead;
  }
  return offers_any(reading);
}

bool Machine::offers_any(const Reading& reading) {
  // Names are used up from one end, so a scan in order would take ever longer. A stride that is
  // prime, and larger than any count, visits each of them once and in scattered order.
  constexpr std::uint64_t stride = 2'654'435'761;
  const std::uint32_t count = reading.last - reading.first;
  for (std::uint32_t step = 0; step < count; ++step) {
    const auto place = static_cast<std::uint32_t>(step == 0 ? 0 : step * stride % count);
    if (offers(reading, reading.first + place)) return true;
  }
  return false;
}

/// Whether exceptions could use up all the strings that the automaton has left. Earlier keys and
/// items count only when generating, since looking them up takes more than linear time.
bool Machine::may_run_out(const Reading& reading) const {
  if (reading.first == reading.last && !(generates() && avoids_repeats())) return false;
  const Strings& strings = reading.alternative->strings;
  // Writing out so long an ending for each character would take quadratic time.
  if (strings.window.after(state_.length).min > max_sampled_length) return false;
  if (strings.automaton->is_free(reading.state)) return state_.length == strings.window.max;
  return strings.window.max != automaton::unlimited || strings.automaton->is_finite(reading.state);
}

bool Machine::offers(const Reading& reading, std::uint32_t literal) {
  if (reading.alternative->kind == Kind::object)
    return offers_member(threads_[reading.context], literal);
  const Strings& strings = reading.alternative->strings;
  return !strings.automaton && !(avoids_repeats() && has_earlier(true, strings.literals[literal]));
}

std::optional<std::string> Machine::ending(const Reading& reading, std::size_t skip) {
  const Strings& strings = reading.alternative->strings;
  const auto literals =
      std::span(strings.literals).subspan(reading.first, reading.last - reading.first);
  const bool avoids = generates() && avoids_repeats();
  const std::size_t tries = skip + 1 + literals.size() + (avoids ? frame().count : 0);
  std::string whole;
  const auto is_wanted = [&](std::string_view rest) {
    if (avoids || !literals.empty()) {
      whole.assign(content()).append(rest);
      if (std::ranges::binary_search(literals, std::string_view(whole))) return false;
      if (avoids && has_earlier(true, whole)) return false;
    }
    return skip-- == 0;
  };
  return strings.automaton->ending(reading.state, strings.window.after(state_.length), is_wanted,
                                   tries);
}

bool Machine::is_on_literal() const {
  return std::ranges::any_of(readings(),
                             [](const Reading& each) { return each.first < each.last; });
}

ByteSet Machine::literal_bytes() const {
  static constexpr ByteSet escapes("\"\\/bfnrtu0123456789abcdefABCDEF");
  ByteSet bytes;
  if (state_.lexer.is_pending()) {
    bytes = escapes;
    for (unsigned continuation = 0x80; continuation < 0xC0; ++continuation)
      bytes.add(static_cast<std::uint8_t>(continuation));
    return bytes;
  }
  const std::size_t offset = content().size();
  for (const Reading& reading : readings()) {
    for (std::uint32_t index = reading.first; index < reading.last; ++index) {
      const std::string_view literal = reading.alternative->strings.literals[index];
      bytes.add(offset < literal.size() ? static_cast<std::uint8_t>(literal[offset]) : '"');
      bytes.add('\\');
    }
  }
  return bytes;
}

}  // namespace holdform::matcher
