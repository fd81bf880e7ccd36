// Whether a value is one part of something larger that is not JSON: step 2 of answer_rule.hpp.
#pragma once

#include <functional>
#include <string_view>

#include "recover/scanner.hpp"

namespace holdform::recover {

/// Whether the schema has a field of this name at its root.
using FieldTest = std::function<bool(std::string_view)>;

/// Whether other code stands around the value, which may change it or never reach it, or the value
/// is the data of a command, an HTTP message or a log entry. A block of code that holds only the
/// value, or only its assignment to a name, is no program.
[[nodiscard]] bool is_part_of_program(std::string_view text, const Candidate& candidate);

/// Whether the label or the tag before the value names one field among others, as in YAML and XML,
/// or a bullet makes it one item among others.
[[nodiscard]] bool is_one_field(std::string_view text, const Candidate& candidate,
                                const FieldTest& is_field);

}  // namespace holdform::recover
