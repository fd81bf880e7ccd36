// Whether a value among other text is offered as the answer. A value is no answer until its place
// shows that it is one. Steps 1 and 2 go by layout and punctuation, so they hold in any language.
// Words that holdform knows, such as "the answer is", may also announce a value.
//
// 1. It must stand where an answer stands (surroundings.hpp): alone on its lines, in a fence or a
//    tag of its own, or announced by what comes before it.
//
//      Ergebnis: {"n": 1}                  announced
//      Forse {"n": 1} ma non lo so.        a part of a sentence
//
// 2. It must be the whole of what stands there (parts.hpp), and not one statement of a program or
//    one field of YAML, XML or a call.
//
//      name: Ada
//      boss: {"name": "Grace"}             a field
//
// 3. The words beside it may still object: those before it by calling it an example, a draft or
//    the input (wording.hpp), and those after it by taking it back (retractions.hpp).
//
// 4. If the token cap cut the prose after it, what that prose would have said is unknown.
//
// A value that fails this rule is still a rival to any other: see diagnose/choose_answer.hpp.
#pragma once

#include <optional>
#include <string_view>

#include "recover/parts.hpp"
#include "recover/scanner.hpp"

namespace holdform::recover {

/// Steps 1 to 3, for a whole candidate. Gives the reason, in static text. Takes time linear in the
/// text, so it is for the one candidate that was chosen.
[[nodiscard]] std::optional<std::string_view> why_no_answer(std::string_view text,
                                                            const Candidate& candidate,
                                                            const FieldTest& is_field);

/// For step 4: whether more follows the candidate than the marks that close its fence or its tags.
[[nodiscard]] bool is_followed_by_prose(std::string_view text, const Candidate& candidate);

}  // namespace holdform::recover
