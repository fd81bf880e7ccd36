// A completion is written piece by piece through the machine itself, so it is valid by
// construction. Each piece is the cheapest that fits; where a deferred check or a repeat refuses
// it, the search tries the next, and goes back if it must.
#include "matcher/completion.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "matcher/pieces.hpp"

namespace holdform::matcher {
namespace {

constexpr std::size_t max_setbacks = 400;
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
  for (std::size_t setbacks = 0;
       !is_found && !is_exhausted && setbacks < max_setbacks && text.size() <= max_bytes;) {
    const ReadState before = machine.read_state();
    const NextPiece next = option < max_options ? next_piece(machine, option, max_bytes)
                                                : NextPiece{.is_partial = true};
    is_partial |= next.is_partial;
    if (next.text && (next.text->empty() ? machine.end_number() : machine.feed(*next.text))) {
      choices.push_back({before, text.size(), std::exchange(option, 0)});
      text += *next.text;
      is_found = is_goal();
      continue;
    }
    ++setbacks;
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

/// Of the outermost array that `may_be_cornered` looks for; 0 if there is none.
std::size_t cornering_depth(const Machine& machine) {
  const auto has_bounded_items = [](const Thread& thread) {
    return std::ranges::any_of(thread.child->alternatives, is_bounded_container);
  };
  std::size_t depth = 0;
  for (const Frame* open = &machine.frame(); open->parent != none;
       open = &machine.frame_at(open->parent)) {
    if (open->all_unique && open->last_seen != none &&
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

bool may_be_cornered(const Machine& machine) {
  return cornering_depth(machine) > 0;
}

bool is_cornered(Machine& machine) {
  constexpr std::size_t max_item_bytes = 4096;
  const std::size_t depth = cornering_depth(machine);
  const auto has_ended = [&] {
    return machine.frame().depth == depth && machine.read_state().phase == Phase::after_value;
  };
  return depth > 0 && search_for(has_ended, machine, max_item_bytes, Checks::not_deferred).end ==
                          Search::End::tried_all;
}

}  // namespace holdform::matcher
