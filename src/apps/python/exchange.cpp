// The sessions and calls of client/host, for the Python clients.
#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <chrono>
#include <cstdlib>
#include <deque>
#include <memory>

#include "batch/journal.hpp"
#include "exchange/outage.hpp"
#include "holdform/files.hpp"
#include "host/call.hpp"
#include "python/areas.hpp"
#include "python/schema.hpp"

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

nb::bytes as_bytes(std::string_view text) {
  return nb::bytes(text.data(), text.size());
}

std::string_view bytes_of(nb::handle object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

/// A provider's words need not be UTF-8.
nb::object as_lossy_str(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), "replace"));
}

std::string environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

class ClientExchange {
 public:
  /// `judges` has the `_judge` of each answer type.
  ClientExchange(std::shared_ptr<host::SessionPlan> plan, nb::tuple judges, nb::object context,
                 exchange::Prompt prompt, std::uint64_t seed)
      : judges_(std::move(judges)),
        context_(std::move(context)),
        call_(std::move(plan), with_arbiters(std::move(prompt)), seed) {}

  nb::object start() {
    const Instant now = steady_now();
    const std::optional<exchange::Step> step = call_.next(now);
    return step ? as_python(step->action, now) : nb::none();
  }

  nb::object wake() { return step(exchange::Timer{}); }

  /// Takes the next part of a stream. Returns whether the rest is wanted.
  bool listen(int status, const nb::list& headers, const nb::bytearray& body) {
    const Instant now = steady_now();
    if (!std::exchange(has_head_, true)) {
      exchange::Head head{status, {}, unix_now()};
      for (const nb::handle pair : headers) {
        head.headers.push_back({std::string(bytes_of(pair[0])), std::string(bytes_of(pair[1]))});
      }
      static_cast<void>(call_.advance(0, head, now));
    }
    return std::holds_alternative<exchange::Listen>(
        call_.advance(0, exchange::Body{{body.c_str(), body.size()}}, now));
  }

  /// Takes all that is left. `status` is 0 if no reply began, and `fault` is empty if it came to
  /// its end or was not wanted.
  nb::object receive(int status, const nb::list& headers, const nb::bytearray& body,
                     std::string fault, bool transient) {
    if (status != 0) listen(status, headers, body);
    has_head_ = false;
    if (fault.empty()) return step(exchange::End{});
    return step(exchange::Fault{std::move(fault), transient});
  }

  [[nodiscard]] bool has_whole_reply() const { return call_.task().exchange(0).has_whole_reply(); }

  /// The number that the attempt will have, and its value so far as JSON, which may be empty.
  nb::tuple take_partial() {
    return nb::make_tuple(call_.task().exchange(0).result().attempts + 1,
                          as_lossy_str(call_.take_partial(0)));
  }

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
  [[nodiscard]] nb::object record(std::size_t index, batch::Journal& journal) {
    try {
      journal.record(answer_at(index));
    } catch (const FileError& fault) {
      return as_lossy_str(fault.what());
    }
    return nb::none();
  }

  [[nodiscard]] nb::object journal_line(std::size_t index) {
    return as_lossy_str(exchange::journal_line(answer_at(index)));
  }

  /// The attempt's number and its verdict as JSON; 0 and nothing for an answer that is not judged.
  [[nodiscard]] nb::tuple verdict(std::size_t index) {
    const exchange::Attempt& answer = answer_at(index);
    const std::string report = answer.number > 0 ? answer.verdict.to_json() : "";
    return nb::make_tuple(answer.number, as_lossy_str(call_.task().plan().redact_data(report)));
  }

  [[nodiscard]] bool has_value() const {
    const exchange::Result& result = call_.task().result();
    return !result.error && result.last != nullptr && result.last->has_value();
  }

  /// The very object that the class accepted; for a plain schema, the value as Python data.
  [[nodiscard]] nb::object value(const nb::callable& loads) const {
    const exchange::Attempt& last = *call_.task().result().last;
    if (judges_[last.answer_type].is_none()) return loads(last.verdict.value_text());
    return arbiters_[last.answer_type].instance(last.verdict);
  }

  /// As a JSON list.
  [[nodiscard]] nb::object changed() const {
    std::string text;
    json::Writer out(text);
    exchange::write_changes(out, call_.task().result().changed);
    return as_lossy_str(call_.task().plan().redact_data(std::move(text)));
  }

  [[nodiscard]] nb::tuple usage() const {
    const provider::Usage& usage = call_.task().result().usage;
    return nb::make_tuple(usage.input_tokens, usage.output_tokens);
  }

  [[nodiscard]] nb::object error() const {
    const auto& error = call_.task().result().error;
    if (!error) return nb::none();
    return nb::make_tuple(name(error->kind), as_lossy_str(error->message), error->status,
                          error->ends_run);
  }

  /// Counts this finished exchange in a batch. Returns why the batch stops, or None.
  [[nodiscard]] nb::object count_in(exchange::OutageWatch& outage) {
    if (answers() > 0) outage.answered();
    const auto& error = call_.task().result().error;
    // No later run takes up what is left, so prompts that are at fault must not block the rest.
    if (!error || error->kind != exchange::Error::Kind::unavailable) return nb::none();
    const auto down = outage.unanswered(*error);
    return down ? as_lossy_str(down->message) : nb::none();
  }

 private:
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

  nb::object step(const exchange::Event& event) {
    const Instant now = steady_now();
    return as_python(call_.advance(0, event, now), now);
  }

  /// Returns a request, the seconds to wait, or None at the end.
  [[nodiscard]] nb::object as_python(const exchange::Action& action, Instant now) const {
    if (const auto* wait = std::get_if<exchange::WaitUntil>(&action)) {
      return nb::float_(std::chrono::duration<double>(wait->when - now).count());
    }
    const auto* send = std::get_if<exchange::Send>(&action);
    if (send == nullptr) return nb::none();
    const provider::Request& request = send->request;
    nb::list headers;
    for (const provider::Header& header : request.headers) {
      headers.append(nb::make_tuple(as_bytes(header.name), as_bytes(header.value)));
    }
    return nb::make_tuple(request.url, call_.task().plan().redact(request.url), headers,
                          as_bytes(request.body));
  }

  nb::tuple judges_;
  nb::object context_;
  std::deque<ClassArbiter> arbiters_;
  host::Call call_;
  bool has_head_ = false;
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

void make_exchange(ClientExchange* self, std::shared_ptr<host::SessionPlan> plan, nb::tuple judges,
                   nb::object context, std::string_view messages, std::string id,
                   std::string labels, std::uint64_t seed) {
  exchange::Prompt prompt{provider::parse_messages(json::Document::parse(messages).root()),
                          std::move(id), "", std::move(labels)};
  new (self) ClientExchange(std::move(plan), std::move(judges), std::move(context),
                            std::move(prompt), seed);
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
  nb::class_<ClientExchange>(module, "Exchange")
      .def("__init__", make_exchange, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg())
      .def("start", &ClientExchange::start)
      .def("wake", &ClientExchange::wake)
      .def("listen", &ClientExchange::listen)
      .def("take_partial", &ClientExchange::take_partial)
      .def("receive", &ClientExchange::receive)
      .def("has_whole_reply", &ClientExchange::has_whole_reply)
      .def("count_in", &ClientExchange::count_in)
      .def("first_request", &ClientExchange::first_request)
      .def("take_notices", &ClientExchange::take_notices)
      .def("answers", &ClientExchange::answers)
      .def("record", &ClientExchange::record)
      .def("journal_line", &ClientExchange::journal_line)
      .def("verdict", &ClientExchange::verdict)
      .def("has_value", &ClientExchange::has_value)
      .def("value", &ClientExchange::value)
      .def("changed", &ClientExchange::changed)
      .def("usage", &ClientExchange::usage)
      .def("error", &ClientExchange::error);
  module.def("data_url", [](std::string_view name, const nb::bytes& bytes) {
    const provider::Part part = provider::attachment(name, bytes_of(bytes));
    return "data:" + part.media_type + ";base64," + part.data;
  });
}

}  // namespace holdform::python
