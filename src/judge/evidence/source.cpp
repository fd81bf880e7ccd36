#include "holdform/source.hpp"

#include <array>
#include <stdexcept>
#include <utility>

#include "evidence/index.hpp"
#include "text/strings.hpp"

namespace holdform {

Source::Source(std::string text) {
  if (text.size() > max_source_bytes) throw std::invalid_argument("the source is over 64 MiB");
  if (text::trim_end(text).empty()) throw std::invalid_argument("the source is empty");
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
