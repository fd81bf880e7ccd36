#include "host/sdk.hpp"

#include <algorithm>
#include <stdexcept>

#include "json/writer.hpp"

namespace holdform::host {
namespace {

using exchange::Stage;
using provider::Answer;
using provider::Mode;

exchange::Plan plan_without_model(const Schema& schema, const std::string& provider,
                                  std::string_view mode) {
  const exchange::Options options{.model = provider + "/model",
                                  .access = {.key_optional = true},
                                  .mode = provider::parse_mode(mode)};
  return {{{schema}}, options, [](const std::string& /*name*/) { return std::string(); }};
}

/// Of a native and a tool request to one API, the one that the answer looks like.
const Stage* stage_behind(const provider::WireFormat& format, const Answer& answer,
                          std::span<const SdkRequest* const> requests) {
  const Stage* found = nullptr;
  for (const SdkRequest* const request : requests) {
    if (&request->wire_format() != &format) continue;
    const bool wants_call = request->stage().route.mode == Mode::tool;
    if (found == nullptr || wants_call != answer.tool_calls.empty()) found = &request->stage();
  }
  return found;
}

/// `stage` is null if the user wrote the request.
std::string response_of(const Answer& answer, const Stage* stage, diagnosis::Options& options) {
  const bool wants_call = stage != nullptr && stage->route.mode == Mode::tool;
  if (options.finish == Finish::unknown || answer.finish > options.finish) {
    options.finish = answer.finish;
  }
  if (stage != nullptr && options.restorer == nullptr) {
    options.restorer = stage->compilations[0].restorer();
  }
  options.tools_offered = wants_call ? 1 : 0;
  std::string inputs;
  for (const provider::ToolCall& call : answer.tool_calls) {
    // The user may have offered tools of their own.
    if (stage != nullptr && !(wants_call && call.name == stage->formats[0].name)) continue;
    inputs.append(options.tool_call ? "\n" : "").append(call.arguments);
    options.tool_call = true;
  }
  if (options.tool_call) return inputs;
  return answer.text.empty() ? answer.refusal : answer.text;
}

}  // namespace

SdkRequest::SdkRequest(const Schema& schema, const std::string& provider, std::string_view mode)
    : plan_(plan_without_model(schema, provider, mode)) {
  const exchange::Model& model = plan_.models()[0];
  // The other stages need words in the prompt, which is the user's.
  const auto found = std::find_if(model.stages.begin(), model.stages.end(),
                                  [](const Stage& stage) { return stage.instructions.empty(); });
  if (found == model.stages.end()) throw provider::ConfigError(model.passed_over);
  stage_ = std::size_t(found - model.stages.begin());
}

std::string SdkRequest::body() const {
  const provider::Conversation conversation(plan_.models()[0].target, "", {}, "");
  return conversation.request(stage().route, stage().formats, {}).body;
}

std::string response_in(const std::string& body, bool from_sdk,
                        std::span<const SdkRequest* const> requests, diagnosis::Options& options) {
  json::Document document;
  const bool is_json = !document.read(body);
  if (!is_json && !from_sdk) return body;
  const json::Cursor root(is_json ? document.root() : json::Value(), body);
  if (const auto* const format = provider::recognise(root)) {
    const provider::Reply reply = provider::decode(*format, root);
    if (reply.answers.empty()) {
      throw std::invalid_argument("the reply holds no answer" +
                                  (reply.error.empty() ? "" : ": " + json::quoted(reply.error)));
    }
    const Answer& answer = reply.answers[0];
    return response_of(answer, stage_behind(*format, answer, requests), options);
  }
  if (provider::is_error(root)) {
    throw std::invalid_argument("the reply is a provider's error: " +
                                json::quoted(provider::error_message(root["error"])));
  }
  if (from_sdk) {
    throw std::invalid_argument(
        "this object is not a reply with an answer; pass the whole of what the SDK returned");
  }
  return body;
}

}  // namespace holdform::host
