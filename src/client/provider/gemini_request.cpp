#include "provider/request_apis.hpp"

namespace holdform::provider {

namespace {

/// The older fields take a schema in OpenAPI's form.
bool uses_open_api(const Route& route) {
  return route.dialect == "gemini-response-schema";
}

void write_gemini_tools(json::Writer& out, const Ask& ask) {
  out.key("tools").begin_array().begin_object().key("functionDeclarations").begin_array();
  for (const Format& tool : ask.formats) {
    write_tool(out.begin_object(), tool,
               uses_open_api(ask.route) ? "parameters" : "parametersJsonSchema");
    out.end_object();
  }
  out.end_array().end_object().end_array();
  out.key("toolConfig").begin_object().key("functionCallingConfig").begin_object();
  out.key("mode").string("ANY").key("allowedFunctionNames").begin_array();
  for (const Format& tool : ask.formats) out.string(tool.name);
  out.end_array().end_object().end_object();
}

void write_gemini_fields(json::Writer& out, const Ask& ask) {
  if (!ask.system.empty()) {
    out.key("systemInstruction").begin_object().key("parts").begin_array().begin_object();
    out.key("text").string(ask.system).end_object().end_array().end_object();
  }
  const Mode mode = ask.route.mode;
  if (mode == Mode::tool) write_gemini_tools(out, ask);
  const bool wants_json = mode == Mode::native || mode == Mode::json;
  if (!wants_json && !ask.settings.max_tokens && !ask.settings.temperature) return;

  write_sampling(out.key("generationConfig").begin_object(), ask.settings, "maxOutputTokens");
  if (wants_json) out.key("responseMimeType").string("application/json");
  if (mode == Mode::native) {
    out.key(uses_open_api(ask.route) ? "responseSchema" : "responseJsonSchema");
    out.raw(ask.formats[0].schema);
  }
  out.end_object();
}

void write_gemini_part(json::Writer& out, const Part& part) {
  if (part.kind == Part::Kind::text) {
    if (!part.data.empty()) out.begin_object().key("text").string(part.data).end_object();
    return;
  }
  out.begin_object().key(part.url.empty() ? "inlineData" : "fileData").begin_object();
  if (!part.media_type.empty()) out.key("mimeType").string(part.media_type);
  part.url.empty() ? out.key("data").string(part.data) : out.key("fileUri").string(part.url);
  out.end_object().end_object();
}

void write_gemini_message(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(message.role == Role::user ? "user" : "model");
  out.key("parts").begin_array();
  for (const Part& part : message.parts) write_gemini_part(out, part);
  out.end_array().end_object();
}

bool replay_gemini(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                   const Answer& answer, std::string_view result) {
  json::Writer said(turns.emplace_back());
  said.begin_object().key("role").string("model");
  said.key("parts").value(body["candidates"].item(0)["content"]["parts"].value()).end_object();
  if (answer.tool_calls.empty()) return true;

  json::Writer out(turns.emplace_back());
  out.begin_object().key("role").string("user").key("parts").begin_array();
  for (const ToolCall& call : answer.tool_calls) {
    out.begin_object().key("functionResponse").begin_object();
    if (!call.id.empty()) out.key("id").string(call.id);
    out.key("name").string(call.name).key("response").begin_object().key("error").string(result);
    out.end_object().end_object().end_object();
  }
  out.end_array().end_object();
  return true;
}

}  // namespace

const RequestWriter gemini_writer{"contents", write_gemini_fields, write_gemini_message,
                                  replay_gemini};

}  // namespace holdform::provider
