// What a model's words say about the value beside them. Every test here can only withhold a
// value, so a false alarm costs a retry and never data.
#pragma once

#include <string_view>

namespace holdform::recover {

/// "I cannot ...", "Sorry, but I am unable ...", and the like in several languages.
[[nodiscard]] bool opens_with_refusal(std::string_view prose);

/// Whether a comment stands for items that were left out: "// and 40 more". Among the items of an
/// array a hint is enough; beside a field, a comment more likely explains its value.
[[nodiscard]] bool stands_for_omitted_items(std::string_view comment, bool among_items);

/// Whether a comment that is all its container holds says that the container is empty.
[[nodiscard]] bool says_nothing_is_there(std::string_view comment);

/// Whether a key says that its value is an error, a failure or an example.
[[nodiscard]] bool names_failure_or_example(std::string_view key);

}  // namespace holdform::recover
