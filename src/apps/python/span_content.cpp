#include "python/span_content.hpp"

#include <string_view>
#include <utility>
#include <vector>

#include "exchange/source_message.hpp"
#include "json/writer.hpp"

namespace holdform::python {

namespace {

void write_text_part(json::Writer& out, std::string_view text) {
  out.begin_object().key("type").string("text").key("content").string(text).end_object();
}

/// A file's bytes would be too large for a span, and its URL may hold a signature.
void write_span_parts(json::Writer& out, const std::vector<provider::Part>& parts) {
  for (const provider::Part& part : parts) {
    if (part.kind == provider::Part::Kind::text) {
      write_text_part(out, part.data);
      continue;
    }
    out.begin_object().key("type").string("omitted_file");
    out.key("modality").string(part.kind == provider::Part::Kind::image ? "image" : "document");
    out.end_object();
  }
}

void write_span_message(json::Writer& out, const provider::Message& message) {
  if (!message.results.empty()) {
    out.begin_object().key("role").string("tool").key("parts").begin_array();
    for (const provider::ToolResult& result : message.results) {
      out.begin_object().key("type").string("tool_call_response").key("id").string(result.call_id);
      write_span_parts(out.key("response").begin_array(), result.parts);
      out.end_array().end_object();
    }
    out.end_array().end_object();
    if (message.parts.empty()) return;
  }
  out.begin_object().key("role");
  out.string(message.role == provider::Role::system ? "system"
             : message.role == provider::Role::user ? "user"
                                                    : "assistant");
  write_span_parts(out.key("parts").begin_array(), message.parts);
  for (const provider::EarlierCall& call : message.calls) {
    out.begin_object().key("type").string("tool_call").key("id").string(call.id);
    out.key("name").string(call.name).key("arguments").string(call.arguments).end_object();
  }
  out.end_array().end_object();
}

}  // namespace

SpanContent span_content(const exchange::Exchange& asking, const exchange::Attempts& answers) {
  using provider::Role;
  const exchange::Plan& plan = asking.plan();
  const exchange::Prompt& prompt = asking.prompt();
  std::vector<provider::Message> messages =
      prompt.source ? exchange::with_source(prompt.messages, *prompt.source) : prompt.messages;
  bool is_thinking = plan.options().think_first;
  for (const exchange::Attempt& answer : answers) {
    if (answer.prompt != &prompt || answer.model != &asking.model()) continue;
    is_thinking = false;
    // Without feedback, the same request is sent again.
    if (answer.number > 0 && answer.feedback.empty()) continue;
    messages.push_back(provider::text_message(Role::assistant, answer.response));
    if (answer.number > 0) messages.push_back(provider::text_message(Role::user, answer.feedback));
  }

  std::string instructions;
  json::Writer system(instructions);
  system.begin_array();
  const std::string& own = is_thinking ? plan.thinking_instructions() : asking.stage().instructions;
  for (const std::string* const text : {&plan.options().system, &own}) {
    if (!text->empty()) write_text_part(system, *text);
  }
  system.end_array();

  std::string input;
  json::Writer turns(input);
  turns.begin_array();
  for (const provider::Message& message : messages) write_span_message(turns, message);
  turns.end_array();
  return {plan.redact_data(std::move(instructions)), plan.redact_data(std::move(input))};
}

}  // namespace holdform::python
