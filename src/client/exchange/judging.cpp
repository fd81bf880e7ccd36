#include "exchange/judging.hpp"

#include <algorithm>

namespace holdform::exchange {

namespace {

/// Nothing if the calls are to several tools, or to one that was not offered.
std::optional<std::size_t> chosen_tool(const Stage& stage, const provider::Answer& answer) {
  const auto& calls = answer.tool_calls;
  if (calls.empty()) return std::nullopt;
  if (stage.formats.size() == 1) return 0;
  for (std::size_t index = 0; index < stage.formats.size(); ++index) {
    const auto names_it = [&](const auto& call) { return call.name == stage.formats[index].name; };
    if (std::all_of(calls.begin(), calls.end(), names_it)) return index;
  }
  return std::nullopt;
}

std::string response_of(const provider::Answer& answer, bool wants_calls) {
  if (!wants_calls || answer.tool_calls.empty()) {
    return answer.text.empty() ? answer.refusal : answer.text;
  }
  std::string values;
  for (const provider::ToolCall& call : answer.tool_calls) {
    values.append(values.empty() ? "" : "\n").append(call.arguments);
  }
  return values;
}

/// The strict verdict's feedback, with the faults added that it missed and recovery cannot mend.
std::string unwrapped_feedback(const Plan& plan, const Attempt& attempt) {
  diagnosis::Options thorough = attempt.options;
  thorough.strict = false;
  const Verdict verdict =
      diagnose(plan.answer_types()[attempt.answer_type].schema, attempt.response, thorough);
  const auto missed = [](const Finding& each) { return each.hidden() && !each.recovered(); };
  const auto findings = verdict.findings();
  std::string seen = attempt.verdict.feedback();
  if (seen.empty() || std::none_of(findings.begin(), findings.end(), missed)) return seen;
  // Each message is an opening line, its faults and a closing line.
  const std::string hidden = verdict.feedback();
  return seen.erase(seen.rfind('\n')) + hidden.substr(hidden.find('\n'));
}

}  // namespace

diagnosis::Options judging_options(const Plan& plan, const Prompt& prompt, const Stage& stage,
                                   std::size_t answer_type, bool is_call) {
  diagnosis::Options options = plan.options().judging;
  options.rule_variables = prompt.rule_variables;
  options.tool_call = is_call;
  options.tools_offered = stage.route.mode == provider::Mode::tool ? stage.formats.size() : 0;
  options.restorer =
      stage.compilations.empty() ? nullptr : stage.compilations[answer_type].restorer();
  if (!prompt.arbiters.empty()) options.arbiter = prompt.arbiters.at(answer_type);
  return options;
}

void judge(const Plan& plan, const Prompt& prompt, const provider::Answer& answer,
           Attempt& attempt) {
  const Stage& stage = *attempt.stage;
  const bool wants_calls = stage.route.mode == provider::Mode::tool;
  const auto tool = wants_calls ? chosen_tool(stage, answer) : std::nullopt;
  attempt.answer_type = tool.value_or(0);
  // Redacting comes first, so that what is judged is what is returned and recorded.
  attempt.response = plan.redact_data(response_of(answer, wants_calls));

  diagnosis::Options& options = attempt.options =
      judging_options(plan, prompt, stage, attempt.answer_type, tool.has_value());
  options.finish = answer.finish;
  options.forced = answer.forced;
  diagnose(plan.answer_types()[attempt.answer_type].schema, attempt.response, options,
           attempt.verdict);
}

std::string feedback_for(const Plan& plan, const Attempt& attempt) {
  if (plan.options().feedback == Feedback::none) return "";
  std::string text;
  if (plan.options().feedback == Feedback::parser) {
    diagnosis::Options plain = attempt.options;
    plain.strict = plain.rules_when_strict = true;
    plain.accept = {};
    plain.arbiter = nullptr;
    text = diagnose(plan.answer_types()[attempt.answer_type].schema, attempt.response, plain)
               .feedback();
  }
  if (plan.options().feedback == Feedback::unwrapped && attempt.options.strict) {
    text = unwrapped_feedback(plan, attempt);
  }
  // A parser has nothing to say about some faults, such as a key that is written twice.
  if (text.empty()) text = attempt.verdict.feedback();
  return plan.redact_data(std::move(text));
}

}  // namespace holdform::exchange
