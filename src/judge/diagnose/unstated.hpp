// With a source, a model may write null in any field to say that the source does not state it. What
// such a null means is the schema's to say:
//
//   the schema allows null there      it is a value, and stays
//   the field can be done without     it is absent, and is dropped
//   the field is needed               it is "not found", and stays so that it can be named
//
// Violations tell the three apart, so references, unions and conditions need no code here. The
// nulls that break the schema are dropped, and those are needed whose absence breaks it in turn.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "holdform/json.hpp"
#include "schema/evaluator.hpp"

namespace holdform::diagnosis {

struct Unstated {
  /// Without the fields that are absent.
  json::Value value;
  /// The nulls in `value` that stand for something needed, in text order.
  std::vector<json::Value> needed;
  /// If there are any: what else is wrong with `value`.
  std::vector<schema::Violation> other_faults;
};

/// Nothing if every null in a field is a value. `new_document` gives room for an edited copy.
[[nodiscard]] std::optional<Unstated> find_unstated(
    const schema::Program& program, schema::Evaluator& evaluator, json::Value value,
    const std::function<json::Document&()>& new_document);

}  // namespace holdform::diagnosis
