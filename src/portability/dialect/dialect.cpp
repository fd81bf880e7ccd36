#include "dialect/dialect.hpp"

#include <algorithm>

namespace holdform::dialect {

namespace {

std::span<const char* const> built_in_texts() {
  static constexpr const char* texts[] = {
#include <dialects.inc>
  };
  return texts;
}

}  // namespace

const KeywordEntry& Dialect::entry(std::string_view keyword) const {
  static const KeywordEntry unlisted;
  auto found = keywords.find(keyword);
  if (found == keywords.end()) found = keywords.find("*");
  return found == keywords.end() ? unlisted : found->second;
}

bool contains(const Names& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string_view name(Support support) {
  if (support == Support::enforced) return "enforced";
  return support == Support::unenforced ? "unenforced" : "rejected";
}

std::span<const Dialect> built_in_dialects() {
  static const std::vector<Dialect> dialects = [] {
    std::vector<Dialect> all;
    for (const char* text : built_in_texts()) all.push_back(parse_dialect(text, "built-in"));
    return all;
  }();
  return dialects;
}

const Dialect* find_built_in(std::string_view name) {
  for (const Dialect& dialect : built_in_dialects()) {
    if (dialect.name == name) return &dialect;
  }
  return nullptr;
}

std::string_view built_in_table(std::string_view name) {
  const Dialect* const found = find_built_in(name);
  if (found == nullptr) return {};
  return built_in_texts()[static_cast<std::size_t>(found - built_in_dialects().data())];
}

}  // namespace holdform::dialect
