// How a request to Google's Gemini API is written. reply.cpp describes the API.
#include <vector>

#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

namespace {

// ---- Modes ----

constexpr Route gemini_routes[] = {{Mode::native, "gemini-json-schema"},
                                   {Mode::tool, "gemini-json-schema"},
                                   {Mode::tool, "gemini-response-schema"},
                                   {Mode::json},
                                   {Mode::prompt}};

// ---- Path and headers ----

/// Preview models are served by no other.
constexpr std::string_view gemini_version = "v1beta";

std::string gemini_resource(const PathInputs& inputs) {
  const std::string_view path = inputs.base_path;
  std::string_view model = inputs.target.model;
  if (model.starts_with("models/")) model.remove_prefix(model.find('/') + 1);
  std::string resource = "/models/" + as_path_segment(model);
  // A gateway's path may begin with a version of its own; that of Vertex AI needs no other.
  const bool has_version = path.substr(path.rfind('/') + 1).starts_with("v1");
  if (has_version || path.ends_with("/publishers/google")) return resource;
  const std::string version = read_variable(inputs.environment, "GOOGLE_GENAI_API_VERSION");
  return "/" + as_path_segment(version.empty() ? gemini_version : version) + resource;
}

std::string gemini_path(const PathInputs& inputs) {
  return gemini_resource(inputs) + (inputs.stream ? ":streamGenerateContent" : ":generateContent");
}

// ---- Request ----

constexpr std::string_view gemini_token_caps[] = {"/generationConfig/maxOutputTokens",
                                                  "/generationConfig/max_output_tokens"};

/// The older fields take a schema in OpenAPI's form.
bool uses_open_api(const Route& route) {
  return route.dialect == "gemini-response-schema";
}

void write_gemini_tools(json::Writer& out, const RequestInputs& inputs) {
  out.key("tools").begin_array().begin_object().key("functionDeclarations").begin_array();
  for (const SentSchema& tool : inputs.schemas) {
    write_tool(out.begin_object(), tool,
               uses_open_api(inputs.route) ? "parameters" : "parametersJsonSchema");
    out.end_object();
  }
  out.end_array().end_object().end_array();
  out.key("toolConfig").begin_object().key("functionCallingConfig").begin_object();
  out.key("mode").string("ANY").key("allowedFunctionNames").begin_array();
  for (const SentSchema& tool : inputs.schemas) out.string(tool.name);
  out.end_array().end_object().end_object();
}

void write_gemini_fields(json::Writer& out, const RequestInputs& inputs) {
  if (!inputs.system.empty()) {
    out.key("systemInstruction").begin_object().key("parts").begin_array().begin_object();
    out.key("text").string(inputs.system).end_object().end_array().end_object();
  }
  const Mode mode = inputs.route.mode;
  if (mode == Mode::tool) write_gemini_tools(out, inputs);
  const bool wants_json = mode == Mode::native || mode == Mode::json;
  if (!wants_json && !inputs.settings.max_tokens && !inputs.settings.temperature) return;

  write_sampling(out.key("generationConfig").begin_object(), inputs.settings, "maxOutputTokens");
  if (wants_json) out.key("responseMimeType").string("application/json");
  if (mode == Mode::native) {
    out.key(uses_open_api(inputs.route) ? "responseSchema" : "responseJsonSchema");
    out.raw(inputs.schemas[0].schema);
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

/// A response is an object, whose keys "output" and "error" have a meaning.
void write_gemini_response(json::Writer& out, const ToolResult& result) {
  const std::string text = text_of(result.parts);
  const bool is_json = result.parts.size() == 1 && result.parts[0].media_type == json_type;
  if (is_json && text.starts_with(result.is_error ? R"({"error":)" : "{")) {
    out.raw(text);
    return;
  }
  out.begin_object().key(result.is_error ? "error" : "output");
  (is_json ? out.raw(text) : out.string(text)).end_object();
}

void write_gemini_results(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string("user").key("parts").begin_array();
  for (const ToolResult& result : message.results) {
    out.begin_object().key("functionResponse").begin_object();
    if (!result.call_id.empty()) out.key("id").string(result.call_id);
    write_gemini_response(out.key("name").string(result.tool).key("response"), result);
    out.end_object().end_object();
  }
  out.end_array().end_object();
}

void write_gemini_parts(json::Writer& out, const Message& message) {
  for (const Part& part : message.parts) write_gemini_part(out, part);
  for (const EarlierCall& call : message.calls) {
    out.begin_object().key("functionCall").begin_object();
    if (!call.id.empty()) out.key("id").string(call.id);
    out.key("name").string(call.name).key("args").raw(call.arguments).end_object();
    if (!call.signature.empty()) out.key("thoughtSignature").string(call.signature);
    out.end_object();
  }
}

void write_gemini_message(json::Writer& out, const Message& message) {
  // A turn of responses must have as many parts as there were calls.
  if (!message.results.empty()) {
    write_gemini_results(out, message);
    if (is_blank(message.parts)) return;
    begin_next_turn(out);
  }
  out.begin_object().key("role").string(message.role == Role::user ? "user" : "model");
  out.key("parts").begin_array();
  for (const std::string& part : message.original.blocks) out.raw(part);
  if (message.original.blocks.empty()) write_gemini_parts(out, message);
  out.end_array().end_object();
}

bool replay_gemini(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                   const Answer& /*answer*/) {
  json::Writer said(turns.emplace_back());
  said.begin_object().key("role").string("model");
  said.key("parts").value(body["candidates"].item(0)["content"]["parts"].value()).end_object();
  return true;
}

}  // namespace

extern constexpr WireFormat::Modes gemini_modes{
    .routes = gemini_routes, .as_written = {Mode::native, "gemini-response-schema"}};

extern constexpr WireFormat::Http gemini_http{
    .path = gemini_path, .stream_query = "alt=sse", .key_header = {"x-goog-api-key"}};

extern constexpr WireFormat::RequestWriting gemini_request{
    .turns_field = "contents",
    .system_text = SystemText::in_field,
    .token_cap_pointers = gemini_token_caps,
    .fetches_pdfs = true,
    .transcript = {.api = Api::gemini, .takes_error_flag = true},
    .write_fields = write_gemini_fields,
    .write_message = write_gemini_message,
    .replay = replay_gemini};

}  // namespace holdform::provider
