#include "exchange/judging.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "diagnose/verdict_state.hpp"
#include "exchange/agent_calls.hpp"
#include "exchange/list_calls.hpp"
#include "exchange/source_message.hpp"

namespace holdform::exchange {

namespace {

void add_objections(diagnosis::Arbiter& arbiter, Verdict& verdict) {
  const std::optional<json::Value> value = verdict.value();
  if (!value) return;
  arbiter.begin();
  const auto objections = arbiter.review(*value, verdict.value_text());
  if (objections.empty()) return;
  diagnosis::VerdictState& state = verdict.state();
  state.findings.clear();
  for (const diagnosis::Objection& objection : objections) {
    const json::Value place = value->at(objection.path).value_or(*value);
    const diagnosis::FixedMessage message{state.keep(objection.message),
                                          std::uint32_t(place.node() - value->node())};
    state.records.push_back({objection.category, false, true, place.span(), message, *value});
  }
  state.close(value);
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

/// What is judged of `answer`.
provider::Answer judged_part(const Attempt& attempt, const provider::Answer& answer) {
  const std::vector<std::string> tools = agent_tools_in(attempt.prompt->messages, *attempt.stage);
  return tools.empty() ? answer : without_agent_calls(answer, tools, attempt.plan->answer_types());
}

}  // namespace

provider::Expected expected_of(const Stage& stage) {
  if (stage.route.mode != provider::Mode::tool) return {provider::Expected::Kind::text};
  // Where the API cannot force a call, the instructions demand it.
  provider::Expected expected{provider::Expected::Kind::one_call};
  for (const provider::SentSchema& tool : stage.schemas) expected.tools.push_back(tool.name);
  return expected;
}

diagnosis::Options judging_for(const Plan& plan, const Prompt& prompt) {
  diagnosis::Options options = plan.options().judging;
  options.rule_variables = prompt.rule_variables;
  options.marked_only = !prompt.source && plan.has_grounded_marks();
  options.source = options.marked_only ? users_words(prompt.messages) : prompt.source;
  return options;
}

diagnosis::Options judging_options(diagnosis::Options options, const Prompt& prompt,
                                   const Stage& stage, std::size_t answer_type, bool is_call) {
  options.tool_call = is_call;
  options.tools_offered = stage.route.mode == provider::Mode::tool ? stage.schemas.size() : 0;
  options.restorer =
      stage.compilations.empty() ? nullptr : stage.compilations[answer_type].restorer();
  if (!prompt.arbiters.empty()) options.arbiter = prompt.arbiters.at(answer_type);
  return options;
}

provider::Response response_to(const Stage& stage, const provider::Answer& answer,
                               diagnosis::Options& options) {
  const provider::Expected expected = expected_of(stage);
  provider::Response response = provider::response_in(answer, expected);
  if (std::optional<JoinedCalls> joined =
          response.tool_call ? join_calls(stage, answer) : std::nullopt) {
    response.text = std::move(joined->text);
    options.strict |= joined->unreadable.has_value();
  }
  return response;
}

void read_answer(const diagnosis::Options& judging, const provider::Answer& answer,
                 Attempt& attempt) {
  const Stage& stage = *attempt.stage;
  diagnosis::Options options = judging;
  options.forced = answer.forced;
  provider::Response response = response_to(stage, judged_part(attempt, answer), options);
  const std::size_t answer_type = expected_of(stage).index_of(response.tool).value_or(0);
  read_response(std::move(options), std::move(response), answer_type, attempt);
}

void read_response(diagnosis::Options judging, provider::Response response, std::size_t answer_type,
                   Attempt& attempt) {
  const Plan& plan = *attempt.plan;
  attempt.answer_type = answer_type;
  attempt.discarded = response.discarded;
  attempt.withheld = plan.holds_key(response.text) || attempt.withheld;
  attempt.response = plan.redact_data(std::move(response.text));

  attempt.options = judging_options(std::move(judging), *attempt.prompt, *attempt.stage,
                                    answer_type, response.tool_call);
  attempt.options.finish = attempt.withheld ? Finish::refusal : response.finish;
  attempt.options.reasoning_loops = response.reasoning_loops;
}

void judge(Attempt& attempt) {
  diagnose(attempt.plan->answer_types()[attempt.answer_type].schema, attempt.response,
           attempt.options, attempt.verdict);
  if (attempt.prompt->final_arbiter != nullptr) {
    add_objections(*attempt.prompt->final_arbiter, attempt.verdict);
  }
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
  if (!text.empty() && attempt.response.empty() &&
      !agent_tools_in(attempt.prompt->messages, *attempt.stage).empty()) {
    text +=
        " The tools that were called earlier can no longer be called; use the results you have.";
  }
  return plan.redact_data(std::move(text));
}

std::optional<JoinedCalls> parallel_calls_of(const Attempt& attempt,
                                             const provider::Answer& answer) {
  if (answer.tool_calls.size() < 2 || !attempt.options.tool_call) return std::nullopt;
  return join_calls(*attempt.stage, judged_part(attempt, answer));
}

}  // namespace holdform::exchange
