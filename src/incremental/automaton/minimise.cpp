// Hopcroft's algorithm. Edges into states that accept nothing are left out, which are most of them.
#include <algorithm>
#include <numeric>

#include "automaton/groups.hpp"
#include "automaton/table.hpp"

namespace holdform::automaton {
namespace {

struct Arrival {
  State source;
  std::uint32_t symbol;
};

/// A range of `members_` for each block. Its marked states are moved to the front.
class Partition {
 public:
  /// States that have one key share a block, and blocks are in the order of their keys.
  explicit Partition(const std::vector<std::uint64_t>& keys)
      : members_(keys.size()), place_(keys.size()), block_of_(keys.size()) {
    std::iota(members_.begin(), members_.end(), 0);
    std::sort(members_.begin(), members_.end(),
              [&](State a, State b) { return keys[a] < keys[b]; });
    for (std::uint32_t place = 0; place < members_.size(); ++place) {
      const State state = members_[place];
      if (place == 0 || keys[state] != keys[members_[place - 1]])
        blocks_.push_back({place, place, place});
      ++blocks_.back().end;
      place_[state] = place;
      block_of_[state] = size() - 1;
    }
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(blocks_.size()); }
  [[nodiscard]] std::uint32_t block_of(State state) const { return block_of_[state]; }
  [[nodiscard]] std::span<const State> members(std::uint32_t block) const {
    return {members_.data() + blocks_[block].begin, members_.data() + blocks_[block].end};
  }

  /// Parts distinct `states` from the rest of their blocks. The smaller part gets a new number.
  void split_off(const std::vector<State>& states) {
    for (const State state : states) mark(state);
    for (const std::uint32_t block : touched_) split(block);
    touched_.clear();
  }

 private:
  struct Block {
    std::uint32_t begin;
    std::uint32_t unmarked;
    std::uint32_t end;
  };

  void mark(State state) {
    Block& block = blocks_[block_of_[state]];
    if (block.unmarked == block.begin) touched_.push_back(block_of_[state]);
    const State other = members_[block.unmarked++];
    std::swap(members_[place_[state]], members_[place_[other]]);
    std::swap(place_[state], place_[other]);
  }

  void split(std::uint32_t number) {
    const Block whole = blocks_[number];
    Block larger{whole.begin, whole.begin, whole.unmarked};
    Block smaller{whole.unmarked, whole.unmarked, whole.end};
    if (smaller.end - smaller.begin > larger.end - larger.begin) std::swap(smaller, larger);
    blocks_[number] = larger;
    if (smaller.begin == smaller.end) return;
    blocks_.push_back(smaller);
    for (const State state : members(size() - 1)) block_of_[state] = size() - 1;
  }

  std::vector<State> members_;
  std::vector<std::uint32_t> place_;
  std::vector<std::uint32_t> block_of_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> touched_;
};

Groups<Arrival> arrivals_of(const Table& table) {
  return {table.labels.size(), [&](const auto& add) {
            const State* target = table.targets.data();
            for (State source = 0; source < table.labels.size(); ++source) {
              for (std::uint32_t symbol = 0; symbol < table.alphabet.size; ++symbol)
                add(*target++, Arrival{source, symbol});
            }
          }};
}

/// 0 for a state that accepts nothing, and otherwise one more than its label.
std::vector<std::uint64_t> first_keys(const Table& table, const Groups<Arrival>& arrivals) {
  std::vector<std::uint64_t> keys(table.labels.size());
  std::vector<State> pending;
  const auto reach = [&](State state) {
    if (keys[state] != 0) return;
    keys[state] = std::uint64_t{table.labels[state]} + 1;
    pending.push_back(state);
  };
  for (State state = 0; state < keys.size(); ++state) {
    if (table.labels[state] != 0) reach(state);
  }
  while (!pending.empty()) {
    const State state = pending.back();
    pending.pop_back();
    for (const Arrival arrival : arrivals[state]) reach(arrival.source);
  }
  return keys;
}

void refine(Partition& partition, std::uint32_t first_live, const Groups<Arrival>& arrivals,
            std::size_t symbol_count) {
  std::vector<std::vector<State>> sources(symbol_count);
  std::vector<std::uint32_t> symbols;
  for (std::uint32_t block = first_live; block < partition.size(); ++block) {
    for (const State state : partition.members(block)) {
      for (const Arrival arrival : arrivals[state]) {
        if (sources[arrival.symbol].empty()) symbols.push_back(arrival.symbol);
        sources[arrival.symbol].push_back(arrival.source);
      }
    }
    for (const std::uint32_t symbol : symbols) {
      partition.split_off(sources[symbol]);
      sources[symbol].clear();
    }
    symbols.clear();
  }
}

}  // namespace

Table minimise(Table table) {
  const std::size_t width = table.alphabet.size;
  const Groups<Arrival> arrivals = arrivals_of(table);
  const std::vector<std::uint64_t> keys = first_keys(table, arrivals);
  Partition partition(keys);
  refine(partition, keys[partition.members(0).front()] == 0 ? 1 : 0, arrivals, width);

  std::vector<State> numbers(partition.size());
  std::vector<State> originals;
  const auto number_of = [&](State state) {
    State& number = numbers[partition.block_of(state)];
    if (number == dead && keys[state] != 0) {
      originals.push_back(state);
      number = static_cast<State>(originals.size());
    }
    return number;
  };
  Table minimal{std::move(table.alphabet), number_of(table.start), {0}, std::vector<State>(width)};
  minimal.targets.reserve((partition.size() + 1) * width);
  for (std::size_t done = 0; done < originals.size();) {
    const State state = originals[done++];
    minimal.labels.push_back(table.labels[state]);
    for (std::size_t symbol = 0; symbol < width; ++symbol)
      minimal.targets.push_back(number_of(table.targets[state * width + symbol]));
  }
  return minimal;
}

}  // namespace holdform::automaton
