// The state machine behind Exchange, private to this module. It goes round one loop:
//
//   proceed -> send -> (Head, Body..., End) -> receive -+-> take_answer -> ask_again -> proceed
//      |  ^                                             |        `-------> finish
//      v  |                                             `-> handle (no answer) -> proceed or finish
//   wait_until
//
// Say that the first request meets a rate limit, the second gets an age of 200 where at most 150 is
// allowed, and the third a valid one. `handle` books a pause, and `proceed` waits it out and sends.
// `take_answer` judges the 200, and `ask_again` adds it and the feedback to the conversation. The
// next `take_answer` finishes. That cost one transport retry and two attempts.
//
// Between `take_answer` and `judge_answer`, an answer may be held until second opinions are in, and
// again until its arbiter has a review.
// Between `receive` and `take_answer`, one that the provider paused goes round for its rest.
//
// The loop always ends, because each request but the first uses up something that runs out: an
// attempt, a transport retry, a new key, a stage (a way of sending the schema), a model, a piece of
// an answer, the one call for reasoning or about vision, the one step back from a refused token cap
// or from answers of an earlier run, or a doubling of the context, which stops at the size of the
// prompt.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exchange/earlier_answers.hpp"
#include "exchange/exchange.hpp"
#include "exchange/policy.hpp"
#include "exchange/reply_receiver.hpp"
#include "exchange/sound_items.hpp"
#include "exchange/stream_watcher.hpp"
#include "provider/response.hpp"

namespace holdform::exchange {

class Exchange::Machine {
 public:
  Machine(Run& shared, Prompt asked, std::uint64_t seed);

  [[nodiscard]] Action start(Instant now);
  [[nodiscard]] Action advance(const Event& event, Instant now);
  [[nodiscard]] std::string take_partial();
  [[nodiscard]] std::optional<OpenAnswer> open_answer() const;
  [[nodiscard]] bool continues_answer() const { return paused_.has_value(); }
  [[nodiscard]] bool has_whole_reply() const {
    return phase_ == Phase::receiving && receiver_->is_whole();
  }

  [[nodiscard]] bool holds_answer() const { return phase_ == Phase::holding; }
  [[nodiscard]] const Model& model() const { return plan.models()[turn_.model]; }
  [[nodiscard]] const Stage& stage() const { return stages()[turn_.stage]; }

  const Plan& plan;
  Prompt prompt;
  Result result;
  Attempts fresh_attempts;
  std::vector<Notice> notices;
  /// Absent while they are expected.
  std::optional<std::vector<json::Value>> opinions{std::in_place};
  bool was_finished_earlier = false;

 private:
  enum class Phase : std::uint8_t {
    unstarted,
    waiting,
    receiving,
    holding,
    reviewing_answer,
    reviewing_early_fault,
    deciding,
    finished
  };

  /// An answer of an earlier run, and what was to be said to it.
  struct Recalled {
    std::string response;  // Empty if it was cut off.
    std::string feedback;
  };

  /// The progress with one model. It starts anew with each fallback.
  struct Turn {
    std::size_t model = 0;
    std::size_t stage = 0;
    unsigned attempts = 0;
    unsigned transport_retries = 0;
    /// Present once the call for reasoning was answered.
    std::optional<std::string> reasoning;
    std::vector<Recalled> recalled;
    /// Absent until the next request begins one.
    std::optional<provider::Conversation> conversation;
    /// Our own token cap, and the last that got an answer.
    std::optional<std::uint64_t> cap, accepted_cap;
    bool cap_was_refused = false;
    bool renames_cap = false;
    /// Present once the cap was set to what the credit pays for.
    std::optional<Error> lack_of_credit;
    /// The tokens of context that we ask for, or 0 to leave that to the server.
    std::uint64_t context = 0;
    bool checked_vision = false;
    /// Whether the provider refused the reasoning in the prompt's messages.
    bool leaves_out_reasoning = false;
    /// Null until the first request, and for a fixed key.
    std::shared_ptr<provider::Authorisation> authorisation;
  };

  [[nodiscard]] const std::vector<Stage>& stages() const {
    return prompt.source ? source_stages_[turn_.model] : model().stages;
  }
  /// The turns that open every conversation.
  [[nodiscard]] std::span<const provider::Message> messages() const {
    return prompt.source ? messages_with_source_ : prompt.messages;
  }
  [[nodiscard]] bool is_thinking() const { return plan.options().think_first && !turn_.reasoning; }
  [[nodiscard]] bool has_fallback() const {
    return !run_.all_out({turn_.model + 1, models_.end}, now_);
  }

  // exchange.cpp: requests and answers.
  Action proceed();
  Action wait_until(Instant when);
  Action send();
  [[nodiscard]] provider::Request next_request() const;
  void begin_conversation();
  Action listen(std::string_view bytes);
  [[nodiscard]] bool may_close_stream() const;
  Action receive(const Fault* fault);
  Action take_reply();
  void keep_what_worked();
  [[nodiscard]] std::unique_ptr<Attempt> begin_attempt();
  /// A name that the provider sent, fit to be stored and shown.
  [[nodiscard]] std::string name_from_provider(std::string_view name) const;
  Attempt& record(std::unique_ptr<Attempt> attempt);
  Action take_reasoning(std::unique_ptr<Attempt> attempt);
  Action take_answer(std::unique_ptr<Attempt> attempt);
  /// Judges `unjudged_`, or holds it if the opinions are not in.
  Action judge_answer();
  /// It was paid for, so it is among the attempts all the same.
  void record_unjudged();
  /// Records an attempt that was judged, and so counts against the budget.
  Attempt& count(std::unique_ptr<Attempt> attempt);
  Action finish(std::optional<Error> error = {});

  // failed_answers.cpp: answers that gave no value.
  /// Judges a stream that was closed early, because it could no longer become valid.
  Action take_early_fault();
  Action judge_early_fault();
  Action ask_again(Attempt& attempt);
  /// For an answer that came as an error, and so has no turn in the provider's own form.
  void reply_to_rejected(const Attempt& attempt);
  /// After an answer was cut off. False if neither the token cap nor the context can grow.
  [[nodiscard]] bool make_room(const provider::Usage& usage);

  // agent_steps.cpp: answers that may hold several calls, each with a schema of its own.
  Action take_step();
  void judge_calls(std::vector<std::unique_ptr<Attempt>>& attempts);
  Action take_calls();
  [[nodiscard]] std::unique_ptr<Attempt> begin_step_attempt(const Stage& asked_in);
  [[nodiscard]] std::unique_ptr<Attempt> read_call(provider::Response response, std::size_t tool);
  // Both take a null attempt for a call without a schema, and no place for a repeat.
  void reply_to_calls(std::span<const std::unique_ptr<Attempt>> attempts,
                      std::span<const std::optional<std::size_t>> places);
  void record_calls(std::vector<std::unique_ptr<Attempt>> attempts,
                    std::span<const std::optional<std::size_t>> places);

  // paused_answers.cpp: asking for the rest of an answer.
  [[nodiscard]] bool can_continue() const;
  Action continue_answer();
  [[nodiscard]] bool gives_up_on_rest(const provider::Failure& failure) const;
  Action take_paused_answer();

  // vision_check.cpp: making sure that the model saw the images.
  [[nodiscard]] bool must_check_vision() const;
  Action check_vision();
  Action take_vision(const Fault* fault);

  // renewal.cpp: keys that change.
  [[nodiscard]] Action sending(provider::Request request);
  /// Nothing unless the call failed for want of a fresh key.
  [[nodiscard]] std::optional<Action> attend_to_key(const provider::Failure* failure);

  // resumption.cpp: going on from the journal.
  void resume();
  [[nodiscard]] bool recall(json::Value line, bool is_last);
  [[nodiscard]] bool recall_last_answer(json::Value line, const provider::Usage& usage);
  [[nodiscard]] const Stage* stage_of(json::Value line) const;
  void recall_answer(json::Value line);
  void add_recalled(provider::Conversation& conversation) const;
  [[nodiscard]] bool drop_recalled();

  // failed_calls.cpp: calls that got no answer.
  Action handle(const provider::Failure& failure);
  Action retry_later(const provider::Failure& failure);
  [[nodiscard]] bool rename_cap(const provider::Failure& failure);
  [[nodiscard]] bool lower_cap(const provider::Failure& failure);
  [[nodiscard]] bool fit_cap_to_credit(const provider::Failure& failure);
  /// For a last attempt that the provider cut off. As an error, a resumed batch asks for it again.
  [[nodiscard]] std::optional<Error> error_behind(const Attempt& attempt) const;
  [[nodiscard]] bool raise_context();
  [[nodiscard]] bool leave_out_reasoning(const provider::Failure& failure);
  Action step_down(const provider::Failure& failure);
  Action retire_model(Error error, Duration time);
  Action give_up_on_model(std::optional<Error> error);
  Action fall_back(const std::string& reason, std::string_view topic);
  [[nodiscard]] std::string words_of(const provider::Failure& failure) const;
  [[nodiscard]] Error error_of(Error::Kind kind, const provider::Failure& failure) const;
  void tell_once(Notice::Kind kind, std::string_view topic, const std::string& message);

  Run& run_;
  /// Both are empty unless the prompt has a source.
  std::span<const std::vector<Stage>> source_stages_;
  std::vector<provider::Message> messages_with_source_;
  /// The plan's options for judging, with what this prompt adds to them.
  diagnosis::Options judging_;
  ModelRange models_;
  Jitter jitter_;
  Phase phase_ = Phase::unstarted;
  Instant now_{};
  Instant sent_at_{};
  Instant wake_at_ = Instant::min();
  Turn turn_;
  EarlierAnswers earlier_;
  SoundItems sound_items_;
  std::size_t requests_ = 0;
  /// With those that were errors.
  std::size_t replies_ = 0;
  /// The size of the last request's body.
  std::size_t sent_bytes_ = 0;
  std::optional<ReplyReceiver> receiver_;
  /// The pieces so far, while `receiver_` takes the next.
  std::optional<ReplyReceiver> paused_;
  /// The answer that waits while `receiver_` takes the reply to `check_vision`.
  std::optional<ReplyReceiver> held_reply_;
  /// Present while an answer is streamed.
  std::optional<StreamWatcher> stream_watcher_;
  /// Without a `receiver_`, it is from the journal.
  std::unique_ptr<Attempt> unjudged_;
  std::vector<std::unique_ptr<Attempt>> attempts_;
};

}  // namespace holdform::exchange
