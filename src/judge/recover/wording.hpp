// What the sentences beside a value call it: step 3 of answer_rule.hpp. The lists hold many English
// phrases, and the commonest ones of other widely used languages.
#pragma once

#include <string_view>

#include "holdform/json.hpp"

namespace holdform::recover {

/// Whether a label, a tag's name or a few words speak of the answer: "result", "JSON", "here".
[[nodiscard]] bool names_answer(std::string_view text);

/// Whether `before` ends with a verb such as "is".
[[nodiscard]] bool ends_with_linking_verb(std::string_view before);

/// Whether `after` only supports what was just said: ", as the text shows".
[[nodiscard]] bool begins_with_reason(std::string_view after);

/// Whether a few words speak of sources or errors, which numbers in brackets often follow.
[[nodiscard]] bool speaks_of_references(std::string_view text);

/// Whether a tag calls what it holds an error, an example, a draft or the input.
[[nodiscard]] bool marks_no_answer(std::string_view tag);

/// Whether the text up to a value offers it as an example, a draft, a part or the input.
[[nodiscard]] bool introduces_no_answer(std::string_view before);

/// Whether the text after `value` corrects it, calls it an example, or says that items are missing.
[[nodiscard]] bool takes_back(std::string_view after, json::Value value);

}  // namespace holdform::recover
