// The sessions and calls of client/host, for the Python clients.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "batch/journal.hpp"
#include "exchange/judging.hpp"
#include "exchange/outage.hpp"
#include "holdform/files.hpp"
#include "host/call.hpp"
#include "python/areas.hpp"
#include "python/bytes.hpp"
#include "python/charges.hpp"
#include "python/credentials.hpp"
#include "python/schema.hpp"
#include "python/scripting.hpp"
#include "python/span_content.hpp"

namespace holdform::python {

namespace {

namespace nb = nanobind;
using exchange::Instant;

Instant steady_now() {
  return std::chrono::duration_cast<Instant>(std::chrono::steady_clock::now().time_since_epoch());
}

std::int64_t unix_now() {
  const auto time = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::seconds>(time).count();
}

/// A provider's words need not be UTF-8.
nb::object as_lossy_str(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "replace"));
}

std::string environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

/// A turn is the time for which one exchange has a connection. An exchange may get several, and
/// each has its own number, so that a thread that is late cannot touch the next one.
class ClientTask {
 public:
  /// `judges` has the `_judge` of each answer type.
  ClientTask(std::shared_ptr<host::SessionPlan> plan, nb::tuple judges, nb::object context,
             exchange::Prompt prompt, std::uint64_t seed)
      : judges_(std::move(judges)),
        context_(std::move(context)),
        call_(std::move(plan), with_arbiters(std::move(prompt)), seed) {}

  [[nodiscard]] std::size_t size() const { return call_.task().size(); }

  /// For the other areas of the binding.
  [[nodiscard]] const exchange::Task& engine() const { return call_.task(); }

  /// Begins a turn, which lasts until an action is None.
  std::optional<std::size_t> next() {
    std::optional<exchange::Step> step = call_.next(now());
    if (!step) return std::nullopt;
    turns_[++turns_begun_] = {step->exchange, std::move(step->action)};
    return turns_begun_;
  }

  nb::object first_action(std::size_t turn) {
    return as_python(turn, std::exchange(turns_.at(turn).first_action, {}), now());
  }

  nb::object wake(std::size_t turn) { return step(turn, exchange::Timer{}); }

  /// Moves this task's clock on, in place of a wait.
  void skip(double seconds) {
    skipped_ += std::chrono::ceil<exchange::Duration>(std::chrono::duration<double>(seconds));
  }

  /// Takes the next part of a stream. Returns whether the rest is wanted.
  bool listen(std::size_t turn, int status, const nb::list& headers, const nb::bytearray& body) {
    const Instant now = this->now();
    Charge& charge = turns_.at(turn).charge.value();
    if (std::exchange(charge.status, status) == 0) {
      exchange::Head head{status, {}, unix_now()};
      for (const nb::handle pair : headers) {
        head.headers.push_back({std::string(bytes_of(pair[0])), std::string(bytes_of(pair[1]))});
      }
      static_cast<void>(call_.advance(exchange_of(turn), head, now));
    }
    const bool is_wanted = std::holds_alternative<exchange::Listen>(
        call_.advance(exchange_of(turn), exchange::Body{{body.c_str(), body.size()}}, now));
    charge.was_closed_early |= !is_wanted;
    return is_wanted;
  }

  /// Takes all that is left. `status` is 0 if no reply began, and `fault` is empty if it came to
  /// its end or was not wanted.
  nb::object receive(std::size_t turn, int status, const nb::list& headers,
                     const nb::bytearray& body, std::string fault, bool transient) {
    if (status != 0) listen(turn, status, headers, body);
    if (fault.empty()) return step(turn, exchange::End{});
    return step(turn, exchange::Fault{std::move(fault), transient});
  }

  [[nodiscard]] bool has_whole_reply(std::size_t turn) const {
    return asker_in(turn).has_whole_reply();
  }

  /// The number that the attempt will have, and its value so far as JSON, which may be empty.
  nb::tuple take_partial(std::size_t turn) {
    return nb::make_tuple(asker_in(turn).result().attempts + 1,
                          as_lossy_str(call_.take_partial(exchange_of(turn))));
  }

  /// What a model in this process is masked by.
  [[nodiscard]] Schema schema(std::size_t turn) const {
    return asker_in(turn).plan().answer_types()[0].schema;
  }

  /// The numbers of the turn's opinion and part, or 0; then its model, origin, token cap and
  /// temperature.
  [[nodiscard]] nb::tuple asking(std::size_t turn) const {
    const exchange::Exchange& asker = asker_in(turn);
    const exchange::Prompt& prompt = asker.prompt();
    const exchange::Model& model = asker.model();
    return nb::make_tuple(nb::make_tuple(prompt.opinion, part_of(prompt)), model.target.label(),
                          origin_of(asker.plan(), model), model.given_cap,
                          model.settings.temperature);
  }

  [[nodiscard]] bool continues_answer(std::size_t turn) const {
    return asker_in(turn).continues_answer();
  }

  [[nodiscard]] nb::tuple tokens_by(std::size_t opinion, std::size_t part) const {
    return counts_of(charges_.usage_by(opinion, part));
  }

  [[nodiscard]] nb::tuple content_for_span(std::size_t turn) {
    const SpanContent content = span_content(asker_in(turn), call_.attempts());
    return nb::make_tuple(as_lossy_str(content.system_instructions),
                          as_lossy_str(content.input_messages));
  }

  [[nodiscard]] nb::list feedbacks(std::size_t turn) {
    nb::list texts;
    for (const std::string_view text : feedbacks_in(asker_in(turn), call_.attempts())) {
      texts.append(as_lossy_str(text));
    }
    return texts;
  }

  [[nodiscard]] nb::tuple write(std::size_t turn, std::string_view type, std::string value) const {
    const ScriptedAnswer answer = scripted_answer(asker_in(turn), type, std::move(value));
    return nb::make_tuple(answer.tool, answer.text);
  }

  [[nodiscard]] std::string schema_name() const {
    const auto types = call_.task().plan().answer_types();
    return types.size() == 1 ? types.front().name : "";
  }

  /// If the turn has not come to its own end, this stops the task.
  void end_turn(std::size_t turn) {
    if (turns_.contains(turn)) step(turn, exchange::Cancel{});
  }

  void stop() { call_.stop(now()); }

  std::string first_request() { return call_.dry_run(); }

  nb::list take_notices() {
    nb::list messages;
    for (const exchange::Notice& notice : call_.take_notices()) {
      messages.append(as_lossy_str(notice.message));
    }
    return messages;
  }

  [[nodiscard]] std::size_t answers() { return call_.attempts().size(); }

  /// Returns any fault.
  [[nodiscard]] nb::object record(std::size_t index, batch::Journal& journal,
                                  std::string_view member) {
    try {
      journal.record(answer_at(index), member);
    } catch (const FileError& fault) {
      return as_lossy_str(fault.what());
    }
    return nb::none();
  }

  [[nodiscard]] nb::object journal_line(std::size_t index) {
    return as_lossy_str(exchange::journal_line(answer_at(index)));
  }

  /// The attempt's number, whether it is an opinion, its part or 0, and its verdict as JSON. The
  /// number is 0 for an answer that is not judged.
  [[nodiscard]] nb::tuple answer(std::size_t index) {
    const exchange::Attempt& answer = answer_at(index);
    const bool is_judged = answer.number > 0 && !answer.unjudged;
    return nb::make_tuple(is_judged ? answer.number : 0, answer.prompt->opinion > 0,
                          part_of(*answer.prompt), is_judged ? report_on(answer) : nb::str(""));
  }

  /// The request id and the model that served; each may be empty.
  [[nodiscard]] nb::tuple answered_by(std::size_t index) {
    const exchange::Attempt& answer = answer_at(index);
    return nb::make_tuple(as_lossy_str(answer.request_id), as_lossy_str(answer.served_model));
  }

  [[nodiscard]] bool has_result() const {
    const auto& error = call_.task().result().error;
    return call_.task().is_finished() &&
           (!error || error->kind != exchange::Error::Kind::cancelled);
  }

  [[nodiscard]] bool has_value() const {
    const exchange::Result& result = call_.task().result();
    return !result.error && result.last != nullptr && result.last->has_value();
  }

  [[nodiscard]] bool has_changes() const { return !call_.task().result().changed.empty(); }

  [[nodiscard]] bool has_warnings() const {
    return std::ranges::any_of(call_.task().result().last->verdict.findings(),
                               &Finding::is_warning);
  }

  /// The outcome, and what `extract --json` prints. The result must be no error.
  [[nodiscard]] nb::tuple result() const {
    const exchange::Result& ended = call_.task().result();
    return nb::make_tuple(name(ended.last->outcome()), as_lossy_str(exchange::result_json(ended)));
  }

  /// The text that values were held to, as a page may show it. None if that is the source as it
  /// was given, or if there is none.
  [[nodiscard]] nb::object text_to_review() const {
    const exchange::Plan& plan = call_.task().plan();
    const exchange::Prompt& prompt = call_.task().prompt();
    if (prompt.source && !plan.holds_key(prompt.source->text())) return nb::none();
    const std::optional<Source> source = exchange::judging_for(plan, prompt).source;
    return source ? nb::cast(plan.redact_source(source->text())) : nb::none();
  }

  /// The very object that the class accepted; for a plain schema, the value as Python data.
  [[nodiscard]] nb::object value(const nb::callable& loads) const {
    const exchange::Attempt& last = *call_.task().result().last;
    if (judges_[last.answer_type].is_none()) return loads(last.verdict.value_text());
    return arbiters_[last.answer_type].instance(last.verdict);
  }

  /// Those of the whole task, but none of an earlier run.
  [[nodiscard]] nb::list all_charges() { return charges().listed(); }

  [[nodiscard]] nb::tuple usage_of(std::size_t index) {
    return nb::make_tuple(counts_of(answer_at(index).usage), charges().of_answer(index));
  }

  /// Those since the last call.
  [[nodiscard]] nb::list take_charges() {
    return charges().listed(std::exchange(charges_taken_, charges_.size()));
  }

  [[nodiscard]] nb::object error() const {
    const auto& error = call_.task().result().error;
    if (!error) return nb::none();
    return nb::make_tuple(name(error->kind), as_lossy_str(error->message), error->status,
                          error->ends_run, as_lossy_str(error->request_id), error->model);
  }

  /// Counts this finished task in a batch. Returns why the batch stops, or None.
  [[nodiscard]] nb::object count_in(exchange::OutageWatch& outage) {
    const auto halt = call_.count_in(outage);
    return halt ? as_lossy_str(halt->message) : nb::none();
  }

 private:
  struct Turn {
    std::size_t exchange = 0;
    exchange::Action first_action;
    /// Of the request that is under way.
    std::optional<Charge> charge;
  };

  exchange::Prompt with_arbiters(exchange::Prompt prompt) {
    for (const nb::handle judge : judges_) {
      ClassArbiter& arbiter = arbiters_.emplace_back(judge, context_);
      prompt.arbiters.push_back(judge.is_none() ? nullptr : &arbiter);
    }
    return prompt;
  }

  [[nodiscard]] const exchange::Attempt& answer_at(std::size_t index) {
    if (index >= answers()) throw nb::index_error();
    return call_.attempts()[index];
  }

  [[nodiscard]] std::size_t exchange_of(std::size_t turn) const { return turns_.at(turn).exchange; }

  [[nodiscard]] const exchange::Exchange& asker_in(std::size_t turn) const {
    return call_.task().exchange(exchange_of(turn));
  }

  [[nodiscard]] Instant now() const { return steady_now() + skipped_; }

  const Charges& charges() {
    charges_.assign_to(call_.attempts());
    return charges_;
  }

  [[nodiscard]] nb::object report_on(const exchange::Attempt& answer) const {
    return as_lossy_str(call_.task().plan().redact_data(answer.verdict.to_json()));
  }

  nb::object step(std::size_t turn, const exchange::Event& event) {
    const Instant now = this->now();
    // If a validator throws, the charge stays for the Cancel that follows.
    std::optional<Charge>& charge = turns_.at(turn).charge;
    if (charge) charge->note_ending(event);
    const exchange::Action action = call_.advance(exchange_of(turn), event, now);
    if (charge) charges_.add(std::move(*charge));
    charge.reset();
    if (std::holds_alternative<exchange::Finished>(action)) turns_.erase(turn);
    return as_python(turn, action, now);
  }

  /// Returns a request, the seconds to wait, or None at the end.
  [[nodiscard]] nb::object as_python(std::size_t turn, const exchange::Action& action,
                                     Instant now) {
    if (const auto* wait = std::get_if<exchange::WaitUntil>(&action)) {
      return nb::float_(std::chrono::duration<double>(wait->when - now).count());
    }
    const auto* send = std::get_if<exchange::Send>(&action);
    if (send == nullptr) return nb::none();
    const provider::Request& request = send->request;
    // So that no earlier answer takes this request for its own.
    charges_.assign_to(call_.attempts());
    turns_.at(turn).charge.emplace(asker_in(turn), request, unix_now());
    return nb::make_tuple(request.url, call_.task().plan().redact(request.url), headers_of(*send),
                          as_bytes(request.body));
  }

  nb::tuple judges_;
  nb::object context_;
  std::deque<ClassArbiter> arbiters_;
  host::Call call_;
  std::map<std::size_t, Turn> turns_;
  std::size_t turns_begun_ = 0;
  Charges charges_;
  std::size_t charges_taken_ = 0;
  exchange::Duration skipped_{};
};

std::shared_ptr<host::SessionPlan> plan_of(host::Session& session, const nb::list& answer_types,
                                           const host::CallOptions& options, bool dry_run) {
  using Purpose = host::Session::Purpose;
  std::vector<exchange::AnswerType> list;
  for (const nb::handle answer_type : answer_types) {
    list.push_back({nb::cast<Schema>(answer_type[0]), nb::cast<std::string>(answer_type[1])});
  }
  return session.plan(std::move(list), options, dry_run ? Purpose::dry_run : Purpose::send);
}

void make_task(ClientTask* self, std::shared_ptr<host::SessionPlan> plan, nb::tuple judges,
               nb::object context, std::string_view messages, std::optional<Source> source,
               std::string id, std::string labels, std::vector<std::string> earlier_lines,
               std::uint64_t seed) {
  exchange::Prompt prompt{provider::parse_messages(json::Document::parse(messages).root()),
                          std::move(id), "", std::move(labels)};
  prompt.earlier_lines = std::move(earlier_lines);
  prompt.source = std::move(source);
  new (self)
      ClientTask(std::move(plan), std::move(judges), std::move(context), std::move(prompt), seed);
}

void translate_config_error(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const provider::ConfigError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace

void bind_exchange(nb::module_& module) {
  nb::register_exception_translator(translate_config_error);
  nb::class_<host::CallOptions>(module, "CallOptions").def(nb::init<std::string>());
  const nb::class_<host::SessionPlan> plan(module, "Plan");
  nb::class_<host::Session>(module, "Session")
      .def("__init__", [](host::Session* self) { new (self) host::Session(environment_variable); })
      .def("plan", plan_of);
  nb::class_<exchange::OutageWatch>(module, "OutageWatch").def(nb::init<std::size_t>());
  nb::class_<batch::Journal>(module, "Journal")
      .def("__init__", [](batch::Journal* self, const nb::bytes& path) {
        new (self) batch::Journal(bytes_of(path));
      });
  const nb::class_<exchange::Task> engine_task(module, "EngineTask");
  nb::class_<ClientTask>(module, "Task")
      .def("__init__", make_task, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def("size", &ClientTask::size)
      .def("engine", &ClientTask::engine, nb::rv_policy::reference_internal)
      .def("next", &ClientTask::next)
      .def("first_action", &ClientTask::first_action)
      .def("schema", &ClientTask::schema)
      .def("end_turn", &ClientTask::end_turn)
      .def("stop", &ClientTask::stop)
      .def("wake", &ClientTask::wake)
      .def("listen", &ClientTask::listen)
      .def("take_partial", &ClientTask::take_partial)
      .def("receive", &ClientTask::receive)
      .def("has_whole_reply", &ClientTask::has_whole_reply)
      .def("count_in", &ClientTask::count_in)
      .def("first_request", &ClientTask::first_request)
      .def("take_notices", &ClientTask::take_notices)
      .def("answers", &ClientTask::answers)
      .def("record", &ClientTask::record)
      .def("journal_line", &ClientTask::journal_line)
      .def("result", &ClientTask::result)
      .def("answer", &ClientTask::answer)
      .def("text_to_review", &ClientTask::text_to_review)
      .def("has_result", &ClientTask::has_result)
      .def("has_changes", &ClientTask::has_changes)
      .def("has_warnings", &ClientTask::has_warnings)
      .def("has_value", &ClientTask::has_value)
      .def("value", &ClientTask::value)
      .def("charges", &ClientTask::all_charges)
      .def("usage_of", &ClientTask::usage_of)
      .def("take_charges", &ClientTask::take_charges)
      .def("answered_by", &ClientTask::answered_by)
      .def("asking", &ClientTask::asking)
      .def("continues_answer", &ClientTask::continues_answer)
      .def("tokens_by", &ClientTask::tokens_by)
      .def("span_content", &ClientTask::content_for_span)
      .def("schema_name", &ClientTask::schema_name)
      .def("skip", &ClientTask::skip)
      .def("feedbacks", &ClientTask::feedbacks)
      .def("write", &ClientTask::write)
      .def("error", &ClientTask::error);
  module.def("data_url", [](std::string_view name, const nb::bytes& bytes) {
    const provider::Part part = provider::attachment(name, bytes_of(bytes));
    return "data:" + part.media_type + ";base64," + part.data;
  });
}

}  // namespace holdform::python
