// Every distinct content gets a number, so equal items are paired by looking it up. That never
// lowers the best total: two items that lose their equal partners share at least what both shared
// with those. Only what remains is scored and matched.
#include "align/aligner.hpp"

#include <algorithm>
#include <numeric>

#include "align/candidates.hpp"

namespace holdform::align {
namespace {

/// The comparisons of scalars that small documents may take, and the effort that large ones keep.
constexpr std::size_t ample_work = 4'000'000;
constexpr std::size_t least_effort = 32;

void append_bytes(std::string& key, std::uint64_t number) {
  for (unsigned shift = 0; shift < 64; shift += 8) key += char(number >> shift);
}

std::vector<const Content*> children_of(const Content& list) {
  std::vector<const Content*> children;
  children.reserve(list.children.size());
  for (const Content::Child& child : list.children) children.push_back(child.content);
  return children;
}

/// The places of the items, by identity and then in order.
std::vector<std::size_t> by_identity(Contents items) {
  std::vector<std::size_t> places(items.size());
  std::iota(places.begin(), places.end(), std::size_t{0});
  std::stable_sort(places.begin(), places.end(), [&](std::size_t a, std::size_t b) {
    return items[a]->identity < items[b]->identity;
  });
  return places;
}

/// Some items of a list, with their places in it.
struct Remainder {
  std::vector<const Content*> items;
  std::vector<std::size_t> places;
};

Remainder unpaired(Contents items, const std::vector<Pair>& pairs, std::size_t Pair::*side) {
  std::vector<bool> paired(items.size());
  for (const Pair& pair : pairs) paired[pair.*side] = true;
  Remainder rest;
  for (std::size_t place = 0; place < items.size(); ++place) {
    if (paired[place]) continue;
    rest.items.push_back(items[place]);
    rest.places.push_back(place);
  }
  return rest;
}

std::vector<Pair> pair_equals(Contents left, Contents right) {
  const std::vector<std::size_t> lefts = by_identity(left);
  const std::vector<std::size_t> rights = by_identity(right);
  std::vector<Pair> pairs;
  for (auto a = lefts.begin(), b = rights.begin(); a != lefts.end() && b != rights.end();) {
    const std::uint32_t ours = left[*a]->identity;
    const std::uint32_t theirs = right[*b]->identity;
    if (ours == theirs) pairs.push_back({*a, *b, left[*a]->scalars});
    if (ours <= theirs) ++a;
    if (theirs <= ours) ++b;
  }
  return pairs;
}

}  // namespace

std::size_t Aligner::score(json::Value left, json::Value right) {
  const Content& ours = content_of(left);
  const Content& theirs = content_of(right);
  return score(ours, theirs, full_effort());
}

bool Aligner::same(json::Value left, json::Value right) {
  if (identity(left) == identity(right)) return true;
  return equality_.is_near && scalars(left) == scalars(right) &&
         score(left, right) == scalars(left);
}

std::vector<Pair> Aligner::pair(std::span<const json::Value> left,
                                std::span<const json::Value> right) {
  std::vector<const Content*> contents;
  contents.reserve(left.size() + right.size());
  for (const json::Value item : left) contents.push_back(&content_of(item));
  for (const json::Value item : right) contents.push_back(&content_of(item));
  const Contents both = contents;
  std::vector<Pair> pairs = pair(both.first(left.size()), both.last(right.size()), full_effort());
  std::sort(pairs.begin(), pairs.end(), [](Pair a, Pair b) { return a.left < b.left; });
  return pairs;
}

const Content& Aligner::content_of(json::Value value) {
  if (const auto known = contents_.find(value.node()); known != contents_.end())
    return known->second;
  return contents_.emplace(value.node(), read(value)).first->second;
}

Content Aligner::read(json::Value value) {
  Content content{value};
  if (!value.is_container()) {
    const std::optional<std::string> key = equality_.key(value);
    return key ? Content{value, number_for("=" + *key), 1} : content;
  }
  const auto add = [&](std::uint32_t name, json::Value child) {
    const Content& added = content_of(child);
    if (added.scalars > 0) content.children.push_back({name, &added});
    content.scalars += added.scalars;
  };
  for (const json::Value item : value.items()) add(0, item);
  for (const json::Member member : value.members())
    add(number_for(std::string(":").append(member.name())), member.value);
  if (content.scalars == 0) return content;

  std::stable_sort(content.children.begin(), content.children.end(),
                   [](Content::Child a, Content::Child b) { return a.name < b.name; });
  std::vector<std::uint64_t> parts;
  parts.reserve(content.children.size());
  for (const Content::Child& child : content.children)
    parts.push_back(std::uint64_t{child.name} << 32U | child.content->identity);
  std::sort(parts.begin(), parts.end());
  std::string key = "[";
  for (const std::uint64_t part : parts) append_bytes(key, part);
  content.identity = number_for(std::move(key));
  return content;
}

std::uint32_t Aligner::number_for(std::string key) {
  return numbers_.try_emplace(std::move(key), std::uint32_t(numbers_.size() + 1)).first->second;
}

std::size_t Aligner::full_effort() const {
  return std::max(least_effort, ample_work / (contents_.size() + 1));
}

std::size_t Aligner::score(const Content& left, const Content& right, std::size_t effort) {
  if (left.identity == right.identity) return left.scalars;
  if (left.scalars == 0 || right.scalars == 0) return 0;
  if (!left.value.is_container() && !right.value.is_container())
    return equality_.is_near && equality_.is_near(left.value, right.value) ? 1 : 0;
  if (left.value.type() != right.value.type()) return 0;

  std::size_t total = 0;
  if (left.value.is_array()) {
    const auto key = std::tuple(left.value.node(), right.value.node(), effort);
    if (const auto known = list_scores_.find(key); known != list_scores_.end())
      return known->second;
    for (const Pair& found : pair(children_of(left), children_of(right), effort))
      total += found.score;
    if (std::min(left.scalars, right.scalars) > max_compared) list_scores_.emplace(key, total);
    return total;
  }
  auto a = left.children.begin();
  auto b = right.children.begin();
  while (a != left.children.end() && b != right.children.end()) {
    const std::uint32_t ours = a->name;
    const std::uint32_t theirs = b->name;
    if (ours == theirs) total += score(*a->content, *b->content, effort);
    if (ours <= theirs) ++a;
    if (theirs <= ours) ++b;
  }
  return total;
}

std::vector<Pair> Aligner::pair(Contents left, Contents right, std::size_t effort) {
  std::vector<Pair> pairs = pair_equals(left, right);
  if (effort == 0 || pairs.size() == std::min(left.size(), right.size())) return pairs;
  // Under a tolerance it can pay to part two equal items: 1 and 2 are both near one of 2 and 3.
  if (equality_.is_near && std::max(left.size(), right.size()) <= std::min(effort, max_compared))
    std::erase_if(pairs, [](Pair equal) { return equal.score > 0; });

  const Remainder ours = unpaired(left, pairs, &Pair::left);
  const Remainder theirs = unpaired(right, pairs, &Pair::right);
  for (const Pair& found : pair_by_score(ours.items, theirs.items, effort))
    pairs.push_back({ours.places[found.left], theirs.places[found.right], found.score});
  return pairs;
}

std::vector<Pair> Aligner::pair_by_score(Contents left, Contents right, std::size_t effort) {
  std::vector<Pair> scored;
  const auto compare = [&](std::size_t a, std::size_t b, std::size_t nested_effort) {
    const std::size_t shared = score(*left[a], *right[b], nested_effort);
    if (shared > 0) scored.push_back({a, b, shared});
  };
  const std::size_t longer = std::max(left.size(), right.size());
  if (longer <= std::min(effort, max_compared)) {
    for (std::size_t a = 0; a < left.size(); ++a) {
      for (std::size_t b = 0; b < right.size(); ++b) compare(a, b, effort / longer);
    }
  } else {
    const std::size_t each = std::clamp<std::size_t>(effort / 8, 1, 16);
    for (const Pair& likely : likely_pairs(left, right, each))
      compare(likely.left, likely.right, effort / (each + 1));
  }
  return best_matching(scored, left.size(), right.size());
}

}  // namespace holdform::align
