// The exchange, for the Python clients. All of it runs under the GIL, which is its only lock.
#include "exchange/exchange.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <deque>
#include <memory>

#include "batch/journal.hpp"
#include "holdform/files.hpp"
#include "python/areas.hpp"
#include "python/client_plan.hpp"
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

/// `text` comes from `Settings`, which has checked types and ranges.
exchange::Options parse_plan_options(std::string_view text) {
  const auto document = json::Document::parse(text);
  const json::Value root = document.root();
  const auto field = [&](const char* name) { return root.find(name).value_or(json::Value()); };
  const auto words = [&](const char* name) { return std::string(field(name).string()); };
  const auto count = [&](const char* name, std::int64_t otherwise) {
    return unsigned(field(name).to_integer().value_or(otherwise));
  };

  exchange::Options options;
  options.model = words("model");
  for (const json::Value name : field("fallback").items()) {
    options.fallbacks.emplace_back(name.string());
  }
  options.access = {words("base_url"), words("api_key")};
  for (const json::Member header : field("headers").members()) {
    options.access.headers.push_back(provider::parse_header(
        std::string(header.name()).append(":").append(header.value.string())));
  }
  if (root.find("extra_body")) options.extra_body = json::to_string(field("extra_body"));
  options.mode = provider::parse_mode(words("mode"));
  if (!options.mode && root.find("mode") && words("mode") != "auto") {
    throw provider::ConfigError("mode takes auto, native, tool, json or prompt");
  }
  options.flatten = count("flatten", 0);
  options.max_attempts = count("max_attempts", options.max_attempts);
  options.max_transport_retries = count("max_transport_retries", options.max_transport_retries);
  options.think_first = field("think_first").is_true();
  if (root.find("max_tokens")) options.max_tokens = count("max_tokens", 0);
  if (root.find("temperature")) options.temperature = field("temperature").to_double();
  options.stream = field("stream").is_true();
  options.judging.strict = field("strict").is_true();
  options.judging.accept = accept_from(count("accept", 0));

  static_cast<void>(provider::provider_of(options.model));
  for (const std::string& name : options.fallbacks) static_cast<void>(provider::provider_of(name));
  return options;
}

class ClientExchange {
 public:
  /// `judges` has the `_judge` of each shape.
  ClientExchange(std::shared_ptr<ClientPlan> plan, nb::tuple judges, nb::object context,
                 exchange::Prompt prompt, std::uint64_t seed)
      : plan_(std::move(plan)),
        judges_(std::move(judges)),
        context_(std::move(context)),
        exchange_(plan_->run(), with_arbiters(std::move(prompt)), seed) {}

  nb::object start() {
    plan_->forgive(steady_now());
    return step([&](Instant now) { return exchange_.start(now); });
  }

  nb::object wake() {
    return step([&](Instant now) { return exchange_.advance(exchange::Timer{}, now); });
  }

  /// Takes the next part of a stream. Returns whether the rest is wanted.
  bool listen(int status, const nb::list& headers, const nb::bytearray& body) {
    const Instant now = steady_now();
    if (!std::exchange(has_head_, true)) {
      exchange::Head head{status, {}, unix_now()};
      for (const nb::handle pair : headers) {
        head.headers.push_back({std::string(bytes_of(pair[0])), std::string(bytes_of(pair[1]))});
      }
      static_cast<void>(exchange_.advance(head, now));
    }
    return std::holds_alternative<exchange::Listen>(
        exchange_.advance(exchange::Body{{body.c_str(), body.size()}}, now));
  }

  /// Takes all that is left. `status` is 0 if no reply began, and `fault` is empty if it came to
  /// its end or was not wanted.
  nb::object receive(int status, const nb::list& headers, const nb::bytearray& body,
                     std::string fault, bool transient) {
    if (status != 0) listen(status, headers, body);
    has_head_ = false;
    return step([&](Instant now) {
      if (fault.empty()) return exchange_.advance(exchange::End{}, now);
      return exchange_.advance(exchange::Fault{std::move(fault), transient}, now);
    });
  }

  /// The number that the attempt will have, and its value so far as JSON, which may be empty.
  nb::tuple take_partial() {
    return nb::make_tuple(exchange_.result().attempts + 1, as_lossy_str(exchange_.take_partial()));
  }

  /// In place of `start`, at a time when no back-off holds.
  std::string first_request() {
    plan_->update_session(steady_now());
    const exchange::Action action = exchange_.start(Instant::max());
    return request_json(exchange_.plan(), std::get<exchange::Send>(action).request);
  }

  nb::list take_notices() {
    nb::list messages;
    for (const exchange::Notice& notice : exchange_.take_notices()) {
      messages.append(as_lossy_str(notice.message));
    }
    return messages;
  }

  [[nodiscard]] std::size_t answers() const { return answers_.size(); }

  /// Returns any fault. The file is opened for each line, so that it can be rotated meanwhile.
  [[nodiscard]] nb::object record(std::size_t index, const nb::bytes& path) const {
    try {
      batch::Journal(bytes_of(path)).record(exchange_, answers_.at(index));
    } catch (const FileError& fault) {
      return as_lossy_str(fault.what());
    }
    return nb::none();
  }

  [[nodiscard]] nb::object journal_line(std::size_t index) const {
    return as_lossy_str(exchange::journal_line(exchange_, answers_.at(index)));
  }

  /// The attempt's number and its verdict as JSON; 0 and nothing for an answer that is not judged.
  [[nodiscard]] nb::tuple verdict(std::size_t index) const {
    const exchange::Attempt& answer = answers_.at(index);
    const std::string report = answer.number > 0 ? answer.verdict.to_json() : "";
    return nb::make_tuple(answer.number, as_lossy_str(exchange_.plan().redact_data(report)));
  }

  [[nodiscard]] bool has_value() const {
    const exchange::Result& result = exchange_.result();
    return !result.error && result.last != nullptr && result.last->has_value();
  }

  /// The very object that the class accepted; for a plain schema, the value as Python data.
  [[nodiscard]] nb::object value(const nb::callable& loads) const {
    const exchange::Attempt& last = *exchange_.result().last;
    if (judges_[last.answer_type].is_none()) return loads(last.verdict.value_text());
    return arbiters_[last.answer_type].instance(last.verdict);
  }

  [[nodiscard]] nb::tuple usage() const {
    const provider::Usage& usage = exchange_.result().usage;
    return nb::make_tuple(usage.input_tokens, usage.output_tokens);
  }

  [[nodiscard]] nb::object error() const {
    const auto& error = exchange_.result().error;
    if (!error) return nb::none();
    return nb::make_tuple(name(error->kind), as_lossy_str(error->message), error->status,
                          error->ends_run);
  }

 private:
  exchange::Prompt with_arbiters(exchange::Prompt prompt) {
    for (const nb::handle judge : judges_) {
      ClassArbiter& arbiter = arbiters_.emplace_back(judge, context_);
      prompt.arbiters.push_back(judge.is_none() ? nullptr : &arbiter);
    }
    return prompt;
  }

  /// Returns a request, the seconds to wait, or None at the end.
  template <typename Move>
  nb::object step(const Move& move) {
    const Instant now = steady_now();
    plan_->update_session(now);
    const exchange::Action action = move(now);
    plan_->update_session(now);
    for (const exchange::Attempt& answer : exchange_.take_attempts()) answers_.emplace_back(answer);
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
    return nb::make_tuple(request.url, exchange_.plan().redact(request.url), headers,
                          as_bytes(request.body));
  }

  std::shared_ptr<ClientPlan> plan_;
  nb::tuple judges_;
  nb::object context_;
  std::deque<ClassArbiter> arbiters_;
  exchange::Exchange exchange_;
  bool has_head_ = false;
  std::vector<std::reference_wrapper<const exchange::Attempt>> answers_;
};

void make_plan(ClientPlan* self, std::shared_ptr<Session> session, const nb::list& answer_types,
               exchange::Options options, bool dry_run) {
  std::vector<exchange::AnswerType> list;
  for (const nb::handle answer_type : answer_types) {
    list.push_back({nb::cast<Schema>(answer_type[0]), nb::cast<std::string>(answer_type[1])});
  }
  options.access.key_optional = dry_run;
  new (self) ClientPlan(std::move(session), std::move(list), std::move(options));
}

void make_exchange(ClientExchange* self, std::shared_ptr<ClientPlan> plan, nb::tuple judges,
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
  nb::class_<Session>(module, "Session").def(nb::init<>());
  nb::class_<exchange::Options>(module, "PlanOptions")
      .def("__init__", [](exchange::Options* self, std::string_view text) {
        new (self) exchange::Options(parse_plan_options(text));
      });
  nb::class_<ClientPlan>(module, "Plan").def("__init__", make_plan);
  nb::class_<ClientExchange>(module, "Exchange")
      .def("__init__", make_exchange, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg(), nb::arg())
      .def("start", &ClientExchange::start)
      .def("wake", &ClientExchange::wake)
      .def("listen", &ClientExchange::listen)
      .def("take_partial", &ClientExchange::take_partial)
      .def("receive", &ClientExchange::receive)
      .def("first_request", &ClientExchange::first_request)
      .def("take_notices", &ClientExchange::take_notices)
      .def("answers", &ClientExchange::answers)
      .def("record", &ClientExchange::record)
      .def("journal_line", &ClientExchange::journal_line)
      .def("verdict", &ClientExchange::verdict)
      .def("has_value", &ClientExchange::has_value)
      .def("value", &ClientExchange::value)
      .def("usage", &ClientExchange::usage)
      .def("error", &ClientExchange::error);
  module.def("data_url", [](std::string_view name, const nb::bytes& bytes) {
    const provider::Part part = provider::attachment(name, bytes_of(bytes));
    return "data:" + part.media_type + ";base64," + part.data;
  });
}

}  // namespace holdform::python
