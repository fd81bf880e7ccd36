// An item of one value has no other field to tie it to its row, so the 2 of a list of readings may
// be traced to the header "page 2". Such an item is a stray: most items of its list follow the same
// words in their line, and it does not. Its place is blanked out, and the search is made again.
#include "parts/placing.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace holdform::parts {
namespace {

constexpr std::size_t most_searches = 8;
constexpr std::size_t longest_lead_in = 32;
constexpr std::string_view line_ends = "\n\r\f";

class StrayFinder {
 public:
  StrayFinder(std::string_view text, std::span<const json::Value> leaves, const Places& places)
      : text_(text), leaves_(leaves), places_(places) {}

  [[nodiscard]] std::vector<evidence::Place> under(json::Value root) const {
    std::vector<evidence::Place> strays;
    for (std::size_t index = 0; index < root.node()->extent(); ++index) {
      const json::Value value(root.node() + index);
      if (value.is_array()) add_strays(value, strays);
    }
    return strays;
  }

 private:
  void add_strays(json::Value list, std::vector<evidence::Place>& strays) const {
    std::map<std::string, std::vector<evidence::Place>> by_lead_in;
    std::size_t previous = std::string_view::npos;
    for (const json::Value item : list.items()) {
      const auto place = only_place(item);
      if (!place) continue;
      // Values that share a line, as the cells of a row do, follow the same words for that reason.
      if (share_line(std::exchange(previous, place->begin), place->begin)) continue;
      by_lead_in[lead_in(*place)].push_back(*place);
    }
    const auto is_usual = [&](const auto& entry) { return 2 * entry.second.size() > list.size(); };
    if (std::erase_if(by_lead_in, is_usual) == 0) return;
    for (const auto& [words, places] : by_lead_in) {
      strays.insert(strays.end(), places.begin(), places.end());
    }
  }

  [[nodiscard]] std::optional<evidence::Place> only_place(json::Value item) const {
    const auto leaves_before = [&](const json::detail::Node* node) {
      const auto found = std::ranges::lower_bound(leaves_, node, std::less(),
                                                  [](json::Value leaf) { return leaf.node(); });
      return std::size_t(found - leaves_.begin());
    };
    const std::size_t first = leaves_before(item.node());
    if (leaves_before(item.node() + item.node()->extent()) != first + 1) return std::nullopt;
    return places_[first];
  }

  [[nodiscard]] bool share_line(std::size_t one, std::size_t other) const {
    const auto [first, last] = std::minmax(one, other);
    return last < text_.size() &&
           text_.substr(first, last - first).find_first_of(line_ends) == std::string_view::npos;
  }

  /// Without digits and spaces, which differ from row to row.
  [[nodiscard]] std::string lead_in(evidence::Place place) const {
    const std::size_t size = std::min(place.begin, longest_lead_in);
    std::string words(text_.substr(place.begin - size, size));
    words.erase(0, words.find_last_of(line_ends) + 1);
    std::erase_if(words, [](char c) { return c == ' ' || c == '\t' || (c >= '0' && c <= '9'); });
    return words;
  }

  std::string_view text_;
  std::span<const json::Value> leaves_;
  const Places& places_;
};

std::size_t count_distinct(const Places& places) {
  std::set<std::size_t> beginnings;
  for (const auto& place : places) {
    if (place) beginnings.insert(place->begin);
  }
  return beginnings.size();
}

}  // namespace

Places place_leaves(const Source& source, json::Value root, std::span<const json::Value> leaves) {
  const auto search = [&](const Source& text) {
    return evidence::locate(text, root, leaves, evidence::Effort::thorough);
  };
  const auto strays_of = [&](const Places& places) {
    return StrayFinder(source.text(), leaves, places).under(root);
  };
  Places best = search(source);
  std::vector<evidence::Place> strays = strays_of(best);
  std::size_t fewest = strays.size();
  std::string text(source.text());
  std::set<std::size_t> tried;
  while (tried.size() < most_searches) {
    const auto stray =
        std::ranges::find_if(strays, [&](auto place) { return !tried.contains(place.begin); });
    if (stray == strays.end()) break;
    tried.insert(stray->begin);
    std::string blanked = text;
    blanked.replace(stray->begin, stray->end - stray->begin, stray->end - stray->begin, ' ');
    Places found = search(Source(blanked));
    if (count_distinct(found) < count_distinct(best)) continue;  // The item has no other place.
    // It may have gone to the next header, so the blank stays even if nothing is gained yet.
    text = std::move(blanked);
    strays = strays_of(found);
    if (strays.size() < fewest) {
      fewest = strays.size();
      best = std::move(found);
    }
  }
  return best;
}

}  // namespace holdform::parts
