// Writes the one value that the answers about all parts make together.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "holdform/schema.hpp"
#include "parts/answer.hpp"

namespace holdform::parts {

struct MergedValue {
  struct Doubt {
    Category category;
    std::string text;
    std::string advice;
    std::string rest;
  };

  std::string text;
  // Both go by the offset in `text` at which a value ends.
  std::unordered_map<std::size_t, evidence::Place> places;
  /// Where the parts disagree, and what was doubted in one of them.
  std::unordered_multimap<std::size_t, Doubt> doubts;
};

[[nodiscard]] MergedValue merge_values(const Schema& schema, std::span<const Answer> answers,
                                       std::string_view source);

}  // namespace holdform::parts
