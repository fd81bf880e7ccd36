#include "decoding/string_tokens.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "decoding/lexicon.hpp"
#include "matcher/spelling.hpp"
#include "text/utf8.hpp"

namespace holdform::decoding {

InnerTokens::InnerTokens(const Lexicon& lexicon, automaton::State state, bool is_pending,
                         std::vector<Run> runs)
    : lexicon_(lexicon), state_(state), is_pending_(is_pending), runs_(std::move(runs)) {
  for (const Run run : runs_) size_ += run.last - run.first;
  // Setting one bit takes about as long as merging eight words.
  if (8 * size_ <= lexicon.mask_words()) return;
  std::vector<std::uint32_t> words(lexicon.mask_words());
  add_to(Mask(words));
  words_ = std::move(words);
}

void InnerTokens::add_to(Mask mask) const {
  if (!words_.empty()) return mask.add_words(words_);
  const std::span<const Token> tokens = lexicon_.trie().under(Trie::root);
  for (const Run run : runs_) mask.add(tokens.subspan(run.first, run.last - run.first));
}

const std::vector<std::vector<Token>>& InnerTokens::by_count() const {
  std::call_once(sorted_, [this] {
    const std::span<const Token> tokens = lexicon_.trie().under(Trie::root);
    for (const Run run : runs_) {
      for (std::uint32_t place = run.first; place < run.last; ++place) {
        const std::int32_t characters = lexicon_.length_at(place) + run.surplus;
        const auto count = static_cast<std::size_t>(characters);
        if (by_count_.size() <= count) by_count_.resize(count + 1);
        by_count_[count].push_back(tokens[place]);
      }
    }
  });
  return by_count_;
}

std::size_t InnerTokens::memory() const {
  return sizeof(InnerTokens) + runs_.capacity() * sizeof(Run) +
         (words_.size() + size_) * sizeof(Token);
}

namespace {

using automaton::State;
using matcher::StringLexer;

/// Only these can follow a key or a value.
bool may_follow_string(std::string_view tail) {
  const std::size_t mark = tail.find_first_not_of(" \t\r\n");
  return mark == std::string_view::npos ||
         std::string_view(",:]}").find(tail[mark]) != std::string_view::npos;
}

class TokenSorter {
 public:
  TokenSorter(const Lexicon& lexicon, const automaton::Automaton& automaton)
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
        // If nothing below this node can change the state, all its tokens are taken as one run.
        const bool is_settled =
            trie_.is_leaf(child) || lexicon_.characters_below(child).is_within(looping(target));
        const Trie::Node& reached = trie_[child];
        add_inner(target, false,
                  {reached.first_value, is_settled ? reached.last_value : reached.last_own,
                   count + 1 - starts});
        if (!is_settled) walk(child, target, next, count + 1, depth + 1, starts);
      } else if (event == StringLexer::Event::pending) {
        if (byte == '\\' && !lexer.is_pending() && !matcher::calls_for_escape(automaton_, state))
          continue;
        if (add_pending(trie_[child], state, next, count + 1 - starts))
          walk(child, state, next, count, depth + 1, starts);
      } else if (event == StringLexer::Event::closed && automaton_.label(state) != 0) {
        add_closing(child, automaton_.label(state), static_cast<std::uint32_t>(count), depth + 1);
      }
    }
  }

  [[nodiscard]] StringTokens finish() {
    StringTokens sorted;
    for (FoundInner& each : inner_)
      sorted.inner.emplace_back(lexicon_, each.state, each.is_pending, std::move(each.runs));
    for (auto& [label, found] : closing_)
      sorted.closing.push_back({label, std::move(found.entries), Trie(std::move(found.tails))});
    return sorted;
  }

 private:
  struct FoundInner {
    State state;
    bool is_pending;
    std::vector<InnerTokens::Run> runs;
  };
  struct FoundClosing {
    std::vector<ClosingTokens::Entry> entries;
    std::vector<Trie::Entry> tails;
  };

  const CharacterSet& looping(State state) {
    std::optional<CharacterSet>& characters = loops_[state];
    if (!characters) characters = CharacterSet::looping(automaton_, state);
    return *characters;
  }

  void add_inner(State state, bool is_pending, InnerTokens::Run run) {
    if (run.first == run.last) return;
    std::uint32_t& slot = slots_[2 * std::size_t{state} + (is_pending ? 1 : 0)];
    if (slot == 0) {
      inner_.push_back({state, is_pending});
      slot = static_cast<std::uint32_t>(inner_.size());
    }
    std::vector<InnerTokens::Run>& runs = inner_[slot - 1].runs;
    if (!runs.empty() && runs.back().last == run.first && runs.back().surplus == run.surplus) {
      runs.back().last = run.last;
    } else {
      runs.push_back(run);
    }
  }

  /// False if the character cannot end in any way that the automaton takes.
  bool add_pending(const Trie::Node& node, State state, StringLexer lexer, std::int32_t surplus) {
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
      add_inner(target, true, {node.first_value, node.last_own, surplus});
    return !targets_.empty();
  }

  void add_closing(std::uint32_t node, automaton::Label label, std::uint32_t count,
                   std::size_t depth) {
    FoundClosing& found = closing_[label];
    for (const Token token : trie_.under(node)) {
      const std::string_view tail = lexicon_.bytes(token).substr(depth);
      if (!may_follow_string(tail)) continue;
      found.tails.push_back({tail, static_cast<std::uint32_t>(found.entries.size())});
      found.entries.push_back({token, count});
    }
  }

  const Lexicon& lexicon_;
  const Trie& trie_;
  const automaton::Automaton& automaton_;
  std::vector<std::optional<CharacterSet>> loops_;
  /// For each state, whole and pending, its place in `inner_` from 1.
  std::vector<std::uint32_t> slots_;
  std::vector<FoundInner> inner_;
  std::map<automaton::Label, FoundClosing> closing_;
  std::vector<State> targets_;
};

}  // namespace

std::size_t StringTokens::memory() const {
  std::size_t bytes = sizeof(StringTokens);
  for (const InnerTokens& group : inner) bytes += group.memory();
  for (const ClosingTokens& each : closing)
    bytes += each.entries.size() * sizeof(ClosingTokens::Entry) + each.tails.memory();
  return bytes;
}

StringTokens find_string_tokens(const Lexicon& lexicon, const automaton::Automaton& automaton,
                                State state, StringLexer lexer) {
  TokenSorter sorter(lexicon, automaton);
  sorter.walk(Trie::root, state, lexer, 0, 0, 0);
  return sorter.finish();
}

}  // namespace holdform::decoding
