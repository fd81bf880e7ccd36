// Going on with a prompt whose first answers were received by an earlier run. Its lines in the
// journal are replayed to restore the model, the budgets and the token cap. Their answers and
// feedback are then "recalled": they go into the conversation before the next request.
//
// The last line may hold an answer that needs no further request: one part of a source that was
// finished, or an answer whose second opinions never came. That one is judged again.
#include <algorithm>
#include <utility>

#include "diagnose/forced_json.hpp"
#include "diagnose/journal_fields.hpp"
#include "exchange/judging.hpp"
#include "exchange/state_machine.hpp"
#include "provider/usage_json.hpp"

namespace holdform::exchange {

namespace {

json::Value field_of(json::Value line, std::string_view pointer) {
  return line.at(pointer).value_or(json::Value());
}

std::uint64_t count_in(json::Value line, std::string_view pointer) {
  return std::uint64_t(field_of(line, pointer).to_integer().value_or(0));
}

Finish finish_in(json::Value line) {
  return parse_finish_reason(field_of(line, "/finish_reason").string());
}

std::size_t answer_type_in(json::Value line, const Plan& plan) {
  const auto types = plan.answer_types();
  const auto named =
      std::ranges::find(types, field_of(line, "/schema").string(), &AnswerType::name);
  return named == types.end() ? 0 : std::size_t(named - types.begin());
}

bool ends_exchange(std::string_view outcome) {
  return outcome == "valid" || outcome == "recovered" || outcome == "not_found";
}

}  // namespace

void Exchange::Machine::resume() {
  json::Document line;
  for (const std::string& text : prompt.earlier_lines) {
    if (line.read(text) || !recall(line.root(), &text == &prompt.earlier_lines.back())) {
      turn_ = {.model = models_.first};
      result = {};
      earlier_ = {};
      return;
    }
  }
  if (!prompt.earlier_lines.empty()) prompt.run_id = field_of(line.root(), "/run_id").string();
}

/// False if, under this plan, no request can follow the line.
bool Exchange::Machine::recall(json::Value line, bool is_last) {
  const auto next_model = [&] {
    turn_ = {.model = turn_.model + 1};
    return turn_.model < models_.end;
  };
  while (model().target.label() != field_of(line, "/model").string()) {
    if (!next_model()) return false;
  }
  const provider::Usage usage = provider::read_usage(field_of(line, "/usage"));
  result.usage += usage;
  if (const auto reasoning = line.find("reasoning")) {
    if (plan.options().think_first)
      turn_.reasoning = usable_reasoning(reasoning->string(), finish_in(line));
    return true;
  }

  const std::string_view outcome = field_of(line, "/outcome").string();
  if (is_last && (ends_exchange(outcome) || outcome == "error")) {
    const bool is_usable = recall_last_answer(line, usage);
    was_finished_earlier = is_usable && ends_exchange(outcome);
    return is_usable;
  }
  result.attempts = unsigned(count_in(line, "/attempt"));
  recall_answer(line);
  if (++turn_.attempts == plan.options().max_attempts) return next_model();
  if (!may_ask_again(diagnosis::read_forced(field_of(line, "/forced")))) return next_model();
  const bool cut = finish_in(line) == Finish::length;
  const bool looped = earlier_.last_was_loop();
  turn_.accepted_cap = turn_.cap;
  if (const auto feedback = line.find("feedback")) {
    const bool whole = !cut && !looped && !line.find("forced");
    turn_.recalled.push_back({std::string(whole ? field_of(line, "/response").string() : ""),
                              std::string(feedback->string())});
  } else if (cut && !looped) {
    static_cast<void>(make_room(usage));
  }
  return true;
}

bool Exchange::Machine::recall_last_answer(json::Value line, const provider::Usage& usage) {
  const Stage* const then = stage_of(line);
  if (then == nullptr) return false;
  unjudged_ = std::make_unique<Attempt>();
  Attempt& attempt = *unjudged_;
  attempt.plan = &plan;
  attempt.prompt = &prompt;
  attempt.model = &model();
  attempt.stage = then;
  attempt.answer_type = answer_type_in(line, plan);
  attempt.response = field_of(line, "/response").string();
  attempt.usage = usage;
  attempt.request_id =
      line.find("provider_request_id").value_or(field_of(line, "/request_id")).string();
  attempt.served_model = field_of(line, "/served_model").string();
  attempt.options = judging_options(judging_, prompt, *then, attempt.answer_type,
                                    field_of(line, "/tool_call").is_true());
  attempt.options.finish = finish_in(line);
  attempt.options.reasoning_loops = field_of(line, "/reasoning_loops").is_true();
  attempt.options.forced = diagnosis::read_forced(field_of(line, "/forced"));
  return true;
}

/// The stage that the line's answer was written for; null if this plan has none like it.
const Stage* Exchange::Machine::stage_of(json::Value line) const {
  const auto found = std::ranges::find_if(stages(), [&](const Stage& each) {
    const bool restores = !each.compilations.empty() &&
                          each.compilations[answer_type_in(line, plan)].restorer() != nullptr;
    return name(each.route.mode) == field_of(line, "/mode").string() &&
           (restores ? each.route.dialect : "") == field_of(line, "/dialect").string();
  });
  return found == stages().end() ? nullptr : &*found;
}

void Exchange::Machine::recall_answer(json::Value line) {
  const std::size_t answer_type = answer_type_in(line, plan);
  diagnosis::Options options{.finish = finish_in(line)};
  diagnosis::read_journal_fields(line, options);
  if (const Stage* const then = stage_of(line); then != nullptr && !then->compilations.empty()) {
    options.restorer = then->compilations[answer_type].restorer();
  }
  earlier_.add(plan, result.attempts, answer_type, field_of(line, "/response").string(), options);
}

/// As plain text: the journal holds no signatures or call ids.
void Exchange::Machine::add_recalled(provider::Conversation& conversation) const {
  for (const Recalled& earlier : turn_.recalled) {
    conversation.reply_to_text(earlier.response, earlier.feedback);
  }
}

/// Recalled answers that the provider refuses would fail the prompt in every later run too.
bool Exchange::Machine::drop_recalled() {
  if (turn_.recalled.empty()) return false;
  turn_.recalled.clear();
  turn_.conversation.reset();
  return true;
}

}  // namespace holdform::exchange
