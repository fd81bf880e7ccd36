#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/locate.hpp"
#include "json/writer.hpp"

namespace holdform::evidence {

inline void add_leaves(json::Value value, std::vector<json::Value>& leaves) {
  if (value.is_string() || value.is_number()) leaves.push_back(value);
  for (const json::Value item : value.items()) add_leaves(item, leaves);
  for (const json::Member member : value.members()) add_leaves(member.value, leaves);
}

/// The place of each string and number of a JSON text.
inline std::vector<std::optional<Place>> places_of(const Source& source, std::string_view answer) {
  const auto document = json::Document::parse(answer);
  std::vector<json::Value> leaves;
  add_leaves(document.root(), leaves);
  return locate(source, document.root(), leaves);
}

/// As "exact: the text", or "nowhere".
inline std::string finding(std::string_view text, std::string_view value) {
  const Source source{std::string(text)};
  const auto place = places_of(source, json::quoted(value)).front();
  if (!place) return "nowhere";
  return std::string(name(place->match)) + ": " + std::string(evidence_at(source, *place).text);
}

}  // namespace holdform::evidence
