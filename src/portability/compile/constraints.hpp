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
  /// Whether it is a range, a multiple, a length, a count or a pattern.
  bool is_limit = true;
};

/// The tightest of each kind, for the one type that `shape` has, and its rules and conditions.
[[nodiscard]] std::vector<Constraint> constraints_of(const Shape& shape);

/// The sentences for `not`, and for `then` and `else`. Empty where there is no such keyword.
[[nodiscard]] std::string negation_in_words(const schema::InPlace& in_place);
[[nodiscard]] std::string outcomes_in_words(const schema::InPlace& in_place);

/// Whether `value` keeps every constraint of `shape` that a keyword could have said.
[[nodiscard]] bool keeps_constraints(const Shape& shape, json::Value value, regex::Budget& budget);

}  // namespace holdform::compile
