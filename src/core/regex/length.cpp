// In `^A X{m,n} B$`, where A, X and B each have one width, the length of the subject decides how
// often X repeats. Bounds on the one are therefore bounds on the other.
#include "regex/length.hpp"

#include <algorithm>

#include "regex/syntax.hpp"

namespace holdform::regex {
namespace {

bool varies(const Node& node) {
  const Width width = width_of(node);
  return width.min != width.max;
}

bool is_flag_setting(const Node& node) {
  return node.kind == Kind::sequence && node.children.empty();
}

bool spans_subject(const Node& root) {
  if (root.kind != Kind::sequence) return false;
  const auto first = std::find_if_not(root.children.begin(), root.children.end(), is_flag_setting);
  return first != root.children.end() && first->kind == Kind::text_start &&
         root.children.back().kind == Kind::text_end;
}

const Node* only_varying_repeat(const Node& node) {
  if (node.kind == Kind::repeat) return varies(node.children.front()) ? nullptr : &node;
  if (node.kind != Kind::sequence && node.kind != Kind::capture) return nullptr;
  if (std::count_if(node.children.begin(), node.children.end(), varies) != 1) return nullptr;
  return only_varying_repeat(*std::find_if(node.children.begin(), node.children.end(), varies));
}

}  // namespace

std::optional<SeparatedLength> separate_length(std::string_view source) {
  const Node root = parse(source, Flavour::tolerant);
  const Node* const repeat = spans_subject(root) ? only_varying_repeat(root) : nullptr;
  if (repeat == nullptr) return std::nullopt;
  const bool has_max = repeat->max != unbounded;
  if (has_max ? repeat->max < 2 : repeat->min < 2) return std::nullopt;

  const Lengths lengths = subject_lengths(root);
  // Saturated widths are no longer exact.
  if (lengths.min >= unbounded || has_max != lengths.max.has_value()) return std::nullopt;
  std::string pattern(source);
  pattern.replace(repeat->counts_begin, repeat->counts_end - repeat->counts_begin,
                  repeat->min == 0 ? "*" : "+");
  return SeparatedLength{std::move(pattern), lengths};
}

}  // namespace holdform::regex
