// The journal that src/client/exchange/json_output.cpp writes.
#include "diagnose/journal_fields.hpp"
#include "logs/layouts.hpp"

namespace holdform::logs {

bool read_journal(Call& call) {
  const json::Value record = call.record.value();
  const auto version = record.find("v");
  if (!version || version->to_integer() != 1 || !record.find("latency_ms")) return false;

  const auto response = record.find("response");
  if (!response && record.find("reasoning")) {
    call.leave_out(Skip::Kind::not_a_call, {});
    return true;
  }
  if (!response || !response->is_string()) return false;
  // The text is the model's own, even if it looks like a provider's reply.
  call.is_journal = true;
  call.attempts.push_back({response->string(), call.record["tool_call"]->is_true()});
  return true;
}

void add_journal_options(const Cursor& record, diagnosis::Options& options) {
  const bool strict = options.strict;
  diagnosis::read_journal_fields(record.value(), options);
  // A study turns recovery off to imitate a plain pipeline, whose blind spots are the question.
  if (record["study"]) options.strict = strict;
}

}  // namespace holdform::logs
