// The subset construction, extended to look-arounds.
//
// A thread is an instruction and a condition on the rest of the string. A condition is a list of
// assertions, each of which says that a set of threads will match, or that it will not. Passing a
// look-ahead adds an assertion, and each character moves the assertions on together with their
// thread. Look-behinds are further sets, which tell the threads their context.
//
// In ^(?=.*[0-9])[a-z0-9]+$, the thread at [a-z0-9] starts with the assertion that .*[0-9] will
// match. A letter leaves that assertion open. A digit makes it sure, and it is dropped. A state
// accepts if one of its threads has reached the end of the pattern, and all that thread's
// assertions hold when the string ends there.
//
// Sets and conditions are interned, so equal ones have equal numbers and a state is a short list of
// numbers.
#include <algorithm>

#include "automaton/interner.hpp"
#include "automaton/program.hpp"

namespace holdform::automaton {
namespace {

using Set = Interner::Id;
constexpr Set no_match = 0;
constexpr Set sure_match = 1;

using Condition = Interner::Id;
constexpr Condition always = 0;
constexpr Condition never = UINT32_MAX;

/// Twice a set, and one more if it must not match. A settled set is never claimed.
using Assertion = std::uint64_t;
constexpr Assertion string_ends = 0;

using Thread = std::uint64_t;

constexpr Thread thread_of(std::uint32_t instruction, Condition condition) {
  return Thread{instruction} << 32 | condition;
}
constexpr std::uint32_t instruction_of(Thread thread) {
  return static_cast<std::uint32_t>(thread >> 32);
}
constexpr Condition condition_of(Thread thread) {
  return static_cast<Condition>(thread);
}

/// Interns the distinct words from `base` on, and takes them off the stack.
Interner::Id pop_distinct(std::vector<std::uint64_t>& stack, std::size_t base, Interner& interner) {
  const auto begin = stack.begin() + static_cast<std::ptrdiff_t>(base);
  std::sort(begin, stack.end());
  const Interner::Id id = interner.intern({begin, std::unique(begin, stack.end())});
  stack.resize(base);
  return id;
}

/// Calls nest as look-aheads do, and each uses the top of the shared stacks.
class Threads {
 public:
  Threads(const Program& program, Effort& effort)
      : program_(program),
        effort_(effort),
        latest_visit_(program.instructions.size()),
        opened_(program.instructions.size()) {
    const Thread accepted = thread_of(Program::accept, always);
    sets_.intern({});
    sets_.intern({&accepted, 1});
    conditions_.intern({});
  }

  /// What follows concerns a new position, which is reached by reading `symbol`.
  void move(std::size_t symbol, std::uint32_t context) {
    ++position_;
    symbol_ = symbol;
    context_ = context;
    visits_.clear();
  }

  Set open(std::uint32_t instruction) {
    if (opened_[instruction].stamp != position_) {
      pending_.push_back(thread_of(instruction, always));
      opened_[instruction] = {position_, settle(pending_.size() - 1)};
    }
    return opened_[instruction].value;
  }

  Set step(Set set) {
    const std::size_t base = pending_.size();
    const std::size_t size = sets_[set].size();
    effort_.spend(1 + size / 2);
    for (std::size_t index = 0; index < size; ++index) {
      const Thread thread = sets_[set][index];
      const Instruction& instruction = program_.instructions[instruction_of(thread)];
      if (!reads_symbol(instruction)) continue;
      const Condition condition = step_condition(condition_of(thread));
      if (condition != never) pending_.push_back(thread_of(instruction.next, condition));
    }
    return pending_.size() == base ? no_match : settle(base);
  }

  [[nodiscard]] bool has_arrived(Set set) const {
    return set != no_match && instruction_of(sets_[set].front()) == Program::arrive;
  }

  bool matches_at_end(Set set) {
    const auto is_true = [this](Assertion assertion) {
      return assertion == string_ends ||
             matches_at_end(static_cast<Set>(assertion / 2)) == (assertion % 2 == 0);
    };
    for (const Thread thread : sets_[set]) {
      if (instruction_of(thread) != Program::accept) break;
      const Interner::Words assertions = conditions_[condition_of(thread)];
      effort_.spend(assertions.size());
      if (std::all_of(assertions.begin(), assertions.end(), is_true)) return true;
    }
    return false;
  }

 private:
  static constexpr std::uint32_t no_visit = UINT32_MAX;

  struct Memo {
    std::uint32_t stamp = 0;
    std::uint32_t value = 0;
  };
  struct Visit {
    Condition condition;
    std::uint32_t earlier;
  };

  [[nodiscard]] bool reads_symbol(const Instruction& instruction) const {
    if (instruction.op != Op::consume) return instruction.op == Op::accept;
    return program_.membership[instruction.operand * program_.alphabet.size + symbol_] != 0;
  }

  Condition step_condition(Condition condition) {
    if (condition == always) return always;
    if (conditions_[condition].front() == string_ends) return never;
    stepped_.resize(conditions_.size());
    if (stepped_[condition].stamp != position_) {
      const Condition result = step_assertions(condition);
      stepped_[condition] = {position_, result};
    }
    return stepped_[condition].value;
  }

  Condition step_assertions(Condition condition) {
    const std::size_t base = assertions_.size();
    for (std::size_t index = 0; index < conditions_[condition].size(); ++index) {
      const Assertion assertion = conditions_[condition][index];
      const Set set = step(static_cast<Set>(assertion / 2));
      if (set > sure_match) {
        assertions_.push_back(Assertion{set} * 2 + assertion % 2);
      } else if ((set == sure_match) != (assertion % 2 == 0)) {
        assertions_.resize(base);
        return never;
      }
    }
    return pop_distinct(assertions_, base, conditions_);
  }

  Condition with_assertion(Condition condition, Assertion assertion) {
    const std::size_t base = assertions_.size();
    const Interner::Words assertions = conditions_[condition];
    effort_.spend(1 + assertions.size());
    assertions_.insert(assertions_.end(), assertions.begin(), assertions.end());
    assertions_.push_back(assertion);
    return pop_distinct(assertions_, base, conditions_);
  }

  Condition after_look_ahead(Condition condition, const Instruction& instruction) {
    const Set set = open(instruction.operand);
    if (set > sure_match)
      return with_assertion(condition, Assertion{set} * 2 + (instruction.negated ? 1 : 0));
    return (set == sure_match) != instruction.negated ? condition : never;
  }

  /// A visit without a condition makes later ones needless.
  bool is_first_visit(Thread thread, std::uint32_t round) {
    Memo& latest = latest_visit_[instruction_of(thread)];
    const std::uint32_t earlier = latest.stamp == round ? latest.value : no_visit;
    for (std::uint32_t visit = earlier; visit != no_visit; visit = visits_[visit].earlier) {
      effort_.spend(1);
      const Condition condition = visits_[visit].condition;
      if (condition == always || condition == condition_of(thread)) return false;
    }
    latest = {round, static_cast<std::uint32_t>(visits_.size())};
    visits_.push_back({condition_of(thread), earlier});
    return true;
  }

  /// The threads that the pending ones, from `base` on, reach without reading a character.
  Set settle(std::size_t base) {
    const std::uint32_t round = ++rounds_;
    const std::size_t first_found = found_.size();
    while (pending_.size() > base) {
      const Thread thread = pending_.back();
      pending_.pop_back();
      effort_.spend(2);
      if (thread == thread_of(Program::accept, always)) {
        pending_.resize(base);
        found_.resize(first_found);
        return sure_match;
      }
      if (is_first_visit(thread, round)) follow(thread);
    }
    return pop_distinct(found_, first_found, sets_);
  }

  void follow(Thread thread) {
    const Instruction& instruction = program_.instructions[instruction_of(thread)];
    Condition condition = condition_of(thread);
    switch (instruction.op) {
      case Op::fork: pending_.push_back(thread_of(instruction.operand, condition)); break;
      case Op::ahead: condition = after_look_ahead(condition, instruction); break;
      case Op::text_end: condition = with_assertion(condition, string_ends); break;
      case Op::behind:
        if (((context_ & instruction.operand) != 0) == instruction.negated) return;
        break;
      default: return found_.push_back(thread);
    }
    if (condition != never) pending_.push_back(thread_of(instruction.next, condition));
  }

  const Program& program_;
  Effort& effort_;
  Interner sets_;
  Interner conditions_;
  std::vector<Thread> pending_;
  std::vector<Thread> found_;
  std::vector<Assertion> assertions_;
  std::vector<Visit> visits_;
  std::vector<Memo> latest_visit_;
  std::vector<Memo> opened_;
  std::vector<Memo> stepped_;
  std::size_t symbol_ = 0;
  std::uint32_t context_ = 0;
  std::uint32_t position_ = 0;
  std::uint32_t rounds_ = 0;
};

}  // namespace

Table determinise(const Program& program, Effort& effort) {
  constexpr std::size_t steps_per_state = 16;
  const std::size_t behinds = program.look_behinds.size();
  Threads threads(program, effort);
  // A state lists the sets of the look-behinds, and then the pattern's own.
  Interner states;
  std::vector<std::uint64_t> to(behinds + 1);
  const State failed = states.intern(to);
  const auto reach = [&](std::size_t symbol, std::uint32_t context, const auto& set_at) {
    threads.move(symbol, context);
    for (std::size_t index = 0; index < behinds; ++index) {
      const Set set = set_at(index);
      if (threads.has_arrived(set)) context |= Program::at_start << (index + 1);
      to[index] = set;
    }
    threads.move(symbol, context);
    to.back() = set_at(behinds);
    if (to.back() == sure_match) std::fill_n(to.begin(), behinds, no_match);
    return to.back() == no_match ? failed : states.intern(to);
  };

  Table table{.alphabet = program.alphabet};
  table.start = reach(0, Program::at_start, [&](std::size_t index) {
    return threads.open(index < behinds ? program.look_behinds[index] : program.start);
  });
  for (State state = 0; state < states.size(); ++state) {
    effort.spend(steps_per_state);
    table.labels.push_back(threads.matches_at_end(static_cast<Set>(states[state].back())) ? 1 : 0);
    for (std::size_t symbol = 0; symbol < program.alphabet.size; ++symbol) {
      table.targets.push_back(reach(symbol, 0, [&](std::size_t index) {
        return threads.step(static_cast<Set>(states[state][index]));
      }));
    }
  }
  return table;
}

}  // namespace holdform::automaton
