// One model, asked for one schema, in one arm.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "bench/run_result.hpp"
#include "bench/schemas.hpp"
#include "statistics/rate.hpp"

namespace holdform::bench {

enum class Arm : std::uint8_t { raw, holdform };

[[nodiscard]] inline std::string_view name(Arm arm) {
  return arm == Arm::raw ? "raw" : "holdform";
}

/// For a million tokens.
struct Price {
  double input = 0;
  double output = 0;
};

/// Of the runs that have ended.
struct Figures {
  std::uint64_t runs = 0;
  std::array<std::uint64_t, bucket_words.size()> buckets{};
  statistics::Rate strict_rate;
  /// In milliseconds. Absent if no run but the first got an answer.
  std::optional<std::int64_t> p50, p95;
  provider::Usage usage;
  std::optional<double> cost;

  [[nodiscard]] std::uint64_t strict() const { return buckets[std::size_t(Bucket::strict)]; }
};

struct Cell {
  /// `asked` must outlive the cell. Throws ConfigError.
  Cell(const BenchSchema& asked, Arm way, exchange::Options options,
       const provider::Environment& environment, std::size_t runs);

  [[nodiscard]] const std::string& model() const { return plan.options().model; }
  [[nodiscard]] const batch::Item& prompt(std::size_t index) const {
    return subject.prompts[index % subject.prompts.size()];
  }
  /// Names a run in the journal, and changes with whatever would change its answer.
  [[nodiscard]] std::string key(std::size_t index) const;
  [[nodiscard]] Figures figures() const;

  const BenchSchema& subject;
  Arm arm;
  exchange::Plan plan;
  exchange::Run run{plan};
  batch::Digest settings;
  std::vector<RunResult> results;
  std::optional<Price> price;
};

/// Every model with every schema in every arm, nested in that order.
struct Grid {
  std::deque<Cell> cells;
  std::size_t models = 0;
  std::size_t schemas = 0;
  std::size_t arms = 0;

  [[nodiscard]] const Cell& at(std::size_t model, std::size_t schema, std::size_t arm) const {
    return cells[(model * schemas + schema) * arms + arm];
  }
  /// Runs that have not ended.
  [[nodiscard]] std::uint64_t runs_left() const;
};

}  // namespace holdform::bench
