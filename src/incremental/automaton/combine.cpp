// The product construction. A state is one state of each part, and only those that some string
// leads to are made.
#include <algorithm>
#include <unordered_map>

#include "automaton/interner.hpp"
#include "automaton/languages.hpp"

namespace holdform::automaton {
namespace {

constexpr std::size_t max_combined_states = 20'000;
constexpr std::size_t max_combined_steps = 2'000'000;

/// Also gives a member of each symbol.
Alphabet joint_alphabet(std::span<const Shared> parts, std::vector<char32_t>& members) {
  Alphabet joint{.starts = {0}};
  for (const Shared& part : parts) {
    const std::vector<char32_t>& starts = part->alphabet().starts;
    joint.starts.insert(joint.starts.end(), starts.begin(), starts.end());
  }
  std::sort(joint.starts.begin(), joint.starts.end());
  joint.starts.erase(std::unique(joint.starts.begin(), joint.starts.end()), joint.starts.end());

  Interner tuples;
  std::vector<std::uint64_t> tuple(parts.size());
  for (const char32_t code : joint.starts) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const Alphabet& own = parts[index]->alphabet();
      const auto after = std::upper_bound(own.starts.begin(), own.starts.end(), code);
      tuple[index] = own.symbols[static_cast<std::size_t>(after - own.starts.begin()) - 1];
    }
    joint.symbols.push_back(tuples.intern(tuple));
    if (members.size() < tuples.size()) members.push_back(code);
  }
  joint.size = members.size();
  return joint;
}

}  // namespace

const Shared& anything() {
  static const Shared automaton = Automaton::from({{{0}, {0}, 1}, 0, {1}, {0}});
  return automaton;
}

Shared combine(std::span<const Shared> parts,
               const std::function<Label(std::uint64_t accepted)>& label) {
  if (parts.size() > max_parts) return nullptr;
  std::vector<char32_t> members;
  Table table{.alphabet = joint_alphabet(parts, members)};
  std::unordered_map<std::uint64_t, Label> labels;
  Interner states;
  std::vector<std::uint64_t> from;
  std::vector<std::uint64_t> to;
  to.reserve(parts.size());
  for (const Shared& part : parts) to.push_back(part->start());
  states.intern(to);

  for (State state = 0; state < states.size(); ++state) {
    if (states.size() > max_combined_states ||
        states.size() * members.size() * parts.size() > max_combined_steps)
      return nullptr;
    from.assign(states[state].begin(), states[state].end());
    std::uint64_t accepted = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (parts[index]->label(static_cast<State>(from[index])) != 0)
        accepted |= std::uint64_t{1} << index;
    }
    const auto [entry, is_new] = labels.try_emplace(accepted);
    if (is_new) entry->second = label(accepted);
    table.labels.push_back(entry->second);
    for (const char32_t code : members) {
      for (std::size_t index = 0; index < parts.size(); ++index)
        to[index] = parts[index]->next(static_cast<State>(from[index]), code);
      table.targets.push_back(states.intern(to));
    }
  }
  return Automaton::from(std::move(table));
}

}  // namespace holdform::automaton
