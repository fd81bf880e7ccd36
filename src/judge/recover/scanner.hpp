// Takes a response apart, without knowing the schema: its wrappers, and every value or attempt at
// one that stands outside reasoning. Values are passed over whole, so a fence or a tag inside a
// string is never taken for one.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "recover/reader.hpp"
#include "recover/slip.hpp"
#include "recover/surroundings.hpp"

namespace holdform::recover {

struct Candidate {
  State state = State::whole;
  Standing standing = Standing::embedded;
  Span span;
  /// The marks that open its fence; empty if it has none.
  Span fence;
  /// The tag that opens just before it; empty if none does.
  Span tag;
  /// Only of a whole candidate.
  json::Value value;
  std::span<const Slip> slips;
  /// Only of the others: what is wrong, in static text, and where.
  std::string_view fault;
  Span fault_span;
};

/// Spans are empty where there is nothing to report.
struct Scan {
  /// In text order. One that is cut off or past a limit is the last.
  std::vector<Candidate> candidates;
  /// The first reasoning block.
  Span reasoning;
  bool reasoning_is_open = false;
  /// Whether the text ends with a fence or a tag that holds nothing yet.
  bool awaits_value = false;
  /// The first stretch of prose or tags.
  Span prose;
};

/// Reuses its memory. The scan and its values live until the next call.
class Scanner {
 public:
  /// Takes time linear in the text. Throws std::length_error past json::max_values.
  [[nodiscard]] const Scan& scan(std::string_view text);

 private:
  class Walk;

  Scan scan_;
  Reader reader_;
  json::Document values_;
  std::vector<Slip> slips_;
  std::vector<std::uint32_t> slip_ends_;  // For each candidate.
};

}  // namespace holdform::recover
