// A line of `extract --output`, which src/client/exchange/json_output.cpp writes.
#include "json/writer.hpp"
#include "logs/layouts.hpp"

namespace holdform::logs {

bool read_result(Call& call) {
  const json::Value record = call.record.value();
  const auto member = [&](std::string_view key) {
    return record.find(key).value_or(json::Value());
  };
  const std::string_view outcome = member("outcome").string();
  if (outcome.empty() || !member("findings").is_array() || record.find("response")) return false;
  if (outcome == "error") {
    call.fail(call.record["error"]);
    return true;
  }
  const Cursor value = call.record[record.find("value") ? "value" : "rejected"];
  if (!value.exists() && (outcome == "valid" || outcome == "recovered")) {
    call.lack_text();
    return true;
  }
  Call::Attempt attempt{.text = value.exists() ? value.written() : ""};
  if (value.exists() && (value->is_string() || value->is_null())) {
    attempt.text = call.unpacker.parse(json::quoted(json::to_string(value.value()))).text();
  }
  call.is_result = true;
  call.attempts.push_back(attempt);
  return true;
}

}  // namespace holdform::logs
