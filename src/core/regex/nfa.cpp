#include "regex/nfa.hpp"

#include <algorithm>

#include "text/utf8.hpp"

namespace holdform::regex {
namespace {

constexpr std::uint64_t max_size = 1U << 19;

std::uint64_t expanded_size(const Node& node) {
  std::uint64_t size = 1;
  for (const Node& child : node.children) size += expanded_size(child);
  if (node.kind == Kind::repeat)
    size *= std::uint64_t{node.max == unbounded ? node.min : node.max} + 1;
  return std::min(size, max_size);
}

}  // namespace

bool Nfa::fits(const Node& root) {
  return expanded_size(root) < max_size;
}

Nfa::Nfa(const Node& root, Counts counts) : counts_(counts), anchored_(is_anchored(root)) {
  start_ = build(root, add({Op::accept}));
}

std::uint32_t Nfa::add(State state) {
  states_.push_back(state);
  return static_cast<std::uint32_t>(states_.size() - 1);
}

std::uint32_t Nfa::build(const Node& node, std::uint32_t next) {
  switch (node.kind) {
    case Kind::set:
      if (!node.set.is_plain()) symbolic_sets_.try_emplace(&node, node, Jit::never);
      return add({Op::consume, next, 0, &node});
    case Kind::sequence:
    case Kind::capture:
      for (std::size_t index = node.children.size(); index-- > 0;)
        next = build(node.children[index], next);
      return next;
    case Kind::alternation: {
      std::uint32_t entry = build(node.children.front(), next);
      for (std::size_t index = 1; index < node.children.size(); ++index) {
        entry = add({Op::fork, entry, build(node.children[index], next)});
      }
      return entry;
    }
    case Kind::repeat: return build_repeat(node, next);
    case Kind::back_reference: {
      const std::uint32_t loop = add({Op::fork, next});
      const std::uint32_t anything = add({Op::consume, loop});
      states_[loop].other = anything;
      return loop;
    }
    case Kind::text_start: return add({Op::text_start, next});
    case Kind::text_end: return add({Op::text_end, next});
    default: return next;
  }
}

std::uint32_t Nfa::build_repeat(const Node& node, std::uint32_t next) {
  const Node& child = node.children.front();
  const bool loose = counts_ == Counts::loose && node.max > 1;
  std::uint32_t required = loose ? std::min(node.min, 1U) : node.min;
  std::uint32_t entry = next;
  if (loose || node.max == unbounded) {
    const std::uint32_t loop = add({Op::fork, next});
    const std::uint32_t body = build(child, loop);
    states_[loop].other = body;
    if (required == 0) return loop;
    entry = body;
    --required;
  } else {
    for (std::uint32_t count = node.min; count < node.max; ++count)
      entry = add({Op::fork, next, build(child, entry)});
  }
  for (; required > 0; --required) entry = build(child, entry);
  return entry;
}

bool Nfa::consumes(const State& state, char32_t code, std::string_view character,
                   std::int64_t& work) const {
  if (state.set == nullptr) return true;
  if (state.set->set.is_plain()) return contains(state.set->set.ranges, code);
  constexpr std::int64_t steps_per_call = 10;
  work += steps_per_call;
  Budget budget;
  return symbolic_sets_.at(state.set).search(character, budget) == Match::yes;
}

std::vector<char32_t> Nfa::boundaries() const {
  std::vector<const Node*> sets;
  for (const State& state : states_) {
    if (state.set != nullptr) sets.push_back(state.set);
  }
  const auto sort_distinct = [](auto& values) {
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
  };
  sort_distinct(sets);
  std::vector<char32_t> codes{0};
  for (const Node* node : sets) {
    for (const Range range : node->set.ranges)
      codes.insert(codes.end(), {range.first, range.last + 1});
  }
  sort_distinct(codes);
  return codes;
}

Match Nfa::search(std::string_view subject, Budget& budget) const {
  Walk walk(*this);
  std::size_t offset = 0;
  while (offset < subject.size() && !walk.matched() && !walk.is_dead() &&
         walk.work() <= budget.steps) {
    const std::size_t begin = offset;
    const char32_t code = text::next_code_point(subject, offset);
    walk.step(code, subject.substr(begin, offset - begin));
  }
  budget.steps -= walk.work();
  if (budget.steps < 0) return Match::undecided;
  return walk.finish() ? Match::yes : Match::no;
}

Walk::Walk(const Nfa& nfa) : nfa_(nfa), pending_{nfa.start_}, is_visited_(nfa.states_.size()) {
  settle(false);
}

void Walk::step(char32_t code, std::string_view character) {
  for (const std::uint32_t index : states_) {
    const Nfa::State& state = nfa_.states_[index];
    if (state.op == Nfa::Op::consume && nfa_.consumes(state, code, character, work_))
      pending_.push_back(state.next);
  }
  if (!nfa_.anchored_) pending_.push_back(nfa_.start_);
  at_start_ = false;
  settle(false);
}

void Walk::resume(const States& states) {
  states_ = states;
  work_ += static_cast<std::int64_t>(states.size()) + 1;
  at_start_ = false;
  matched_ = false;
}

bool Walk::finish() {
  pending_ = states_;
  settle(true);
  return matched_;
}

bool Walk::expects_more() const {
  return std::any_of(states_.begin(), states_.end(), [this](std::uint32_t index) {
    return nfa_.states_[index].op == Nfa::Op::consume;
  });
}

void Walk::settle(bool at_end) {
  using Op = Nfa::Op;
  states_.clear();
  while (!pending_.empty()) {
    const std::uint32_t index = pending_.back();
    pending_.pop_back();
    if (is_visited_[index]) continue;
    is_visited_[index] = true;
    visited_.push_back(index);
    const Nfa::State& state = nfa_.states_[index];
    if (state.op == Op::accept) {
      matched_ = true;
    } else if (state.op == Op::consume || (state.op == Op::text_end && !at_end)) {
      states_.push_back(index);
    } else if (state.op != Op::text_start || at_start_) {
      pending_.push_back(state.next);
      if (state.op == Op::fork) pending_.push_back(state.other);
    }
  }
  work_ += static_cast<std::int64_t>(visited_.size());
  for (const std::uint32_t index : visited_) is_visited_[index] = false;
  visited_.clear();
}

}  // namespace holdform::regex
