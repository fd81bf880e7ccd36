// The states that accept a string of length n + 1 follow from those that accept one of length n, so
// these layers must come to repeat. Only the changes between layers are computed and kept.
#include "automaton/length_sets.hpp"

#include <algorithm>

#include "automaton/groups.hpp"

namespace holdform::automaton {
namespace {

constexpr std::size_t max_layer_work = 600'000;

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

class Layers {
 public:
  struct Flip {
    State state;
    std::uint32_t length;
  };

  explicit Layers(const Table& table)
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
  Layers layers(table);
  // Brent's search for a cycle.
  for (;;) {
    if (!layers.advance()) {
      sets.threshold_ = layers.length() - 1;
      break;
    }
    if (layers.is_as_saved()) break;
    if (layers.work() > max_layer_work) return std::nullopt;
    if (layers.length() > 2 * sets.threshold_) {
      layers.save();
      sets.threshold_ = layers.length();
    }
  }
  sets.period_ = layers.length() - sets.threshold_;

  Groups<std::uint32_t> flips(table.labels.size(), [&](const auto& add) {
    for (const Layers::Flip flip : layers.earlier_flips()) add(flip.state, flip.length);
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
