// What a shape demands beyond its structure: as keywords where they exist, and in plain words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/plan.hpp"

namespace holdform::compile {

struct Constraint {
  /// A keyword with the JSON text of its value.
  struct Form {
    std::string_view keyword;
    std::string value;
  };
  /// The first says it exactly, and any others say less. Empty if only words can say it.
  std::vector<Form> forms;
  std::string words;
};

/// The tightest of each kind, for the one type that `shape` has, and its rules and conditions.
[[nodiscard]] std::vector<Constraint> constraints_of(const Shape& shape);

/// Whether `value` keeps every constraint of `shape` that a keyword could have said.
[[nodiscard]] bool keeps_constraints(const Shape& shape, json::Value value, regex::Budget& budget);

}  // namespace holdform::compile
