// What the machine does about a call that got no answer.
#include <algorithm>

#include "exchange/state_machine.hpp"
#include "provider/cap_field.hpp"
#include "provider/wire_format.hpp"
#include "text/strings.hpp"

namespace holdform::exchange {

namespace {

using provider::Failure;
using provider::FailureKind;

constexpr std::size_t longest_quote = 600;

std::string in_seconds(Duration time) {
  const auto tenths = (time.count() + 50) / 100;
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10) + " s";
}

}  // namespace

Action Exchange::Machine::handle(const Failure& failure) {
  // No wait makes a model in this process faster, or finds it more memory.
  if (failure.retry && !model().target.provider->is_in_process()) return retry_later(failure);
  if (failure.kind == FailureKind::input_too_long && raise_context()) return proceed();
  if (leave_out_reasoning(failure)) return proceed();
  if (rename_cap(failure) || lower_cap(failure) || fit_cap_to_credit(failure)) return proceed();
  switch (failure.kind) {
    case FailureKind::bad_key: {
      Error error = error_of(Error::Kind::bad_key, failure);
      error.message += " (" + model().target.key_advice + ")";
      return retire_model(std::move(error), time_out_of_use);
    }
    case FailureKind::spent_quota:
      return retire_model(error_of(Error::Kind::quota, failure), time_out_of_use);
    case FailureKind::unknown_model:
      return retire_model(error_of(Error::Kind::unknown_model, failure), time_out_of_use);
    case FailureKind::redirect: {
      Error error = error_of(Error::Kind::unavailable, failure);
      error.message += " (a redirect is never followed; check the base URL)";
      return retire_model(std::move(error), time_out_of_use);
    }
    case FailureKind::rate_limit:
    case FailureKind::overload:
      return give_up_on_model(error_of(Error::Kind::unavailable, failure));
    case FailureKind::schema_rejected:
    case FailureKind::mode_rejected:
      if (is_thinking() || stage().route.mode == provider::Mode::prompt) break;
      return step_down(failure);
    case FailureKind::input_too_long:
      // The prompt fitted, and its retries have outgrown the model: the last verdict stands.
      if (turn_.attempts > 0 && result.last != nullptr) return give_up_on_model({});
      break;
    default: break;
  }
  Error error = error_of(Error::Kind::bad_request, failure);
  if (failure.blames_address && failure.kind == FailureKind::other) {
    error.message += " (nothing is at " + plan.redact(model().target.url) + "; check the base URL)";
  }
  if (failure.kind == FailureKind::input_too_long) {
    if (model().sizes_context) {
      error.message += " (the prompt does not fit the largest context that this model has)";
    }
    error.message +=
        plan.options().chunk > 0
            ? "; a smaller --chunk (chunk in Python and TypeScript) makes shorter parts"
            : "; with --chunk CHARS (chunk in Python and TypeScript), a long document that is "
              "given as the source is asked about in parts";
  }
  return drop_recalled() ? proceed() : finish(std::move(error));
}

Action Exchange::Machine::retry_later(const Failure& failure) {
  if (failure.delay > longest_wait) {
    Error error = error_of(Error::Kind::unavailable, failure);
    error.message += " (it asks for a wait of " + in_seconds(*failure.delay) + ")";
    return retire_model(std::move(error), std::min<Duration>(*failure.delay, std::chrono::days(1)));
  }
  const unsigned budget = plan.options().max_transport_retries;
  const bool spent = turn_.transport_retries == budget;
  const Duration wait =
      failure.delay ? *failure.delay : back_off(turn_.transport_retries + 1, jitter_);
  // Only load concerns every call. One prompt that crashes the server must not stall the rest.
  const int status = receiver_->head().status;
  const bool concerns_all =
      failure.delay ||
      (!spent && (failure.kind == FailureKind::rate_limit || status == 503 || status == 529));
  const bool is_news = !concerns_all || run_.hold_back(turn_.model, now_ + wait, now_);
  if (spent) {
    run_.mark_down(turn_.model, now_ + time_down);
    return give_up_on_model(error_of(Error::Kind::unavailable, failure));
  }
  ++turn_.transport_retries;
  if (is_news) {
    notices.push_back(
        {Notice::Kind::waiting, model().target.label() + ": " + words_of(failure) + "; retry " +
                                    std::to_string(turn_.transport_retries) + " of " +
                                    std::to_string(budget) + " in " + in_seconds(wait)});
  }
  if (!concerns_all) wake_at_ = now_ + wait;
  return proceed();
}

/// Once, and not for a cap that the user named in the extra body.
bool Exchange::Machine::rename_cap(const Failure& failure) {
  if (turn_.renames_cap || !(turn_.cap || model().settings.max_tokens) ||
      !provider::refuses_cap_field(*model().target.provider, failure.message)) {
    return false;
  }
  turn_.renames_cap = true;
  return true;
}

/// Takes back a cap that was our own choice, once.
bool Exchange::Machine::lower_cap(const Failure& failure) {
  if (model().cap_is_fixed || turn_.cap_was_refused) return false;
  const bool names_cap = failure.kind == FailureKind::token_cap_rejected;
  if (turn_.cap != turn_.accepted_cap) {
    // Nothing but the cap has changed since the last answer.
    if (!names_cap && !failure.affordable_tokens && failure.kind != FailureKind::input_too_long &&
        failure.kind != FailureKind::other) {
      return false;
    }
    turn_.cap = turn_.accepted_cap;
  } else if (names_cap && model().target.provider->wire_format.request.demands_token_cap) {
    turn_.cap = provider::default_max_tokens / 2;
  } else {
    return false;
  }
  turn_.cap_was_refused = true;
  return true;
}

/// Once. With no cap, OpenRouter wants credit for the longest answer that the model could give.
bool Exchange::Machine::fit_cap_to_credit(const Failure& failure) {
  if (!failure.affordable_tokens || model().cap_is_fixed || turn_.lack_of_credit) return false;
  // The calls that are under way spend some of it.
  const std::uint64_t cap =
      std::min(*failure.affordable_tokens / 4 * 3, provider::default_max_tokens);
  if (cap < least_useful_cap) return false;
  turn_.cap = turn_.accepted_cap = cap;
  turn_.lack_of_credit = error_of(Error::Kind::quota, failure);
  return true;
}

std::optional<Error> Exchange::Machine::error_behind(const Attempt& attempt) const {
  if (!receiver_ || attempt.outcome() != Outcome::truncated ||
      attempt.verdict.cause() == Category::repetition) {
    return std::nullopt;
  }
  if (attempt.options.finish == Finish::length) return turn_.lack_of_credit;
  if (receiver_->answer().mishap != provider::Mishap::stopped) return std::nullopt;
  return error_of(Error::Kind::unavailable,
                  transient_failure("the provider broke its answer off: " + attempt.finish_reason));
}

bool Exchange::Machine::raise_context() {
  const auto context = context_after_overflow(turn_.context, sent_bytes_, prompt.messages);
  if (!context || !model().sizes_context) return false;
  turn_.context = *context;
  return true;
}

bool Exchange::Machine::leave_out_reasoning(const Failure& failure) {
  if (turn_.leaves_out_reasoning || turn_.attempts > 0 || failure.kind == FailureKind::bad_key ||
      !provider::blames_reasoning(failure.message, model().target, messages())) {
    return false;
  }
  tell_once(
      Notice::Kind::left_out, "reasoning",
      "the reasoning in the messages was refused (" + words_of(failure) + "); leaving it out");
  turn_.leaves_out_reasoning = true;
  turn_.conversation.reset();
  return true;
}

Action Exchange::Machine::step_down(const Failure& failure) {
  const std::optional<std::size_t> next = next_stage(model(), turn_.stage, failure);
  if (!next) {
    Error error = error_of(Error::Kind::rejected, failure);
    error.ends_run = models_.end == models_.first + 1 && !run_.standing(turn_.model).answered;
    return give_up_on_model(std::move(error));
  }
  tell_once(Notice::Kind::stepped_down, std::to_string(*next),
            describe(stage().route) + " was rejected (" + words_of(failure) +
                "); stepping down to " + describe(model().stages[*next].route));
  turn_.stage = *next;
  turn_.conversation.reset();
  return proceed();
}

Action Exchange::Machine::retire_model(Error error, Duration time) {
  run_.mark_out(turn_.model, now_ + time, error);
  return give_up_on_model(std::move(error));
}

/// Without an `error`, the model has used up its attempts.
Action Exchange::Machine::give_up_on_model(std::optional<Error> error) {
  // A bad key is a mistake to mend, which a fallback would hide.
  const bool bad_key = error && error->kind == Error::Kind::bad_key;
  if (!bad_key && has_fallback()) {
    if (!error) return fall_back("no answer held", "attempts");
    return fall_back(error->message.substr(model().target.label().size() + 2), name(error->kind));
  }
  if (error && (bad_key || run_.all_out(models_, now_))) error->ends_run = true;
  return finish(std::move(error));
}

Action Exchange::Machine::fall_back(const std::string& reason, std::string_view topic) {
  const std::size_t next = turn_.model + 1;
  tell_once(Notice::Kind::fallback, topic,
            reason + "; falling back to " + plan.models()[next].target.label());
  turn_ = {.model = next};
  wake_at_ = Instant::min();
  return proceed();
}

/// On one line. Redacting comes before shortening, which could leave half a key.
std::string Exchange::Machine::words_of(const Failure& failure) const {
  std::string words = text::clipped(plan.redact(failure.message), longest_quote);
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
  std::replace_if(words.begin(), words.end(), is_control, ' ');
  const int status = receiver_->head().status;
  const std::string code = std::to_string(status);
  return status < 300 || words.find(code) != std::string::npos ? words
                                                               : "HTTP " + code + ": " + words;
}

Error Exchange::Machine::error_of(Error::Kind kind, const Failure& failure) const {
  const provider::Target& target = model().target;
  return {.kind = kind,
          .message = target.label() + ": " + words_of(failure),
          .status = target.provider->is_in_process() ? 0 : receiver_->head().status,
          .request_id = name_from_provider(receiver_->request_id()),
          .model = target.label()};
}

void Exchange::Machine::tell_once(Notice::Kind kind, std::string_view topic,
                                  const std::string& message) {
  if (run_.is_news(std::to_string(turn_.model) + " " + std::string(topic))) {
    notices.push_back({kind, model().target.label() + ": " + message});
  }
}

}  // namespace holdform::exchange
