// The taxonomy of Verma (2026), arXiv:2610.33949. docs/analyze/paper-taxonomy.md describes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "diagnose/options.hpp"

namespace holdform::statistics {

enum class PaperCategory : std::uint8_t {
  markdown_wrap,
  prose_preamble,
  schema_mirroring,
  parse_error,
  length_bound,
  regex_pattern,
  range_bound,
  enum_violation,
  missing_field,
  cross_field_ref,
  other_validation_error,
};
inline constexpr std::size_t paper_category_count =
    std::size_t(PaperCategory::other_validation_error) + 1;

[[nodiscard]] std::string_view name(PaperCategory category);

struct PaperLabel {
  bool valid = false;
  /// Nothing if the response is valid.
  std::optional<PaperCategory> primary;
  /// What is still wrong with a `markdown_wrap` failure once its fences are dropped. Nothing
  /// means pure formatting.
  std::optional<PaperCategory> under_fence;
};

/// Reusable scratch memory, for one thread at a time.
class PaperClassifier {
 public:
  /// Fills `verdict` as `--strict` would, but with the schema's rules, whatever `options.strict`
  /// says.
  PaperLabel classify(const Schema& schema, std::string_view response,
                      const diagnosis::Options& options, Verdict& verdict);

 private:
  PaperCategory category_of(const Schema& schema, std::string_view text, const Verdict& verdict);

  Verdict unfenced_;
  json::Document parsed_;
};

}  // namespace holdform::statistics
