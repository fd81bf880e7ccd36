#include "bench/run_result.hpp"

#include "json/writer.hpp"

namespace holdform::bench {

namespace {

Bucket bucket_of(const exchange::Attempt& answer, bool raw) {
  if (!raw && answer.has_value()) return Bucket::strict;
  // A tool's input that was cut off still parses, so this comes before any look at the text.
  if (answer.options.finish == Finish::length || answer.options.finish == Finish::refusal) {
    return Bucket::loud_failure;
  }
  if (answer.options.tools_offered > 0 && !answer.options.tool_call) return Bucket::no_tool_call;
  if (answer.has_value()) return Bucket::strict;
  const bool parses = !json::Document().read(answer.response);
  return parses && answer.outcome() == Outcome::invalid ? Bucket::silent_failure
                                                        : Bucket::loud_failure;
}

}  // namespace

void RunResult::conclude(const exchange::Task& task) {
  const exchange::Result& result = task.result();
  if (result.error) {
    const bool rejected = result.error->kind == exchange::Error::Kind::rejected;
    bucket = rejected ? Bucket::pre_call_rejected : Bucket::loud_failure;
    return;
  }
  const exchange::Attempt& answer = *result.last;
  const bool raw = task.plan().options().as_written;
  bucket = bucket_of(answer, raw);
  if (bucket == Bucket::strict) {
    judged = answer.verdict.value_text();
  } else if (raw && bucket == Bucket::silent_failure &&
             answer.verdict.cause() != Category::rule_violation) {
    judged = answer.response;
  }
}

std::string RunResult::to_json() const {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  if (bucket) out.key("bucket").string(bucket_words.at(std::size_t(*bucket)).name);
  if (latency) out.key("latency_ms").integer(latency->count());
  out.key("input_tokens").integer(usage.input_tokens);
  out.key("output_tokens").integer(usage.output_tokens);
  if (!judged.empty()) out.key("judged").string(judged);
  out.end_object();
  return text;
}

RunResult RunResult::from_json(json::Value saved) {
  const auto field = [&](std::string_view key) { return saved.find(key).value_or(json::Value()); };
  RunResult run{.usage = {std::uint64_t(field("input_tokens").to_integer().value_or(0)),
                          std::uint64_t(field("output_tokens").to_integer().value_or(0))},
                .judged = std::string(field("judged").string())};
  if (const auto time = field("latency_ms").to_integer()) run.latency = exchange::Duration(*time);
  for (std::size_t index = 0; index < bucket_words.size(); ++index) {
    if (bucket_words[index].name == field("bucket").string()) run.bucket = Bucket(index);
  }
  return run;
}

}  // namespace holdform::bench
