#include "decoding/masker.hpp"

#include <algorithm>

namespace holdform::decoding {

void Masker::fill() {
  if (machine_.is_in_string() && fill_string()) return;
  if (machine_.read_state().phase == matcher::Phase::thinking && fill_thought()) return;
  walk(Trie::root);
}

void Masker::enter(std::uint32_t node) {
  if (!trie_.own(node).empty() && fits()) mask_.add(trie_.own(node));
  if (!trie_.is_leaf(node)) walk(node);
}

void Masker::walk(std::uint32_t node) {
  const matcher::ByteSet bytes = machine_.next_bytes();
  const matcher::ReadState here = machine_.read_state();
  for (std::uint32_t child = trie_[node].first_child; child < trie_[node].last_child; ++child) {
    if (!bytes.has(trie_.byte(child))) continue;
    if (machine_.step(trie_.byte(child))) enter(child);
    machine_.restore(here);
  }
}

void Masker::try_token(Token token) {
  const matcher::ReadState here = machine_.read_state();
  if (machine_.feed(lexicon_.bytes(token)) && fits()) mask_.add(token);
  machine_.restore(here);
}

/// Only a token that ends the block can be wrong.
bool Masker::fill_thought() {
  if (lookahead_ != nullptr && !lookahead_->surely_fits(machine_)) return false;
  const std::span<const Token> closers = lexicon_.tokens_with(machine_.style().thinking_end.back());
  mask_.add_words(lexicon_.written());
  mask_.remove(closers);
  for (const Token token : closers) try_token(token);
  return true;
}

namespace {

using automaton::Automaton;
using automaton::Window;
using matcher::Reading;

bool is_open(const Reading& reading) {
  return reading.state != automaton::dead;
}

bool lets_in(const InnerTokens& group, std::size_t count, const Automaton& automaton,
             Window window) {
  return count <= window.max && automaton.can_finish(group.state(), window.after(count));
}

bool runs_alike(const Reading& one, const Reading& other) {
  return one.alternative->strings.automaton == other.alternative->strings.automaton &&
         one.state == other.state;
}

bool has_same_inner_tokens(const Reading& one, const Reading& other) {
  const Window window = one.alternative->strings.window;
  return runs_alike(one, other) && window.min == other.alternative->strings.window.min &&
         window.max == other.alternative->strings.window.max;
}

}  // namespace

bool Masker::fill_string() {
  const std::vector<Reading> readings(machine_.readings().begin(), machine_.readings().end());
  const auto first_open = std::ranges::find_if(readings, is_open);
  if (first_open == readings.end()) return false;
  // Near the end of the budget, tokens of one group and one length still share a completion, unless
  // the readings run on different automata or states.
  const bool is_budget_near =
      lookahead_ != nullptr && std::ranges::any_of(readings, [&](const Reading& each) {
        return !lookahead_->surely_covers(matcher::reading_bound(machine_, each));
      });
  const auto differs = [&](const Reading& each) {
    return is_open(each) && !runs_alike(each, *first_open);
  };
  if (is_budget_near && std::ranges::any_of(readings, differs)) return false;

  const matcher::ReadState here = machine_.read_state();
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const Reading& reading = readings[index];
    if (!is_open(reading)) continue;
    const matcher::Strings& strings = reading.alternative->strings;
    const Window window = strings.window.after(here.length);
    const std::shared_ptr<const StringTokens> string_tokens =
        lexicon_.string_tokens(strings.automaton, reading.state, here.lexer);
    if (&reading == &*first_open || !has_same_inner_tokens(reading, *first_open)) {
      for (const InnerTokens& group : string_tokens->inner)
        is_budget_near ? add_inner_within_budget(group, *strings.automaton, window)
                       : add_inner(group, *strings.automaton, window);
    }
    for (const ClosingTokens& closing : string_tokens->closing) {
      if (machine_.assume_closed(index, closing.label)) walk_tails(closing, Trie::root, window);
      machine_.restore(here);
    }
  }
  std::ranges::sort(unsure_);
  unsure_.erase(std::unique(unsure_.begin(), unsure_.end()), unsure_.end());
  for (const Token token : unsure_) {
    if (!mask_.has(token)) try_token(token);
  }

  const matcher::RepeatTable& repeat_table = machine_.repeat_table();
  for (std::uint32_t entry = machine_.avoids_repeats() ? machine_.frame().last_entry
                                                       : matcher::none;
       entry != matcher::none; entry = repeat_table.earlier(entry)) {
    if (repeat_table.is_string(entry) && repeat_table.text(entry).starts_with(machine_.content()))
      earlier_.push_back(entry);
  }
  if (!earlier_.empty() || machine_.is_on_literal()) recheck(Trie::root, 0);
  return true;
}

void Masker::add_inner(const InnerTokens& group, const Automaton& automaton, Window window) {
  // Where the length limits cannot bar any token of the group, it need not be sorted by length.
  const bool is_wide = window.max >= window.min + lexicon_.longest() + 1 + automaton.longest_way();
  if (is_wide && (window.min == 0 || !automaton.is_finite(group.state())))
    return group.add_to(mask_);
  const std::vector<std::vector<Token>>& by_count = group.by_count();
  std::size_t barred = 0;
  for (std::size_t count = 0; count < by_count.size(); ++count)
    barred += by_count[count].empty() || lets_in(group, count, automaton, window)
                  ? 0
                  : by_count[count].size();
  if (barred == 0) return group.add_to(mask_);
  if (group.words().empty() || 2 * barred > group.size()) {
    for (std::size_t count = 0; count < by_count.size(); ++count) {
      if (lets_in(group, count, automaton, window)) mask_.add(by_count[count]);
    }
    return;
  }
  // Another reading may have let in what this one bars, so nothing is taken out of the mask itself.
  std::vector<std::uint32_t> words(group.words().begin(), group.words().end());
  for (std::size_t count = 0; count < by_count.size(); ++count) {
    if (!lets_in(group, count, automaton, window)) Mask(words).remove(by_count[count]);
  }
  mask_.add_words(words);
}

void Masker::add_inner_within_budget(const InnerTokens& group, const Automaton& automaton,
                                     Window window) {
  const std::vector<std::vector<Token>>& by_count = group.by_count();
  for (std::size_t count = 0; count < by_count.size(); ++count) {
    if (!lets_in(group, count, automaton, window)) continue;
    if (group.is_pending()) {
      unsure_.insert(unsure_.end(), by_count[count].begin(), by_count[count].end());
    } else {
      add_alike(by_count[count]);
    }
  }
}

/// The tokens all have the same completion, so one of them is tried for all. It must not be one
/// that `recheck` will look at.
void Masker::add_alike(std::span<const Token> tokens) {
  const matcher::ReadState here = machine_.read_state();
  for (const Token token : tokens) {
    const bool is_typical = machine_.feed(lexicon_.bytes(token)) && !machine_.is_on_literal() &&
                            !(machine_.avoids_repeats() && machine_.is_content_repeat());
    if (is_typical && fits()) mask_.add(tokens);
    machine_.restore(here);
    if (is_typical) return;
  }
}

void Masker::walk_tails(const ClosingTokens& closing, std::uint32_t node, Window window) {
  const Trie& tails = closing.tails;
  const matcher::ReadState here = machine_.read_state();
  const bool is_sure = !here.unsure && (lookahead_ == nullptr || lookahead_->surely_fits(machine_));
  for (const std::uint32_t index : tails.own(node)) {
    const ClosingTokens::Entry entry = closing.entries[index];
    if (entry.count < window.min || entry.count > window.max) continue;
    is_sure ? mask_.add(entry.token) : unsure_.push_back(entry.token);
  }
  if (tails.is_leaf(node)) return;
  const matcher::ByteSet bytes = machine_.next_bytes();
  for (std::uint32_t child = tails[node].first_child; child < tails[node].last_child; ++child) {
    if (!bytes.has(tails.byte(child))) continue;
    if (machine_.step(tails.byte(child))) walk_tails(closing, child, window);
    machine_.restore(here);
  }
}

void Masker::recheck(std::uint32_t node, std::size_t first_earlier) {
  const matcher::ReadState here = machine_.read_state();
  const matcher::RepeatTable& repeat_table = machine_.repeat_table();
  const std::size_t last_earlier = earlier_.size();
  const std::size_t offset = machine_.content().size();
  matcher::ByteSet bytes = machine_.literal_bytes();
  for (std::size_t index = first_earlier; index < last_earlier; ++index) {
    const std::string_view text = repeat_table.text(earlier_[index]);
    bytes.add(offset < text.size() ? static_cast<std::uint8_t>(text[offset]) : '"');
    bytes.add('\\');
  }
  for (std::uint32_t child = trie_[node].first_child; child < trie_[node].last_child; ++child) {
    if (!bytes.has(trie_.byte(child))) continue;
    if (!machine_.step(trie_.byte(child))) {
      mask_.remove(trie_.under(child));
    } else if (!machine_.is_in_string()) {
      mask_.remove(trie_.under(child));
      enter(child);
    } else {
      const std::span<const Token> own = trie_.own(child);
      if (!own.empty()) fits() ? mask_.add(own) : mask_.remove(own);
      const std::string_view added = machine_.content().substr(offset);
      for (std::size_t index = first_earlier; index < last_earlier; ++index) {
        const std::uint32_t entry = earlier_[index];
        if (repeat_table.text(entry).substr(offset).starts_with(added)) earlier_.push_back(entry);
      }
      if (!trie_.is_leaf(child) && (earlier_.size() > last_earlier || machine_.is_on_literal()))
        recheck(child, last_earlier);
      earlier_.resize(last_earlier);
    }
    machine_.restore(here);
  }
}

}  // namespace holdform::decoding
