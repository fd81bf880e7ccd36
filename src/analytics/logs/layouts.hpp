// The ways in which providers and loggers lay a call out.
#pragma once

#include <vector>

#include "diagnose/options.hpp"
#include "logs/call.hpp"

namespace holdform::logs {

/// Fills `call` from its record. False if no layout fits.
[[nodiscard]] bool read_layout(Call& call);
/// Takes a record's `response`, which may be null, as the plain layout does.
void read_response(Call& call, const Cursor& response);

// Each is false, and leaves the call alone, if the record is not of its kind.
[[nodiscard]] bool read_batch_result(Call& call);
[[nodiscard]] bool read_journal(Call& call);
[[nodiscard]] bool read_langfuse(Call& call);
[[nodiscard]] bool read_langsmith(Call& call);
[[nodiscard]] bool read_litellm(Call& call);
[[nodiscard]] bool read_promptfoo(Call& call);
[[nodiscard]] bool read_span(Call& call);

/// Adds what a journal's record says about how its response was judged.
void add_journal_options(const Cursor& record, diagnosis::Options& options);

/// A record of an export that wraps a list, with the object whose fields it shares.
struct Listed {
  Cursor record;
  Cursor shared;
  bool is_otlp = false;
};

/// Adds the spans or log records of an OTLP export. False if `root` is none.
[[nodiscard]] bool list_spans(const Cursor& root, std::vector<Listed>& records);
/// OpenTelemetry's attributes as an object, even if they are OTLP's list of typed values.
[[nodiscard]] Cursor attributes_of(const Cursor& owner, Unpacker& unpacker);

}  // namespace holdform::logs
