#include "logs/request_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

#include "logs/dotted_keys.hpp"
#include "logs/messages.hpp"
#include "logs/name_table.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::logs {

namespace {

constexpr int deepest_setting = 6;

enum class Holds : std::uint8_t {
  nothing,
  request,
  settings,
  input,
  format,
  enforced_format,
  media_type,
  tools,
  tool_choice,
  text_permission,
};

Holds what_is_in(std::string_view key) {
  static const NameTable<Holds> table = {
      {Holds::request,
       {"request", "request_body", "request_json", "proxy_server_request", "model_parameters",
        "invocation_params", "invocation_parameters", "provider_request", "inputBodyJson",
        "llm_request", "kwargs", "model_request_parameters", "request_data", "options_json"}},
      {Holds::settings,
       {"body", "call", "config", "extra", "extra_body", "generation_config", "generation_kwargs",
        "metadata", "model_config", "model_kwargs", "optional_params", "options", "output_config",
        "params", "structured_outputs", "text", "tool_config"}},
      {Holds::input, {"input", "inputs", "messages", "contents", "prompt", "prompts"}},
      {Holds::format,
       {"response_format", "text_format", "schema", "schema_json", "output_schema", "output_object",
        "structured_output_schema", "ls_structured_output_format"}},
      {Holds::enforced_format,
       {"format", "output_format", "response_schema", "response_json_schema", "json_schema",
        "guided_json"}},
      {Holds::media_type, {"response_mime_type"}},
      {Holds::tools, {"tools", "functions", "function_tools", "output_tools", "tool_definitions"}},
      {Holds::tool_choice, {"tool_choice"}},
      {Holds::text_permission, {"allow_text_output"}},
  };
  return table[key];
}

bool is_schema(const Cursor& value) {
  const auto has = [&](std::string_view key) { return value->find(key).has_value(); };
  return is_any(value["type"], {"object", "array", "string", "number", "integer", "boolean"}) ||
         value["type"]->is_array() || value["properties"]->is_object() ||
         std::ranges::any_of(std::initializer_list<std::string_view>{"$schema", "$ref", "anyOf",
                                                                     "oneOf", "allOf", "enum"},
                             has);
}

}  // namespace

void RequestReader::clear() {
  facts_ = {};
  format_ = {};
  tools_.clear();
  input_ = model_ = {};
  is_logged_ = wants_json_ = false;
}

void RequestReader::read(const Cursor& request) {
  is_logged_ = is_logged_ || request;
  read_input(request, 0);
}

void RequestReader::read_members(const Cursor& object, int depth) {
  if (depth > deepest_setting) return;
  bool has_tools = false;
  for (const json::Member member : object->members()) {
    const Holds holds = what_is_in(member.name());
    if (holds == Holds::nothing) continue;
    const Cursor value = object.with(member.value);
    switch (holds) {
      case Holds::request:
        is_logged_ = is_logged_ || unpacker_.open(value)->is_object();
        read_settings(value, depth + 1);
        break;
      case Holds::settings:
        if (value->is_object() || member.name() != "text") read_settings(value, depth + 1);
        break;
      case Holds::input: read_input(value, depth + 1); break;
      case Holds::format:
      case Holds::enforced_format:
        // On a record itself, the word "json" may be about anything.
        wants_json_ = wants_json_ || (depth > 0 && is_any(value, {"json"}));
        read_format(value, holds == Holds::enforced_format && depth > 0);
        break;
      case Holds::media_type:
        wants_json_ = wants_json_ || value.text() == "application/json";
        break;
      case Holds::tools:
        has_tools = true;
        for (const Cursor& tool : unpacker_.open(value).items()) read_tool(tool, depth);
        break;
      case Holds::tool_choice: read_tool_choice(unpacker_.open(value)); break;
      default: facts_.requires_call = facts_.requires_call || value.written() == "false";
    }
  }
  if (depth > 0 || has_tools) facts_.read(object);
}

void RequestReader::read_settings(const Cursor& stored, int depth) {
  const Cursor settings = unpacker_.open(stored);
  if (!settings->is_object()) return;
  const Cursor model = settings["model"];
  if (!model_ && model->is_string()) model_ = model;
  is_logged_ = is_logged_ || (model && has_any(settings, {"messages", "contents"}));
  read_members(settings, depth);
}

void RequestReader::read_input(const Cursor& stored, int depth) {
  const Cursor input = unpacker_.open(stored);
  if (input->is_object() && speaker_of(input) == Speaker::nobody) {
    return read_settings(input, depth + 1);
  }
  // Messages say more than a text that may be a template's name or a sample's input.
  const bool has_messages = input->is_object() || input.item(0)->is_container();
  if (has_messages && !input_->is_container()) input_ = input;
  if (!input_) input_ = stored->is_array() ? stored.item(0) : stored;
  // Langfuse's handler for LangChain lists the tools among the messages.
  for (const Cursor& message : input.items()) {
    if (message["role"].text() != "tool" || !message["content"]->is_object()) continue;
    read_tool(message["content"], depth);
  }
}

void RequestReader::read_format(const Cursor& stored, bool is_enforced) {
  Asked asked{.is_strict = is_enforced};
  Cursor value = unpacker_.open(stored);
  // Each step takes off a wrapper, such as {"type": "json_schema", "json_schema": ...}.
  for (int step = 0; value->is_object() && step < deepest_setting; ++step) {
    if (is_schema(value)) {
      asked.schema = value;
      if (!format_.schema) format_ = asked;
      is_logged_ = true;
      return;
    }
    if (is_any(value["type"], {"json", "json_object", "json_schema"})) {
      wants_json_ = is_logged_ = true;
    }
    // Only OpenAI's formats have a name, and these are strict on request alone.
    if (value["name"] || value["strict"]) asked.is_strict = value["strict"]->is_true();
    asked.name = value["name"].otherwise(asked.name);
    value = unpacker_.open(
        first_of(value, {"json_schema", "schema", "function", "parameters", "structure"}));
  }
}

void RequestReader::read_tool(const Cursor& stored, int depth) {
  const Cursor tool = unpacker_.open(stored);
  if (depth > deepest_setting) return;
  for (const Cursor& function : tool["function_declarations"].items()) {
    read_tool(function, depth + 1);
  }
  // OpenInference calls a tool's whole definition its "json_schema".
  const Cursor inner = first_of(tool, {"function", "tool_spec"});
  if (const Cursor whole = inner.otherwise(at_dotted(tool, "tool.json_schema", unpacker_))) {
    return read_tool(whole, depth + 1);
  }
  Cursor schema = unpacker_.open(first_of(
      tool, {"parameters", "input_schema", "parameters_json_schema", "json_schema", "schema"}));
  if (schema->size() == 1 && schema["json"]) schema = schema["json"];  // Bedrock.
  if (!tool["name"] || !schema->is_object()) return;
  facts_.offer(tool["name"]);
  tools_.push_back({schema, tool["name"], tool["strict"]->is_true()});
  is_logged_ = true;
}

/// The wire formats know the providers' own spellings, unless these stand in a string.
void RequestReader::read_tool_choice(const Cursor& choice) {
  const Cursor forced =
      choice["tool_name"].otherwise(first_of(choice, {"tool", "function"})["name"]);
  facts_.allow(forced);
  facts_.requires_call =
      facts_.requires_call || forced || choice["any"] || is_any(choice["type"], {"required"});
}

std::string_view RequestReader::unnamed_tool(bool may_be_call) const {
  const bool is_only_choice = may_be_call && tools_.size() == 1 && !format_.schema;
  if (!is_only_choice && !expected().requires_call()) return {};
  // Where none of several required tools was called, any schema serves to say so.
  return facts_.allowed.empty() ? tools_.front().name.text() : facts_.allowed.front();
}

Request RequestReader::request(std::string_view tool, bool may_be_call) {
  using Mode = Request::Mode;
  Request request{.is_logged = is_logged_};
  Asked asked;
  if (tool.empty() && !tools_.empty()) tool = unnamed_tool(may_be_call);
  if (!tool.empty()) {
    provider::Expected offered;
    for (const Asked& each : tools_) offered.tools.emplace_back(each.name.text());
    if (const auto index = offered.index_of(tool)) asked = tools_[*index];
    request.mode = asked.is_strict ? Mode::strict_tool : Mode::tool;
    // Frameworks such as LiteLLM turn a response format into a tool, and log only the former.
    if (tools_.empty() && text::is_one_of(tool, {"json_tool_call", "json", format_.name.text()})) {
      asked = format_;
    }
    request.name = asked.name ? asked.name.text() : tool;
  } else if (format_.schema) {
    asked = format_;
    request.mode = asked.is_strict ? Mode::strict : Mode::non_strict;
    request.name = asked.name.otherwise(asked.schema["title"]).text();
  } else if (wants_json_) {
    request.mode = Mode::json;
  }
  if (asked.schema) {
    request.schema = asked.schema.value();
    request.schema_text = asked.schema.written();
  }
  return request;
}

}  // namespace holdform::logs
