// What the words that lead to a value call it: the first half of step 3 in answer_rule.hpp. The
// lists hold many English phrases, and the commonest ones of other widely used languages.
#pragma once

#include <string_view>

namespace holdform::recover {

/// Whether a label, a tag's name or a few words speak of the answer: "result", "JSON", "here".
[[nodiscard]] bool names_answer(std::string_view text);

/// Whether `before` ends with a verb such as "is".
[[nodiscard]] bool ends_with_linking_verb(std::string_view before);

/// Whether `after` only supports what was just said: ", as the text shows".
[[nodiscard]] bool begins_with_reason(std::string_view after);

/// Whether `after` is no more than a full stop or a courtesy, such as "Let me know if...".
[[nodiscard]] bool only_takes_leave(std::string_view after);

/// Whether a few words speak of sources or errors, which numbers in brackets often follow.
[[nodiscard]] bool speaks_of_references(std::string_view text);

/// Whether a tag or a fence calls what it holds an error, an example, a draft or the input.
[[nodiscard]] bool marks_no_answer(std::string_view tag);

/// Whether a few words just after a value call it an example: "(Example data)".
[[nodiscard]] bool labels_it_example(std::string_view after);

/// Whether the text up to a value offers it as an example, a draft, a part or the input.
[[nodiscard]] bool introduces_no_answer(std::string_view before);

}  // namespace holdform::recover
