#include "evidence/locate.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "evidence/choose.hpp"
#include "evidence/find.hpp"
#include "evidence/implied.hpp"
#include "evidence/index.hpp"
#include "evidence/rows.hpp"

namespace holdform::evidence {
namespace {

std::optional<Place> place_of(const Leaf& leaf, std::string_view source) {
  const Found& found = *leaf.found;
  if (found.places().empty()) return std::nullopt;
  Place place{leaf.chosen.begin, leaf.chosen.end};
  if (source.substr(place.begin, place.end - place.begin) != found.spelling()) {
    const bool is_fuzzy = std::ranges::binary_search(found.fuzzy, leaf.chosen.begin);
    place.match = is_fuzzy ? Match::fuzzy : Match::normalized;
  }
  return place;
}

}  // namespace

std::vector<std::optional<Place>> locate(const Source& source, json::Value root,
                                         std::span<const json::Value> leaves, Effort effort) {
  // Equal values are looked for once.
  std::vector<Found> distinct;
  distinct.reserve(leaves.size());
  std::unordered_map<std::string_view, Found*> strings;
  std::unordered_map<std::string_view, Found*> numbers;
  std::vector<Leaf> placed;
  placed.reserve(leaves.size());
  for (const json::Value leaf : leaves) {
    Found*& found = leaf.is_string() ? strings[leaf.string()] : numbers[leaf.digits()];
    if (found == nullptr) found = &distinct.emplace_back(Found{.value = leaf});
    ++found->uses;
    placed.push_back({.value = leaf, .found = found});
  }
  find_places(source.index(), distinct);
  ImpliedNumbers implied;
  find_implied(source.index(), root, placed, implied);
  choose_places(source.text(), root, placed);
  if (effort == Effort::thorough) settle_rows(source.text(), root, placed);

  std::vector<std::optional<Place>> places;
  places.reserve(leaves.size());
  for (const Leaf& leaf : placed) places.push_back(place_of(leaf, source.text()));
  return places;
}

Evidence evidence_at(const Source& source, Place place) {
  const Index& index = source.index();
  return {.start = index.code_points_before(place.begin),
          .end = index.code_points_before(place.end),
          .text = source.text().substr(place.begin, place.end - place.begin),
          .match = place.match,
          .page = index.page_at(place.begin)};
}

}  // namespace holdform::evidence
