#include "diagnose/journal_fields.hpp"

#include <array>
#include <utility>

#include "diagnose/checks.hpp"

namespace holdform::diagnosis {
namespace {

/// Each flag of `options`, which may be const, with its key.
auto journal_flags(auto& options) {
  return std::array{std::pair{"tool_call", &options.tool_call},
                    std::pair{"reasoning_loops", &options.reasoning_loops},
                    std::pair{"strict", &options.strict},
                    std::pair{"strict_rules", &options.rules_when_strict},
                    std::pair{"accept_enum_case", &options.accept.enum_case},
                    std::pair{"accept_null_as_absent", &options.accept.null_as_absent},
                    std::pair{"accept_extra_fields", &options.accept.extra_fields}};
}

constexpr std::array doubt_categories{Category::ungrounded, Category::disputed};

}  // namespace

void write_journal_fields(json::Writer& out, const Options& options) {
  if (options.tools_offered > 0) out.key("tools_offered").integer(options.tools_offered);
  for (const auto& [key, flag] : journal_flags(options)) {
    const bool has_effect = options.strict || flag != &options.rules_when_strict;
    if (*flag && has_effect) out.key(key).boolean(true);
  }
  if (options.early_fault) write_early_fault(out.key("cancelled"), *options.early_fault);
  if (options.rule_variables.size() > 0) out.key("rule_variables").value(options.rule_variables);
  for (const FinalCheck& check : final_checks) {
    if (check.write != nullptr && check.applies(options)) {
      check.write(out.key(check.journal_key), options);
    }
  }
}

void write_journal_doubts(json::Writer& out, const Verdict& verdict) {
  bool warns = false;
  for (const Category category : doubt_categories) {
    bool is_open = false;
    for (const Finding& finding : verdict.findings()) {
      if (finding.category() != category) continue;
      if (!std::exchange(is_open, true)) out.key(name(category)).begin_array();
      out.string(finding.path());
      warns = finding.is_warning();
    }
    if (is_open) out.end_array();
  }
  if (warns) out.key("doubts").string("warn");
}

void read_journal_fields(json::Value line, Options& options) {
  const auto field = [&](std::string_view key) { return line.find(key).value_or(json::Value()); };
  options.tools_offered = std::size_t(field("tools_offered").to_integer().value_or(0));
  for (const auto& [key, flag] : journal_flags(options)) *flag = *flag || field(key).is_true();
  if (field("doubts").string() == "warn") options.doubts = Doubts::warn;
  options.journalled_doubts.clear();
  for (const Category category : doubt_categories) {
    for (const json::Value path : field(name(category)).items()) {
      options.journalled_doubts.emplace_back(category, path.string());
    }
  }
  options.early_fault = read_early_fault(field("cancelled"));
  if (options.rule_variables.is_null()) options.rule_variables = field("rule_variables");
  for (const FinalCheck& check : final_checks) {
    if (check.read != nullptr) check.read(field(check.journal_key), options);
  }
}

}  // namespace holdform::diagnosis
