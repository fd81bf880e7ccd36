// A model that is shown an agent's transcript may carry on as that agent, and call one of its
// tools. The input of such a call may well fit the schema, but is never the answer.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "exchange/plan.hpp"
#include "provider/reply.hpp"

namespace holdform::exchange {

/// The tools that `messages` call, but for those that the stage offers for the answer. Sorted.
[[nodiscard]] std::vector<std::string> agent_tools_in(std::span<const provider::Message> messages,
                                                      const Stage& stage);

/// `answer` without what belongs to a call of one of those `tools`: the call's name and input, the
/// words that lead up to it, and a call that the server left in the text. Each call keeps its
/// place.
[[nodiscard]] provider::Answer without_agent_calls(provider::Answer answer,
                                                   std::span<const std::string> tools,
                                                   std::span<const AnswerType> answer_types);

}  // namespace holdform::exchange
