// The JSON that an exchange gives out: journal lines, the result, and the request of a dry run.
// src/analytics/logs/journal_record.cpp reads the journal back.
#include "diagnose/journal_fields.hpp"
#include "exchange/exchange.hpp"
#include "exchange/judging.hpp"
#include "json/writer.hpp"
#include "provider/usage_json.hpp"
#include "text/strings.hpp"

namespace holdform::exchange {

namespace {

/// The members of both. Each is an object with at least one.
std::string joined(std::string_view left, std::string_view right) {
  left.remove_suffix(1);
  return std::string(text::trim_end(left)).append(",").append(right.substr(1));
}

void write_origin(json::Writer& out, const Attempt& attempt, std::string_view id_field) {
  if (!attempt.served_model.empty()) out.key("served_model").string(attempt.served_model);
  if (!attempt.request_id.empty()) out.key(id_field).string(attempt.request_id);
}

void write_part(json::Writer& out, const PartOfSource& part) {
  out.begin_object().key("number").integer(part.number).key("of").integer(part.count);
  out.key("start").integer(part.start).key("end").integer(part.end).end_object();
}

void write_left_out(json::Writer& out, std::span<const LeftOutOpinion> opinions) {
  out.begin_array();
  for (const LeftOutOpinion& opinion : opinions) {
    out.begin_object().key("model").string(opinion.model);
    if (opinion.part > 0) out.key("part").integer(opinion.part);
    out.key("reason").string(opinion.reason).end_object();
  }
  out.end_array();
}

/// A provider may say "stop" of a refusal, or have a word for a cut that nobody knows yet.
void write_finish(json::Writer& out, const Attempt& attempt) {
  const Finish finish = attempt.options.finish;
  const bool says_it = parse_finish_reason(attempt.finish_reason) == finish;
  if (!says_it) {
    out.key("finish_reason");
    out.string(finish == Finish::refusal   ? "refusal"
               : finish == Finish::aborted ? "abort"
                                           : "length");
  }
  if (attempt.finish_reason.empty()) return;
  out.key(says_it ? "finish_reason" : "provider_finish_reason").string(attempt.finish_reason);
}

/// All that `analyze` needs beside the schema to reach the same verdict.
void write_judging(json::Writer& out, const Plan& plan, const Attempt& attempt) {
  const Stage& stage = *attempt.stage;
  const diagnosis::Options& options = attempt.options;
  out.key("mode").string(name(stage.route.mode));
  if (options.restorer != nullptr) {
    out.key("dialect").string(stage.route.dialect);
    if (plan.options().flatten > 0) out.key("flatten").integer(plan.options().flatten);
  }
  diagnosis::write_journal_fields(out, options);
  if (!attempt.unjudged) diagnosis::write_journal_doubts(out, attempt.verdict);
}

/// A label never replaces a field of the journal's own.
std::string with_labels(const std::string& line, const std::string& labels) {
  const auto own = json::Document::parse(line);
  const auto given = json::Document::parse(labels);
  std::string more;
  json::Writer out(more);
  out.begin_object();
  for (const json::Member label : given.root().members()) {
    if (!own.root().find(label.name())) out.key(label.name()).value(label.value);
  }
  out.end_object();
  return more == "{}" ? line : joined(line, more);
}

std::string error_json(const Error& error, int indent) {
  std::string text;
  json::Writer out(text, indent);
  out.begin_object().key("outcome").string("error").key("primary").null().key("cause").null();
  out.key("findings").raw("[]").key("feedback").null();
  out.key("error").begin_object().key("kind").string(name(error.kind));
  if (error.status != 0) out.key("status").integer(error.status);
  if (!error.request_id.empty()) out.key("request_id").string(error.request_id);
  out.key("message").string(error.message).end_object().end_object();
  return text;
}

std::string verdict_json(const Result& result, int indent) {
  if (result.error) return error_json(*result.error, indent);
  if (result.last == nullptr) throw std::logic_error("the exchange has no result yet");
  return result.last->verdict.to_json(indent);
}

}  // namespace

std::string journal_line(const Attempt& attempt) {
  const Plan& plan = *attempt.plan;
  const Prompt& prompt = *attempt.prompt;
  std::string line;
  json::Writer out(line);
  out.begin_object().key("v").integer(1);
  if (!prompt.id.empty()) out.key("id").value(json::Document::parse(prompt.id).root());
  // Each call of an agent's step has its own chain of attempts.
  const std::string call = attempt.place == 0 ? "" : "/call-" + std::to_string(attempt.place + 1);
  out.key("run_id").string(prompt.run_id + call).key("model").string(attempt.model->target.label());
  if (prompt.part) write_part(out.key("part"), *prompt.part);
  if (prompt.opinion > 0) out.key("opinion").integer(prompt.opinion);
  if (attempt.number == 0) {
    out.key("reasoning").string(attempt.response);
  } else {
    const std::string& schema = plan.answer_types()[attempt.answer_type].name;
    if (!schema.empty()) out.key("schema").string(schema);
    out.key("attempt").integer(attempt.number).key("response").string(attempt.response);
    out.key("outcome").string(attempt.unjudged ? "error" : name(attempt.outcome()));
    if (!attempt.feedback.empty()) out.key("feedback").string(attempt.feedback);
    write_judging(out, plan, attempt);
  }
  write_finish(out, attempt);
  provider::write_usage(out.key("usage"), attempt.usage);
  // Many programs label a call with a request id of their own.
  const bool is_label =
      !prompt.labels.empty() && json::Document::parse(prompt.labels).root().find("request_id");
  write_origin(out, attempt, is_label ? "provider_request_id" : "request_id");
  out.key("latency_ms").integer(attempt.latency.count()).key("time").integer(attempt.unix_time);
  out.end_object();
  return plan.redact_data(prompt.labels.empty() ? line : with_labels(line, prompt.labels));
}

std::string result_json(const Result& result, int indent) {
  std::string text = verdict_json(result, indent);
  if (const std::string& id = result.prompt->id; !id.empty()) {
    std::string head;
    json::Writer out(head, indent);
    out.begin_object().key("id").value(json::Document::parse(id).root()).end_object();
    text = joined(head, text);
  }
  std::string tail;
  json::Writer out(tail, indent);
  out.begin_object();
  if (!result.error) {
    const Attempt& last = *result.last;
    if (last.outcome() == Outcome::refused) {
      out.key("refusal").string(last.withheld ? why_withheld : last.response);
    }
    if (result.plan->answer_types().size() > 1 && last.options.tool_call) {
      out.key("tool").string(last.stage->schemas[last.answer_type].name);
    }
    out.key("model").string(last.model->target.label());
    out.key("mode").string(name(last.stage->route.mode));
    write_origin(out, last, "request_id");
  }
  provider::write_usage(out.key("attempts").integer(result.attempts).key("usage"), result.usage);
  if (!result.changed.empty()) write_changes(out.key("changed"), result.changed);
  if (result.parts > 0) out.key("parts").integer(result.parts);
  if (result.failed_part) write_part(out.key("failed_part"), *result.failed_part);
  if (!result.left_out.empty()) write_left_out(out.key("opinions_left_out"), result.left_out);
  out.end_object();
  return result.plan->redact_data(joined(text, tail));
}

std::string value_json(const Result& result, int indent) {
  if (result.error || result.last == nullptr || !result.last->has_value()) return "";
  return result.plan->redact_data(result.last->verdict.value_text(indent));
}

std::string request_json(const Plan& plan, const provider::Request& request, int indent) {
  std::string text;
  json::Writer out(text, indent);
  out.begin_object().key("method").string("POST").key("url").string(plan.redact(request.url));
  out.key("headers").begin_object();
  for (const provider::Header& header : request.headers) {
    out.key(header.name).string(header.secret ? "[redacted]" : header.value);
  }
  out.end_object().key("body").begin_object();
  const auto body = json::Document::parse(request.body);
  for (const json::Member field : body.root().members()) {
    // The extra body holds settings and no data, so even a password that is a plain word is
    // removed.
    if (plan.models().front().settings.extra_body.find(field.name())) {
      out.key(field.name())
          .value(json::Document::parse(plan.redact(json::to_string(field.value))).root());
    } else {
      out.key(field.name()).value(field.value);
    }
  }
  out.end_object().end_object();
  return plan.redact_data(std::move(text));
}

}  // namespace holdform::exchange
