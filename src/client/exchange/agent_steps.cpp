// What the machine does with the answer to an agent's step. Each tool call is judged against its
// own tool's schema, and is an attempt of its own, though all calls of one answer have one number.
// step_calls.hpp says how a retry joins the calls that held. Text, a refusal and an answer that was
// cut off each have one verdict, and so go the usual way.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "exchange/judging.hpp"
#include "exchange/state_machine.hpp"
#include "exchange/step_calls.hpp"
#include "text/strings.hpp"

namespace holdform::exchange {

namespace {

constexpr std::string_view sound_call_result =
    "This call has no fault. It is kept, and will be run once the others are mended. Do not send "
    "it again.";

/// Where tools are optional, a model that is asked for JSON may well write it as text.
std::string feedback_on_call(const Plan& plan, const Attempt& attempt) {
  return feedback_for(plan, attempt) + " Send it as the input of a new call of the tool.";
}

provider::Expected any_calls_of(const Stage& stage) {
  provider::Expected expected = expected_of(stage);
  expected.kind = provider::Expected::Kind::text_or_calls;
  return expected;
}

}  // namespace

Action Exchange::Machine::take_step() {
  const provider::Answer& answer = receiver_->answer();
  if (!answer.tool_calls.empty() && answer.finish != Finish::refusal) return take_calls();

  // Told of a fault, the model has thought better of the call, or cannot mend it.
  if (std::ranges::any_of(result.calls, &StepCall::holds)) return finish();
  result.calls.clear();
  result.last = nullptr;
  const AgentStep step = plan.agent_step();
  const bool is_output = !step.must_call() && step.tools < plan.answer_types().size();
  const bool lacks_call = step.must_call() || !answer.tool_calls.empty() ||
                          answer.mishap == provider::Mishap::bad_generation;
  if (!is_output && !lacks_call) return finish();
  unjudged_ = begin_step_attempt(is_output ? stage() : plan.stage_of_calls());
  read_response(judging_, provider::response_in(answer, expected_of(*unjudged_->stage)),
                is_output ? step.tools : 0, *unjudged_);
  if (step.choice == AgentStep::Choice::first_tool) unjudged_->options.tools_offered = 1;
  return judge_answer();
}

std::unique_ptr<Attempt> Exchange::Machine::begin_step_attempt(const Stage& asked_in) {
  auto attempt = begin_attempt();
  attempt->stage = &asked_in;
  attempt->finish_reason = receiver_->answer().finish_reason;
  return attempt;
}

std::unique_ptr<Attempt> Exchange::Machine::read_call(provider::Response response,
                                                      std::size_t tool) {
  auto attempt = begin_step_attempt(plan.stage_of_calls());
  // Many models write nothing for a tool that takes nothing.
  if (text::is_blank_text(response.text)) response.text = "{}";
  read_response(judging_, std::move(response), tool, *attempt);
  // Of several calls, none is known to be the one that was cut off.
  if (receiver_->answer().tool_calls.size() == 1) {
    attempt->options.cut_lists = earlier_.cut_lists(tool);
  }
  return attempt;
}

void Exchange::Machine::judge_calls(std::vector<std::unique_ptr<Attempt>>& attempts) try {
  for (const auto& attempt : attempts) {
    if (attempt) judge(*attempt);
  }
} catch (...) {
  // An arbiter threw. The answer was paid for, so it still goes to the journal.
  std::vector<std::optional<std::size_t>> places;
  for (const auto& attempt : attempts) {
    places.emplace_back(result.calls.size() + places.size());
    if (!attempt) continue;
    attempt->unjudged = true;
    attempt->number = result.attempts + 1;
  }
  record_calls(std::move(attempts), places);
  throw;
}

Action Exchange::Machine::take_calls() {
  const provider::Answer& answer = receiver_->answer();
  const provider::Expected expected = any_calls_of(plan.stage_of_calls());
  std::vector<provider::Response> responses;
  provider::add_responses(answer, expected, responses);
  std::vector<std::unique_ptr<Attempt>> attempts;
  std::vector<StepCall> calls;
  for (const provider::Response& response : responses) {
    const auto tool = expected.index_of(response.tool);
    attempts.push_back(tool ? read_call(response, *tool) : nullptr);
    calls.push_back(
        {{replies_ - 1, calls.size()}, response.tool, response.text, attempts.back().get()});
  }
  judge_calls(attempts);
  // More calls may have been coming, so none of these is kept, and all are asked for again.
  if (answer.finish == Finish::length || answer.finish == Finish::aborted ||
      answer.mishap == provider::Mishap::bad_generation) {
    const auto last = std::find_if(attempts.rbegin(), attempts.rend(),
                                   [](const auto& attempt) { return attempt != nullptr; });
    if (last != attempts.rend()) {
      unjudged_ = std::move(*last);
      unjudged_->options.finish = answer.finish;
      return judge_answer();
    }
  }

  ++result.attempts;
  ++turn_.attempts;
  for (const auto& attempt : attempts) {
    if (attempt) attempt->number = result.attempts;
  }
  const auto places = place_calls(result.calls, calls);
  const auto faulty = std::ranges::find_if_not(result.calls, &StepCall::holds);
  const bool asks_again =
      faulty != result.calls.end() && turn_.attempts < plan.options().max_attempts;
  if (asks_again) reply_to_calls(attempts, places);
  record_calls(std::move(attempts), places);
  result.last = faulty == result.calls.end() ? nullptr : faulty->attempt;
  return asks_again ? proceed() : finish();
}

void Exchange::Machine::reply_to_calls(std::span<const std::unique_ptr<Attempt>> attempts,
                                       std::span<const std::optional<std::size_t>> places) {
  std::vector<std::string> results;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    Attempt* const attempt = places[index] ? attempts[index].get() : nullptr;
    const bool is_faulty = attempt != nullptr && !attempt->has_value();
    if (is_faulty) attempt->feedback = feedback_on_call(plan, *attempt);
    results.emplace_back(is_faulty ? attempt->feedback : sound_call_result);
  }
  for (const StepCall& call : result.calls) {
    if (call.holds() || call.attempt->number == result.attempts) continue;
    results.back() += "\n\nAn earlier call of " + call.tool + " has yet to be mended. " +
                      feedback_on_call(plan, *call.attempt);
  }
  turn_.conversation->reply_to(receiver_->body(), receiver_->answer(), results.back(), results);
}

void Exchange::Machine::record_calls(std::vector<std::unique_ptr<Attempt>> attempts,
                                     std::span<const std::optional<std::size_t>> places) {
  // A repeat would count twice in a report. One is written only where nothing else has the usage.
  const bool has_only_repeats =
      std::ranges::none_of(places, [](const auto& place) { return place.has_value(); });
  bool has_usage = false;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    if (!attempts[index] || (!places[index] && (has_usage || !has_only_repeats))) continue;
    Attempt& kept = record(std::move(attempts[index]));
    kept.place = places[index].value_or(result.calls.size() + index);
    if (std::exchange(has_usage, true)) kept.usage = {};
  }
}

}  // namespace holdform::exchange
