// One step of a trace: a span, a run, an observation or an event.
//
// Tracing tools agree on what a step has, and not on its names. So there is no reader for each
// tool, but a list of names for each thing: the step's kind, its output, its request, its model and
// its error. A step may follow several conventions at once, and then the fullest copy of each
// counts.
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "logs/attributes.hpp"
#include "logs/dotted_keys.hpp"
#include "logs/envelope.hpp"
#include "logs/layouts.hpp"
#include "logs/messages.hpp"
#include "logs/name_table.hpp"
#include "text/strings.hpp"

namespace holdform::logs {

namespace {

using Paths = std::initializer_list<std::string_view>;

enum class StepKind : std::uint8_t { unstated, model_call, other };

class Step {
 public:
  explicit Step(Call& call)
      : call_(call), record_(call.record), attributes_(attributes_of(record_, call.unpacker)) {}

  bool read() {
    if (read_own_span(call_, attributes_)) return true;
    const StepKind kind = stated_kind();
    const Cursor model = find_model();
    if (record_["dotted_order"] && has_any(record_, {"end_time", "status"})) {
      call_.run = {record_["id"].text(), true};
    }
    const Cursor span_id = own({"span_id", "context.span_id"});
    const bool is_span = span_id && (call_.is_otlp || attributes_ || has_start());
    const bool shows_call = kind == StepKind::unstated && shows_a_model_call();
    if (kind == StepKind::unstated && !is_span && !shows_call && !call_.is_otlp) return false;

    // The events of Inspect are known by their sample.
    call_.id = record_["event"] && call_.shared["epoch"] ? call_.shared["id"] : span_id;
    call_.model = model;
    call_.attributes = attributes_;
    for (const Cursor& scope :
         {attributes_, opened(record_["metadata"]), opened(own({"extra.metadata"})),
          opened(attribute({"langfuse.observation.metadata", "metadata"})),
          attribute({"langfuse.observation"}), record_["span_data"]}) {
      if (scope->is_object()) call_.scopes.push_back(scope);
    }
    find_request();
    find_finish_reason();
    if (text::holds(model.text(), "embed")) {
      call_.leave_out(Skip::Kind::not_a_call, {});  // Langfuse calls these generations too.
      call_.step = Call::Step::of_other_kind;
    } else if (kind == StepKind::model_call || shows_call) {
      call_.step = Call::Step::model_call;
      read_call();
    } else {
      call_.leave_out(Skip::Kind::not_a_call, {});
      call_.step = kind == StepKind::other ? Call::Step::of_other_kind : Call::Step::of_no_kind;
    }
    return true;
  }

 private:
  Cursor opened(const Cursor& value) { return call_.unpacker.open(value); }

  Cursor first_at(const Cursor& owner, Paths paths) {
    for (const std::string_view path : paths) {
      if (const Cursor value = at_dotted(owner, path, call_.unpacker)) return value;
    }
    return {};
  }
  Cursor own(Paths paths) { return first_at(record_, paths); }
  Cursor attribute(Paths paths) { return first_at(attributes_, paths); }

  Cursor logged_body() {
    return has_any(record_, {"severity_text", "severity_number"}) ? body_of(record_, call_.unpacker)
                                                                  : Cursor();
  }

  bool has_start() {
    return has_any(record_,
                   {"start_time", "started_at", "start_time_unix_nano", "start_timestamp"});
  }

  std::string_view event_name(const Cursor& event, const Cursor& attributes) {
    return first_of(event, {"event_name", "event.name"})
        .otherwise(attributes["event.name"])
        .otherwise(event["name"])
        .text();
  }

  /// The word for the step's kind that its own fields have, in a tool's export.
  Cursor own_kind() {
    if (call_.shared["epoch"]) return record_["event"];  // Inspect.
    const bool is_traced =
        has_start() || has_any(record_, {"trace_id", "span_id", "context.span_id"});
    if (!is_traced && !has_any(record_, {"output", "outputs", "inputs"})) return {};
    const Cursor own_word = own({"run_type", "span_attributes.type", "span_data.type"});
    // Any log may have these fields, and mean something else by them.
    const Cursor word = own({"span_kind", "span_type", "type", "meta.span.kind"});
    const bool is_known =
        is_any(word, {"generation", "llm", "chat_model"}) ||
        (is_traced && is_any(word, {"span", "event", "agent", "tool", "chain", "retriever",
                                    "evaluator", "embedding", "guardrail", "reranker", "general"}));
    return own_word.otherwise(is_known ? word : Cursor());
  }

  StepKind stated_kind() {
    const std::string_view event = event_name(record_, attributes_);
    if (event == "gen_ai.choice") return StepKind::model_call;
    // These repeat what was sent, or announce a span that is written again when it ends.
    if ((event.starts_with("gen_ai.") && event.ends_with(".message")) ||
        is_any(attributes_["logfire.span_type"], {"pending_span"}) ||
        (record_["object"].text() == "trace" && record_["workflow_name"].exists())) {
      return StepKind::other;
    }
    if (const std::string_view name = attribute({"ai.operationId"}).text(); !name.empty()) {
      return kind_if(name.ends_with(".doGenerate") || name.ends_with(".doStream"));
    }
    const Cursor operation = attribute({"gen_ai.operation.name", "llm.request.type"});
    if (is_any(operation, {"embedding", "embeddings", "invoke_agent"})) return StepKind::other;
    bool is_stated = false;
    for (const Cursor& word :
         {operation, own_kind(), attribute({"openinference.span.kind"}),
          attribute({"langfuse.observation.type", "mlflow.spanType", "langsmith.span.kind",
                     "traceloop.span.kind", "braintrust.span_attributes.type", "weave.kind"})}) {
      if (word.text().ends_with("completion") ||
          is_any(word, {"llm", "chat", "chat_model", "generation", "generate_content", "generate",
                        "model", "response", "responses", "call_llm", "chat.completions"})) {
        return StepKind::model_call;
      }
      // Langfuse says "span" of any step whose kind it does not know.
      is_stated = is_stated || (word && !is_any(word, {"unknown"}) &&
                                !(is_any(word, {"span"}) && attribute({"gen_ai.request.model"})));
    }
    if (const Cursor name = record_["op_name"]; name && record_["trace_id"]) {
      // Weave names a step after the SDK's method.
      return kind_if(text::holds_one_of(
          name.text(), {"completions.", "Messages.", "messages.", "responses.", "generate_content",
                        "litellm.completion", "litellm.acompletion", ".converse", ".Llm."}));
    }
    return is_stated ? StepKind::other : StepKind::unstated;
  }

  static StepKind kind_if(bool is_call) { return is_call ? StepKind::model_call : StepKind::other; }

  bool shows_a_model_call() {
    if (attribute({"gen_ai.request.model", "gen_ai.response.model", "gen_ai.output.messages",
                   "gen_ai.completion", "llm.model_name", "llm.output_messages",
                   "request_data.messages", "request_data.prompt", "response_data.message",
                   "response_data.output", "langfuse.observation.model.name", "llm.model",
                   "llm.response", "llm.completion"}) ||
        provider::recognise(logged_body()) != nullptr ||
        attribute({"haystack.component.type"}).text().ends_with("Generator")) {
      return true;
    }
    // LangSmith's SDK may send the end of a run without its kind.
    return record_["provided_model_name"] ||
           (record_["dotted_order"] && own({"outputs.generations"}));
  }

  Cursor find_model() {
    const Cursor model =
        attribute({"gen_ai.response.model", "gen_ai.request.model", "llm.model_name",
                   "langfuse.observation.model.name", "mlflow.llm.model", "ai.model.id",
                   "llm.model", "request_data.model"});
    return own({"provided_model_name", "model"})
        .otherwise(model)
        .otherwise(own({"extra.metadata.ls_model_name", "extra.invocation_params.model",
                        "extra.invocation_params.model_name"}));
  }

  void find_finish_reason() {
    const Cursor reasons = opened(
        attribute({"gen_ai.response.finish_reasons", "llm.finish_reason",
                   "ai.response.finishReason", "gen_ai.response.finish_reason",
                   "gen_ai.response.stop_reason", "langfuse.observation.metadata.finish_reason"}));
    call_.finish_reason = (reasons->is_array() ? reasons.item(0) : reasons)
                              .otherwise(finish_reason_of(opened(record_["metadata"])))
                              .otherwise(own({"model_parameters.finish_reason"}));
  }

  void find_request() {
    const auto add = [&](const Cursor& part) {
      if (part) call_.requests.push_back(part);
    };
    add(with_keys_nested(opened(attribute({"llm.input_messages"})), call_.unpacker));
    for (const auto* path :
         {"gen_ai.input.messages", "gen_ai.prompt", "ai.prompt.messages", "input.value",
          "llm.invocation_parameters", "model_request_parameters", "request_data", "events",
          "mlflow.spanInputs", "langfuse.observation.input", "langfuse.observation.metadata",
          "langfuse.observation.model.parameters", "gcp.vertex.agent.llm_request",
          "braintrust.input_json", "braintrust.metadata", "haystack.component.input"}) {
      add(attribute({path}));
    }
    add(record_["span_data"]);
    add(own({"meta.input"}));

    // The AI SDK has the schema only on the span around the call.
    const Cursor around = call_.parent ? attributes_of(call_.parent, call_.unpacker) : Cursor();
    add(call_.unpacker.object_of(
        {{"tools", attribute({"gen_ai.tool.definitions", "llm.tools", "llm.request.functions",
                              "ai.prompt.tools", "mlflow.chat.tools"})},
         {"tool_choice", attribute({"ai.prompt.toolChoice", "gen_ai.request.tool_choice"})},
         {"schema", attribute({"ai.schema"}).otherwise(first_at(around, {"ai.schema"}))},
         {"response_format",
          attribute({"gen_ai.request.structured_output_schema", "gen_ai.request.response_format",
                     "gen_ai.openai.request.response_format", "gen_ai.output.type"})}}));
    if (own({"input", "inputs"})) add(record_);
  }

  Cursor find_error() {
    if (const Cursor error = first_of(record_, {"error", "exception", "error_info"})) return error;
    const Cursor status = opened(record_["status"]);
    const Cursor code = first_of(status, {"code", "status_code"})
                            .otherwise(first_of(record_, {"status_code", "level"}))
                            .otherwise(attribute({"langfuse.observation.level"}));
    const Cursor type = attribute({"error.type"});
    if (!type && !is_any(code, {"2", "error", "status_code_error"})) return {};
    return first_of(status, {"message", "description"})
        .otherwise(record_["status_message"])
        .otherwise(
            attributes_of(opened(record_["events"]).item(0), call_.unpacker)["exception.message"])
        .otherwise(type)
        .otherwise(code);
  }

  void read_call() {
    const Cursor error = find_error();
    const bool is_taken = take_output();
    // Some put the error's message in the place of the output.
    const auto is_empty = [&](const Call::Attempt& attempt) {
      return (attempt.text.empty() || attempt.text == error.text()) &&
             attempt.finish == Finish::unknown;
    };
    const bool lacks_text = call_.skip && call_.skip->kind == Skip::Kind::not_recorded;
    if (error && (lacks_text || (!call_.skip && std::ranges::all_of(call_.attempts, is_empty)))) {
      call_.take_error(error);
    } else if (is_taken) {
      return;
    } else if (is_any(record_["status"], {"pending"})) {
      call_.fail(record_["status"]);
    } else if (record_["dotted_order"] && !has_any(record_, {"end_time", "status"})) {
      call_.step = Call::Step::none;
      call_.run = {record_["id"].text(), false};
      call_.leave_out(Skip::Kind::not_a_call, {});
    } else {
      call_.lack_text();
    }
  }

  bool take_output() {
    std::vector<Cursor> outputs;
    for (const auto* path : {"call.response", "output", "outputs", "span_data.response",
                             "span_data.output", "meta.output"}) {
      outputs.push_back(own({path}));
    }
    for (const auto* path : {"output.value", "mlflow.spanOutputs", "langfuse.observation.output",
                             "response_data.combined_chunk_content", "braintrust.output_json",
                             "llm.response", "llm.completion"}) {
      outputs.push_back(attribute({path}));
    }
    if (const Cursor body = logged_body(); provider::recognise(body) != nullptr)
      outputs.push_back(body);
    const Cursor envelope =
        attribute({"response_data", "gcp.vertex.agent.llm_response", "haystack.component.output"});
    outputs.push_back(envelope);
    std::erase_if(outputs, [&](const Cursor& output) { return is_blank_output(opened(output)); });
    // A provider's own reply has what a logger's summary of it drops, such as a refusal.
    const auto take_reply = [&](const Cursor& output) { return call_.take_reply(opened(output)); };
    if (std::ranges::any_of(outputs, take_reply) || take_listed_messages() ||
        take_choice_events() || take_result_of_ai_sdk()) {
      return true;
    }
    if (outputs.empty()) return false;
    const Cursor output = outputs.front();
    if (output->node() == envelope->node()) {
      if (!take_envelope(call_, opened(envelope), Place::output_of_logger))
        call_.miss_text_in_reply();
      return true;
    }
    const Cursor only = opened(output)->size() == 1 ? opened(output)["output"] : Cursor();
    // LangSmith needs an object, and puts anything else under this key.
    call_.take_output(only && record_["outputs"] ? only : without_encoding(output));
    return true;
  }

  /// An export that writes each value as JSON puts a text in quotes, as its input shows.
  Cursor without_encoding(const Cursor& output) {
    if (!output->string().starts_with('"')) return output;
    const std::string_view input = record_["input"]->string();
    const bool is_encoded = attribute({"output.mime_type"}).text() == "application/json" ||
                            attribute({"braintrust.output_json"}) ||
                            (!input.empty() && call_.unpacker.parse(input));
    return is_encoded ? call_.unpacker.parse(output.text()).otherwise(output) : output;
  }

  static bool is_blank_output(const Cursor& output) {
    if (!output->is_object()) return !output;
    return output->size() == 0 ||
           (output->size() == 1 && output["output"].exists() && !output["output"]) ||
           (output["generations"].exists() && output["generations"]->size() == 0);
  }

  bool take_listed_messages() {
    for (const std::string_view path :
         {"gen_ai.output.messages", "llm.output_messages", "gen_ai.completion"}) {
      const Cursor stored = attribute({path});
      Cursor messages = opened(stored);
      if (path == "llm.output_messages") messages = with_keys_nested(messages, call_.unpacker);
      if (!messages || (messages->is_array() && messages->size() == 0)) continue;
      if (path == "gen_ai.completion" && stored->is_string()) {
        call_.take_output(stored);
      } else if (messages->is_string()) {
        call_.leave_out(Skip::Kind::clipped, "the logger cut " + std::string(path) + " short");
      } else {
        take_messages(call_, messages->is_array() ? messages.items() : std::vector{messages});
      }
      return true;
    }
    return false;
  }

  bool take_choice_events() {
    std::vector<Cursor> events = opened(record_["events"].otherwise(record_["logs"])).items();
    for (const Cursor& event : opened(attribute({"events"})).items()) events.push_back(event);
    events.push_back(record_);
    std::vector<Cursor> choices;
    for (const Cursor& event : events) {
      const Cursor attributes = attributes_of(event, call_.unpacker);
      const std::string_view name = event_name(event, attributes);
      if (const Cursor whole = attributes["gen_ai.completion"];
          whole && name.ends_with("completion")) {
        call_.take_output(whole);
        return true;
      }
      if (name != "gen_ai.choice") continue;
      const Cursor choice = body_of(event, call_.unpacker)
                                .otherwise(opened(attributes["gen_ai.event.content"]))
                                .otherwise(attributes);
      // Some have the message's content in place of the message.
      const Cursor message = opened(choice["message"]);
      choices.push_back(
          message->is_object() || !message
              ? choice
              : call_.unpacker.object_of(
                    {{"content", message}, {"finish_reason", choice["finish_reason"]}}));
    }
    if (!choices.empty()) take_messages(call_, choices);
    return !choices.empty();
  }

  bool take_result_of_ai_sdk() {
    const Cursor message = call_.unpacker.object_of(
        {{"content", attribute({"ai.response.text", "ai.response.object", "ai.result.text",
                                "ai.result.object"})},
         {"tool_calls", attribute({"ai.response.toolCalls", "ai.result.toolCalls"})}});
    if (message) take_messages(call_, {message});
    return bool(message);
  }

  Call& call_;
  Cursor record_;
  Cursor attributes_;
};

}  // namespace

bool read_trace_step(Call& call) {
  // Every step has one of these, and a flat log that has none is spared the search.
  static const NameTable<bool> marks = {{true, {"attributes",    "span_id",
                                                "context",       "span_attributes",
                                                "span_data",     "run_type",
                                                "type",          "span_kind",
                                                "span_type",     "meta",
                                                "op_name",       "event",
                                                "event_name",    "provided_model_name",
                                                "dotted_order",  "workflow_name",
                                                "severity_text", "severity_number",
                                                "gen_ai",        "openinference",
                                                "langfuse",      "ai"}}};
  const auto members = call.record->members();
  const bool is_marked = std::any_of(members.begin(), members.end(), [](json::Member member) {
    return marks[member.name().substr(0, member.name().find('.'))];
  });
  return (is_marked || call.is_otlp) && Step(call).read();
}

}  // namespace holdform::logs
