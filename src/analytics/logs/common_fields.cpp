#include "logs/common_fields.hpp"

#include <map>
#include <span>
#include <string>

#include "json/writer.hpp"
#include "logs/dotted_keys.hpp"
#include "logs/messages.hpp"
#include "logs/name_table.hpp"

namespace holdform::logs {

namespace {

// Each list opens with our own name, and goes on from the most exact to the least.
// clang-format off
constexpr std::string_view time_paths[] = {
    "time", "timestamp", "start_time", "start_time_unix_nano", "started_at", "start_timestamp",
    "request_time", "request_created_at", "datetime_utc", "datetime", "@timestamp", "time_unix_nano",
    "timestamp_ms", "ts", "asctime", "created_at", "created", "create_time", "date", "logged_at",
    "observed_timestamp", "observed_time_unix_nano", "metrics.start"};
constexpr std::string_view prompt_paths[] = {
    "prompt", "messages", "input", "inputs", "contents", "request", "request_body", "kwargs", "body"};
constexpr std::string_view input_token_paths[] = {
    "input_tokens", "prompt_tokens", "usage.input_tokens", "usage.prompt_tokens", "usage.input",
    "usage_details.input", "usage_details.prompt_tokens", "usage_details.input_tokens", "input_usage",
    "usage_metadata.input_tokens", "usage_metadata.prompt_token_count", "token_usage.prompt_tokens",
    "metrics.prompt_tokens", "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens",
    "llm.token_count.prompt", "mlflow.chat.tokenUsage.input_tokens", "ai.usage.inputTokens",
    "ai.usage.promptTokens", "token_usage.prompt", "input_token_count", "tokens_in"};
constexpr std::string_view output_token_paths[] = {
    "output_tokens", "completion_tokens", "usage.output_tokens", "usage.completion_tokens",
    "usage.output", "usage_details.output", "usage_details.completion_tokens",
    "usage_details.output_tokens", "output_usage", "usage_metadata.output_tokens",
    "usage_metadata.candidates_token_count", "token_usage.completion_tokens",
    "metrics.completion_tokens", "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens",
    "llm.token_count.completion", "mlflow.chat.tokenUsage.output_tokens", "ai.usage.outputTokens",
    "ai.usage.completionTokens", "token_usage.completion", "output_token_count", "tokens_out"};
constexpr std::string_view cost_paths[] = {
    "cost", "cost_usd", "response_cost", "spend", "total_cost", "calculated_total_cost",
    "cost_details.total", "usage.cost", "usage.total_cost", "metrics.estimated_cost",
    "llm.cost.total", "gen_ai.usage.cost", "operation.cost", "mlflow.llm.cost.total_cost"};
// clang-format on

/// In the order of CommonField.
constexpr std::span<const std::string_view> paths_of_fields[] = {
    {}, time_paths, prompt_paths, input_token_paths, output_token_paths, cost_paths};

std::string_view first_step(std::string_view path) {
  return path.substr(0, path.find('.'));
}

NameTable<unsigned> fields_by_first_step() {
  std::map<std::string_view, unsigned> bits;
  for (std::size_t field = 0; field < std::size(paths_of_fields); ++field) {
    for (const auto path : paths_of_fields[field]) bits[first_step(path)] |= 1U << field;
  }
  NameTable<unsigned> table;
  for (const auto& [step, fields] : bits) table.add(step, fields);
  return table;
}

Cursor find_prompt(Call& call) {
  const Cursor own = call.record["prompt"];
  if (own && own->is_string() && !call.unpacker.open(own)->is_array()) return own;
  const Cursor input = call.request().input();
  if (!input->is_container()) return input;
  return call.unpacker.parse(json::quoted(last_user_text(input, call.unpacker)));
}

Cursor find_in(const Cursor& owner, CommonField field, Unpacker& unpacker) {
  if ((common_fields_in(owner) & bit_of(field)) == 0) return {};
  for (const std::string_view path : paths_of_fields[std::size_t(field)]) {
    const Cursor value = at_dotted(owner, path, unpacker);
    // OTLP writes 0 for a time that is not set, and OpenTelemetry for JavaScript [seconds, nanos].
    if (field == CommonField::time && value.text() == "0") continue;
    if (field == CommonField::time && value.item(0)->is_number()) return value.item(0);
    if (value && !value.text().empty()) return value;
  }
  return {};
}

}  // namespace

CommonField common_field_called(std::string_view name) {
  for (std::size_t field = 1; field < std::size(paths_of_fields); ++field) {
    if (name == paths_of_fields[field].front()) return CommonField(field);
  }
  return CommonField::none;
}

std::string_view name_of(CommonField field) {
  return paths_of_fields[std::size_t(field)].front();
}

unsigned common_fields_in(const Cursor& record) {
  static const NameTable<unsigned> table = fields_by_first_step();
  unsigned fields = 0;
  for (const json::Member member : record->members()) fields |= table[first_step(member.name())];
  return fields;
}

Cursor find_common_field(CommonField field, Call& call) {
  if (field == CommonField::prompt) return find_prompt(call);
  const bool is_input = field == CommonField::input_tokens;
  if (is_input || field == CommonField::output_tokens) {
    if (const Cursor own = call.record[name_of(field)]) return own;
    // The wire formats know which of a provider's counts add up.
    const std::uint64_t count = is_input ? call.usage.input_tokens : call.usage.output_tokens;
    if (count > 0) return call.unpacker.parse(std::to_string(count));
  }
  Cursor value = find_in(call.record, field, call.unpacker);
  for (const Cursor& scope : call.scopes) {
    if (!value) value = find_in(scope, field, call.unpacker);
  }
  // A trace's time serves for its calls, but its tokens and cost are their sum.
  if (!value && field == CommonField::time) value = find_in(call.shared, field, call.unpacker);
  return value;
}

}  // namespace holdform::logs
