// Let S(n) be the states that accept some string of length n. S(0) is the accepting states, and S(n
// + 1) is the states with an edge into S(n). Each set follows from the one before and there are
// only finitely many, so from some threshold on they repeat with some period. Recording one such
// period is enough to answer for any length.
//
// For ^(ab)+$, the state after "ab" is in S(0), S(2), S(4) and so on, with a period of 2.
//
// Only the changes from one set to the next are computed and kept. A state that joins once and
// never leaves takes a single entry.
#include "automaton/length_sets.hpp"

#include <algorithm>

#include "automaton/groups.hpp"

namespace holdform::automaton {
namespace {

constexpr std::size_t max_length_work = 600'000;

Groups<State> predecessors_of(const Table& table) {
  return {table.labels.size(), [&](const auto& add) {
            std::vector<State> latest_source(table.labels.size(), dead);
            for (State source = 1; source < table.labels.size(); ++source) {
              for (std::size_t symbol = 0; symbol < table.alphabet.size; ++symbol) {
                const State target = table.targets[source * table.alphabet.size + symbol];
                if (target != dead && latest_source[target] != source) add(target, source);
                latest_source[target] = source;
              }
            }
          }};
}

class AcceptingStates {
 public:
  struct Flip {
    State state;
    std::uint32_t length;
  };

  explicit AcceptingStates(const Table& table)
      : predecessors_(predecessors_of(table)),
        holds_(table.labels.size()),
        saved_(holds_),
        holding_successors_(holds_.size()) {
    for (State state = 0; state < holds_.size(); ++state) {
      if (table.labels[state] == 0) continue;
      flip(state);
      candidates_.push_back(state);
    }
    save();
  }

  /// Goes on to the next length, and tells whether anything changed.
  bool advance() {
    for (; spread_ < flips_.size(); ++spread_) {
      const State state = flips_[spread_].state;
      for (const State source : predecessors_[state]) {
        holding_successors_[source] += holds_[state] != 0 ? 1 : -1;
        candidates_.push_back(source);
      }
    }
    ++length_;
    for (const State state : candidates_) {
      if ((holding_successors_[state] > 0) != (holds_[state] != 0)) flip(state);
    }
    work_ += candidates_.size();
    candidates_.clear();
    return spread_ < flips_.size();
  }

  void save() {
    saved_ = holds_;
    differences_ = 0;
  }

  [[nodiscard]] bool is_as_saved() const { return differences_ == 0; }
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] std::size_t work() const { return work_; }
  [[nodiscard]] std::span<const Flip> earlier_flips() const { return {flips_.data(), spread_}; }

 private:
  void flip(State state) {
    holds_[state] ^= 1U;
    differences_ += holds_[state] != saved_[state] ? 1 : -1;
    flips_.push_back({state, length_});
  }

  Groups<State> predecessors_;
  std::vector<std::uint8_t> holds_;
  std::vector<std::uint8_t> saved_;
  std::vector<int> holding_successors_;
  std::vector<State> candidates_;
  std::vector<Flip> flips_;
  std::size_t spread_ = 0;
  std::size_t work_ = 0;
  std::uint32_t length_ = 0;
  int differences_ = 0;
};

}  // namespace

std::optional<LengthSets> LengthSets::of(const Table& table) {
  LengthSets sets;
  AcceptingStates accepting(table);
  // Brent's search for a cycle.
  for (;;) {
    if (!accepting.advance()) {
      sets.threshold_ = accepting.length() - 1;
      break;
    }
    if (accepting.is_as_saved()) break;
    if (accepting.work() > max_length_work) return std::nullopt;
    if (accepting.length() > 2 * sets.threshold_) {
      accepting.save();
      sets.threshold_ = accepting.length();
    }
  }
  sets.period_ = accepting.length() - sets.threshold_;

  Groups<std::uint32_t> flips(table.labels.size(), [&](const auto& add) {
    for (const AcceptingStates::Flip flip : accepting.earlier_flips()) add(flip.state, flip.length);
  });
  sets.flips_ = std::move(flips.values);
  sets.first_flip_ = std::move(flips.first);
  sets.extents_.reserve(table.labels.size());
  for (State state = 0; state < table.labels.size(); ++state) {
    const Extent& extent = sets.extents_.emplace_back(sets.measure(state));
    if (extent.shortest != unlimited)
      sets.longest_gap_ = std::max({sets.longest_gap_, extent.shortest, extent.widest_gap});
  }
  return sets;
}

LengthSets::Extent LengthSets::measure(State state) const {
  const std::size_t begin = first_flip_[state];
  const std::size_t end = first_flip_[state + 1];
  if (begin == end) return {};
  Extent extent{flips_[begin], flips_[end - 1] - std::size_t{1}, 0};
  for (std::size_t index = begin + 1; index + 1 < end; index += 2)
    extent.widest_gap = std::max<std::size_t>(extent.widest_gap, flips_[index + 1] - flips_[index]);
  if (distance_from(state, threshold_) != unlimited) {
    extent.longest = unlimited;
    const std::size_t last_gap = (end - begin) % 2 == 0 ? flips_[end - 1] : threshold_;
    extent.widest_gap = std::max(extent.widest_gap, distance_from(state, last_gap));
  }
  return extent;
}

std::size_t LengthSets::distance_from(State state, std::size_t length) const {
  const std::uint32_t* const begin = flips_.data() + first_flip_[state];
  const std::uint32_t* const end = flips_.data() + first_flip_[state + 1];
  const auto within_record = [&](std::size_t from) -> std::size_t {
    const std::uint32_t* const after = std::upper_bound(begin, end, from);
    if ((after - begin) % 2 == 1) return 0;
    return after == end ? unlimited : *after - from;
  };
  const std::size_t recorded = threshold_ + period_;
  if (length >= recorded) length = threshold_ + (length - threshold_) % period_;
  const std::size_t direct = within_record(length);
  if (direct != unlimited) return direct;
  const std::size_t next_round = within_record(threshold_);
  return next_round == unlimited ? unlimited : recorded - length + next_round;
}

}  // namespace holdform::automaton
