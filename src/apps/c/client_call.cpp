#include "c/client_call.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>
#include <variant>

#include "c/client_json.hpp"

namespace holdform::c {

namespace {

/// How often a request looks for the key that another is renewing.
constexpr std::chrono::milliseconds pause_for_key{10};

exchange::Prompt judged_by(exchange::Prompt prompt, diagnosis::Arbiter* arbiter) {
  if (arbiter != nullptr) prompt.arbiters = {arbiter};
  return prompt;
}

std::int64_t time_in(const Options& event, std::string_view name) {
  const auto time = event.of_type(name, json::Type::number).to_integer();
  if (!time)
    throw std::invalid_argument("an event needs " + std::string(name) + ", a whole number");
  return *time;
}

exchange::Head head_in(const Options& event, std::int64_t unix_time) {
  exchange::Head head{int(event.count("status")), {}, unix_time};
  for (const json::Member header : event.of_type("headers", json::Type::object).members()) {
    head.headers.push_back({std::string(header.name()), std::string(header.value.string())});
  }
  return head;
}

void write_wait(json::Writer& out, std::chrono::milliseconds time) {
  out.key("action").string("wait").key("milliseconds");
  out.integer(std::max<std::int64_t>(time.count(), 0));
}

void write_hash(json::Writer& out, const Hash& hash) {
  out.key("action").string("hash").key("text").string(hash.text);
  if (!hash.key) return;
  out.key("key").begin_array();
  for (const char byte : *hash.key) out.integer(unsigned{static_cast<unsigned char>(byte)});
  out.end_array();
}

}  // namespace

PatientArbiter::PatientArbiter(holdform_arbiter callback, void* context,
                               std::optional<Schema> envelope)
    : callback_(callback),
      context_(context),
      host_(
          [](void* self, const char* json, std::size_t size, int is_short) {
            const auto& patient = *static_cast<PatientArbiter*>(self);
            const char* const answer = patient.callback_(patient.context_, json, size, is_short);
            return answer != nullptr ? answer : throw exchange::ReviewPending{};
          },
          this, std::move(envelope)) {}

std::span<const diagnosis::Objection> PatientArbiter::review(json::Value value,
                                                             std::string_view json) {
  return host_.review(value, json);
}

}  // namespace holdform::c

namespace c = holdform::c;
namespace exchange = holdform::exchange;
namespace provider = holdform::provider;

holdform_call::holdform_call(std::shared_ptr<holdform::host::SessionPlan> plan,
                             exchange::Prompt prompt, std::unique_ptr<c::PatientArbiter> arbiter,
                             std::uint64_t seed, bool gives_items)
    : arbiter_(std::move(arbiter)),
      call_(std::move(plan), c::judged_by(std::move(prompt), arbiter_.get()), seed) {
  if (gives_items) items_.emplace(call_.task(), arbiter_.get());
}

std::string holdform_call::advance(const char* event, std::string_view bytes) {
  const c::Options given(event, {"event", "exchange", "now", "unix_time", "status", "headers",
                                 "message", "transient", "key", "failure"});
  const std::string_view name = given.text("event").value_or("");
  const std::size_t number = given.count("exchange");
  now_ = exchange::Instant(c::time_in(given, "now"));
  unix_time_ = c::time_in(given, "unix_time");

  std::string reply;
  Writer out(reply);
  out.begin_object();
  if (name == "next") {
    begin_turn(out);
  } else if (name == "head") {
    take(out, number, c::head_in(given, unix_time_));
  } else if (name == "body") {
    take(out, number, exchange::Body{bytes});
  } else if (name == "end") {
    take(out, number, exchange::End{});
  } else if (name == "fault") {
    take(out, number,
         exchange::Fault{std::string(given.text("message").value_or("no reply")),
                         given.flag("transient", true)});
  } else if (name == "timer") {
    unsent_.contains(number) ? authorise(out, number) : take(out, number, exchange::Timer{});
  } else if (name == "digest") {
    unsent(number).signing.take_digest(bytes);
    authorise(out, number);
  } else if (name == "key") {
    take_key(out, number, given);
  } else if (name == "cancel") {
    cancel(out, number);
  } else if (name == "stop") {
    call_.stop(now_);
  } else if (name == "partial") {
    give_partial(out, number);
  } else if (name == "item") {
    give_item(out);
  } else if (name == "dry_run") {
    out.key("request").raw(call_.dry_run());
  } else {
    throw std::invalid_argument("no event is named " + holdform::json::quoted(name));
  }
  write_news(out);
  out.end_object();
  return reply;
}

void holdform_call::begin_turn(Writer& out) {
  if (std::optional<exchange::Step> step = call_.next(now_)) {
    return give(out.key("exchange").integer(step->exchange), step->exchange,
                std::move(step->action));
  }
  const exchange::Task& task = call_.task();
  out.key("action").string(task.is_finished() ? "result" : "none");
  if (!task.is_finished()) return;
  c::write_result(out.key("result"), task);
  const bool has_value = !task.result().error && task.result().last->has_value();
  if (const auto place = items_ && has_value ? items_->retracted() : std::nullopt) {
    out.key("retracted").integer(*place);
  }
}

void holdform_call::take(Writer& out, std::size_t exchange, const exchange::Event& event) {
  unsent_.erase(exchange);
  give(out, exchange, call_.advance(exchange, event, now_));
}

void holdform_call::give(Writer& out, std::size_t exchange, exchange::Action action) {
  if (auto* send = std::get_if<exchange::Send>(&action)) {
    unsent_.emplace(exchange, Unsent{c::Signing(std::move(*send)), std::nullopt});
    authorise(out, exchange);
  } else if (const auto* wait = std::get_if<exchange::WaitUntil>(&action)) {
    c::write_wait(out, wait->when - now_);
  } else if (std::holds_alternative<exchange::Listen>(action)) {
    out.key("action").string("listen");
  } else {
    out.key("action").string(std::holds_alternative<exchange::Finished>(action) ? "none" : "close");
  }
}

void holdform_call::authorise(Writer& out, std::size_t exchange) {
  Unsent& request = unsent(exchange);
  c::Signing::Step step = request.signing.go_on(unix_time_);
  if (const auto* hash = std::get_if<const c::Hash*>(&step)) return c::write_hash(out, **hash);
  auto& offer = std::get<provider::Authorisation::Step>(step);
  if (auto* renewal = std::get_if<provider::Renewal>(&offer)) {
    if (renewal->source().kind != provider::KeySource::Kind::function) {
      renewal->fail("is run only by holdform's command and in Python; give a function instead",
                    unix_time_);
      return c::write_wait(out, {});
    }
    request.renewal.emplace(std::move(*renewal));
    out.key("action").string("renew").key("milliseconds");
    out.integer(std::chrono::milliseconds(provider::longest_renewal).count());
  } else if (std::holds_alternative<provider::Credentials::Wait>(offer)) {
    c::write_wait(out, c::pause_for_key);
  } else if (std::holds_alternative<provider::Credentials::Failed>(offer)) {
    take(out, exchange, exchange::Fault{"no key"});
  } else {
    c::write_request(out.key("action").string("send"), request.signing.request());
    unsent_.erase(exchange);
  }
}

void holdform_call::take_key(Writer& out, std::size_t exchange, const c::Options& event) {
  std::optional<provider::Renewal>& renewal = unsent(exchange).renewal;
  if (!renewal) throw std::invalid_argument("a key answers the action \"renew\"");
  if (const auto key = event.text("key")) {
    renewal->finish(*key, unix_time_);
  } else if (const auto failure = event.text("failure")) {
    renewal->fail(std::string(*failure), unix_time_);
  } else {
    renewal->time_out(unix_time_);
  }
  renewal.reset();
  authorise(out, exchange);
}

void holdform_call::cancel(Writer& out, std::size_t exchange) {
  call_.stop(now_);
  // A call may be stopped between the last byte of a reply and the end of its transfer. Once the
  // task has stopped, either event finishes the exchange.
  const bool is_paid_for = call_.task().exchange(exchange).has_whole_reply();
  take(out, exchange, is_paid_for ? exchange::Event(exchange::End{}) : exchange::Cancel{});
}

void holdform_call::give_partial(Writer& out, std::size_t exchange) {
  const std::string partial = call_.take_partial(exchange);
  if (partial.empty()) return;
  out.key("partial").string(partial);
  out.key("attempt").integer(call_.task().exchange(exchange).result().attempts + 1);
}

void holdform_call::give_item(Writer& out) try {
  if (!items_) throw std::invalid_argument("the call was not made with \"items\"");
  if (const holdform::Verdict* const one = items_->next())
    out.key("item").string(one->value_text());
} catch (const exchange::ReviewPending&) {
  return;  // The host knows, as its arbiter gave no answer.
}

void holdform_call::write_news(Writer& out) {
  const exchange::Attempts& answers = call_.attempts();
  out.key("answers").begin_array();
  while (answers_told_ < answers.size()) c::write_answer(out, answers[answers_told_++]);
  out.end_array().key("notices").begin_array();
  for (const exchange::Notice& notice : call_.take_notices()) out.string(notice.message);
  out.end_array();
}

holdform_call::Unsent& holdform_call::unsent(std::size_t exchange) {
  const auto found = unsent_.find(exchange);
  if (found == unsent_.end()) throw std::invalid_argument("the event answers no action");
  return found->second;
}
