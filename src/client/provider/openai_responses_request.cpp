#include "provider/request_apis.hpp"

namespace holdform::provider {

namespace {

void write_responses_tools(json::Writer& out, const Ask& ask) {
  out.key("tools").begin_array();
  for (const Format& tool : ask.formats) {
    write_tool(out.begin_object().key("type").string("function"), tool, "parameters");
    // Without the flag, the server rewrites the schema to a strict one.
    out.key("strict").boolean(ask.route.strict).end_object();
  }
  out.end_array();
  if (ask.route.must_call) out.key("tool_choice").string("required");
}

void write_responses_fields(json::Writer& out, const Ask& ask) {
  out.key("model").string(ask.target.model);
  if (!ask.system.empty()) out.key("instructions").string(ask.system);
  write_sampling(out, ask.settings, "max_output_tokens");
  if (ask.settings.stream) out.key("stream").boolean(true);
  // Reasoning that the server does not store can be replayed only in its encrypted form.
  if (const auto store = ask.settings.extra_body.find("store"); store && !store->is_true()) {
    out.key("include").raw(R"(["reasoning.encrypted_content"])");
  }
  if (ask.route.mode == Mode::tool) write_responses_tools(out, ask);
  if (ask.route.mode == Mode::json) out.key("text").raw(R"({"format":{"type":"json_object"}})");
  if (ask.route.mode == Mode::native) {
    out.key("text").begin_object().key("format").begin_object().key("type").string("json_schema");
    out.key("name").string(ask.formats[0].name).key("schema").raw(ask.formats[0].schema);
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

void write_responses_message(json::Writer& out, const Message& message) {
  write_openai_message(out, message, write_responses_part);
}

bool replay_responses(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                      const Answer& answer, std::string_view result) {
  std::vector<Cursor> items = body["output"].items();
  // Reasoning is refused without the item that followed it.
  while (!items.empty() && items.back()["type"].text() == "reasoning") items.pop_back();
  for (const Cursor& item : items) turns.push_back(json::to_string(item.value()));
  for (const ToolCall& call : answer.tool_calls) {
    json::Writer out(turns.emplace_back());
    out.begin_object().key("type").string("function_call_output").key("call_id").string(call.id);
    out.key("output").string(result).end_object();
  }
  return true;
}

}  // namespace

const RequestWriter openai_responses_writer{"input", write_responses_fields,
                                            write_responses_message, replay_responses};

}  // namespace holdform::provider
