// Sorts findings by the change that would mend them.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "holdform/diagnose.hpp"

namespace holdform::diagnosis {
struct Record;
}

namespace holdform::advice {

/// Each becomes one item of advice, however many fields and schemas it concerns.
enum class Remedy : std::uint8_t {
  recovery,
  raise_caps,
  state_sizes,
  patterns,
  enums,
  field_names,
  missing_fields,
  extra_fields,
  nulls,
  types,
  ranges,
  formats,
  constraints,
  rules,
  echoes,
  truncation,
  syntax,
  rivals,
  refusals,
  no_answer,
  limits,
  ungrounded,
  free_text,
  disputes,
  not_found,
  loops,
};
inline constexpr std::size_t remedy_count = std::size_t(Remedy::loops) + 1;
using Remedies = std::bitset<remedy_count>;

/// The `kind` of its item.
[[nodiscard]] std::string_view kind_of(Remedy remedy);
/// The one of `needed` that would save an attempt by itself, given recovery.
[[nodiscard]] std::optional<Remedy> sole_remedy(Remedies needed);

/// Never `raise_caps` or `field_names`, which take more than one finding's word.
[[nodiscard]] Remedy remedy_for(const diagnosis::Record& record, Finish finish);

/// A finding in words that many attempts share.
struct Symptom {
  /// Holds nothing from the response.
  std::string text;
  /// A short excerpt of the response, or nothing.
  std::string sent;
};

[[nodiscard]] Symptom symptom_of(const diagnosis::VerdictState& owner,
                                 const diagnosis::Record& record, Finish finish);

}  // namespace holdform::advice
