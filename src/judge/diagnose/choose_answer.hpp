// Which of the values in a response is its answer, and whether another competes with it.
//
// The answer is the first value that is valid. Another competes if it could be the answer too: it
// is valid and different, or it is invalid but shares a key, as a failed correction would. The
// response then gives no value. An echo of the schema or a template does not compete. Whether the
// answer is offered as one is for recover/answer_rule.hpp to say. Under a schema that wants an
// integer `total`:
//
//   {"total": 1} {"total": 1}        The second agrees, so the value is recovered.
//   {"total": 1} {"total": 2}        The second competes.
//   {"total": 1} {"total": "two"}    The second is invalid, and competes.
//   From {"id": 7}: {"total": 1}     The first is only part of the prose.
#pragma once

#include <optional>
#include <span>

#include "diagnose/value_recovery.hpp"
#include "recover/scanner.hpp"

namespace holdform::diagnosis {

struct Choice {
  /// The answer, or failing that, the likeliest attempt at one. Null if all is prose.
  const recover::Candidate* focus = nullptr;
  /// The last place where the answer is offered, which is the model's last word on it. It is
  /// `focus` unless the answer is repeated.
  const recover::Candidate* last_offer = focus;
  /// Another value that was offered, if there is one: one that competes, if any does.
  const recover::Candidate* other = nullptr;
  bool other_competes = false;
  /// The first candidate that is no more than part of the prose.
  const recover::Candidate* mention = nullptr;
};

/// Leaves no findings behind in `recovery`.
[[nodiscard]] Choice choose(std::span<const recover::Candidate> candidates, std::string_view text,
                            ValueRecovery& recovery);

}  // namespace holdform::diagnosis
