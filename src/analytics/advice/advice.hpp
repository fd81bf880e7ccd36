// What to change first, from the evidence of a log. docs/analyze/advice.md says how savings are
// counted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace holdform::advice {

class Evidence;
enum class Remedy : std::uint8_t;

enum class Place : std::uint8_t { parser, schema, prompt, feedback, token_cap };

/// "parser", "schema", "prompt", "feedback" or "token cap".
[[nodiscard]] std::string_view name(Place place);

/// One piece of evidence. It reads `text`, then ": " and `sent` if that is not empty.
struct Line {
  /// Holds nothing from a response.
  std::string text;
  /// Excerpts of responses.
  std::string sent;
};

/// One keyword to set in one subschema.
struct Change {
  std::string schema;
  /// The subschema, as a JSON Pointer from the root of the schema.
  std::string pointer;
  std::string keyword;
  /// JSON text. `before` is empty for a keyword that is added.
  std::string before;
  std::string after;
};

struct Item {
  /// A stable name for scripts, such as "raise_caps".
  std::string_view kind;
  Place place = Place::parser;
  /// Attempts that nothing else would still fail, given recovery.
  std::uint64_t saved = 0;
  /// Whether the stored responses prove `saved`. If not, it is the most that could be saved.
  bool proven = false;
  /// One line, which holds nothing from a response.
  std::string action;
  std::vector<Line> evidence;
  /// What `suggest` applies.
  std::vector<Change> changes;
  /// Absent if the item mends no fault of a response.
  std::optional<Remedy> remedy;
};

/// The lengths that were written where a schema has a cap, passing ones included.
struct Histogram {
  struct Bin {
    /// Both ends are included. No bin lies on both sides of the cap.
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t count = 0;
  };

  std::string schema;
  std::string field;
  /// "maxLength", "maxItems" or "pattern".
  std::string keyword;
  /// "characters" or "items".
  std::string_view unit;
  std::uint64_t cap = 0;
  std::optional<std::uint64_t> advised_cap;
  std::uint64_t values = 0;
  std::uint64_t over = 0;
  std::uint64_t p50 = 0;
  std::uint64_t p95 = 0;
  std::uint64_t max = 0;
  /// In order and without gaps, from 0 to past both `cap` and `max`.
  std::vector<Bin> bins;
};

/// What is known of the log beyond its verdicts.
struct Context {
  /// Retry messages, and those of them that left out a violation.
  std::uint64_t retry_messages = 0;
  std::uint64_t incomplete_messages = 0;
  /// Whether the log lacks the messages, so that the last figure is an estimate.
  bool incomplete_is_estimate = false;
  /// Calls that followed an attempt which recovery would have accepted.
  std::uint64_t calls_recovery_saves = 0;
  /// Whether the responses were judged without recovery.
  bool strict = false;
  /// Whether every Line::sent is left empty.
  bool redact = false;
};

struct Advice {
  /// The greatest saving first.
  std::vector<Item> items;
  /// The cap that was passed most often first.
  std::vector<Histogram> histograms;
};

[[nodiscard]] Advice advise(const Evidence& evidence, const Context& context = {});

}  // namespace holdform::advice
