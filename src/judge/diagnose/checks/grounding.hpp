// With a source, each string and number must be found in it. One that is not is `ungrounded`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "diagnose/checks/final_check.hpp"
#include "diagnose/free_text_advice.hpp"
#include "diagnose/marked_scalars.hpp"
#include "evidence/locate.hpp"

namespace holdform::diagnosis::grounding {

/// A blank string claims nothing.
inline bool needs_evidence(const MarkedScalar& scalar, bool unless_marked) {
  const bool has_text = scalar.value.string().find_first_not_of(" \t\r\n") != std::string::npos;
  return (scalar.value.is_number() || has_text) && !scalar.is_choice &&
         scalar.grounded.value_or(unless_marked);
}

/// Some scripts put no space between words. Their letters take three bytes.
inline bool is_prose(std::string_view text) {
  const auto is_wide = [](char byte) { return static_cast<unsigned char>(byte) >= 0xE0; };
  return std::ranges::count(text, ' ') >= 3 || std::ranges::count_if(text, is_wide) >= 16;
}

inline Doubt doubt_of(json::Value value, bool marked_only) {
  if (marked_only) return {value, "this is not in the user's messages; copy it from there"};
  return {value, "this is not in the source", is_prose(value.string()) ? free_text_advice : ""};
}

inline bool has_rows(json::Value root) {
  for (std::size_t index = 0; index < root.node()->extent(); ++index) {
    const json::Value value(root.node() + index);
    if (value.is_array() && value.size() > 1 && (*value.items().begin()).is_container())
      return true;
  }
  return false;
}

/// Only a thorough search keeps equal values of neighbouring rows apart, but its time grows with
/// the product of the two sizes.
inline evidence::Effort effort_for(const Source& source, json::Value root, std::size_t leaves) {
  constexpr std::size_t most_work = std::size_t(1) << 24;
  const bool is_small = source.text().size() <= most_work / std::max<std::size_t>(leaves, 256);
  return is_small && has_rows(root) ? evidence::Effort::thorough : evidence::Effort::bounded;
}

inline void run(VerdictState& state, const Options& options, std::optional<json::Value> value) {
  state.source = options.source;
  if (!value || !state.offers_data()) return;
  std::vector<json::Value> leaves;
  for (const MarkedScalar& scalar : marked_scalars(state.recovery.program(), *value)) {
    if (needs_evidence(scalar, !options.marked_only)) leaves.push_back(scalar.value);
  }
  const auto places = evidence::locate(*options.source, *value, leaves,
                                       effort_for(*options.source, *value, leaves.size()));
  for (std::size_t index = 0; index < leaves.size(); ++index) {
    if (places[index]) {
      state.located.push_back({leaves[index], *places[index]});
    } else {
      state.add_doubt(Category::ungrounded, *value, doubt_of(leaves[index], options.marked_only),
                      options.doubts);
    }
  }
}

inline constexpr FinalCheck check{
    .applies = [](const Options& options) { return options.source.has_value(); },
    .run = run,
};

}  // namespace holdform::diagnosis::grounding
