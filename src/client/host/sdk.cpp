#include "host/sdk.hpp"

#include <algorithm>
#include <stdexcept>

#include "exchange/judging.hpp"
#include "json/writer.hpp"
#include "provider/request_facts.hpp"
#include "recover/unambiguous_text.hpp"

namespace holdform::host {
namespace {

using exchange::Stage;
using provider::Answer;
using provider::Mode;

exchange::Plan plan_without_model(const Schema& schema, const std::string& provider,
                                  std::string_view mode, bool enforce_limits) {
  // Nothing is sent, but a cloud has no address without a region.
  const provider::Access nowhere{.base_url = "https://example.invalid", .key_optional = true};
  const exchange::Options options{.model = provider + "/model",
                                  .access = nowhere,
                                  .mode = provider::parse_mode(mode),
                                  .enforce_limits = enforce_limits};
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

/// For a request that the user wrote.
provider::Expected expected_by(const json::Cursor& reply) {
  provider::RequestFacts facts;
  facts.read_if_it_has_tools(reply);
  return facts.expected();
}

/// Of several choices, the first is the answer, as it is to an exchange.
provider::Response response_of(const provider::WireFormat& format, const json::Cursor& body,
                               std::span<const SdkRequest* const> requests,
                               diagnosis::Options& options) {
  const provider::Reply reply = provider::decode(format, body);
  const std::string error = reply.error.empty() ? "" : ": " + json::quoted(reply.error);
  if (reply.answers.empty()) throw std::invalid_argument("the reply holds no answer" + error);
  const Answer& answer = reply.answers[0];
  if (const auto reason = provider::why_unanswered(answer)) {
    throw std::invalid_argument(*reason + error);
  }
  const Stage* const stage = stage_behind(format, answer, requests);
  if (stage != nullptr && options.restorer == nullptr) {
    options.restorer = stage->compilations[0].restorer();
  }
  return stage != nullptr ? exchange::response_to(*stage, answer, options)
                          : provider::response_in(answer, expected_by(body));
}

}  // namespace

SdkRequest::SdkRequest(const Schema& schema, const std::string& provider, std::string_view mode,
                       bool enforce_limits)
    : plan_(plan_without_model(schema, provider, mode, enforce_limits)) {
  const exchange::Model& model = plan_.models()[0];
  // The other stages need words in the prompt, which is the user's.
  const auto found = std::find_if(model.stages.begin(), model.stages.end(),
                                  [](const Stage& stage) { return stage.instructions.empty(); });
  if (found == model.stages.end()) throw provider::ConfigError(model.passed_over);
  stage_ = std::size_t(found - model.stages.begin());
}

std::string SdkRequest::body() const {
  const provider::Conversation conversation(plan_.models()[0].target, "", {}, "");
  return conversation.request(stage().route, stage().schemas, {}).body;
}

provider::Response response_in(const std::string& body, bool from_sdk,
                               std::span<const SdkRequest* const> requests,
                               diagnosis::Options& options) {
  json::Document document;
  const json::Cursor root(document.read(body) ? json::Value() : document.root(), body);
  provider::Response response;
  if (const auto* const format = provider::recognise(root)) {
    response = response_of(*format, root, requests, options);
  } else if (provider::is_error(root)) {
    throw std::invalid_argument("the reply is a provider's error: " +
                                json::quoted(provider::error_message(root["error"])));
  } else if (from_sdk) {
    throw std::invalid_argument(
        "this object is not a reply with an answer; pass the whole of what the SDK returned");
  } else {
    response = {.text = recover::with_doubts_spelt_out(body), .tool_call = true};
  }
  // Of the caller's finish reason and the reply's, the worse one counts.
  options.finish = std::max(options.finish, response.finish);
  options.tool_call = response.tool_call;
  options.tools_offered = response.tools_offered;
  return response;
}

void reject_if_discarded(const provider::Response& response, const Verdict& verdict) {
  if (response.discarded && provider::leaves_no_answer(verdict)) {
    throw std::invalid_argument(std::string(provider::discarded_answer));
  }
}

}  // namespace holdform::host
