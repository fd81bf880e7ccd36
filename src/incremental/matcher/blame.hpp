// Words for a fault. A case keeps no origins, so the keyword is looked up among the subschemas that
// went into it.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/read_state.hpp"

namespace holdform::matcher {

inline constexpr std::size_t max_listed = 12;

[[nodiscard]] std::string listing(const std::vector<std::string>& entries);
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// The first subschema of the form that `has` takes.
template <typename Has>
const Node* find_own(const Form& form, Has has) {
  const Node* found = nullptr;
  form.for_each_own([&](const Node& node) {
    if (found == nullptr && has(node)) found = &node;
  });
  return found;
}

template <typename Has>
const Node* find_own(const Alternative& subject, Has has) {
  return find_own(*subject.form, has);
}

void blame(MatchFault& fault, std::string_view keyword, std::string message);
/// False unless all that the parents expect is constants, and perhaps null.
[[nodiscard]] bool blame_lists(MatchFault& fault, std::span<const Thread> parents);
void blame_type(MatchFault& fault, std::span<const Thread> parents);
void blame_string(MatchFault& fault, const Alternative& string, std::string_view content,
                  bool too_long, bool too_short);
void blame_number(MatchFault& fault, const Alternative& number, std::string_view start);
/// `offered` holds the quoted names that could have come.
void blame_key(MatchFault& fault, const Alternative& object,
               const std::vector<std::string>& offered);

}  // namespace holdform::matcher
