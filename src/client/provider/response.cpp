#include "provider/response.hpp"

#include <algorithm>

#include "loops/detector.hpp"
#include "provider/failure.hpp"

namespace holdform::provider {

namespace {

Response without_text(const Answer& answer, const Expected& expected) {
  return {.finish = answer.finish,
          .tools_offered = expected.requires_call() ? expected.tools.size() : 0,
          .discarded = answer.mishap == Mishap::bad_generation};
}

/// Where just one tool could be called, a call to any other is no answer, whatever its input.
bool is_passed_over(const ToolCall& call, const Expected& expected) {
  return expected.kind == Expected::Kind::text ||
         (expected.requires_call() && expected.tools.size() == 1 && !expected.index_of(call.name));
}

bool are_calls_separate(const Answer& answer, const Expected& expected) {
  // A refusal ends the whole answer, however many calls it had begun.
  if (answer.tool_calls.empty() || answer.finish == Finish::refusal) return false;
  const auto is_offered = [&](const ToolCall& call) {
    return expected.index_of(call.name).has_value();
  };
  return expected.kind == Expected::Kind::text_or_calls ||
         (expected.kind == Expected::Kind::some_calls &&
          std::ranges::any_of(answer.tool_calls, is_offered));
}

}  // namespace

std::optional<std::size_t> Expected::index_of(std::string_view name) const {
  // Some loggers and servers drop the name, and some models write "functions.NAME".
  if (name.empty() && tools.size() == 1) return 0;
  auto found = std::ranges::find(tools, name);
  if (found == tools.end()) found = std::ranges::find(tools, name.substr(name.rfind('.') + 1));
  if (found == tools.end()) return std::nullopt;
  return std::size_t(found - tools.begin());
}

std::optional<std::string> why_unanswered(const Answer& answer) {
  const std::optional<Failure> failure = failure_behind(answer);
  return failure ? std::optional(failure->message) : std::nullopt;
}

Response response_in(const Answer& answer, const Expected& expected) {
  Response response = without_text(answer, expected);
  const ToolCall* first = nullptr;
  bool one_tool = true;
  for (const ToolCall& call : answer.tool_calls) {
    if (is_passed_over(call, expected)) continue;
    response.text.append(first == nullptr ? "" : "\n").append(call.arguments);
    if (first == nullptr) first = &call;
    one_tool = one_tool && expected.index_of(call.name) == expected.index_of(first->name);
  }
  if (first == nullptr) {
    response.text = answer.text.empty() ? answer.refusal : answer.text;
    response.reasoning_loops = response.text.empty() && answer.finish == Finish::length &&
                               loops::find_loop(answer.reasoning);
    if (response.tools_offered == 1) response.tool = expected.tools[0];
  } else if (!expected.requires_call()) {
    response.tool_call = true;
    response.tool = first->name;
  } else if (const auto index = expected.index_of(first->name); index && one_tool) {
    response.tool_call = true;
    response.tool = expected.tools[*index];
  }
  return response;
}

void add_responses(const Answer& answer, const Expected& expected,
                   std::vector<Response>& responses) {
  if (!are_calls_separate(answer, expected)) {
    responses.push_back(response_in(answer, expected));
    return;
  }
  for (const ToolCall& call : answer.tool_calls) {
    Response& response = responses.emplace_back(without_text(answer, expected));
    const auto index = expected.index_of(call.name);
    response.text = call.arguments;
    response.tool = index ? expected.tools[*index] : call.name;
    response.tool_call = true;
    // The token cap can only have stopped the last call.
    if (answer.finish == Finish::length && &call != &answer.tool_calls.back()) {
      response.finish = Finish::stop;
    }
  }
}

}  // namespace holdform::provider
