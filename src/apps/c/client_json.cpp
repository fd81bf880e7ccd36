#include "c/client_json.hpp"

#include <optional>
#include <string>
#include <string_view>

#include "exchange/judging.hpp"
#include "provider/usage_json.hpp"

namespace holdform::c {

namespace {

void write_unless_empty(json::Writer& out, std::string_view name, std::string_view text) {
  if (!text.empty()) out.key(name).string(text);
}

}  // namespace

void write_request(json::Writer& out, const provider::Request& request) {
  out.key("url").string(request.url).key("headers").begin_object();
  for (const provider::Header& header : request.headers) out.key(header.name).string(header.value);
  out.end_object().key("body").string(request.body);
}

void write_answer(json::Writer& out, const exchange::Attempt& attempt) {
  out.begin_object().key("line").string(exchange::journal_line(attempt));
  if (attempt.number > 0 && !attempt.unjudged) {
    const exchange::Prompt& prompt = *attempt.prompt;
    out.key("attempt").begin_object().key("number").integer(attempt.number);
    out.key("run_id").string(prompt.run_id).key("model").string(attempt.model->target.label());
    out.key("mode").string(name(attempt.stage->route.mode));
    out.key("response").string(attempt.response);
    out.key("verdict").raw(attempt.plan->redact_data(attempt.verdict.to_json()));
    write_unless_empty(out, "feedback", attempt.feedback);
    write_unless_empty(out, "finish_reason", attempt.finish_reason);
    write_unless_empty(out, "request_id", attempt.request_id);
    write_unless_empty(out, "served_model", attempt.served_model);
    provider::write_usage(out.key("usage"), attempt.usage);
    out.key("latency_ms").integer(attempt.latency.count());
    out.key("is_opinion").boolean(prompt.opinion > 0);
    if (prompt.part) out.key("part").integer(prompt.part->number);
    out.end_object();
  }
  out.end_object();
}

void write_error(json::Writer& out, const exchange::Error& error) {
  out.begin_object().key("kind").string(name(error.kind)).key("message").string(error.message);
  if (error.status != 0) out.key("status").integer(error.status);
  write_unless_empty(out, "model", error.model);
  write_unless_empty(out, "request_id", error.request_id);
  out.end_object();
}

void write_result(json::Writer& out, const exchange::Task& task) {
  const exchange::Result& result = task.result();
  out.begin_object().key("report").raw(exchange::result_json(result));
  if (result.error) {
    write_error(out.key("error"), *result.error);
  } else {
    out.key("response").string(result.last->response);
    write_unless_empty(out, "value", exchange::value_json(result));
    const exchange::Prompt& prompt = task.prompt();
    const std::optional<Source> words =
        prompt.source ? std::nullopt : exchange::judging_for(task.plan(), prompt).source;
    if (words) out.key("source").string(task.plan().redact_source(words->text()));
  }
  out.end_object();
}

}  // namespace holdform::c
