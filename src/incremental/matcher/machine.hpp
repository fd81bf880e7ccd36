// Reads JSON byte by byte against a schema, and refuses a byte as soon as no valid value can follow
// from it. This is the place to start reading the module, which has three stages:
//
//   1. The Expander (expander.hpp) removes the logic from the subschemas that apply to one place,
//      and leaves a list of Forms (form.hpp), any one of which a value may fit.
//   2. The Grammar (grammar.hpp) splits those into Alternatives of one JSON type each, and drops
//   the
//      ones that have no value.
//   3. The Machine follows all the Alternatives that the text so far allows, side by side.
//
// JSON's syntax is the same whichever alternative holds, so one lexer and one stack are enough, and
// nothing is read twice to try another branch. Each open array or object has a Frame, with a Thread
// for each alternative that it may still be. The open scalar or key has a Reading for each. A byte
// drops the threads or readings that cannot take it, and is refused if none is left.
//
// Take an `anyOf` of two objects. One requires "kind" to be "cat", and requires "lives". The other
// requires "kind" to be "cow".
//
//   {         opens a frame with two threads, one for each object.
//   "kind":   is a key of both. Each thread now names, as its `child`, what it wants of the value.
//   "c        has two readings, one from each child.
//   a         leaves only the reading of "cat".
//   t"        ends the value. The thread whose child it did not fit is dropped.
//   }         is refused, since the one thread that is left still lacks "lives".
//
// A value's alternatives do not point back to the threads that asked for them. When the value ends,
// a thread is kept if any alternative of its child is left. Threads that want the same child thus
// share its alternatives, and nested unions do not multiply.
//
// The machine never enters an alternative that has no value, so a text that it takes can be
// finished, with two main exceptions. A check that cannot be made byte by byte is deferred to the
// evaluator, which runs when the value closes (close_check.hpp). And an item of a unique array may
// turn out to be a repeat only at its end, which `must_repeat` (completion.hpp) looks ahead for.
//
// Some text is taken on trust: `skip_value` and `assume_closed` end a value without its bytes. A
// later step that would have needed those bytes passes, and sets ReadState::unsure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/lexical.hpp"
#include "matcher/byte_set.hpp"
#include "matcher/close_check.hpp"
#include "matcher/read_state.hpp"

namespace holdform::matcher {

/// What generation asks beyond validity.
struct Style {
  bool schema_order = false;
  /// White space in a row, and how much more for each open bracket.
  std::uint32_t max_spaces = UINT32_MAX;
  std::uint32_t spaces_per_level = 0;
  /// `preamble`, `thinking` or `value`.
  Phase start = Phase::value;
  std::string thinking_start;
  std::string thinking_end;
};

/// Why the last byte was refused.
struct Refusal {
  enum class Why : std::uint8_t {
    syntax,
    limit,
    type,
    string,
    too_long,
    number,
    key,
    duplicate_key,
    too_few,
    too_many,
    duplicate_item,
    deferred,
  };

  Why why = Why::syntax;
  const Alternative* alternative = nullptr;
  /// Whether the byte was a string's closing quote.
  bool is_closing = false;
};

/// The grammar's mutex must be held around all use.
class Machine {
 public:
  Machine(std::shared_ptr<Grammar> grammar, Style style);

  /// Takes one byte, or refuses it. After a refusal, only `fault`, `refusal` and `restore` may be
  /// called. Plain text in a string that has no pattern is common, so it is handled here without a
  /// look at any reading.
  [[nodiscard]] bool step(std::uint8_t byte) {
    if (state_.free_run > 0 && state_.phase != Phase::number && StringLexer::is_plain(byte) &&
        !state_.lexer.is_pending()) {
      --state_.free_run;
      ++state_.length;
      decoded_.push(state_.decoded, static_cast<char>(byte));
      text_.push(state_.text, static_cast<char>(byte));
      return true;
    }
    return take(byte);
  }
  /// Gives false at the first byte that is refused.
  [[nodiscard]] bool feed(std::string_view bytes);

  [[nodiscard]] const ReadState& read_state() const { return state_; }
  /// Goes back to an earlier point of the present text.
  void restore(const ReadState& read_state) {
    state_ = read_state;
    if (repeat_table_.size() != read_state.entries) repeat_table_.shrink(read_state.entries);
  }
  /// Frees what only earlier ReadStates need. They must not be restored afterwards.
  void compact();

  [[nodiscard]] Grammar& grammar() const { return *grammar_; }
  [[nodiscard]] const Style& style() const { return style_; }
  /// While off, deferred checks pass.
  void set_checking(bool is_on) { is_checking_ = is_on; }
  [[nodiscard]] bool is_complete();
  [[nodiscard]] std::string_view text() const { return {text_.data(), state_.text}; }
  [[nodiscard]] const Refusal& refusal() const { return refusal_; }

  // machine_faults.cpp
  /// The JSON Pointer of the value that is open or due.
  [[nodiscard]] std::string pointer() const;
  /// Describes the last refusal. The caller fills in the offset.
  [[nodiscard]] MatchFault fault();

  // For masks and completions, which look ahead.
  [[nodiscard]] const Frame& frame() const { return frames_[state_.frames - 1]; }
  [[nodiscard]] const Frame& frame_at(std::uint32_t index) const { return frames_[index]; }
  [[nodiscard]] std::span<const Thread> threads(const Frame& of) const {
    return {threads_.data() + of.first_thread, of.last_thread - of.first_thread};
  }
  [[nodiscard]] const Thread& thread_at(std::uint32_t index) const { return threads_[index]; }
  [[nodiscard]] std::span<const Reading> readings() const {
    return {readings_.data() + state_.first_reading, state_.readings - state_.first_reading};
  }
  [[nodiscard]] const RepeatTable& repeat_table() const { return repeat_table_; }
  [[nodiscard]] bool is_in_string() const {
    return state_.phase == Phase::key || state_.phase == Phase::string;
  }
  /// Of the open string, unescaped.
  [[nodiscard]] std::string_view content() const {
    return {decoded_.data() + state_.content, state_.decoded - state_.content};
  }

  // machine.cpp
  /// Bytes that `step` may take. It takes no others.
  [[nodiscard]] ByteSet next_bytes() const;
  /// Takes the value that is due, or the rest of the open scalar, on trust.
  [[nodiscard]] bool skip_value();

  // machine_strings.cpp
  /// Closes the open string as if it had gone on to one that only this reading's automaton takes.
  [[nodiscard]] bool assume_closed(std::size_t reading, automaton::Label label);
  /// The bytes with which the open string may go on towards a literal.
  [[nodiscard]] ByteSet literal_bytes() const;
  /// Whether some literal begins with the open string's whole characters.
  [[nodiscard]] bool is_on_literal() const;
  /// Whether the open string must differ from the entries of its frame in `repeat_table()`.
  [[nodiscard]] bool avoids_repeats() const;
  [[nodiscard]] bool is_content_repeat() const { return has_earlier(true, content()); }
  /// Whether the literal may be the open string.
  [[nodiscard]] bool offers(const Reading& reading, std::uint32_t literal);
  /// The rest of a string that the reading's automaton takes. It passes over `skip` of them.
  [[nodiscard]] std::optional<std::string> ending(const Reading& reading, std::size_t skip = 0);

  // machine_scalars.cpp
  /// The open number has no more digits.
  [[nodiscard]] bool end_number();
  /// A whole number of the alternative that begins with `start` and is no repeat. The first `skip`
  /// of them are passed over.
  [[nodiscard]] std::optional<std::string> number_ending(const Alternative& number,
                                                         std::string_view start,
                                                         std::size_t skip = 0) const;

  // machine.cpp, for containers
  [[nodiscard]] bool can_close(const Thread& thread) const;
  /// The cost of finishing the thread's container and all that encloses it, without the child that
  /// is open or due.
  [[nodiscard]] Cost cost_after(const Thread& thread) const;
  /// Starts the first item of an array that was just opened.
  [[nodiscard]] bool begin_item();

 private:
  using Why = Refusal::Why;

  bool refuse(Why why, const Alternative* alternative = nullptr) {
    refusal_ = {why, alternative};
    return false;
  }
  bool refuse_closing(Why why) {
    refusal_ = {why, readings().front().alternative, true};
    return false;
  }
  [[nodiscard]] bool generates() const { return surrogates_ == Surrogates::paired; }
  [[nodiscard]] RepeatTable::Owner owner(bool of_strings) const {
    return {frame().offset, of_strings};
  }
  [[nodiscard]] bool has_earlier(bool of_strings, std::string_view text) const {
    return frame().last_entry != none &&
           repeat_table_.contains(owner(of_strings), text, hash_text(text));
  }

  // machine.cpp
  bool take(std::uint8_t byte);
  bool take_punctuation(std::uint8_t byte);
  [[nodiscard]] std::uint32_t max_spaces() const;
  bool take_thought(std::uint8_t byte);
  bool begin_value(std::uint8_t byte);
  /// Lists in `candidates_` the alternatives of this kind that the value that is due may be.
  void find_candidates(Kind kind);
  /// The value from `offset` on has ended, as any of `ended_as_`. Drops the threads of `around`,
  /// its container, that wanted none of those.
  bool end_value(std::uint32_t offset, const Frame& around, bool is_string);
  bool run_deferred_checks(std::uint32_t offset, const Frame& around);
  /// Adds the item that has just ended to the RepeatTable, unless it is there already.
  bool record_item(std::uint32_t offset, bool is_string, Frame& array, bool& is_repeat);

  // machine_strings.cpp
  bool begin_string();
  bool take_in_string(std::uint8_t byte);
  bool keep_readings_with_escapes();
  bool take_character(char32_t code);
  [[nodiscard]] Reading advanced(Reading reading, char32_t code, std::size_t offset) const;
  /// Whether the reading can go on with one of `codes`, which an unfinished character may become.
  bool admits_pending(const Reading& reading, regex::Range codes);
  bool admits_character(const Reading& reading, char32_t code);
  void append_decoded(char32_t code);
  /// Sets ReadState::free_run for the open string.
  void measure_free_run();
  bool refuse_string(const Reading& reported, regex::Range codes);
  bool end_string();
  bool end_key();
  void begin_member(Frame object);
  void add_member_thread(const Reading& reading, std::optional<std::uint32_t> literal,
                         automaton::Label label);
  /// Tells whether the reading can still end, by its automaton or as a literal. If the automaton
  /// cannot, its state is set to `dead`.
  bool is_alive(Reading& reading);
  bool offers_any(const Reading& reading);
  [[nodiscard]] bool may_run_out(const Reading& reading) const;

  // machine_scalars.cpp
  bool begin_word(Kind kind);
  bool take_in_word(std::uint8_t byte);
  bool begin_number(std::uint8_t byte);
  bool take_in_number(std::uint8_t byte);
  /// Keeps the readings whose set has a number that begins with the text so far.
  bool narrow_numbers();

  // machine.cpp, for containers
  bool open_container(Kind kind);
  bool close_container();
  void add_item_thread(Thread thread, ValueSet& value_set, std::uint32_t count);
  /// Whether the unique array can have one more item that differs from all so far. Any array or
  /// object is assumed to.
  bool has_fresh_item();
  /// Sets up the readings of a key that may follow.
  bool expect_key();
  [[nodiscard]] bool offers_member(const Thread& thread, std::uint32_t index);
  [[nodiscard]] bool has_room_for_optional(const Thread& thread) const;

  // machine_faults.cpp
  void explain_count(MatchFault& fault);
  void explain_key(MatchFault& fault);
  /// Whether the refused string was on its way to `literal`, which its container has already.
  [[nodiscard]] bool is_repeating(std::string_view literal) const;

  struct Candidate {
    Alternative* alternative;
    Cost outer_cost;
  };
  /// A mark on a ValueSet, which counts only while `stamp` equals `stamp_`. Raising `stamp_` clears
  /// all marks at once.
  struct Visit {
    std::uint64_t stamp = 0;
    Cost outer_cost = 0;
  };
  Visit& visit_of(const ValueSet& value_set);

  ReadState state_;
  Buffer<char> text_;
  Buffer<char> decoded_;
  Buffer<Frame> frames_;
  Buffer<Thread> threads_;
  Buffer<Reading> readings_;
  RepeatTable repeat_table_;

  std::shared_ptr<Grammar> grammar_;
  Style style_;
  Surrogates surrogates_;
  bool is_checking_ = true;
  Refusal refusal_;
  CloseCheck close_check_;
  std::vector<Candidate> candidates_;
  std::vector<const Alternative*> ended_as_;
  std::vector<Visit> visits_;
  std::uint64_t stamp_ = 0;
  std::size_t compact_at_ = 0;
};

inline constexpr std::string_view words[] = {"null", "true", "false"};
[[nodiscard]] inline std::string_view word_of(Kind kind) {
  return words[static_cast<int>(kind)];
}

}  // namespace holdform::matcher
