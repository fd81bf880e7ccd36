#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "holdform/diagnose.hpp"

namespace holdform::testing {

inline constexpr std::string_view part = R"({"type": "object", "additionalProperties": false,
  "properties": {"item": {"type": "string"}, "qty": {"type": "integer", "minimum": 1}},
  "required": ["item", "qty"]})";
inline constexpr std::string_view any_object = R"({"type": "object"})";
inline constexpr std::string_view integers = R"({"type": "array", "items": {"type": "integer"}})";

/// The value if there is one, else the outcome; then each category, with its path if it has
/// one, and "!" if it was not recovered.
inline std::string summary(const Verdict& verdict) {
  std::string text = verdict.value() ? verdict.value_text() : std::string(name(verdict.outcome()));
  for (const Finding& finding : verdict.findings()) {
    text += " " + std::string(name(finding.category())) + finding.path();
    if (!finding.recovered()) text += "!";
  }
  return text;
}

struct Example {
  std::string_view response;
  std::string_view summary;
};

inline void expect_all(std::string_view schema_text, std::initializer_list<Example> examples,
                       const DiagnoseOptions& options = {}) {
  const Schema schema = Schema::parse(schema_text);
  Verdict verdict;
  for (const Example& example : examples) {
    diagnose(schema, example.response, options, verdict);
    EXPECT_EQ(summary(verdict), example.summary) << example.response;
  }
}

}  // namespace holdform::testing
