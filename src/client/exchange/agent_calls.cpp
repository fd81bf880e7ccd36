#include "exchange/agent_calls.hpp"

#include <algorithm>

#include "diagnose/tool_call_text.hpp"
#include "recover/scanner.hpp"
#include "text/strings.hpp"

namespace holdform::exchange {

namespace {

/// No tool that is offered can have this name.
constexpr std::string_view agents_tool = "(the agent's)";

/// Some models write "functions.NAME".
bool is_one_of_tools(std::string_view name, std::span<const std::string> tools) {
  return std::ranges::binary_search(tools, name) ||
         std::ranges::binary_search(tools, name.substr(name.rfind('.') + 1));
}

bool envelope_names_tool(json::Value envelope, const schema::Program& program,
                         std::span<const std::string> tools) {
  if (envelope.is_string()) return is_one_of_tools(envelope.string(), tools);
  const auto names_tool = [&](json::Value inner) {
    return envelope_names_tool(inner, program, tools);
  };
  return std::ranges::any_of(envelope.items(), names_tool) ||
         std::ranges::any_of(envelope.members(), [&](const json::Member& member) {
           const diagnosis::EnvelopeKey key = diagnosis::envelope_key(program, member.name());
           return (key == diagnosis::EnvelopeKey::name || key == diagnosis::EnvelopeKey::calls) &&
                  names_tool(member.value);
         });
}

bool writes_agent_call(std::string_view text, const schema::Program& program,
                       std::span<const std::string> tools) {
  recover::Scanner scanner;
  const recover::Scan& scan = scanner.scan(text);
  std::size_t end_of_last = scan.reasoning.end;
  for (const recover::Candidate& candidate : scan.candidates) {
    if (diagnosis::find_call(program, candidate.value) &&
        envelope_names_tool(candidate.value, program, tools)) {
      return true;
    }
    // Special tokens, or a tag such as <function=NAME>, hold the name before the input.
    const std::string_view lead =
        text.substr(0, candidate.span.begin)
            .substr(std::min<std::size_t>(end_of_last, candidate.span.begin));
    const auto leads = [&](const std::string& tool) { return text::holds(lead, tool); };
    if ((scan.has_tool_markup || text::holds(lead, "<function")) &&
        std::ranges::any_of(tools, leads))
      return true;
    end_of_last = candidate.span.end;
  }
  return false;
}

}  // namespace

std::vector<std::string> agent_tools_in(std::span<const provider::Message> messages,
                                        const Stage& stage) {
  std::vector<std::string> tools = provider::tools_called_in(messages);
  for (const provider::SentSchema& offered : stage.schemas) std::erase(tools, offered.name);
  return tools;
}

provider::Answer without_agent_calls(provider::Answer answer, std::span<const std::string> tools,
                                     std::span<const AnswerType> answer_types) {
  bool calls_tool = false;
  for (provider::ToolCall& call : answer.tool_calls) {
    if (!is_one_of_tools(call.name, tools)) continue;
    call = {call.id, std::string(agents_tool)};
    calls_tool = true;
  }
  // Beside a call, only a text that is all JSON can be meant as the answer.
  if ((calls_tool && json::Document().read(answer.text)) ||
      writes_agent_call(answer.text, answer_types[0].schema.program(), tools)) {
    answer.text.clear();
  }
  return answer;
}

}  // namespace holdform::exchange
