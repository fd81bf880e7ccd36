// Takes a response apart, without knowing the schema: its wrappers, and every value or attempt at
// one that stands outside reasoning.
//
// It walks the text once. At each place it tries a fence, then a tag, then a value, and otherwise
// passes some prose. Values are passed over whole, so a fence or a tag inside a string is never
// taken for one. For example:
//
//   <think>Maybe {"n": 1}</think>     Scan::reasoning. The value in it is not looked at.
//   As [2] shows, it is:              Scan::prose. [2] is a citation, and no candidate.
//   ```json                           Candidate::fence
//   {"n": 3}                          The one Candidate, which stands alone.
//   ```
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "recover/deviation.hpp"
#include "recover/reader.hpp"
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
  /// Where the last reasoning before it ends.
  std::uint32_t reasoning_end = 0;
  /// Whether it may be no more than a citation, such as [1].
  bool is_like_citation = false;
  /// Only of a whole candidate.
  json::Value value;
  std::span<const Deviation> deviations;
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
  bool has_tool_markup = false;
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
  std::vector<Deviation> deviations_;
  std::vector<std::uint32_t> deviation_ends_;  // For each candidate.
};

}  // namespace holdform::recover
