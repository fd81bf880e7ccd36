// OpenAI's Responses API.
//
// Input and output are flat lists of items: messages, reasoning, calls and their results. A retry
// appends the output items to the input.
#include <map>
#include <optional>
#include <set>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/openai_responses/errors.hpp"
#include "provider/wire_formats/openai_shared.hpp"

namespace holdform::provider {

namespace {

// ---- Reply ----

bool is_openai_responses(const Cursor& body) {
  return body["output"]->is_array() &&
         (body["object"].text() == "response" ||
          (body["id"].text().starts_with("resp_") && body["status"] && body["model"]));
}

Reply decode_openai_responses(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  reply.usage = openai_usage(body["usage"]);
  if (!body["output"]->is_array()) return reply;

  Answer& answer = reply.answers.emplace_back();
  for (const Cursor& item : body["output"].items()) {
    const std::string_view type = item["type"].text();
    if (type == "message" && item["phase"].text() != "commentary") {
      add_content(item["content"], answer);
    } else if (type == "function_call" || type == "custom_tool_call") {
      add_call(item["call_id"], item["name"], item["arguments"].otherwise(item["input"]), answer);
    }
  }
  answer.end_with(body["incomplete_details"]["reason"].otherwise(body["status"]).text());
  // The list of reasons grows, and each means that the answer is not whole.
  if (answer.finish == Finish::unknown && body["status"].text() == "incomplete") {
    answer.finish = Finish::length;
  }
  return reply;
}

void read_responses_request(const Cursor& body, RequestFacts& facts) {
  for (const Cursor& tool : body["tools"].items()) {
    const std::string_view type = tool["type"].text();
    if (type == "function" || type == "custom") {
      facts.offer(tool["name"]);
    } else if (!type.empty()) {
      facts.has_built_in_tool = true;
    }
  }
  // Otherwise `tool_choice` and `parallel_tool_calls` are as in Chat Completions.
  const Cursor choice = body["tool_choice"];
  for (const Cursor& tool : choice["tools"].items()) {
    facts.allow(tool["name"].otherwise(tool["type"]));
  }
  facts.requires_call |= choice["mode"].text() == "required";
  facts.has_response_format |= body["text"]["format"]["type"].text().starts_with("json_");
}

// ---- Stream ----

/// The last event holds the whole reply, so the deltas serve only those who watch.
class ResponsesReplyBuilder final : public ReplyBuilder {
 public:
  bool add(std::string_view type, const Cursor& event) override {
    const std::int64_t index = index_of(event["output_index"]);
    if (type == "response.output_item.added") {
      const Cursor item = event["item"];
      if (item["phase"].text() == "commentary") commentary_.insert(index);
      has_signed_reasoning |= item["type"].text() == "reasoning";
      if (tool.empty() && item["type"].text() == "function_call") tool = item["name"].text();
    } else if (type == "response.output_text.delta") {
      if (!commentary_.contains(index)) text += event["delta"].text();
    } else if (type == "response.reasoning_text.delta") {
      reasoning += event["delta"].text();
    } else if (type == "response.function_call_arguments.delta") {
      if (!first_call_) first_call_ = index;
      if (first_call_ == index) arguments += event["delta"].text();
    } else if (type == "response.output_item.done") {
      items_[index] = json::to_string(event["item"].value());
    } else if (type == "response.completed" || type == "response.incomplete" ||
               type == "response.failed") {
      return end_with(event["response"]);
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const override { return is_over; }
  [[nodiscard]] std::string body() const override { return response_.to_json(); }

 private:
  bool end_with(const Cursor& response) {
    is_over = true;
    response_.merge(response);
    // Some gateways do not repeat the items that they have sent.
    if (response["output"]->size() == 0) {
      for (const auto& [index, item] : items_) response_.append_item("output", item);
    }
    return response->is_object();
  }

  ObjectBuilder response_;
  std::map<std::int64_t, std::string> items_;
  std::set<std::int64_t> commentary_;
  std::optional<std::int64_t> first_call_;
};

}  // namespace

// Defined in request.cpp.
extern const WireFormat::Modes openai_responses_modes;
extern const WireFormat::Http openai_responses_http;
extern const WireFormat::RequestWriting openai_responses_request;

extern constexpr WireFormat openai_responses_format{
    .modes = openai_responses_modes,
    .http = openai_responses_http,
    .request = openai_responses_request,
    .stream = {make_sse_reader, make_builder<ResponsesReplyBuilder>},
    .reply = {is_openai_responses, decode_openai_responses, read_responses_request},
    .errors = openai_responses_errors};

}  // namespace holdform::provider
