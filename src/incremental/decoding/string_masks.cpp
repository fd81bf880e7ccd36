#include <algorithm>

#include "decoding/masker.hpp"

namespace holdform::decoding {
namespace {

using automaton::Automaton;
using automaton::Window;
using matcher::Reading;

bool is_open(const Reading& reading) {
  return reading.state != automaton::dead;
}

bool lets_in(const Layer& layer, std::size_t count, const Automaton& automaton, Window window) {
  return count <= window.max && automaton.can_finish(layer.state(), window.after(count));
}

bool runs_alike(const Reading& one, const Reading& other) {
  return one.at->strings.automaton == other.at->strings.automaton && one.state == other.state;
}

bool has_same_layers(const Reading& one, const Reading& other) {
  const Window window = one.at->strings.window;
  return runs_alike(one, other) && window.min == other.at->strings.window.min &&
         window.max == other.at->strings.window.max;
}

}  // namespace

bool Masker::fill_string() {
  const std::vector<Reading> readings(machine_.readings().begin(), machine_.readings().end());
  const auto first_open = std::ranges::find_if(readings, is_open);
  if (first_open == readings.end()) return false;
  const bool is_tight =
      lookahead_ != nullptr && std::ranges::any_of(readings, [&](const Reading& each) {
        return !lookahead_->surely_covers(matcher::reading_bound(machine_, each));
      });
  const auto differs = [&](const Reading& each) {
    return is_open(each) && !runs_alike(each, *first_open);
  };
  if (is_tight && std::ranges::any_of(readings, differs)) return false;

  const matcher::ReadState here = machine_.read_state();
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const Reading& reading = readings[index];
    if (!is_open(reading)) continue;
    const matcher::Strings& strings = reading.at->strings;
    const Window window = strings.window.after(here.length);
    const std::shared_ptr<const Reach> reach =
        lexicon_.reach(strings.automaton, reading.state, here.lexer);
    if (&reading == &*first_open || !has_same_layers(reading, *first_open)) {
      for (const Layer& layer : reach->layers)
        is_tight ? add_tight_layer(layer, *strings.automaton, window)
                 : add_layer(layer, *strings.automaton, window);
    }
    for (const Exits& exits : reach->exits) {
      if (machine_.assume_closed(index, exits.label)) walk_tails(exits, Trie::root, window);
      machine_.restore(here);
    }
  }
  std::ranges::sort(unsure_);
  unsure_.erase(std::unique(unsure_.begin(), unsure_.end()), unsure_.end());
  for (const Token token : unsure_) {
    if (!mask_.has(token)) try_token(token);
  }

  const matcher::Seen& seen = machine_.seen();
  for (std::uint32_t entry = machine_.avoids_seen() ? machine_.frame().last_seen : matcher::none;
       entry != matcher::none; entry = seen.earlier(entry)) {
    if (seen.is_string(entry) && seen.text(entry).starts_with(machine_.content()))
      seen_.push_back(entry);
  }
  if (!seen_.empty() || machine_.is_on_literal()) correct(Trie::root, 0);
  return true;
}

void Masker::add_layer(const Layer& layer, const Automaton& automaton, Window window) {
  const bool is_roomy = window.max >= window.min + lexicon_.longest() + 1 + automaton.longest_way();
  if (is_roomy && (window.min == 0 || !automaton.is_finite(layer.state())))
    return layer.add_to(mask_);
  const std::vector<std::vector<Token>>& by_count = layer.by_count();
  std::size_t barred = 0;
  for (std::size_t count = 0; count < by_count.size(); ++count)
    barred += by_count[count].empty() || lets_in(layer, count, automaton, window)
                  ? 0
                  : by_count[count].size();
  if (barred == 0) return layer.add_to(mask_);
  if (layer.words().empty() || 2 * barred > layer.size()) {
    for (std::size_t count = 0; count < by_count.size(); ++count) {
      if (lets_in(layer, count, automaton, window)) mask_.add(by_count[count]);
    }
    return;
  }
  // Another reading may have let in what this one bars, so nothing is taken out of the mask itself.
  std::vector<std::uint32_t> words(layer.words().begin(), layer.words().end());
  for (std::size_t count = 0; count < by_count.size(); ++count) {
    if (!lets_in(layer, count, automaton, window)) Mask(words).remove(by_count[count]);
  }
  mask_.add_words(words);
}

void Masker::add_tight_layer(const Layer& layer, const Automaton& automaton, Window window) {
  const std::vector<std::vector<Token>>& by_count = layer.by_count();
  for (std::size_t count = 0; count < by_count.size(); ++count) {
    if (!lets_in(layer, count, automaton, window)) continue;
    if (layer.is_pending()) {
      unsure_.insert(unsure_.end(), by_count[count].begin(), by_count[count].end());
    } else {
      add_alike(by_count[count]);
    }
  }
}

/// They all have the same completion, but for those that `correct` will look at.
void Masker::add_alike(std::span<const Token> tokens) {
  const matcher::ReadState here = machine_.read_state();
  for (const Token token : tokens) {
    const bool is_typical = machine_.feed(lexicon_.bytes(token)) && !machine_.is_on_literal() &&
                            !(machine_.avoids_seen() && machine_.is_content_seen());
    if (is_typical && fits()) mask_.add(tokens);
    machine_.restore(here);
    if (is_typical) return;
  }
}

void Masker::walk_tails(const Exits& exits, std::uint32_t node, Window window) {
  const Trie& tails = exits.tails;
  const matcher::ReadState here = machine_.read_state();
  const bool is_sure = !here.unsure && (lookahead_ == nullptr || lookahead_->surely_fits(machine_));
  for (const std::uint32_t index : tails.own(node)) {
    const Exits::Exit exit = exits.exits[index];
    if (exit.count < window.min || exit.count > window.max) continue;
    is_sure ? mask_.add(exit.token) : unsure_.push_back(exit.token);
  }
  if (tails.is_leaf(node)) return;
  const matcher::ByteSet bytes = machine_.next_bytes();
  for (std::uint32_t child = tails[node].first_child; child < tails[node].last_child; ++child) {
    if (!bytes.has(tails.byte(child))) continue;
    if (machine_.step(tails.byte(child))) walk_tails(exits, child, window);
    machine_.restore(here);
  }
}

void Masker::correct(std::uint32_t node, std::size_t first_seen) {
  const matcher::ReadState here = machine_.read_state();
  const matcher::Seen& seen = machine_.seen();
  const std::size_t last_seen = seen_.size();
  const std::size_t offset = machine_.content().size();
  matcher::ByteSet bytes = machine_.literal_bytes();
  for (std::size_t index = first_seen; index < last_seen; ++index) {
    const std::string_view text = seen.text(seen_[index]);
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
      for (std::size_t index = first_seen; index < last_seen; ++index) {
        const std::uint32_t entry = seen_[index];
        if (seen.text(entry).substr(offset).starts_with(added)) seen_.push_back(entry);
      }
      if (!trie_.is_leaf(child) && (seen_.size() > last_seen || machine_.is_on_literal()))
        correct(child, last_seen);
      seen_.resize(last_seen);
    }
    machine_.restore(here);
  }
}

}  // namespace holdform::decoding
