#include "automaton/program.hpp"

#include <algorithm>
#include <unordered_map>

#include "automaton/code_sets.hpp"
#include "automaton/interner.hpp"

namespace holdform::automaton {
namespace {

using regex::Kind;
using regex::Node;

/// To which side a part may err. Each negative look-around turns it over.
enum class Side : bool { more, less };

/// A set's ranges are kept as the code points at which it begins and ceases to hold.
template <typename Visit>
void each_stretch(Interner::Words bounds, const std::vector<char32_t>& starts, const Visit& visit) {
  auto stretch = starts.begin();
  for (std::size_t index = 0; index < bounds.size(); index += 2) {
    stretch = std::lower_bound(stretch, starts.end(), bounds[index]);
    for (; stretch != starts.end() && *stretch < bounds[index + 1]; ++stretch)
      visit(static_cast<std::size_t>(stretch - starts.begin()));
  }
}

Alphabet alphabet_of(const Interner& sets, Effort& effort) {
  std::vector<char32_t> starts{0};
  for (Interner::Id set = 0; set < sets.size(); ++set)
    starts.insert(starts.end(), sets[set].begin(), sets[set].end());
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  if (starts.back() > regex::max_code_point) starts.pop_back();
  effort.spend(starts.size() * sets.size() / 4);

  // Each set moves its stretches out of their groups, into a new one for each old one.
  std::vector<std::uint32_t> groups(starts.size());
  std::vector<std::uint32_t> moved_to{0};
  for (Interner::Id set = 0; set < sets.size(); ++set) {
    const std::size_t old_groups = moved_to.size();
    each_stretch(sets[set], starts, [&](std::size_t stretch) {
      if (moved_to[groups[stretch]] < old_groups) {
        moved_to[groups[stretch]] = static_cast<std::uint32_t>(moved_to.size());
        moved_to.push_back(0);
      }
      groups[stretch] = moved_to[groups[stretch]];
    });
  }
  std::vector<std::uint32_t> symbols(moved_to.size(), UINT32_MAX);
  std::uint32_t count = 0;
  for (std::uint32_t& group : groups) {
    if (symbols[group] == UINT32_MAX) symbols[group] = count++;
    group = symbols[group];
  }
  return {std::move(starts), std::move(groups), count};
}

/// Whether the characters before a position are enough to tell that a look-behind holds there.
bool needs_only_the_past(const Node& body) {
  const auto kinds = {Kind::look_ahead, Kind::look_behind, Kind::word_boundary, Kind::text_end,
                      Kind::back_reference};
  return std::none_of(kinds.begin(), kinds.end(),
                      [&](Kind kind) { return regex::has_kind(body, kind); });
}

class Compiler {
 public:
  Compiler(Detail detail, Effort& effort) : detail_(detail), effort_(effort) {
    program_.instructions = {{Op::accept}, {Op::arrive}};
  }

  Program run(const Node& root) && {
    const std::uint32_t entry = build(root, Program::accept, Side::more);
    program_.start = regex::is_anchored(root) ? entry : skip_to(entry);
    const Alphabet& alphabet = program_.alphabet = alphabet_of(sets_, effort_);
    program_.membership.resize(sets_.size() * alphabet.size);
    for (Interner::Id set = 0; set < sets_.size(); ++set) {
      each_stretch(sets_[set], alphabet.starts, [&](std::size_t stretch) {
        program_.membership[set * alphabet.size + alphabet.symbols[stretch]] = 1;
      });
    }
    return std::move(program_);
  }

 private:
  static constexpr std::size_t max_look_behinds = 30;
  static constexpr std::size_t steps_per_node = 4;
  static constexpr std::size_t steps_per_folding = 500;

  std::uint32_t add(Op op, std::uint32_t next, std::uint32_t operand, bool negated = false) {
    program_.instructions.push_back({op, negated, next, operand});
    return static_cast<std::uint32_t>(program_.instructions.size() - 1);
  }

  /// Builds backwards: returns the instruction that matches `node` and goes on to `next`.
  std::uint32_t build(const Node& node, std::uint32_t next, Side side) {
    effort_.spend(steps_per_node);
    switch (node.kind) {
      case Kind::set: return add(Op::consume, next, set_of(node));
      case Kind::sequence:
      case Kind::capture:
        for (std::size_t index = node.children.size(); index-- > 0;)
          next = build(node.children[index], next, side);
        return next;
      case Kind::alternation: {
        std::uint32_t entry = build(node.children.front(), next, side);
        for (std::size_t index = 1; index < node.children.size(); ++index)
          entry = add(Op::fork, entry, build(node.children[index], next, side));
        return entry;
      }
      case Kind::repeat: return repeat(node, next, side);
      case Kind::text_start: return add(Op::behind, next, Program::at_start);
      case Kind::text_end: return add(Op::text_end, next, 0);
      case Kind::back_reference: return give_up(side == Side::more ? skip_to(next) : next, side);
      default: return detail_.look_arounds ? look_around(node, next, side) : give_up(next, side);
    }
  }

  std::uint32_t give_up(std::uint32_t next, Side side) {
    program_.exact = false;
    return side == Side::more ? next : add(Op::consume, next, intern({}));
  }

  std::uint32_t skip_to(std::uint32_t next) {
    const std::uint32_t loop = add(Op::fork, next, 0);
    const std::uint32_t skip = add(Op::consume, loop, intern({{0, regex::max_code_point}}));
    program_.instructions[loop].operand = skip;
    return loop;
  }

  std::uint32_t repeat(const Node& node, std::uint32_t next, Side side) {
    const Node& child = node.children.front();
    const bool is_open = node.max == regex::unbounded;
    const bool loose = (is_open ? node.min : node.max) > detail_.max_count;
    if (loose && side == Side::less) return give_up(next, side);
    program_.exact &= !loose;
    std::uint32_t required = loose ? std::min(node.min, 1U) : node.min;
    std::uint32_t entry = next;
    if (loose || is_open) {
      const std::uint32_t loop = add(Op::fork, next, 0);
      entry = build(child, loop, side);
      program_.instructions[loop].operand = entry;
      if (required-- == 0) return loop;
    } else {
      for (std::uint32_t count = node.min; count < node.max; ++count)
        entry = add(Op::fork, next, build(child, entry, side));
    }
    for (; required > 0; --required) entry = build(child, entry, side);
    return entry;
  }

  std::uint32_t look_around(const Node& node, std::uint32_t next, Side side) {
    if (node.kind == Kind::word_boundary) return word_boundary(node.negated, next, side);
    const Node& body = node.children.front();
    const Side inner = node.negated == (side == Side::more) ? Side::less : Side::more;
    if (node.kind == Kind::look_ahead)
      return add(Op::ahead, next, ahead(body, inner), node.negated);
    const std::uint32_t bit = needs_only_the_past(body) ? behind(body, inner) : 0;
    return bit == 0 ? give_up(next, side) : add(Op::behind, next, bit, node.negated);
  }

  std::uint32_t word_boundary(bool negated, std::uint32_t next, Side side) {
    static const Node word = regex::parse("\\w", regex::Flavour::ecma);
    const std::uint32_t bit = behind(word, side);
    if (bit == 0) return give_up(next, side);
    const auto way = [&](bool after_word) {
      return add(Op::behind, add(Op::ahead, next, ahead(word, side), after_word != negated), bit,
                 !after_word);
    };
    const std::uint32_t first = way(true);
    return add(Op::fork, first, way(false));
  }

  /// The copies of a repeat share their look-arounds.
  std::uint32_t ahead(const Node& body, Side side) {
    std::uint32_t& entry = aheads_[&body];
    if (entry == 0) entry = build(body, Program::accept, side);
    return entry;
  }

  /// 0 if the context has no bit left.
  std::uint32_t behind(const Node& body, Side side) {
    std::uint32_t& bit = behinds_[&body];
    if (bit == 0 && program_.look_behinds.size() < max_look_behinds) {
      program_.look_behinds.push_back(skip_to(build(body, Program::arrive, side)));
      bit = Program::at_start << program_.look_behinds.size();
    }
    return bit;
  }

  Interner::Id set_of(const Node& node) {
    const regex::CodeSet& set = node.set;
    if (set.is_plain()) return intern(set.ranges);
    const auto [entry, is_new] = symbolic_sets_.try_emplace(&node);
    if (is_new) {
      if (set.ignore_case && !set.ranges.empty() && set.ranges.back().last >= 0x80)
        effort_.spend(steps_per_folding);
      entry->second = intern(members_of(set));
    }
    return entry->second;
  }

  Interner::Id intern(const regex::Ranges& ranges) {
    effort_.spend(ranges.size());
    bounds_.clear();
    for (const regex::Range range : ranges) {
      bounds_.push_back(range.first);
      bounds_.push_back(range.last + 1);
    }
    return sets_.intern(bounds_);
  }

  Detail detail_;
  Effort& effort_;
  Program program_;
  Interner sets_;
  std::vector<std::uint64_t> bounds_;
  std::unordered_map<const Node*, Interner::Id> symbolic_sets_;
  std::unordered_map<const Node*, std::uint32_t> aheads_;
  std::unordered_map<const Node*, std::uint32_t> behinds_;
};

}  // namespace

Program compile(const Node& root, Detail detail, Effort& effort) {
  return Compiler(detail, effort).run(root);
}

}  // namespace holdform::automaton
