// The span of an answer that holdform's Python client writes (python/holdform/_client/spans.py).
// With content, it has the answer's line of the journal, but for the text, which stands only where
// the conventions put it. The line is made whole again, so that it is judged as in the journal.
// Without content, it has the outcome and the findings, which count as those of a result do.
#include <string>

#include "json/writer.hpp"
#include "logs/dotted_keys.hpp"
#include "logs/layouts.hpp"

namespace holdform::logs {

namespace {

constexpr std::string_view cut_by_tracer = "the tracer cut an attribute of the span short";

void take_summary(Call& call, const Cursor& attributes) {
  const Cursor summary =
      call.unpacker.open(at_dotted(attributes, "holdform.attempt.summary", call.unpacker));
  if (!summary) return call.lack_text();
  if (!summary["findings"]->is_array()) {
    return call.leave_out(Skip::Kind::clipped, std::string(cut_by_tracer));
  }
  call.record = summary;
  call.is_result = call.is_outcome_only = true;
  call.attempts.emplace_back();
}

}  // namespace

bool read_own_span(Call& call, const Cursor& attributes) {
  const auto attribute = [&](std::string_view name) {
    return at_dotted(attributes, name, call.unpacker);
  };
  const std::string_view outcome = attribute("holdform.attempt.outcome").text();
  if (outcome.empty()) return false;
  if (outcome == "reasoning") {
    call.leave_out(Skip::Kind::not_a_call, {});
    return true;
  }
  call.attributes = attributes;
  call.scopes.push_back(attributes);
  const Cursor line = call.unpacker.open(attribute("holdform.attempt.journal"));
  const Cursor messages = call.unpacker.open(attribute("gen_ai.output.messages"));
  if (!line || !messages) {
    take_summary(call, attributes);
    return true;
  }
  const Cursor part = messages.item(0)["parts"].item(0);
  const Cursor response = part["arguments"].exists() ? part["arguments"] : part["content"];
  if (!line->is_object() || !response->is_string()) {
    call.leave_out(Skip::Kind::clipped, std::string(cut_by_tracer));
    return true;
  }

  std::string whole;
  json::Writer out(whole);
  out.begin_object().key("response").value(response.value());
  for (const json::Member member : line->members()) out.key(member.name()).value(member.value);
  out.end_object();
  call.record = call.unpacker.parse(whole);
  if (!read_journal(call)) call.leave_out(Skip::Kind::unreadable, "the span is of another version");
  return true;
}

}  // namespace holdform::logs
