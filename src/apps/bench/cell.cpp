#include "bench/cell.hpp"
#include "provider/route_schema.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace holdform::bench {

namespace {

exchange::Options options_for(Arm arm, exchange::Options options) {
  if (arm == Arm::raw) {
    options.as_written = options.judging.strict = options.judging.rules_when_strict = true;
    options.enforce_limits = true;
    options.think_first = false;
    options.flatten = 0;
    options.max_transport_retries = 0;
  }
  return options;
}

batch::Digest digest_of(const exchange::Plan& plan) {
  const exchange::Options& options = plan.options();
  const exchange::Stage& stage = plan.models().front().stages.front();
  batch::Digest digest;
  digest.add(options.model).add(options.system).add(options.extra_body);
  digest.add(plan.answer_types().front().name).add(stage.schemas.front().schema);
  digest.add(provider::without_comparisons(plan.answer_types().front().schema.source()));
  // Stored keys without this mark are of runs whose limits were enforced.
  if (!options.enforce_limits) digest.add("limits in words");
  return digest.add(fmt::format("{} {} {} {} {} {} {}", options.as_written, name(stage.route.mode),
                                options.mode.has_value(), options.max_attempts, options.think_first,
                                options.max_tokens.value_or(0), options.temperature.value_or(-1)));
}

/// By nearest rank.
std::int64_t percentile(const std::vector<std::int64_t>& sorted, std::size_t percent) {
  return sorted[(sorted.size() * percent + 99) / 100 - 1];
}

}  // namespace

Cell::Cell(const BenchSchema& asked, Arm way, exchange::Options options,
           const provider::Environment& environment, std::size_t runs)
    : subject(asked),
      arm(way),
      plan({{asked.schema, asked.name}}, options_for(way, std::move(options)), environment),
      settings(digest_of(plan)),
      results(runs) {}

std::string Cell::key(std::size_t index) const {
  return batch::Digest(settings).add(prompt(index).digest.hex()).add(std::to_string(index)).hex();
}

Figures Cell::figures() const {
  Figures sum;
  std::vector<std::int64_t> latencies;
  for (const RunResult& result : results) {
    if (!result.bucket) continue;
    ++sum.runs;
    ++sum.buckets.at(std::size_t(*result.bucket));
    sum.usage.input_tokens += result.usage.input_tokens;
    sum.usage.output_tokens += result.usage.output_tokens;
    // On the first call a provider compiles the schema.
    if (result.latency && &result != results.data()) latencies.push_back(result.latency->count());
  }
  sum.strict_rate = statistics::wilson(sum.strict(), sum.runs);
  if (!latencies.empty()) {
    std::sort(latencies.begin(), latencies.end());
    sum.p50 = percentile(latencies, 50);
    sum.p95 = percentile(latencies, 95);
  }
  if (price) {
    sum.cost = (double(sum.usage.input_tokens) * price->input +
                double(sum.usage.output_tokens) * price->output) /
               1e6;
  }
  return sum;
}

std::uint64_t Grid::runs_left() const {
  std::uint64_t left = 0;
  for (const Cell& cell : cells) {
    for (const RunResult& result : cell.results) left += result.bucket ? 0U : 1U;
  }
  return left;
}

}  // namespace holdform::bench
