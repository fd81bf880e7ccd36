#include "decoding/reach.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "decoding/lexicon.hpp"
#include "matcher/spelling.hpp"
#include "text/utf8.hpp"

namespace holdform::decoding {
namespace {

using automaton::State;
using matcher::StringLexer;

/// Only these can follow a key or a value.
bool may_follow_string(std::string_view tail) {
  const std::size_t mark = tail.find_first_not_of(" \t\r\n");
  return mark == std::string_view::npos ||
         std::string_view(",:]}").find(tail[mark]) != std::string_view::npos;
}

class Survey {
 public:
  Survey(const Lexicon& lexicon, const automaton::Automaton& automaton)
      : lexicon_(lexicon),
        trie_(lexicon.trie()),
        automaton_(automaton),
        loops_(automaton.size()),
        slots_(2 * automaton.size()) {}

  /// On the way to `node` lie `depth` bytes. They hold `count` characters, and `earlier_starts`
  /// bytes that would begin one if there were no escapes.
  void walk(std::uint32_t node, State state, StringLexer lexer, std::int32_t count,
            std::size_t depth, std::int32_t earlier_starts) {
    for (std::uint32_t child = trie_[node].first_child; child < trie_[node].last_child; ++child) {
      const std::uint8_t byte = trie_.byte(child);
      const std::int32_t starts =
          earlier_starts + (text::is_continuation(static_cast<char>(byte)) ? 0 : 1);
      StringLexer next = lexer;
      char32_t code = byte;
      const StringLexer::Event event = !lexer.is_pending() && StringLexer::is_plain(byte)
                                           ? StringLexer::Event::character
                                           : next.step(byte, matcher::Surrogates::paired, code);
      if (event == StringLexer::Event::character) {
        const State target = automaton_.next(state, code);
        if (target == automaton::dead) continue;
        const bool is_settled =
            trie_.is_leaf(child) || lexicon_.letters_below(child).is_within(looping(target));
        const Trie::Node& reached = trie_[child];
        stay(target, false,
             {reached.first_value, is_settled ? reached.last_value : reached.last_own,
              count + 1 - starts});
        if (!is_settled) walk(child, target, next, count + 1, depth + 1, starts);
      } else if (event == StringLexer::Event::pending) {
        if (byte == '\\' && !lexer.is_pending() && !matcher::calls_for_escape(automaton_, state))
          continue;
        if (stay_pending(trie_[child], state, next, count + 1 - starts))
          walk(child, state, next, count, depth + 1, starts);
      } else if (event == StringLexer::Event::closed && automaton_.label(state) != 0) {
        leave(child, automaton_.label(state), static_cast<std::uint32_t>(count), depth + 1);
      }
    }
  }

  [[nodiscard]] Reach finish() {
    Reach reach;
    for (Gathered& each : layers_)
      reach.layers.emplace_back(lexicon_, each.state, each.is_pending, std::move(each.runs));
    for (auto& [label, found] : exits_)
      reach.exits.push_back({label, std::move(found.exits), Trie(std::move(found.tails))});
    return reach;
  }

 private:
  struct Gathered {
    State state;
    bool is_pending;
    std::vector<Layer::Run> runs;
  };
  struct Leaving {
    std::vector<Exits::Exit> exits;
    std::vector<Trie::Entry> tails;
  };

  const Letters& looping(State state) {
    std::optional<Letters>& letters = loops_[state];
    if (!letters) letters = Letters::looping(automaton_, state);
    return *letters;
  }

  void stay(State state, bool is_pending, Layer::Run run) {
    if (run.first == run.last) return;
    std::uint32_t& slot = slots_[2 * std::size_t{state} + (is_pending ? 1 : 0)];
    if (slot == 0) {
      layers_.push_back({state, is_pending});
      slot = static_cast<std::uint32_t>(layers_.size());
    }
    std::vector<Layer::Run>& runs = layers_[slot - 1].runs;
    if (!runs.empty() && runs.back().last == run.first && runs.back().surplus == run.surplus) {
      runs.back().last = run.last;
    } else {
      runs.push_back(run);
    }
  }

  /// False if the character cannot end in any way that the automaton takes.
  bool stay_pending(const Trie::Node& node, State state, StringLexer lexer, std::int32_t surplus) {
    targets_.clear();
    const std::span<const automaton::Edge> edges = automaton_.edges(state);
    for (const regex::Range codes : lexer.prospects(matcher::Surrogates::paired)) {
      auto edge = std::ranges::lower_bound(edges, codes.first, {}, &automaton::Edge::last);
      for (; edge != edges.end() && edge->first <= codes.last; ++edge) {
        if (std::ranges::find(targets_, edge->target) == targets_.end())
          targets_.push_back(edge->target);
      }
    }
    for (const State target : targets_)
      stay(target, true, {node.first_value, node.last_own, surplus});
    return !targets_.empty();
  }

  void leave(std::uint32_t node, automaton::Label label, std::uint32_t count, std::size_t depth) {
    Leaving& found = exits_[label];
    for (const Token token : trie_.under(node)) {
      const std::string_view tail = lexicon_.bytes(token).substr(depth);
      if (!may_follow_string(tail)) continue;
      found.tails.push_back({tail, static_cast<std::uint32_t>(found.exits.size())});
      found.exits.push_back({token, count});
    }
  }

  const Lexicon& lexicon_;
  const Trie& trie_;
  const automaton::Automaton& automaton_;
  std::vector<std::optional<Letters>> loops_;
  /// For each state, whole and pending, its place in `layers_` from 1.
  std::vector<std::uint32_t> slots_;
  std::vector<Gathered> layers_;
  std::map<automaton::Label, Leaving> exits_;
  std::vector<State> targets_;
};

}  // namespace

std::size_t Reach::memory() const {
  std::size_t bytes = sizeof(Reach);
  for (const Layer& layer : layers) bytes += layer.memory();
  for (const Exits& each : exits)
    bytes += each.exits.size() * sizeof(Exits::Exit) + each.tails.memory();
  return bytes;
}

Reach find_reach(const Lexicon& lexicon, const automaton::Automaton& automaton, State state,
                 StringLexer lexer) {
  Survey survey(lexicon, automaton);
  survey.walk(Trie::root, state, lexer, 0, 0, 0);
  return survey.finish();
}

}  // namespace holdform::decoding
