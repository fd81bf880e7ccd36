#include "matcher/pieces.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "matcher/spelling.hpp"
#include "text/utf8.hpp"

namespace holdform::matcher {
namespace {

/// All that can go on with an unfinished character, in the order to try.
std::string_view pending_bytes(const Machine& machine) {
  static constexpr auto continuations = [] {
    std::array<char, 64> bytes{};
    for (std::size_t index = 0; index < bytes.size(); ++index)
      bytes[index] = static_cast<char>(0xBF - index);
    return bytes;
  }();
  if (static_cast<std::uint8_t>(machine.text().back()) < 0x80) return R"(n"\/tr2345670189abcdefu)";
  return {continuations.data(), continuations.size()};
}

/// The next pieces that are worth a try, cheapest first.
class Options {
 public:
  Options(Machine& machine, std::size_t wanted, std::size_t max_bytes)
      : machine_(machine), wanted_(wanted), max_bytes_(max_bytes) {}

  [[nodiscard]] NextPiece find() {
    const ReadState& read_state = machine_.read_state();
    const Manner& manner = machine_.manner();
    switch (read_state.phase) {
      case Phase::opening: add(0, manner.thinking_start.substr(read_state.length)); break;
      case Phase::thinking: add(0, manner.thinking_end.substr(read_state.length)); break;
      case Phase::preamble:
      case Phase::value: add_values(); break;
      case Phase::first_item: add_first_items(); break;
      case Phase::first_key: add_close_or("\""); break;
      case Phase::after_value: add_close_or(","); break;
      case Phase::next_key: add(0, "\""); break;
      case Phase::colon: add(0, ":"); break;
      case Phase::word:
        add(0,
            std::string(word_of(machine_.readings().front().at->kind).substr(read_state.length)));
        break;
      case Phase::number: add_numbers(); break;
      default: read_state.lexer.is_pending() ? add_pending() : add_strings();
    }
    if (wanted_ >= pieces_.size()) return {std::nullopt, is_partial_};
    return {std::move(pieces_[wanted_].text), is_partial_};
  }

 private:
  struct Piece {
    std::uint64_t rank;
    std::string text;
  };

  [[nodiscard]] bool is_worth(std::uint64_t rank) const {
    return pieces_.size() <= wanted_ || rank < pieces_.back().rank;
  }
  bool is_too_long(std::size_t bytes) {
    is_partial_ |= bytes > max_bytes_;
    return bytes > max_bytes_;
  }
  /// Keeps the best few. Of two with one rank, the earlier wins.
  void add(std::uint64_t rank, std::string text) {
    if (!is_worth(rank)) return;
    pieces_.insert(std::ranges::upper_bound(pieces_, rank, {}, &Piece::rank),
                   {rank, std::move(text)});
    if (pieces_.size() > wanted_ + 1) pieces_.pop_back();
  }
  /// A case whose checks are all enforced goes before one that only seems cheaper.
  static std::uint64_t rank_of(const Alternative& at, std::size_t bytes, std::uint32_t order = 0) {
    constexpr std::size_t doubt = 4;
    return std::uint64_t{capped_cost(bytes + (at.deferred.empty() ? 0 : doubt))} << 32 | order;
  }

  void add_close_or(const char* more) {
    std::uint64_t close = UINT64_MAX;
    std::uint64_t go_on = UINT64_MAX;
    for (const Thread& thread : machine_.threads(machine_.frame())) {
      if (machine_.can_close(thread)) close = std::min(close, rank_of(*thread.at, thread.outer));
      go_on = std::min(go_on, rank_of(*thread.at, machine_.cost_after(thread)));
    }
    if (close != UINT64_MAX) add(close, machine_.frame().of == Frame::Of::array ? "]" : "}");
    if (more != nullptr) add(go_on, more);
  }

  void add_first_items() {
    add_close_or(nullptr);
    const ReadState before = machine_.read_state();
    if (machine_.begin_item()) add_values();
    machine_.restore(before);
  }

  void add_values() {
    for (const Thread& thread : machine_.threads(machine_.frame())) {
      const Cost outer = machine_.cost_after(thread);
      for (const Alternative* const each : thread.child->alternatives) {
        const std::uint64_t rank = rank_of(*each, plus(outer, each->cost));
        if (!is_worth(rank) || is_too_long(each->min_count)) continue;
        if (each->kind == Kind::number) {
          add_numbers_of(*each, "", outer);
        } else if (each->kind <= Kind::no) {
          add(rank, std::string(word_of(each->kind)));
        } else {
          add(rank, each->kind == Kind::string ? "\"" : (each->kind == Kind::array ? "[" : "{"));
        }
      }
    }
  }

  void add_numbers_of(const Alternative& number, std::string_view start, Cost outer) {
    for (std::size_t skip = 0; skip <= wanted_; ++skip) {
      const std::optional<std::string> whole = machine_.number_ending(number, start, skip);
      if (!whole) return;
      add(rank_of(number, outer + whole->size() - start.size()), whole->substr(start.size()));
    }
  }

  void add_numbers() {
    const std::string_view start = machine_.text().substr(machine_.read_state().offset);
    for (const Reading& reading : machine_.readings())
      add_numbers_of(*reading.at, start, reading.context);
  }

  void add_pending() {
    const ReadState before = machine_.read_state();
    for (const char byte : pending_bytes(machine_)) {
      if (is_worth(0) && machine_.step(static_cast<std::uint8_t>(byte)))
        add(0, std::string(1, byte));
      machine_.restore(before);
    }
  }

  void add_strings() {
    for (std::size_t index = 0; index < machine_.readings().size(); ++index) {
      const Reading reading = machine_.readings()[index];
      const bool is_key = reading.at->kind == Kind::object;
      const Cost outer =
          is_key ? machine_.cost_after(machine_.thread_at(reading.context)) : reading.context;
      for (std::uint32_t literal = reading.first; literal < reading.last; ++literal)
        add_literal(reading, literal, outer);
      if (reading.state != automaton::dead) add_endings(reading, outer);
    }
  }

  void add_literal(const Reading& reading, std::uint32_t literal, std::size_t bytes) {
    Alternative& at = *reading.at;
    const Member* const member = at.kind == Kind::object ? &at.members.known[literal] : nullptr;
    const std::uint32_t order = member != nullptr ? member->order : 0;
    if (!is_worth(rank_of(at, bytes, order)) || !machine_.offers(reading, literal)) return;
    const std::string_view rest = at.strings.literals[literal].substr(machine_.content().size());
    // A required member is in the cost already.
    if (member == nullptr || !member->required) bytes += spelled_size(rest);
    if (member != nullptr && !member->required) bytes += member->value_set->cost + member_marks;
    const std::uint64_t rank = rank_of(at, bytes, order);
    if (is_worth(rank)) add(rank, spelled(rest) + '"');
  }

  void add_endings(const Reading& reading, std::size_t bytes) {
    const Alternative& at = *reading.at;
    if (is_too_long(at.strings.window.after(machine_.read_state().length).min)) return;
    for (std::size_t skip = 0; skip <= wanted_ && is_worth(rank_of(at, bytes)); ++skip) {
      const std::optional<std::string> rest = machine_.ending(reading, skip);
      if (!rest) return;
      std::size_t total = bytes + spelled_size(*rest);
      if (at.kind == Kind::object) {
        automaton::State state = reading.state;
        for (std::size_t offset = 0; offset < rest->size();)
          state = at.strings.automaton->next(state, text::next_code_point(*rest, offset));
        total += at.members.others[at.strings.automaton->label(state) - 1]->cost + member_marks;
      }
      add(rank_of(at, total, UINT32_MAX), spelled(*rest) + '"');
    }
  }

  Machine& machine_;
  std::size_t wanted_;
  std::size_t max_bytes_;
  std::vector<Piece> pieces_;
  bool is_partial_ = false;
};

}  // namespace

NextPiece next_piece(Machine& machine, std::size_t place, std::size_t max_bytes) {
  return Options(machine, place, max_bytes).find();
}

std::size_t finish_character(Machine& machine) {
  std::size_t count = 0;
  for (bool moved = true; moved && machine.read_state().lexer.is_pending(); ++count) {
    const ReadState before = machine.read_state();
    moved = std::ranges::any_of(pending_bytes(machine), [&](char byte) {
      machine.restore(before);
      return machine.step(static_cast<std::uint8_t>(byte));
    });
    if (!moved) machine.restore(before);
  }
  return count;
}

}  // namespace holdform::matcher
