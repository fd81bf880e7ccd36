// Going on with a prompt whose first answers were received by an earlier run. Its lines in the
// journal are replayed to restore the model, the budgets and the token cap. Their answers and
// feedback are then "recalled": they go into the conversation before the next request.
#include <algorithm>
#include <utility>

#include "diagnose/forced_json.hpp"
#include "diagnose/journal_fields.hpp"
#include "exchange/state_machine.hpp"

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

}  // namespace

void Exchange::Machine::resume() {
  json::Document line;
  for (const std::string& text : prompt.earlier_lines) {
    if (line.read(text) || !recall(line.root())) {
      turn_ = {};
      result = {};
      earlier_ = {};
      return;
    }
  }
  if (!prompt.earlier_lines.empty()) prompt.run_id = field_of(line.root(), "/run_id").string();
}

/// False if, under this plan, no request can follow the line.
bool Exchange::Machine::recall(json::Value line) {
  const auto next_model = [&] {
    turn_ = {.model = turn_.model + 1};
    return turn_.model < plan.models().size();
  };
  while (model().target.label() != field_of(line, "/model").string()) {
    if (!next_model()) return false;
  }
  const provider::Usage usage{count_in(line, "/usage/input_tokens"),
                              count_in(line, "/usage/output_tokens")};
  result.usage.input_tokens += usage.input_tokens;
  result.usage.output_tokens += usage.output_tokens;
  if (const auto reasoning = line.find("reasoning")) {
    if (plan.options().think_first)
      turn_.reasoning = usable_reasoning(reasoning->string(), finish_in(line));
    return true;
  }

  result.attempts = unsigned(count_in(line, "/attempt"));
  recall_answer(line);
  if (++turn_.attempts == plan.options().max_attempts) return next_model();
  if (!may_ask_again(diagnosis::read_forced(field_of(line, "/forced")))) return next_model();
  const bool cut = finish_in(line) == Finish::length;
  turn_.accepted_cap = turn_.cap;
  if (const auto feedback = line.find("feedback")) {
    const bool whole = !cut && !line.find("forced");
    turn_.recalled.push_back({std::string(whole ? field_of(line, "/response").string() : ""),
                              std::string(feedback->string())});
  } else if (cut) {
    static_cast<void>(make_room(usage));
  }
  return true;
}

void Exchange::Machine::recall_answer(json::Value line) {
  const auto types = plan.answer_types();
  const auto named =
      std::ranges::find(types, field_of(line, "/schema").string(), &AnswerType::name);
  const std::size_t answer_type = named == types.end() ? 0 : std::size_t(named - types.begin());

  diagnosis::Options options{.finish = finish_in(line)};
  diagnosis::read_journal_fields(line, options);
  for (const Stage& each : stages()) {
    if (!each.compilations.empty() && name(each.route.mode) == field_of(line, "/mode").string() &&
        each.route.dialect == field_of(line, "/dialect").string()) {
      options.restorer = each.compilations[answer_type].restorer();
    }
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
