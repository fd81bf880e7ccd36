// Builds the alternatives of strings and numbers.
//
// Where a form lists its strings, each is tested against the other atoms at once, and those that
// pass become the literals. Otherwise all patterns and formats, wanted or negated, are combined
// into one automaton, and all length limits into one window. An automaton that accepts too much can
// still be used, with a deferred check behind it. Its negation would refuse valid strings, so a
// negated pattern that is not exact is left to a deferred check alone.
#include "matcher/grammar.hpp"
#include "matcher/spelling.hpp"
#include "regex/code_set.hpp"
#include "text/utf8.hpp"

namespace holdform::matcher {
namespace {

using automaton::Fit;
using schema::Check;

/// Enough bytes to step aside from the strings that are taken.
constexpr Cost repeat_margin = 8;

regex::Match search(const regex::Pattern& pattern, std::string_view text) {
  regex::Budget budget;
  return pattern.search(text, budget);
}

/// Whether it says that a string breaks a limit.
bool negates_limit(const Atom& atom) {
  return atom.kind == Atom::Kind::size || atom.kind == Atom::Kind::not_pattern;
}

bool passes_string_atom(const Atom& atom, std::string_view text) {
  const auto has_length = [&](std::size_t min, std::size_t max) {
    const std::size_t length = text::count_code_points(text);
    return length >= min && length <= max;
  };
  if (atom.kind == Atom::Kind::size) return has_length(atom.min, atom.max);
  if (atom.term.node == nullptr || !atom.term.node->strings) return true;
  const schema::StringChecks& checks = *atom.term.node->strings;
  switch (atom.kind) {
    case Atom::Kind::not_pattern: return search(*checks.pattern, text) == regex::Match::no;
    case Atom::Kind::not_format: return !checks.format->accepts(text);
    case Atom::Kind::own:
      return has_length(checks.length.min, checks.length.max) &&
             (checks.pattern == nullptr || search(*checks.pattern, text) == regex::Match::yes) &&
             (checks.format == nullptr || checks.format->accepts(text));
    default: return true;
  }
}

void narrow_window(Strings& strings, automaton::Window window, std::string_view keyword) {
  strings.window.min = std::max(strings.window.min, window.min);
  if (window.max >= strings.window.max) return;
  strings.window.max = window.max;
  strings.cap = keyword;
}

/// The automata that a string must pass or fail.
class Parts {
 public:
  explicit Parts(Alternative& string) : string_(string) {}

  void require(const automaton::Language& language, const Term& term, std::string_view keyword) {
    narrow_window(string_.strings, language.lengths, keyword);
    if (language.fit == Fit::wider) defer_check(string_, term, keyword);
    add(language, term, keyword, true);
  }

  void forbid(const automaton::Language& language, const Term& term) {
    const bool has_window = language.lengths.min > 0 || language.lengths.max != SIZE_MAX;
    if (language.fit != Fit::exact || has_window) return defer_check(string_, term, "not");
    add(language, term, "not", false);
  }

  [[nodiscard]] automaton::Shared combined() {
    if (automata_.empty()) return automaton::anything();
    if (automata_.size() == 1 && wanted_ == 1) return automata_.front();
    const auto label = [this](std::uint64_t accepted) { return accepted == wanted_ ? 1U : 0U; };
    if (automaton::Shared all = automaton::combine(automata_, label)) return all;
    for (const Atom& source : sources_) defer_check(string_, source.term, source.name);
    return (wanted_ & 1) != 0 ? automata_.front() : automaton::anything();
  }

 private:
  void add(const automaton::Language& language, const Term& term, std::string_view keyword,
           bool wanted) {
    if (automata_.size() == automaton::max_parts) return defer_check(string_, term, keyword);
    wanted_ |= static_cast<std::uint64_t>(wanted) << automata_.size();
    automata_.push_back(language.automaton);
    sources_.push_back(deferred_atom(term, keyword));
  }

  Alternative& string_;
  std::vector<automaton::Shared> automata_;
  std::vector<Atom> sources_;
  std::uint64_t wanted_ = 0;
};

void apply_limit(numeric::NumberSet& set, const schema::NumberChecks::Limit& limit, bool holds) {
  const std::string_view number = limit.origin.value.digits();
  if (limit.check == Check::multiple_of)
    return holds ? set.multiple_of(number) : set.no_multiple_of(number);
  const bool is_lower = limit.check == Check::minimum || limit.check == Check::exclusive_minimum;
  const bool exclusive = limit.check != Check::minimum && limit.check != Check::maximum;
  if (is_lower == holds) {
    set.at_least(number, exclusive == holds);
  } else {
    set.at_most(number, exclusive == holds);
  }
}

template <typename Keep>
std::vector<std::string_view> digits_of(std::span<const json::Value> values, Keep keep) {
  std::vector<std::string_view> numbers;
  for (const json::Value value : values) {
    if (value.is_number() && keep(value)) numbers.push_back(value.digits());
  }
  return numbers;
}

}  // namespace

bool takes(const Strings& strings, std::string_view text) {
  const bool is_literal = std::ranges::binary_search(strings.literals, text);
  if (!strings.automaton) return is_literal;
  automaton::State state = strings.automaton->start();
  std::size_t length = 0;
  for (std::size_t offset = 0; offset < text.size(); ++length)
    state = strings.automaton->next(state, text::next_code_point(text, offset));
  return !is_literal && strings.automaton->label(state) != 0 && length >= strings.window.min &&
         length <= strings.window.max;
}

void sort_literals(Strings& strings) {
  std::ranges::sort(strings.literals);
  strings.literals.erase(std::unique(strings.literals.begin(), strings.literals.end()),
                         strings.literals.end());
}

Cost automaton_ending_cost(const Strings& strings) {
  constexpr Cost longest_escape = 6;
  const automaton::Automaton& automaton = *strings.automaton;
  const Cost length = plus(capped_cost(strings.window.min), capped_cost(automaton.longest_way()));
  return plus(times(length, automaton.is_free(automaton.start()) ? 1 : longest_escape),
              repeat_margin);
}

const automaton::Language& Grammar::language_of(const regex::Pattern& pattern,
                                                automaton::Lengths lengths) {
  const auto [place, is_new] = languages_.try_emplace({pattern.source(), lengths});
  if (is_new) place->second = automaton::of_pattern(pattern.source(), lengths);
  return place->second;
}

void Grammar::build_string(Alternative& string) {
  const Form& form = *string.form;
  const auto listed = listed_values(form);
  if (!listed) {
    build_open_string(string, profile_ == Profile::generate);
    if (string.cost != impossible || profile_ != Profile::generate) return;
    // A narrowed format may leave nothing, as for an address of at least 70 characters.
    string.strings = {};
    return build_open_string(string, false);
  }
  for (const json::Value value : *listed) {
    const auto passes = [&](const Atom& atom) { return passes_string_atom(atom, value.string()); };
    if (!value.is_string() || !passes_lists(form, value)) continue;
    if (has_limits() && !std::ranges::all_of(form.atoms, passes)) continue;
    string.strings.literals.push_back(value.string());
    const Cost cost = capped_cost(spelled_size(value.string()) + 2);
    string.cost = std::min(string.cost, cost);
    string.ending_cost = std::max(string.ending_cost, cost);
  }
  sort_literals(string.strings);
}

void Grammar::build_open_string(Alternative& string, bool narrows) {
  Strings& strings = string.strings;
  Parts parts(string);
  for (const Atom& atom : string.form->atoms) {
    const Node* const node = atom.term.node;
    if (!has_limits() && negates_limit(atom)) continue;
    if (atom.kind == Atom::Kind::size) {
      narrow_window(strings, {atom.min, atom.max}, "not");
    } else if (atom.kind == Atom::Kind::not_listed) {
      for (const json::Value value : node->enumerations[atom.min].choices.values()) {
        if (value.is_string()) strings.literals.push_back(value.string());
      }
    } else if (atom.kind == Atom::Kind::not_pattern) {
      parts.forbid(language_of(*node->strings->pattern, automaton::Lengths::within), atom.term);
    } else if (atom.kind == Atom::Kind::not_format) {
      parts.forbid(automaton::covering(*node->strings->format), atom.term);
    } else if (atom.kind == Atom::Kind::own && node->strings) {
      const schema::StringChecks& checks = *node->strings;
      if (has_limits()) narrow_window(strings, {checks.length.min, checks.length.max}, "maxLength");
      if (has_limits() && checks.pattern != nullptr) {
        parts.require(language_of(*checks.pattern, automaton::Lengths::apart), atom.term,
                      "pattern");
      }
      if (checks.format != nullptr) {
        parts.require(
            narrows ? automaton::within(*checks.format) : automaton::covering(*checks.format),
            atom.term, "format");
      }
    }
  }
  sort_literals(strings);
  strings.automaton = parts.combined();
  string.ending_cost = automaton_ending_cost(strings);

  const automaton::Automaton& automaton = *strings.automaton;
  if (!automaton.can_finish(automaton.start(), strings.window)) return;
  const bool is_plain = strings.literals.empty() && automaton.is_free(automaton.start());
  if (is_plain || strings.window.min > max_sampled_length) {
    string.cost = is_plain ? plus(capped_cost(strings.window.min), 2) : string.ending_cost;
    return;
  }
  const auto is_allowed = [&](std::string_view text) {
    return !std::ranges::binary_search(strings.literals, text);
  };
  const auto sample =
      automaton.ending(automaton.start(), strings.window, is_allowed, strings.literals.size() + 1);
  if (sample) string.cost = capped_cost(spelled_size(*sample) + 2);
}

void Grammar::build_number(Alternative& number) {
  const Form& form = *number.form;
  number.numbers = std::make_unique<numeric::NumberSet>();
  numeric::NumberSet& set = *number.numbers;
  if ((form.types & types::fraction) == 0) set.multiple_of("1");
  if ((form.types & types::integer) == 0) set.no_multiple_of("1");
  if (const auto listed = listed_values(form))
    set.one_of(digits_of(*listed, [&](json::Value value) { return passes_lists(form, value); }));
  for (const Atom& atom : form.atoms) {
    const Node* const node = atom.term.node;
    if (!has_limits() && atom.kind != Atom::Kind::not_listed) continue;
    if (atom.kind == Atom::Kind::own && node->numbers) {
      for (const auto& limit : node->numbers->limits) apply_limit(set, limit, true);
    } else if (atom.kind == Atom::Kind::not_limit) {
      apply_limit(set, node->numbers->limits[atom.min], false);
    } else if (atom.kind == Atom::Kind::not_listed) {
      const auto values = node->enumerations[atom.min].choices.values();
      set.none_of(digits_of(values, [](json::Value) { return true; }));
    }
  }
  if (!set.is_exact()) {
    for (const Term& term : number.value_set->terms) defer_check(number, term, "type");
  }
  if (set.is_empty()) return;
  number.ending_cost = plus(capped_cost(set.longest_ending()), repeat_margin);
  const auto sample = set.ending(
      "", [](std::string_view) { return true; }, 1);
  if (sample || profile_ == Profile::judge) number.cost = capped_cost(sample.value_or("0").size());
}

}  // namespace holdform::matcher
