// Two kinds of error are about one answer, and not about the call. To handle them as failures would
// end a batch or weaken its mode, so they are read as the answers that other providers would give:
//
//   - A content filter stopped the prompt or its answer. That is a refusal.
//   - Groq checks an answer itself, and puts one that fails in the error's `failed_generation`.
//     That is judged like any other, against the user's own schema.
#pragma once

#include <optional>
#include <string_view>

#include "provider/reply.hpp"

namespace holdform::provider {

/// `streamed` is the text that came before the error, which Groq does not repeat.
[[nodiscard]] std::optional<Answer> answer_in_error(const Cursor& error,
                                                    std::string_view streamed = {});

/// Whether a body from anywhere is such an error. As with a reply, it takes several marks.
[[nodiscard]] bool has_marks_of_answer_in_error(const Cursor& body);

}  // namespace holdform::provider
