// What the machine does about an answer that gave no value: what goes back to the model, and how
// much room the next answer gets.
#include <string>
#include <utility>
#include <vector>

#include "exchange/judging.hpp"
#include "exchange/state_machine.hpp"

namespace holdform::exchange {

namespace {

bool is_loop(const Attempt& attempt) {
  return attempt.verdict.cause() == Category::repetition;
}

/// A model that is shown its loop goes on with it.
std::string_view shown_again(const Attempt& attempt) {
  return is_loop(attempt) ? std::string_view() : attempt.response;
}

}  // namespace

Action Exchange::Machine::take_early_fault() {
  receiver_->abandon();
  result.usage += receiver_->usage();
  keep_what_worked();
  unjudged_ = begin_attempt();
  unjudged_->finish_reason = "cancelled";
  return judge_early_fault();
}

Action Exchange::Machine::judge_early_fault() {
  phase_ = Phase::deciding;
  try {
    stream_watcher_->judge(*unjudged_);
  } catch (const ReviewPending&) {
    phase_ = Phase::reviewing_early_fault;
    return WaitUntil{now_};
  }
  Attempt& kept = count(std::move(unjudged_));
  if (turn_.attempts >= plan.options().max_attempts) return give_up_on_model({});
  kept.feedback = feedback_for(plan, kept);
  if (!kept.feedback.empty()) turn_.conversation->reply_to_text(shown_again(kept), kept.feedback);
  return proceed();
}

Action Exchange::Machine::ask_again(Attempt& attempt) {
  // These two were no fault of the model's, so it gets no feedback. A loop would fill any cap.
  if (attempt.outcome() == Outcome::truncated && !is_loop(attempt)) {
    if (attempt.options.finish == Finish::length && make_room(attempt.usage)) return proceed();
    if (attempt.options.finish == Finish::aborted) {
      wake_at_ = now_ + back_off(turn_.attempts, jitter_);
      return proceed();
    }
  }
  attempt.feedback = feedback_for(plan, attempt);
  if (attempt.feedback.empty()) return proceed();
  const auto calls = receiver_ ? parallel_calls_of(attempt, receiver_->answer()) : std::nullopt;
  if (calls) sound_items_.note(attempt, *calls);
  if (!receiver_) {
    turn_.recalled.push_back({std::string(shown_again(attempt)), attempt.feedback});
  } else if (is_loop(attempt)) {
    turn_.conversation->reply_to_text("", attempt.feedback);
  } else if (receiver_->answer().is_from_error) {
    reply_to_rejected(attempt);
  } else {
    turn_.conversation->reply_to(
        receiver_->body(), receiver_->answer(), attempt.feedback,
        calls ? feedback_by_call(*calls, attempt.feedback) : std::vector<std::string>());
  }
  return proceed();
}

void Exchange::Machine::reply_to_rejected(const Attempt& attempt) {
  provider::Conversation& conversation = *turn_.conversation;
  if (attempt.outcome() == Outcome::truncated)
    return conversation.reply_to_text("", attempt.feedback);
  json::Document input;
  if (!attempt.options.tool_call || input.read(attempt.response) || !input.root().is_object() ||
      stage().route.mode != provider::Mode::tool) {
    return conversation.reply_to_text(attempt.response, attempt.feedback);
  }
  // Shown its call as text, a model would answer in text.
  const std::string id = "rejected" + std::to_string(attempt.number);
  const std::string& tool = stage().schemas[attempt.answer_type].name;
  conversation.add({.role = provider::Role::assistant, .calls = {{id, tool, attempt.response}}});
  conversation.add({.results = {{id, tool, {{.data = attempt.feedback}}}}});
}

bool Exchange::Machine::make_room(const provider::Usage& usage) {
  const std::optional<std::uint64_t> cap = turn_.cap ? turn_.cap : model().given_cap;
  const std::uint64_t context = context_after_cut(usage);
  const bool grows_context =
      model().sizes_context && !(cap && usage.output_tokens >= *cap) && context > turn_.context;
  if (grows_context) turn_.context = context;

  const auto raised = raised_cap(turn_.cap, usage.output_tokens);
  if (!raised || model().cap_is_fixed || turn_.cap_was_refused) return grows_context;
  turn_.cap = raised;
  return true;
}

}  // namespace holdform::exchange
