#include <map>
#include <utility>

#include "regex/scanner.hpp"
#include "regex/syntax.hpp"

namespace holdform::regex {
namespace {

struct Flags {
  bool ignore_case = false;
  bool multiline = false;
  bool dot_all = false;
};

struct Groups {
  std::uint32_t count = 0;
  std::map<std::string_view, std::uint32_t> numbers;
};

Node wrap(Kind kind, Node child, bool negated = false) {
  Node node{.kind = kind, .negated = negated};
  node.children.push_back(std::move(child));
  return node;
}

Node set_of(Ranges ranges) {
  return {.kind = Kind::set, .set = {.ranges = std::move(ranges)}};
}

class Parser {
 public:
  Parser(std::string_view source, Flavour flavour) : in_(source, flavour) {}

  Node pattern() {
    const Scanner start = in_;
    Node root = alternation(0);
    if (!in_.at_end()) {
      in_.take(")");
      in_.fail("unmatched )");
    }
    if (!needs_all_groups_ || all_groups_) return root;
    // A reference may point forwards, and `\12` is octal unless there are twelve groups.
    all_groups_ = std::exchange(groups_, {});
    in_ = start;
    flags_ = {};
    return pattern();
  }

 private:
  Node alternation(int depth) {
    if (depth > max_group_depth) in_.fail("groups are nested too deeply");
    Node first = sequence(depth);
    if (!in_.next_is_one_of("|")) return first;
    Node node = wrap(Kind::alternation, std::move(first));
    while (in_.take("|")) node.children.push_back(sequence(depth));
    return node;
  }

  Node sequence(int depth) {
    Node node;
    while (!in_.at_end() && !in_.next_is_one_of("|)")) {
      if (quantifier()) in_.fail("nothing to repeat");
      if (auto anchor = assertion()) {
        node.children.push_back(std::move(*anchor));
      } else {
        node.children.push_back(quantified(atom(depth)));
      }
    }
    return node;
  }

  std::optional<Node> assertion() {
    if (!in_.next_is_one_of("^$\\")) return std::nullopt;
    if (in_.take("^")) return anchor(Kind::text_start, Kind::look_behind);
    if (in_.take("$")) return anchor(Kind::text_end, Kind::look_ahead);
    if (in_.take("\\b")) return Node{.kind = Kind::word_boundary};
    if (in_.take("\\B")) return Node{.kind = Kind::word_boundary, .negated = true};
    if (!in_.tolerant()) return std::nullopt;
    if (in_.take("\\A")) return Node{.kind = Kind::text_start};
    if (in_.take("\\z") || in_.take("\\Z")) return Node{.kind = Kind::text_end};
    return std::nullopt;
  }

  [[nodiscard]] Node anchor(Kind of_text, Kind look) const {
    return flags_.multiline ? wrap(look, set_of(all_but_line_ends()), true) : Node{.kind = of_text};
  }

  Node quantified(Node item) {
    const std::size_t begin = in_.offset();
    const auto counts = quantifier();
    if (!counts) return item;
    if (counts->first > counts->second) in_.fail("repeat counts out of order");
    Node node = wrap(Kind::repeat, std::move(item));
    node.min = counts->first;
    node.max = counts->second;
    node.counts_begin = std::uint32_t(begin);
    node.counts_end = std::uint32_t(in_.offset());
    node.lazy = in_.take("?");
    return node;
  }

  /// Braces that hold no counts, as in `a{,2}`, are ordinary characters.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> quantifier() {
    if (in_.take("*")) return {{0, unbounded}};
    if (in_.take("+")) return {{1, unbounded}};
    if (in_.take("?")) return {{0, 1}};
    Scanner ahead = in_;
    const auto min = ahead.take("{") ? ahead.take_number(10) : std::nullopt;
    if (!min) return std::nullopt;
    const std::uint32_t max = ahead.take(",") ? ahead.take_number(10).value_or(unbounded) : *min;
    if (!ahead.take("}")) return std::nullopt;
    in_ = ahead;
    return {{*min, max}};
  }

  Node atom(int depth) {
    if (in_.take(".")) return set_of(flags_.dot_all ? complement({}) : all_but_line_ends());
    if (const auto number = reference()) {
      return {.kind = Kind::back_reference,
              .set = {.ignore_case = flags_.ignore_case},
              .group = *number};
    }
    if (in_.take("(")) return group(depth + 1);
    return {.kind = Kind::set, .set = in_.take_set(flags_.ignore_case)};
  }

  std::optional<std::uint32_t> reference() {
    if (in_.take("\\k<")) return group_named(in_.take_name(">"));
    if (in_.tolerant() && in_.take("(?P=")) return group_named(in_.take_name(")"));
    Scanner ahead = in_;
    if (!ahead.take("\\") || !ahead.next_is_one_of("123456789")) return std::nullopt;
    needs_all_groups_ = true;
    const auto number = ahead.take_number(10);
    if (all_groups_ && number > all_groups_->count) return std::nullopt;
    in_ = ahead;
    return number;
  }

  std::uint32_t group_named(std::string_view name) {
    needs_all_groups_ = true;
    if (!all_groups_) return 0;
    const auto found = all_groups_->numbers.find(name);
    if (found == all_groups_->numbers.end()) in_.fail("no group has this name");
    return found->second;
  }

  Node group(int depth) {
    if (!in_.take("?")) return capture(depth);
    if (in_.take("=")) return wrap(Kind::look_ahead, body(depth));
    if (in_.take("!")) return wrap(Kind::look_ahead, body(depth), true);
    if (in_.take("<=")) return wrap(Kind::look_behind, body(depth));
    if (in_.take("<!")) return wrap(Kind::look_behind, body(depth), true);
    if (in_.take("<") || (in_.tolerant() && in_.take("P<"))) {
      if (!groups_.numbers.emplace(in_.take_name(">"), groups_.count + 1).second)
        in_.fail("two groups have this name");
      return capture(depth);
    }
    if (!in_.next_is_one_of("ims-:")) in_.fail("unknown kind of group");
    const Flags outer = flags_;
    read_flags(true);
    if (in_.take("-")) read_flags(false);
    // `(?i)` holds until the enclosing group ends.
    if (in_.tolerant() && in_.take(")")) return {};
    if (!in_.take(":")) in_.fail("unknown kind of group");
    Node node = body(depth);
    flags_ = outer;
    return node;
  }

  void read_flags(bool value) {
    while (in_.next_is_one_of("ims")) {
      const char32_t flag = in_.take_code_point();
      if (flag == 'i') flags_.ignore_case = value;
      if (flag == 'm') flags_.multiline = value;
      if (flag == 's') flags_.dot_all = value;
    }
  }

  Node capture(int depth) {
    ++groups_.count;
    return wrap(Kind::capture, body(depth));
  }

  Node body(int depth) {
    const Flags outer = flags_;
    Node node = alternation(depth);
    if (!in_.take(")")) in_.fail("missing )");
    flags_ = outer;
    return node;
  }

  Scanner in_;
  Flags flags_;
  Groups groups_;
  std::optional<Groups> all_groups_;
  bool needs_all_groups_ = false;
};

}  // namespace

Node parse(std::string_view source, Flavour flavour) {
  if (source.size() > max_pattern_bytes) throw PatternError("the pattern is longer than 256 KiB");
  return Parser(source, flavour).pattern();
}

}  // namespace holdform::regex
