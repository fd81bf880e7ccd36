#include "automaton/automaton.hpp"

#include <algorithm>

#include "automaton/interner.hpp"
#include "regex/code_set.hpp"

namespace holdform::automaton {
namespace {

char32_t last_of_stretch(const Alphabet& alphabet, std::size_t stretch) {
  const std::size_t following = stretch + 1;
  return following < alphabet.starts.size() ? alphabet.starts[following] - 1
                                            : regex::max_code_point;
}

/// Nothing unless some symbol consists of surrogates alone.
std::optional<Table> without_surrogates(const Table& table) {
  const Alphabet& alphabet = table.alphabet;
  std::vector<bool> is_writable(alphabet.size);
  for (std::size_t stretch = 0; stretch < alphabet.starts.size(); ++stretch) {
    if (alphabet.starts[stretch] < first_surrogate ||
        last_of_stretch(alphabet, stretch) > last_surrogate)
      is_writable[alphabet.symbols[stretch]] = true;
  }
  if (std::find(is_writable.begin(), is_writable.end(), false) == is_writable.end())
    return std::nullopt;
  Table writable = table;
  for (std::size_t cell = 0; cell < writable.targets.size(); ++cell) {
    if (!is_writable[cell % alphabet.size]) writable.targets[cell] = dead;
  }
  return writable;
}

}  // namespace

std::shared_ptr<const Automaton> Automaton::from(Table table) {
  constexpr std::size_t max_edges = 1'000'000;
  Table minimal = minimise(std::move(table));
  const std::size_t states = minimal.labels.size();
  if (states > max_states || states * minimal.alphabet.starts.size() > max_edges) return nullptr;
  auto lengths = LengthSets::of(minimal);
  const auto writable = without_surrogates(minimal);
  auto writable_lengths = writable ? LengthSets::of(*writable) : std::nullopt;
  if (!lengths || (writable && !writable_lengths)) return nullptr;
  return std::make_shared<const Automaton>(std::move(minimal), std::move(*lengths),
                                           std::move(writable_lengths));
}

Automaton::Automaton(Table minimal, LengthSets lengths, std::optional<LengthSets> writable_lengths)
    : start_(minimal.start),
      alphabet_(std::move(minimal.alphabet)),
      labels_(std::move(minimal.labels)),
      lengths_(std::move(lengths)),
      writable_lengths_(std::move(writable_lengths)),
      ascii_(size() * ascii_size),
      is_free_(size()),
      first_edge_(size() + 1) {
  for (State state = 1; state < size(); ++state) {
    add_edges(state, std::span(minimal.targets).subspan(state * alphabet_.size, alphabet_.size));
    const std::span<const Edge> own = edges(state);
    is_free_[state] = own.size() == 1 && own.front() == Edge{0, regex::max_code_point, state};
    hash_ = mix(hash_, labels_[state]);
    std::uint16_t* const row = &ascii_[state * ascii_size];
    for (const Edge edge : own) {
      hash_ = mix(hash_,
                  std::uint64_t{edge.first} << 42 | std::uint64_t{edge.last} << 21 | edge.target);
      if (edge.first >= ascii_size) continue;
      std::fill(row + edge.first, row + std::min<std::size_t>(edge.last + 1, ascii_size),
                static_cast<std::uint16_t>(edge.target));
    }
  }
}

void Automaton::add_edges(State state, std::span<const State> row) {
  State previous = dead;
  for (std::size_t stretch = 0; stretch < alphabet_.starts.size(); ++stretch) {
    const State target = row[alphabet_.symbols[stretch]];
    if (target != dead) {
      if (target != previous) edges_.push_back({alphabet_.starts[stretch], 0, target});
      edges_.back().last = last_of_stretch(alphabet_, stretch);
    }
    previous = target;
  }
  first_edge_[state + 1] = static_cast<std::uint32_t>(edges_.size());
}

State Automaton::search_edges(State state, char32_t code) const {
  const std::span<const Edge> own = edges(state);
  const auto found = std::partition_point(own.begin(), own.end(),
                                          [code](const Edge& edge) { return edge.last < code; });
  return found != own.end() && found->first <= code ? found->target : dead;
}

bool operator==(const Automaton& left, const Automaton& right) {
  return left.hash_ == right.hash_ && left.labels_ == right.labels_ &&
         left.first_edge_ == right.first_edge_ && left.edges_ == right.edges_;
}

}  // namespace holdform::automaton
