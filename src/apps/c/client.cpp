// The functions of holdform.h that ask a model.
#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "c/boundary.hpp"
#include "c/client_call.hpp"
#include "c/client_json.hpp"
#include "c/options.hpp"
#include "c/schema.hpp"
#include "c/source.hpp"
#include "exchange/outage.hpp"
#include "host/session.hpp"

struct holdform_session final : holdform::c::Object {
  /// The variables of the call that is being planned.
  holdform::json::Value environment;
  holdform::host::Session session{[this](const std::string& name) {
    return std::string(environment.find(name).value_or(holdform::json::Value()).string());
  }};
};

struct holdform_batch final : holdform::c::Object {
  explicit holdform_batch(std::size_t concurrency) : outage(concurrency) {}

  holdform::exchange::OutageWatch outage;
};

namespace holdform::c {

namespace {

host::CallOptions call_options_in(const char* text) {
  host::CallOptions options(&required(text, "options"));
  const exchange::Options& parsed = options.parsed();
  const auto require_http = [&](const std::string& model) {
    if (provider::provider_of(model, parsed.access.providers.get()).is_in_process()) {
      throw exchange::ConfigError(model +
                                  " runs only in holdform's command and in Python; serve "
                                  "it with llama-server, and name it llamacpp/MODEL");
    }
  };
  require_http(parsed.model);
  for (const std::string& model : parsed.fallbacks) require_http(model);
  for (const std::string& model : parsed.second_opinions) require_http(model);
  return options;
}

exchange::Prompt prompt_in(const Options& given, const holdform_source* source) {
  exchange::Prompt prompt;
  const json::Value messages = given.of_type("messages", json::Type::array);
  if (!messages.is_null()) prompt.messages = provider::parse_messages(messages);
  prompt.id = given.text("id").value_or("");
  const json::Value labels = given.of_type("labels", json::Type::object);
  if (!labels.is_null()) prompt.labels = json::to_string(labels);
  if (source != nullptr) prompt.source = source->source;
  return prompt;
}

}  // namespace

}  // namespace holdform::c

holdform_session* holdform_session_new(const char* options, holdform_text** error) {
  return holdform::c::guarded(error, [&] {
    if (options != nullptr) static_cast<void>(holdform::c::call_options_in(options));
    return new holdform_session;
  });
}

holdform_call* holdform_call_new(holdform_session* session, const holdform_schema* schema,
                                 const char* options, const char* prompt,
                                 const holdform_source* source, const holdform_schema* envelope,
                                 holdform_arbiter arbiter, void* context, holdform_text** error) {
  using namespace holdform;
  using Purpose = host::Session::Purpose;
  return c::guarded(error, [&] {
    const c::Options given(
        prompt, {"messages", "seed", "id", "labels", "name", "environment", "items", "dry_run"});
    const auto seed = given.of_type("seed", json::Type::number).to_integer();
    if (!seed) throw std::invalid_argument("a prompt needs a seed, which is a random whole number");
    c::required(session, "session").environment = given.of_type("environment", json::Type::object);
    auto plan = session->session.plan(
        {{c::required(schema, "schema").schema, std::string(given.text("name").value_or(""))}},
        c::call_options_in(options), given.flag("dry_run") ? Purpose::dry_run : Purpose::send);
    std::unique_ptr<c::PatientArbiter> patient;
    if (arbiter != nullptr) {
      patient = std::make_unique<c::PatientArbiter>(
          arbiter, context, envelope != nullptr ? std::optional(envelope->schema) : std::nullopt);
    }
    return new holdform_call(std::move(plan), c::prompt_in(given, source), std::move(patient),
                             std::uint64_t(*seed), given.flag("items"));
  });
}

holdform_text* holdform_call_advance(holdform_call* call, const char* event, const char* bytes,
                                     size_t size, holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    return new holdform_text(c::required(call, "call").advance(event, c::text_at(bytes, size)));
  });
}

holdform_batch* holdform_batch_new(size_t concurrency, holdform_text** error) {
  return holdform::c::guarded(error, [&] { return new holdform_batch(concurrency); });
}

holdform_text* holdform_batch_count(holdform_batch* batch, const holdform_call* call,
                                    holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    const auto halt = c::required(call, "call").call().count_in(c::required(batch, "batch").outage);
    std::string text;
    json::Writer out(text);
    if (halt) c::write_error(out, *halt);
    return new holdform_text(std::move(text));
  });
}

holdform_text* holdform_data_url(const char* name, const char* bytes, size_t size,
                                 holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    const provider::Part file =
        provider::attachment(&c::required(name, "name"), c::text_at(bytes, size));
    return new holdform_text("data:" + file.media_type + ";base64," + file.data);
  });
}
