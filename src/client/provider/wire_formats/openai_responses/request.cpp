// How a request to OpenAI's Responses API is written. reply.cpp describes the API.
#include <utility>
#include <vector>

#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/openai_shared.hpp"

namespace holdform::provider {

namespace {

// ---- Path and headers ----

std::string responses_path(const PathInputs& inputs) {
  return missing_end(inputs.base_path, "/responses");
}

// ---- Request ----

constexpr std::string_view responses_token_caps[] = {"/max_output_tokens"};

void write_responses_tools(json::Writer& out, const RequestInputs& inputs) {
  out.key("tools").begin_array();
  for (const SentSchema& tool : inputs.schemas) {
    write_tool(out.begin_object().key("type").string("function"), tool, "parameters");
    // Without the flag, the server rewrites the schema to a strict one.
    out.key("strict").boolean(inputs.route.strict).end_object();
  }
  out.end_array();
  if (inputs.route.must_call) out.key("tool_choice").string("required");
}

void write_responses_fields(json::Writer& out, const RequestInputs& inputs) {
  out.key("model").string(inputs.target.model);
  if (!inputs.system.empty()) out.key("instructions").string(inputs.system);
  write_sampling(out, inputs.settings, "max_output_tokens");
  if (inputs.settings.stream) out.key("stream").boolean(true);
  // Reasoning that the server does not store can be replayed only in its encrypted form.
  if (const auto store = inputs.settings.extra_body.find("store"); store && !store->is_true()) {
    out.key("include").raw(R"(["reasoning.encrypted_content"])");
  }
  if (inputs.route.mode == Mode::tool) write_responses_tools(out, inputs);
  if (inputs.route.mode == Mode::json) out.key("text").raw(R"({"format":{"type":"json_object"}})");
  if (inputs.route.mode == Mode::native) {
    out.key("text").begin_object().key("format").begin_object().key("type").string("json_schema");
    out.key("name").string(inputs.schemas[0].name).key("schema").raw(inputs.schemas[0].schema);
    out.key("strict").boolean(true).end_object().end_object();
  }
}

void write_responses_part(json::Writer& out, const Part& part) {
  out.begin_object().key("type");
  if (part.kind == Part::Kind::text) {
    out.string("input_text").key("text").string(part.data);
  } else if (part.kind == Part::Kind::image) {
    out.string("input_image").key("image_url").string(url_of(part));
    if (!part.detail.empty()) out.key("detail").string(part.detail);
  } else if (part.url.empty()) {
    out.string("input_file").key("filename").string(file_name_of(part));
    out.key("file_data").string(url_of(part));
  } else {
    out.string("input_file").key("file_url").string(part.url);
  }
  out.end_object();
}

void write_responses_result(json::Writer& out, const ToolResult& result) {
  out.begin_object().key("type").string("function_call_output");
  out.key("call_id").string(result.call_id);
  write_openai_content(out.key("output"), result.parts, write_responses_part);
  out.end_object();
}

void write_responses_items(json::Writer& out, const Message& message) {
  bool is_first = true;
  const auto next_item = [&]() -> json::Writer& {
    if (!std::exchange(is_first, false)) begin_next_turn(out);
    return out;
  };
  for (const std::string& item : message.original.blocks) next_item().raw(item);
  if (!is_first) return;
  if (!is_blank(message.parts)) {
    next_item().begin_object().key("role").string(name(message.role));
    write_openai_content(out.key("content"), message.parts, write_responses_part);
    out.end_object();
  }
  for (const EarlierCall& call : message.calls) {
    next_item().begin_object().key("type").string("function_call").key("call_id").string(call.id);
    out.key("name").string(call.name).key("arguments").string(call.arguments).end_object();
  }
}

void write_responses_message(json::Writer& out, const Message& message) {
  write_results_apart(out, message, write_responses_result, write_responses_items);
}

bool replay_responses(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                      const Answer& /*answer*/) {
  std::vector<Cursor> items = body["output"].items();
  // Reasoning is refused without the item that followed it.
  while (!items.empty() && items.back()["type"].text() == "reasoning") items.pop_back();
  for (const Cursor& item : items) turns.push_back(json::to_string(item.value()));
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes openai_responses_modes{.routes = openai_routes,
                                                          .as_written = openai_routes[0]};

extern constexpr WireFormat::Http openai_responses_http{.path = responses_path,
                                                        .key_header = bearer_token_header};

extern constexpr WireFormat::RequestWriting openai_responses_request{
    .turns_field = "input",
    // JSON mode looks for the word JSON among the turns, and not in `instructions`.
    .system_text = SystemText::in_field_and_turns,
    .token_cap_pointers = responses_token_caps,
    .fetches_pdfs = true,
    .transcript = {.api = Api::responses,
                   .takes_files_in_results = true,
                   .takes_any_arguments = true},
    .write_fields = write_responses_fields,
    .write_message = write_responses_message,
    .replay = replay_responses};

}  // namespace holdform::provider
