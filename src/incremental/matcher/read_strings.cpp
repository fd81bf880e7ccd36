// Strings and keys. Each reading follows the literals of its case and its automaton side by side.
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
  const std::string_view* const literals = reading.at->strings.literals.data();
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
  if (reading.at->strings.literals[reading.first].size() != content.size()) return std::nullopt;
  return reading.first;
}

automaton::Label label_at_end(const Reading& reading, std::size_t length) {
  if (reading.state == automaton::dead || length < reading.at->strings.window.min) return 0;
  return reading.at->strings.automaton->label(reading.state);
}

}  // namespace

bool Machine::begin_string() {
  if (read_state_.phase == Phase::next_key) {
    read_state_.phase = Phase::key;
    measure_room();
    return true;
  }
  find_candidates(Kind::string);
  if (candidates_.empty()) return refuse(Why::type);
  read_state_.phase = Phase::string;
  read_state_.first_reading = read_state_.readings;
  read_state_.content = read_state_.decoded;
  read_state_.length = 0;
  for (const Candidate& candidate : candidates_) {
    const Strings& strings = candidate.at->strings;
    Reading reading{candidate.at, 0, static_cast<std::uint32_t>(strings.literals.size()),
                    strings.automaton ? strings.automaton->start() : automaton::dead,
                    candidate.outer};
    if (!avoids_seen() || is_alive(reading)) readings_.push(read_state_.readings, reading);
  }
  measure_room();
  return read_state_.readings > read_state_.first_reading || refuse(Why::duplicate_item);
}

bool Machine::take_in_string(std::uint8_t byte) {
  text_.push(read_state_.text, static_cast<char>(byte));
  if (StringLexer::is_plain(byte) && !read_state_.lexer.is_pending()) return take_character(byte);
  const bool begins_escape = byte == '\\' && !read_state_.lexer.is_pending();
  if (begins_escape && generates() && read_state_.room == 0 && !keep_readings_with_escapes())
    return false;
  char32_t code = 0;
  StringLexer::Event event = read_state_.lexer.step(byte, surrogates_, code);
  if (event == StringLexer::Event::lone) {
    if (!take_character(code)) return false;
    event = read_state_.lexer.step(byte, surrogates_, code);
  }
  switch (event) {
    case StringLexer::Event::character: return take_character(code);
    case StringLexer::Event::closed:
      return read_state_.phase == Phase::key ? end_key() : end_string();
    case StringLexer::Event::pending: break;
    default: return refuse(Why::syntax);
  }
  if (read_state_.room > 0) return true;
  const StringLexer::Prospects prospects = read_state_.lexer.prospects(surrogates_);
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
  const std::uint32_t first = read_state_.first_reading;
  const std::uint32_t last = read_state_.readings;
  for (std::uint32_t index = first; index < last; ++index) {
    Reading reading = readings_[index];
    const Strings& strings = reading.at->strings;
    if (reading.state != automaton::dead && !calls_for_escape(*strings.automaton, reading.state))
      reading.state = automaton::dead;
    bool is_kept = reading.state != automaton::dead;
    for (std::uint32_t literal = reading.first; !is_kept && literal < reading.last; ++literal) {
      const char32_t rank = rank_at(strings.literals[literal], content().size());
      is_kept = rank > 0 && calls_for_escape(rank - 1, rank - 1) && offers(reading, literal);
    }
    if (is_kept) readings_.push(read_state_.readings, reading);
  }
  if (read_state_.readings == last) return refuse(Why::syntax);
  read_state_.first_reading = last;
  return true;
}

void Machine::append_decoded(char32_t code) {
  ++read_state_.length;
  if (code < 0x80) return decoded_.push(read_state_.decoded, static_cast<char>(code));
  char bytes[4];
  std::for_each(bytes, text::encode(code, bytes),
                [this](char byte) { decoded_.push(read_state_.decoded, byte); });
}

bool Machine::take_character(char32_t code) {
  const std::size_t offset = content().size();
  append_decoded(code);
  if (read_state_.room > 0) {
    --read_state_.room;
    return true;
  }
  const std::uint32_t first = read_state_.first_reading;
  const std::uint32_t last = read_state_.readings;
  for (std::uint32_t index = first; index < last; ++index) {
    Reading reading = advanced(readings_[index], code, offset);
    if (is_alive(reading)) readings_.push(read_state_.readings, reading);
  }
  if (read_state_.readings == last) {
    --read_state_.length;
    return refuse_string(readings_[first], {code, code});
  }
  read_state_.first_reading = last;
  measure_room();
  return true;
}

Reading Machine::advanced(Reading reading, char32_t code, std::size_t offset) const {
  narrow_literals(reading, {code, code}, offset);
  if (reading.state != automaton::dead) {
    const Strings& strings = reading.at->strings;
    reading.state = read_state_.length > strings.window.max
                        ? automaton::dead
                        : strings.automaton->next(reading.state, code);
  }
  return reading;
}

bool Machine::admits_character(const Reading& reading, char32_t code) {
  const ReadState before = read_state_;
  const std::size_t offset = content().size();
  append_decoded(code);
  Reading next = advanced(reading, code, offset);
  const bool alive = is_alive(next);
  read_state_ = before;
  return alive;
}

bool Machine::admits_pending(const Reading& reading, regex::Range codes) {
  Reading narrowed = reading;
  narrow_literals(narrowed, codes, content().size());
  if (offers_any(narrowed)) return true;
  const Strings& strings = reading.at->strings;
  if (reading.state == automaton::dead || read_state_.length >= strings.window.max) return false;
  const automaton::Window window = strings.window.after(read_state_.length + 1);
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

void Machine::measure_room() {
  std::size_t room = UINT32_MAX;
  for (const Reading& reading : readings()) {
    const Strings& strings = reading.at->strings;
    const std::size_t left = strings.window.max - read_state_.length;
    const bool is_free = reading.first == reading.last && reading.state != automaton::dead &&
                         strings.automaton->is_free(reading.state);
    // The last character may have to avoid a repeat.
    room = is_free && left > 0 ? std::min(room, left - 1) : 0;
    if (room == 0) break;
  }
  read_state_.room = static_cast<std::uint32_t>(room);
}

/// `codes` could not follow the characters that `cursor_.length` counts.
bool Machine::refuse_string(const Reading& blamed, regex::Range codes) {
  for (const Reading& reading : readings()) {
    const Strings& strings = reading.at->strings;
    if (reading.state == automaton::dead || strings.window.max == automaton::unlimited) continue;
    const bool is_full = read_state_.length >= strings.window.max;
    for (const automaton::Edge& edge : strings.automaton->edges(reading.state)) {
      if (edge.first > codes.last || edge.last < codes.first) continue;
      const std::size_t left = is_full ? 0 : strings.window.max - read_state_.length - 1;
      if (is_full || !strings.automaton->can_finish(edge.target, {0, left}))
        return refuse(Why::too_long, reading.at);
    }
  }
  return refuse(read_state_.phase == Phase::key ? Why::key : Why::string, blamed.at);
}

bool Machine::end_string() {
  survivors_.clear();
  for (const Reading& reading : readings()) {
    const bool is_literal = whole_literal(reading, content()).has_value();
    const bool is_open = reading.at->strings.automaton != nullptr;
    if (is_open ? !is_literal && label_at_end(reading, read_state_.length) != 0 : is_literal)
      survivors_.push_back(reading.at);
  }
  if (survivors_.empty()) return refuse_closing(Why::string);
  return end_value(read_state_.offset, frame(), true);
}

void Machine::add_member_thread(const Reading& reading, std::optional<std::uint32_t> literal,
                                automaton::Label label) {
  Thread thread = threads_[reading.context];
  Alternative& object = *thread.at;
  if (literal) {
    const Member& member = object.members.known[*literal];
    thread.child = &grammar_->member_shape(object, *literal);
    if (manner_.schema_order) thread.progress = member.order + 1;
    if (member.required) {
      --thread.missing;
      if (thread.owed < vast) thread.owed -= grammar_->member_cost(object, *literal);
    }
  } else {
    thread.child = object.members.others[label - 1];
    if (manner_.schema_order) thread.progress = UINT32_MAX;
  }
  threads_.push(read_state_.threads, thread);
}

bool Machine::end_key() {
  const std::uint32_t hash = hash_text(content());
  if (seen_.contains(owner(true), content(), hash)) return refuse(Why::duplicate_key);
  Frame next = frame();
  next.first_thread = read_state_.threads;
  for (const Reading& reading : readings()) {
    const std::optional<std::uint32_t> literal = whole_literal(reading, content());
    const automaton::Label label = label_at_end(reading, read_state_.length);
    if (literal ? offers(reading, *literal) : label != 0)
      add_member_thread(reading, literal, label);
  }
  if (read_state_.threads == next.first_thread) return refuse_closing(Why::key);
  next.last_seen = seen_.add(owner(true), content(), hash, next.last_seen);
  read_state_.seen = seen_.size();
  begin_member(next);
  return true;
}

void Machine::begin_member(Frame object) {
  object.last_thread = read_state_.threads;
  ++object.count;
  frames_.push(read_state_.frames, object);
  read_state_.phase = Phase::colon;
  read_state_.first_reading = read_state_.readings;
  read_state_.room = 0;
}

bool Machine::assume_closed(std::size_t reading, automaton::Label label) {
  const Reading assumed = readings()[reading];
  text_.push(read_state_.text, '"');
  read_state_.blind_end = read_state_.text;
  read_state_.lexer = {};
  if (read_state_.phase == Phase::string) {
    survivors_.assign(1, assumed.at);
    return end_value(read_state_.offset, frame(), true);
  }
  Frame next = frame();
  next.first_thread = read_state_.threads;
  next.blind = true;
  add_member_thread(assumed, std::nullopt, label);
  begin_member(next);
  return true;
}

}  // namespace holdform::matcher
