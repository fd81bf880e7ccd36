// `x-rules` is never sent. Its messages are.
#pragma once

#include <string>

#include "holdform/json.hpp"

namespace holdform::compile {

/// The sentence for one entry of `x-rules`.
[[nodiscard]] std::string rule_in_words(json::Value entry);

/// A copy of `schema` in which every rule has moved into the description beside it.
[[nodiscard]] json::Document without_rules(json::Value schema);

/// Adds a sentence to a description.
void append_sentence(std::string& description, std::string_view sentence);

}  // namespace holdform::compile
