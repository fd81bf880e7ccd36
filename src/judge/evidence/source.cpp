#include "holdform/source.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "evidence/characters.hpp"
#include "evidence/index.hpp"

namespace holdform {
namespace {

/// A scan gives only form feeds, and an empty web page only tags and no-break spaces.
bool is_blank(std::string_view source) {
  for (std::size_t offset = 0; offset < source.size();) {
    if (evidence::read_character(source, offset).kind < evidence::Kind::mark) return false;
  }
  return true;
}

}  // namespace

Source::Source(std::string text) {
  if (text.size() > max_source_bytes) throw std::invalid_argument("the source is over 64 MiB");
  if (is_blank(text)) throw std::invalid_argument("the source is empty");
  index_ = std::make_shared<const evidence::Index>(std::move(text));
}

std::string_view Source::text() const {
  return index_->text();
}

std::string_view name(Match match) {
  static constexpr auto names = std::to_array<std::string_view>({"exact", "normalized", "fuzzy"});
  return names[std::size_t(match)];
}

}  // namespace holdform
