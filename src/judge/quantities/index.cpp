#include "quantities/index.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "json/number.hpp"
#include "text/ascii.hpp"

namespace holdform::quantities {

struct Index::Contents {
  std::map<std::uint64_t, std::vector<Span>> places;
  std::vector<Span> numerals;
};

Index::Index(std::string_view text) {
  auto contents = std::make_shared<Contents>();
  const auto digit = [&](std::size_t at) { return at < text.size() && text::is_digit(text[at]); };
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (!digit(at)) continue;
    const std::uint32_t begin = at;
    std::string digits;
    for (; digit(at) || (digit(at + 1) && (text[at] == ',' || text[at] == '.')); ++at) {
      if (text[at] != ',') digits += text[at];
    }
    contents->numerals.push_back({begin, at});
    if (std::ranges::count(digits, '.') > 1) continue;
    contents->places[json::Number(digits).hash()].push_back({begin, at});
  }
  contents_ = std::move(contents);
}

Places Index::find_number(std::string_view digits) const {
  const auto found = contents_->places.find(json::Number(digits).hash());
  return found == contents_->places.end() ? Places() : found->second;
}

std::optional<Places> Index::find_string(std::string_view value) const {
  if (value.empty() || value[0] == '0' || !std::ranges::all_of(value, text::is_digit)) return {};
  return find_number(value);
}

bool Index::splits_number(std::size_t offset) const {
  const auto& numerals = contents_->numerals;
  const auto next = std::ranges::upper_bound(numerals, offset, {}, &Span::end);
  return next != numerals.end() && next->begin < offset;
}

}  // namespace holdform::quantities
