#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "diagnose/arbiter.hpp"
#include "diagnose/categories.hpp"
#include "diagnose/early_fault.hpp"
#include "holdform/verdict.hpp"
#include "recover/deviation.hpp"
#include "schema/violation.hpp"

namespace holdform::diagnosis {

/// A response with more is `limit_exceeded`, and the rest go unlisted.
inline constexpr std::size_t max_findings = 250'000;
inline constexpr const char* too_many_findings =
    "there are too many findings to list: over 250,000, or over 64 MiB of paths";

/// A finding whose words do not depend on the response.
struct FixedMessage {
  std::string_view text;
  /// The value that it is about, counted in nodes from the record's root.
  std::optional<std::uint32_t> node;
  /// The limit that forced that value to close, if one did.
  std::string_view limit;
  /// How many items an earlier answer had there, if this one has fewer.
  std::size_t items_before = 0;
};

/// A finding of the Arbiter's.
struct ArbiterFinding {
  const Objection* objection = nullptr;
  /// How far the objection's path leads into the value, and what is left of it.
  json::Value place;
  std::string_view rest;
};

/// A finding on whether a value is borne out. Its words are static, or kept by the VerdictState.
struct Doubt {
  json::Value place;
  std::string_view text;
  /// What the user can do about it. The model is not told.
  std::string_view advice;
  /// For something that the value lacks: the rest of its path, from `place`.
  std::string_view rest;
  bool is_warning = false;
};

/// What stands behind a Finding: codes and spans, from which words are made on request.
struct Record {
  Category category;
  bool recovered = false;
  bool hidden = false;
  Span span;
  std::variant<FixedMessage, recover::Deviation, schema::Violation, ArbiterFinding,
               const EarlyFault*, Doubt>
      detail;
  /// The value that the path starts from.
  json::Value root;
  /// For a violation: an objection to the same fault, in the words of the schema's author.
  const Objection* custom = nullptr;

  [[nodiscard]] const schema::Violation* violation() const {
    return std::get_if<schema::Violation>(&detail);
  }
  [[nodiscard]] const EarlyFault* early_fault() const {
    return std::holds_alternative<const EarlyFault*>(detail) ? std::get<const EarlyFault*>(detail)
                                                             : nullptr;
  }
  [[nodiscard]] const ArbiterFinding* arbiter_finding() const {
    return std::get_if<ArbiterFinding>(&detail);
  }
  [[nodiscard]] const Doubt* doubt() const { return std::get_if<Doubt>(&detail); }
  [[nodiscard]] bool is_warning() const { return doubt() != nullptr && doubt()->is_warning; }
  [[nodiscard]] bool withholds_value() const { return !recovered && !is_warning(); }
  [[nodiscard]] bool lacks_items() const {
    const auto* const fixed = std::get_if<FixedMessage>(&detail);
    return fixed != nullptr && fixed->items_before > 0;
  }
  [[nodiscard]] std::string_view forcing_limit() const {
    const auto* const fixed = std::get_if<FixedMessage>(&detail);
    return fixed != nullptr ? fixed->limit : std::string_view();
  }
};

/// For a deviation in the JSON that `string` holds, which a plain parser never reads.
[[nodiscard]] inline Record record_inside(json::Value string, recover::Deviation deviation) {
  deviation.span = string.span();
  deviation.owner = deviation.span.begin;
  return {category_of(deviation.kind), deviation.is_recoverable(), true, deviation.span, deviation};
}

}  // namespace holdform::diagnosis
