// A completion is written fragment by fragment through the machine itself, so the machine is sure
// to take it. A fragment is a bracket, a comma, a colon, a quote, a word, or the rest of a string
// or number. The search is depth first, and tries the cheapest fragment first, by the Grammar's
// costs.
//
// For an object that requires an integer "id" of at least 10, the text { is finished by
//
//   "   id"   :   10   (the empty fragment that ends a number)   }
//
// Costs usually lead straight to the end. Where a deferred check or a repeat refuses a fragment,
// the search tries the next, and goes back if there is none. It gives up after a fixed number of
// such failures, so finding no completion proves that there is none only if the end is `tried_all`.
#include "matcher/completion.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "matcher/spelling.hpp"
#include "text/utf8.hpp"

namespace holdform::matcher {
namespace {

struct NextFragment {
  /// Nothing if there are no more. An empty one ends a number.
  std::optional<std::string> text;
  /// Whether some were passed over as too long.
  bool is_partial = false;
};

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

/// The next fragments that are worth a try, cheapest first.
class FragmentFinder {
 public:
  FragmentFinder(Machine& machine, std::size_t wanted, std::size_t max_bytes)
      : machine_(machine), wanted_(wanted), max_bytes_(max_bytes) {}

  [[nodiscard]] NextFragment find() {
    const ReadState& read_state = machine_.read_state();
    const Style& style = machine_.style();
    switch (read_state.phase) {
      case Phase::opening: add(0, style.thinking_start.substr(read_state.length)); break;
      case Phase::thinking: add(0, style.thinking_end.substr(read_state.length)); break;
      case Phase::preamble:
      case Phase::value: add_values(); break;
      case Phase::first_item: add_first_items(); break;
      case Phase::first_key: add_close_or("\""); break;
      case Phase::after_value: add_close_or(","); break;
      case Phase::next_key: add(0, "\""); break;
      case Phase::colon: add(0, ":"); break;
      case Phase::word:
        add(0,
            std::string(
                word_of(machine_.readings().front().alternative->kind).substr(read_state.length)));
        break;
      case Phase::number: add_numbers(); break;
      default: read_state.lexer.is_pending() ? add_pending() : add_strings();
    }
    if (wanted_ >= fragments_.size()) return {std::nullopt, is_partial_};
    return {std::move(fragments_[wanted_].text), is_partial_};
  }

 private:
  struct Fragment {
    std::uint64_t rank;
    std::string text;
  };

  [[nodiscard]] bool is_worth(std::uint64_t rank) const {
    return fragments_.size() <= wanted_ || rank < fragments_.back().rank;
  }
  bool is_too_long(std::size_t bytes) {
    is_partial_ |= bytes > max_bytes_;
    return bytes > max_bytes_;
  }
  /// Keeps the best few. Of two with one rank, the earlier wins.
  void add(std::uint64_t rank, std::string text) {
    if (!is_worth(rank)) return;
    fragments_.insert(std::ranges::upper_bound(fragments_, rank, {}, &Fragment::rank),
                      {rank, std::move(text)});
    if (fragments_.size() > wanted_ + 1) fragments_.pop_back();
  }
  /// An alternative whose checks are all enforced goes before one that only seems cheaper.
  static std::uint64_t rank_of(const Alternative& alternative, std::size_t bytes,
                               std::uint32_t order = 0) {
    constexpr std::size_t deferral_penalty = 4;
    return std::uint64_t{capped_cost(bytes + (alternative.deferred.empty() ? 0 : deferral_penalty))}
               << 32 |
           order;
  }

  void add_close_or(const char* more) {
    std::uint64_t close = UINT64_MAX;
    std::uint64_t go_on = UINT64_MAX;
    for (const Thread& thread : machine_.threads(machine_.frame())) {
      if (machine_.can_close(thread))
        close = std::min(close, rank_of(*thread.alternative, thread.outer_cost));
      go_on = std::min(go_on, rank_of(*thread.alternative, machine_.cost_after(thread)));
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
      const Cost outer_cost = machine_.cost_after(thread);
      for (const Alternative* const each : thread.child->alternatives) {
        const std::uint64_t rank = rank_of(*each, plus(outer_cost, each->cost));
        if (!is_worth(rank) || is_too_long(each->min_count)) continue;
        if (each->kind == Kind::number) {
          add_numbers_of(*each, "", outer_cost);
        } else if (each->kind <= Kind::no) {
          add(rank, std::string(word_of(each->kind)));
        } else {
          add(rank, each->kind == Kind::string ? "\"" : (each->kind == Kind::array ? "[" : "{"));
        }
      }
    }
  }

  void add_numbers_of(const Alternative& number, std::string_view start, Cost outer_cost) {
    for (std::size_t skip = 0; skip <= wanted_; ++skip) {
      const std::optional<std::string> whole = machine_.number_ending(number, start, skip);
      if (!whole) return;
      add(rank_of(number, outer_cost + whole->size() - start.size()), whole->substr(start.size()));
    }
  }

  void add_numbers() {
    const std::string_view start = machine_.text().substr(machine_.read_state().offset);
    for (const Reading& reading : machine_.readings())
      add_numbers_of(*reading.alternative, start, reading.context);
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
      const bool is_key = reading.alternative->kind == Kind::object;
      const Cost outer_cost =
          is_key ? machine_.cost_after(machine_.thread_at(reading.context)) : reading.context;
      for (std::uint32_t literal = reading.first; literal < reading.last; ++literal)
        add_literal(reading, literal, outer_cost);
      if (reading.state != automaton::dead) add_endings(reading, outer_cost);
    }
  }

  void add_literal(const Reading& reading, std::uint32_t literal, std::size_t bytes) {
    Alternative& alternative = *reading.alternative;
    const Member* const member =
        alternative.kind == Kind::object ? &alternative.members.known[literal] : nullptr;
    const std::uint32_t order = member != nullptr ? member->order : 0;
    if (!is_worth(rank_of(alternative, bytes, order)) || !machine_.offers(reading, literal)) return;
    const std::string_view rest =
        alternative.strings.literals[literal].substr(machine_.content().size());
    // A required member is in the cost already.
    if (member == nullptr || !member->required) bytes += spelled_size(rest);
    if (member != nullptr && !member->required) bytes += member->value_set->cost + member_marks;
    const std::uint64_t rank = rank_of(alternative, bytes, order);
    if (is_worth(rank)) add(rank, spelled(rest) + '"');
  }

  void add_endings(const Reading& reading, std::size_t bytes) {
    const Alternative& alternative = *reading.alternative;
    if (is_too_long(alternative.strings.window.after(machine_.read_state().length).min)) return;
    for (std::size_t skip = 0; skip <= wanted_ && is_worth(rank_of(alternative, bytes)); ++skip) {
      const std::optional<std::string> rest = machine_.ending(reading, skip);
      if (!rest) return;
      std::size_t total = bytes + spelled_size(*rest);
      if (alternative.kind == Kind::object) {
        automaton::State state = reading.state;
        for (std::size_t offset = 0; offset < rest->size();)
          state = alternative.strings.automaton->next(state, text::next_code_point(*rest, offset));
        total += alternative.members.others[alternative.strings.automaton->label(state) - 1]->cost +
                 member_marks;
      }
      add(rank_of(alternative, total, UINT32_MAX), spelled(*rest) + '"');
    }
  }

  Machine& machine_;
  std::size_t wanted_;
  std::size_t max_bytes_;
  std::vector<Fragment> fragments_;
  bool is_partial_ = false;
};

/// Of the fragments that are worth a try next, cheapest first, the one at `place`.
NextFragment next_fragment(Machine& machine, std::size_t place, std::size_t max_bytes) {
  return FragmentFinder(machine, place, max_bytes).find();
}

constexpr std::size_t max_failures = 400;
/// At one point, so that a hopeless string does not use up all the tries.
constexpr std::size_t max_options = 24;

template <typename IsGoal>
Search search_for(IsGoal is_goal, Machine& machine, std::size_t max_bytes, Checks checks) {
  struct Choice {
    ReadState read_state;
    std::size_t written;
    std::size_t option;
  };
  const ReadState start = machine.read_state();
  std::string text;
  std::vector<Choice> choices;
  std::size_t option = 0;
  bool is_partial = false;
  bool is_exhausted = false;
  machine.set_checking(checks == Checks::all);
  bool is_found = is_goal();
  for (std::size_t failures = 0;
       !is_found && !is_exhausted && failures < max_failures && text.size() <= max_bytes;) {
    const ReadState before = machine.read_state();
    const NextFragment next = option < max_options ? next_fragment(machine, option, max_bytes)
                                                   : NextFragment{.is_partial = true};
    is_partial |= next.is_partial;
    if (next.text && (next.text->empty() ? machine.end_number() : machine.feed(*next.text))) {
      choices.push_back({before, text.size(), std::exchange(option, 0)});
      text += *next.text;
      is_found = is_goal();
      continue;
    }
    ++failures;
    if (next.text) {
      machine.restore(before);
      ++option;
    } else if (choices.empty()) {
      is_exhausted = true;
    } else {
      machine.restore(choices.back().read_state);
      text.resize(choices.back().written);
      option = choices.back().option + 1;
      choices.pop_back();
    }
  }
  machine.restore(start);
  machine.set_checking(true);
  if (text.size() > max_bytes) return {Search::End::too_long};
  if (is_found) return {Search::End::found, std::move(text)};
  return {is_exhausted && !is_partial ? Search::End::tried_all : Search::End::gave_up};
}

bool is_bounded_container(const Alternative* item) {
  if (item->kind < Kind::array) return false;
  if (item->max_count != SIZE_MAX) return true;
  if (item->kind == Kind::object) return !item->strings.automaton;
  return item->items.unique || item->items.value_sets.back()->cost == impossible;
}

/// Of the outermost array that `may_force_repeat` looks for; 0 if there is none.
std::size_t repeat_risk_depth(const Machine& machine) {
  const auto has_bounded_items = [](const Thread& thread) {
    return std::ranges::any_of(thread.child->alternatives, is_bounded_container);
  };
  std::size_t depth = 0;
  for (const Frame* open = &machine.frame(); open->parent != none;
       open = &machine.frame_at(open->parent)) {
    if (open->all_unique && open->last_entry != none &&
        std::ranges::any_of(machine.threads(*open), has_bounded_items)) {
      depth = open->depth;
    }
  }
  return depth;
}

}  // namespace

Search find_completion(Machine& machine, std::size_t max_bytes, Checks checks) {
  return search_for([&] { return machine.is_complete(); }, machine, max_bytes, checks);
}

bool may_force_repeat(const Machine& machine) {
  return repeat_risk_depth(machine) > 0;
}

bool must_repeat(Machine& machine) {
  constexpr std::size_t max_item_bytes = 4096;
  const std::size_t depth = repeat_risk_depth(machine);
  const auto has_ended = [&] {
    return machine.frame().depth == depth && machine.read_state().phase == Phase::after_value;
  };
  return depth > 0 && search_for(has_ended, machine, max_item_bytes, Checks::not_deferred).end ==
                          Search::End::tried_all;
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
