// Builds the automaton of a pattern within a fixed amount of work. If the exact one is too large,
// it tries again with long counted repeats read as `*` or `+`, and then without look-arounds too.
// Each attempt accepts more strings and never fewer, and the result says so with Fit::wider, so
// that the caller can check the finished string against the pattern itself.
#include <algorithm>

#include "automaton/languages.hpp"
#include "automaton/program.hpp"
#include "regex/length.hpp"

namespace holdform::automaton {
namespace {

using regex::Kind;
using regex::Node;

struct Attempt {
  Detail detail;
  std::size_t steps;
};

constexpr Attempt attempts[] = {
    {{regex::unbounded, true}, 300'000}, {{8, true}, 60'000}, {{1, false}, 60'000}};

void narrow(Window& window, const regex::Lengths& lengths) {
  window = {std::max(window.min, lengths.min),
            std::min(window.max, lengths.max.value_or(unlimited))};
}

/// Turns `^(?=.{1,253}$)` into `^(?=.*$)` and a window.
void separate_look_aheads(Node& root, Window& window) {
  if (root.kind != Kind::sequence) return;
  bool at_start = false;
  for (Node& item : root.children) {
    if (regex::width_of(item).max > 0) return;
    at_start |= item.kind == Kind::text_start;
    if (item.kind != Kind::look_ahead || item.negated) continue;
    Node& body = item.children.front();
    if (body.kind != Kind::sequence || body.children.empty()) continue;
    const bool has_own_start = body.children.front().kind == Kind::text_start;
    if (body.children.size() != (has_own_start ? 3 : 2) || !(at_start || has_own_start)) continue;
    Node& repeat = body.children[has_own_start ? 1 : 0];
    if (repeat.kind != Kind::repeat || repeat.children.front().kind != Kind::set ||
        body.children.back().kind != Kind::text_end)
      continue;
    narrow(window, {repeat.min, repeat.max == regex::unbounded ? unlimited : repeat.max});
    repeat.min = 0;
    repeat.max = regex::unbounded;
  }
}

/// The automaton is null if it is too large.
Language try_to_build(const Node& root, Attempt attempt) {
  try {
    Effort effort(attempt.steps);
    const Program program = compile(root, attempt.detail, effort);
    return {
        Automaton::from(determinise(program, effort)), {}, program.exact ? Fit::exact : Fit::wider};
  } catch (const TooLarge&) {
    return {};
  }
}

Language closest_to(const Node& root) {
  for (const Attempt attempt : attempts) {
    Language language = try_to_build(root, attempt);
    if (!language.automaton) continue;
    if (*language.automaton == *anything()) language.automaton = anything();
    return language;
  }
  return {anything(), {}, Fit::wider};
}

}  // namespace

Language of_pattern(std::string_view source, Lengths lengths) {
  if (lengths == Lengths::within) return closest_to(regex::parse(source, regex::Flavour::tolerant));
  const bool has_counts = source.find('{') != std::string_view::npos;
  const auto separated = has_counts ? regex::separate_length(source) : std::nullopt;
  Node root = regex::parse(separated ? separated->pattern : source, regex::Flavour::tolerant);
  Window window;
  if (separated) narrow(window, separated->lengths);
  if (has_counts) separate_look_aheads(root, window);
  Language language = closest_to(root);
  if (language.fit == Fit::wider) narrow(window, regex::subject_lengths(root));
  language.lengths = window;
  return language;
}

}  // namespace holdform::automaton
