// The journal that src/client/exchange/output.cpp writes.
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

void add_journal_options(const Cursor& record, DiagnoseOptions& options) {
  const bool strict = options.strict;
  for (const auto& [key, flag] : {std::pair{"strict", &options.strict},
                                  {"strict_rules", &options.rules_when_strict},
                                  {"accept_enum_case", &options.accept.enum_case},
                                  {"accept_null_as_absent", &options.accept.null_as_absent},
                                  {"accept_extra_fields", &options.accept.extra_fields}}) {
    *flag = *flag || record[key]->is_true();
  }
  // A study turns recovery off to imitate a plain pipeline, whose blind spots are the question.
  if (record["study"]) options.strict = strict;
  options.tools_offered = std::size_t(record["tools_offered"]->to_integer().value_or(0));
  if (options.rule_variables.is_null()) options.rule_variables = record["rule_variables"].value();
}

}  // namespace holdform::logs
