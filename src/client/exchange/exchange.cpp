// The main loop of the state machine, which state_machine.hpp explains.
#include "exchange/exchange.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "exchange/judging.hpp"
#include "exchange/source_message.hpp"
#include "exchange/state_machine.hpp"
#include "provider/wire_format.hpp"

namespace holdform::exchange {

namespace {

/// Calls that were held back together start within this long of each other, and not all at once.
constexpr Duration restart_spread{250};

void check_json(const std::string& text, bool must_be_object, const std::string& what) {
  json::Document document;
  if (!text.empty() && (document.read(text) || (must_be_object && !document.root().is_object()))) {
    throw ConfigError(what);
  }
}

}  // namespace

Exchange::Machine::Machine(Run& shared, Prompt asked, std::uint64_t seed)
    : plan(shared.plan()),
      prompt(std::move(asked)),
      run_(shared),
      models_(plan.models_for(prompt.opinion)),
      jitter_(seed),
      turn_{.model = models_.first} {
  if (prompt.source) {
    source_stages_ = plan.stages_with_source();
    messages_with_source_ = with_source(prompt.messages, *prompt.source);
  }
  for (const Model& each : plan.models()) provider::check_messages(each.target, messages());
  judging_ = judging_for(plan, prompt);
  check_json(prompt.id, false, "the id must be JSON");
  check_json(prompt.labels, true, "the labels must be a JSON object");
  if (prompt.run_id.empty()) prompt.run_id = "run-" + std::to_string(seed);
  resume();
  result.plan = &plan;
  result.prompt = &prompt;
}

Action Exchange::Machine::start(Instant now) {
  if (phase_ != Phase::unstarted && phase_ != Phase::holding) {
    throw std::logic_error("the exchange was started twice");
  }
  now_ = now;
  return unjudged_ ? judge_answer() : proceed();
}

Action Exchange::Machine::advance(const Event& event, Instant now) {
  now_ = now;
  if (std::holds_alternative<Cancel>(event)) {
    if (unjudged_) record_unjudged();
    return phase_ == Phase::finished ? Finished{}
                                     : finish(Error{Error::Kind::cancelled, "cancelled"});
  }
  if (std::holds_alternative<Timer>(event)) {
    if (phase_ == Phase::waiting) return proceed();
    if (phase_ == Phase::reviewing_answer) return judge_answer();
    if (phase_ == Phase::reviewing_early_fault) return judge_early_fault();
  }
  if (phase_ == Phase::receiving) {
    if (const auto* fault = std::get_if<Fault>(&event)) return receive(fault);
    const bool has_head = receiver_->has_head();
    if (const auto* head = std::get_if<Head>(&event); head != nullptr && !has_head) {
      receiver_->take(*head);
      return Listen{};
    }
    if (const auto* body = std::get_if<Body>(&event); body != nullptr && has_head) {
      return listen(body->bytes);
    }
    if (std::holds_alternative<End>(event) && has_head) return receive(nullptr);
  }
  throw std::logic_error("the event does not answer the last action");
}

Action Exchange::Machine::proceed() {
  receiver_.reset();
  stream_watcher_.reset();
  const Run::Standing standing = run_.standing(turn_.model);
  if (now_ < standing.out_until) return give_up_on_model(standing.out);
  if (now_ < standing.down_until && !turn_.conversation && has_fallback()) {
    return fall_back("it is down", name(Error::Kind::unavailable));
  }
  if (now_ < wake_at_) return wait_until(wake_at_);
  if (now_ < standing.quiet_until) {
    return wait_until(standing.quiet_until + jitter_.up_to(restart_spread));
  }
  // A conversation that has got answers in its mode stays in it.
  if (turn_.stage < standing.stage && turn_.attempts == 0) {
    turn_.stage = standing.stage;
    turn_.conversation.reset();
  }
  // Each change of the context loads the model again, so it never goes back down.
  turn_.context = std::max(turn_.context, standing.context);
  turn_.renames_cap = turn_.renames_cap || standing.renames_cap;
  return send();
}

Action Exchange::Machine::wait_until(Instant when) {
  phase_ = Phase::waiting;
  return WaitUntil{wake_at_ = when};
}

Action Exchange::Machine::send() {
  if (!turn_.conversation) begin_conversation();
  const provider::WireFormat& format = model().target.provider->wire_format;
  provider::Request request = next_request();
  if (paused_) format.reply.ask_for_rest(request.body, model().target, paused_->body());
  receiver_.emplace(format, model().settings.stream, paused_ ? &*paused_ : nullptr);
  // A watcher that is left over goes on with the next piece of its answer.
  if (model().settings.stream && !is_thinking() && !stream_watcher_) {
    stream_watcher_.emplace(plan, prompt, judging_, stage());
    ++requests_;
  }
  phase_ = Phase::receiving;
  if (!paused_) sent_at_ = now_;
  sent_bytes_ = request.body.size();
  return sending(std::move(request));
}

provider::Request Exchange::Machine::next_request() const {
  provider::Settings settings = model().settings;
  if (turn_.cap) settings.max_tokens = turn_.cap;
  settings.renames_cap = turn_.renames_cap;
  settings.context = turn_.context;
  settings.masks_follow_request =
      prompt.source && model().target.provider->is_in_process() && !stage().compilations.empty();
  return turn_.conversation->request(is_thinking() ? provider::Route() : stage().route,
                                     stage().schemas, settings);
}

void Exchange::Machine::begin_conversation() {
  paused_.reset();
  if (!model().passed_over.empty()) {
    tell_once(Notice::Kind::stepped_down, "compile",
              model().passed_over + "; using " + describe(stage().route));
  }
  for (const std::string& sentence : provider::what_is_left_out(model().target, messages())) {
    tell_once(Notice::Kind::left_out, sentence, sentence);
  }
  std::vector<provider::Message> plain;
  if (turn_.leaves_out_reasoning) plain = provider::without_reasoning(messages());
  provider::Conversation& conversation = turn_.conversation.emplace(
      model().target, plan.options().system,
      plain.empty() ? messages() : std::span(std::as_const(plain)),
      is_thinking() ? plan.thinking_instructions() : stage().instructions);
  if (is_thinking()) return;
  if (turn_.reasoning && !turn_.reasoning->empty()) {
    // As plain text: signed thinking would not survive the change of system prompt and tools.
    conversation.add(provider::text_message(provider::Role::assistant, *turn_.reasoning));
    conversation.add(provider::text_message(provider::Role::user,
                                            "Now give that answer in the form that is required."));
  }
  add_recalled(conversation);
}

Action Exchange::Machine::listen(std::string_view bytes) {
  receiver_->take(bytes);
  const provider::StreamDecoder* const stream = receiver_->stream();
  if (!stream_watcher_ || stream == nullptr || stream->is_whole()) return Listen{};
  stream_watcher_->follow(*stream);
  return stream_watcher_->has_early_fault() && may_close_stream() ? Action(CloseStream{})
                                                                  : Listen{};
}

bool Exchange::Machine::may_close_stream() const {
  const provider::StreamDecoder* const stream = receiver_->stream();
  if (!stream_watcher_ || stream == nullptr || stream->is_whole()) return false;
  // The fault may lie only in the text from which the key was removed.
  if (stream_watcher_->has_early_fault() &&
      (plan.holds_key(stream->text()) || plan.holds_key(stream->arguments()))) {
    return false;
  }
  // Signed reasoning must go back with the call that followed it, and half a call cannot.
  const bool goes_back =
      !stream_watcher_->is_in_loop() && turn_.attempts + 1 < plan.options().max_attempts;
  return !goes_back || stage().route.mode != provider::Mode::tool ||
         !stream->has_signed_reasoning();
}

std::string Exchange::Machine::take_partial() {
  if (phase_ != Phase::receiving || !stream_watcher_ || receiver_->stream() == nullptr) return "";
  stream_watcher_->follow(*receiver_->stream());
  return stream_watcher_->take_partial();
}

std::optional<OpenAnswer> Exchange::Machine::open_answer() const {
  if (phase_ != Phase::receiving || !stream_watcher_) return std::nullopt;
  // Only the end tells what token masks forced, and whether the model saw the images.
  if (model().target.provider->is_in_process() || must_check_vision()) return std::nullopt;
  const provider::StreamDecoder* const stream = receiver_->stream();
  if (stream == nullptr || stream->is_whole()) return std::nullopt;
  return stream_watcher_->open_answer(*stream, requests_);
}

Action Exchange::Machine::receive(const Fault* fault) {
  phase_ = Phase::deciding;
  ++replies_;
  if (held_reply_) return take_vision(fault);
  if (may_close_stream() && stream_watcher_->has_early_fault()) return take_early_fault();
  const std::optional<provider::Failure> failure = receiver_->close(fault);
  result.usage += receiver_->usage();
  if (auto action = attend_to_key(failure ? &*failure : nullptr)) return std::move(*action);
  if (failure) return gives_up_on_rest(*failure) ? take_paused_answer() : handle(*failure);
  if (can_continue()) return continue_answer();
  return must_check_vision() ? check_vision() : take_reply();
}

Action Exchange::Machine::take_reply() {
  // A filter may stop a prompt before the provider looks at its mode.
  if (!receiver_->answer().is_from_error || receiver_->answer().finish != Finish::refusal) {
    keep_what_worked();
  }
  if (plan.options().step) return take_step();
  auto attempt = begin_attempt();
  attempt->finish_reason = plan.redact_data(receiver_->answer().finish_reason);
  // Reasoning with a key removed would lead to an answer that says "[redacted]".
  attempt->withheld = is_thinking() && plan.holds_key(receiver_->answer().text);
  return is_thinking() && receiver_->answer().finish != Finish::refusal && !attempt->withheld
             ? take_reasoning(std::move(attempt))
             : take_answer(std::move(attempt));
}

void Exchange::Machine::keep_what_worked() {
  // A weaker mode is remembered only once it works: the fault may have lain with one prompt.
  if (!is_thinking()) run_.mark_answered(turn_.model, turn_.stage);
  run_.keep_context(turn_.model, turn_.context);
  if (turn_.renames_cap) run_.keep_cap_renamed(turn_.model);
  turn_.accepted_cap = turn_.cap;
}

std::unique_ptr<Attempt> Exchange::Machine::begin_attempt() {
  paused_.reset();
  auto attempt = std::make_unique<Attempt>();
  attempt->plan = &plan;
  attempt->prompt = &prompt;
  attempt->model = &model();
  attempt->stage = &stage();
  attempt->usage = receiver_->usage_of_answer();
  attempt->request_id = name_from_provider(receiver_->request_id());
  attempt->served_model = name_from_provider(receiver_->served_model());
  attempt->latency = now_ - sent_at_;
  attempt->unix_time = receiver_->head().unix_time;
  return attempt;
}

std::string Exchange::Machine::name_from_provider(std::string_view name) const {
  constexpr std::size_t longest = 256;
  // A header may hold any bytes.
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  const bool is_name = name.size() <= longest && std::ranges::all_of(name, is_printable);
  return is_name ? plan.redact_data(std::string(name)) : "";
}

Attempt& Exchange::Machine::record(std::unique_ptr<Attempt> attempt) {
  Attempt& kept = *attempts_.emplace_back(std::move(attempt));
  // One from the journal is not written there again.
  if (receiver_) fresh_attempts.emplace_back(kept);
  return kept;
}

Action Exchange::Machine::take_reasoning(std::unique_ptr<Attempt> attempt) {
  attempt->response = receiver_->answer().text;
  attempt->options.finish = receiver_->answer().finish;
  const Attempt& kept = record(std::move(attempt));
  turn_.reasoning = usable_reasoning(kept.response, kept.options.finish);
  turn_.conversation.reset();
  return proceed();
}

Action Exchange::Machine::take_answer(std::unique_ptr<Attempt> attempt) {
  read_answer(judging_, receiver_->answer(), *attempt);
  unjudged_ = std::move(attempt);
  return judge_answer();
}

void Exchange::Machine::record_unjudged() {
  unjudged_->unjudged = true;
  unjudged_->number = result.attempts + 1;
  record(std::move(unjudged_));
}

Action Exchange::Machine::judge_answer() {
  phase_ = opinions ? Phase::deciding : Phase::holding;
  if (!opinions) return Finished{};
  unjudged_->options.opinions = *opinions;
  unjudged_->options.cut_lists = earlier_.cut_lists(unjudged_->answer_type);
  try {
    judge(*unjudged_);
    if (const auto length = sound_items_.length_owed_by(*unjudged_)) {
      unjudged_->options.cut_lists[""] = *length;
      judge(*unjudged_);
    }
  } catch (const ReviewPending&) {
    phase_ = Phase::reviewing_answer;
    return WaitUntil{now_};
  } catch (...) {
    record_unjudged();
    throw;
  }
  std::unique_ptr<Attempt> attempt = std::move(unjudged_);
  if (attempt->discarded && provider::leaves_no_answer(attempt->verdict)) {
    return handle(transient_failure(std::string(provider::discarded_answer) + ": " +
                                    receiver_->answer().finish_reason));
  }
  Attempt& kept = count(std::move(attempt));
  if (kept.is_final()) return finish();
  if (!may_ask_again(kept.options.forced)) return give_up_on_model({});
  if (turn_.attempts < plan.options().max_attempts) return ask_again(kept);
  return give_up_on_model(error_behind(kept));
}

Attempt& Exchange::Machine::count(std::unique_ptr<Attempt> attempt) {
  Attempt& kept = record(std::move(attempt));
  kept.number = ++result.attempts;
  result.last = &kept;
  if (kept.withheld) {
    notices.push_back(
        {Notice::Kind::withheld, model().target.label() + ": " + std::string(why_withheld)});
  }
  ++turn_.attempts;
  if (const auto value = kept.verdict.value()) {
    result.changed = earlier_.changes_in(*value, kept.answer_type);
  } else {
    earlier_.add(plan, kept.number, kept.answer_type, kept.response, kept.options);
  }
  return kept;
}

Action Exchange::Machine::finish(std::optional<Error> error) {
  phase_ = Phase::finished;
  result.error = std::move(error);
  receiver_.reset();
  stream_watcher_.reset();
  turn_.conversation.reset();
  // A task keeps its exchanges, each of which has a copy of the source and the attachments.
  messages_with_source_.clear();
  if (prompt.part) prompt.messages.clear();
  return Finished{};
}

Exchange::Exchange(Run& run, Prompt prompt, std::uint64_t seed)
    : machine_(std::make_unique<Machine>(run, std::move(prompt), seed)) {}
Exchange::Exchange(Exchange&&) noexcept = default;
Exchange& Exchange::operator=(Exchange&&) noexcept = default;
Exchange::~Exchange() = default;

void Exchange::expect_opinions() {
  machine_->opinions.reset();
}

bool Exchange::holds_answer() const {
  return machine_->holds_answer();
}

void Exchange::take_opinions(std::vector<json::Value> opinions) {
  machine_->opinions = std::move(opinions);
}

bool Exchange::was_finished_earlier() const {
  return machine_->was_finished_earlier;
}

Action Exchange::start(Instant now) {
  return machine_->start(now);
}

Action Exchange::advance(const Event& event, Instant now) {
  return machine_->advance(event, now);
}

Attempts Exchange::take_attempts() {
  return std::exchange(machine_->fresh_attempts, {});
}

std::vector<Notice> Exchange::take_notices() {
  return std::exchange(machine_->notices, {});
}

std::string Exchange::take_partial() {
  return machine_->take_partial();
}

std::optional<OpenAnswer> Exchange::open_answer() const {
  return machine_->open_answer();
}

bool Exchange::has_whole_reply() const {
  return machine_->has_whole_reply();
}

bool Exchange::continues_answer() const {
  return machine_->continues_answer();
}

const Result& Exchange::result() const {
  return machine_->result;
}

const Plan& Exchange::plan() const {
  return machine_->plan;
}

const Prompt& Exchange::prompt() const {
  return machine_->prompt;
}

const Model& Exchange::model() const {
  return machine_->model();
}

const Stage& Exchange::stage() const {
  return machine_->stage();
}

}  // namespace holdform::exchange
