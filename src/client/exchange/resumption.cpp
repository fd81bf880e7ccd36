// Going on with a prompt whose first answers were received by an earlier run. Its lines in the
// journal are replayed to restore the model, the budgets and the token cap. Their answers and
// feedback are then "recalled": they go into the conversation before the next request.
#include <utility>

#include "diagnose/forced_json.hpp"
#include "exchange/state_machine.hpp"

namespace holdform::exchange {

namespace {

json::Value field_of(json::Value line, std::string_view pointer) {
  return line.at(pointer).value_or(json::Value());
}

std::uint64_t count_in(json::Value line, std::string_view pointer) {
  return std::uint64_t(field_of(line, pointer).to_integer().value_or(0));
}

}  // namespace

void Exchange::Machine::resume() {
  json::Document line;
  for (const std::string& text : prompt.earlier_lines) {
    if (line.read(text) || !recall(line.root())) {
      turn_ = {};
      result = {};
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
  const std::uint64_t written = count_in(line, "/usage/output_tokens");
  result.usage.input_tokens += count_in(line, "/usage/input_tokens");
  result.usage.output_tokens += written;
  if (const auto reasoning = line.find("reasoning")) {
    if (plan.options().think_first) turn_.reasoning = std::string(reasoning->string());
    return true;
  }

  result.attempts = unsigned(count_in(line, "/attempt"));
  if (++turn_.attempts == plan.options().max_attempts) return next_model();
  if (!may_ask_again(diagnosis::read_forced(field_of(line, "/forced")))) return next_model();
  const bool cut = parse_finish_reason(field_of(line, "/finish_reason").string()) == Finish::length;
  turn_.accepted_cap = turn_.cap;
  if (const auto feedback = line.find("feedback")) {
    const bool whole = !cut && !line.find("forced");
    turn_.recalled.push_back({std::string(whole ? field_of(line, "/response").string() : ""),
                              std::string(feedback->string())});
  } else if (const auto cap = raised_cap(turn_.cap, written); cap && cut && !model().cap_is_fixed) {
    turn_.cap = cap;
  }
  return true;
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
