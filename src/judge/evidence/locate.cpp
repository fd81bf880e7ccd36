#include "evidence/locate.hpp"

#include <algorithm>

#include "text/utf8.hpp"

namespace holdform::evidence {

std::vector<std::optional<Place>> locate(const Source& source, json::Value /*root*/,
                                         std::span<const json::Value> leaves) {
  std::vector<std::optional<Place>> places;
  for (const json::Value leaf : leaves) {
    const std::string_view wanted = leaf.is_string() ? leaf.string() : leaf.digits();
    const std::size_t begin = source.text().find(wanted);
    places.emplace_back();
    if (begin != std::string_view::npos) places.back() = Place{begin, begin + wanted.size()};
  }
  return places;
}

Evidence evidence_at(const Source& source, Place place) {
  const std::string_view before = source.text().substr(0, place.begin);
  Evidence found{.text = source.text().substr(place.begin, place.end - place.begin),
                 .match = place.match};
  found.start = text::count_code_points(before);
  found.end = found.start + text::count_code_points(found.text);
  if (source.text().find('\f') != std::string_view::npos) {
    found.page = 1 + std::size_t(std::ranges::count(before, '\f'));
  }
  return found;
}

}  // namespace holdform::evidence
