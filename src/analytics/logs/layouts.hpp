// The ways in which providers and loggers lay a call out.
#pragma once

#include "diagnose/options.hpp"
#include "logs/call.hpp"

namespace holdform::logs {

/// The `response` of a record that has text there, and no key that would make it another layout.
/// Nearly every record is so, and is spared the search for one. Absent for any other.
[[nodiscard]] Cursor plain_response(const Cursor& record);
/// Fills `call` from its record, whose plain_response is `plain`. False if no layout fits.
[[nodiscard]] bool read_layout(Call& call, const Cursor& plain);
/// Takes a record's `response`, which may be null, as the plain layout does.
void read_response(Call& call, const Cursor& response);

// Each is false, and leaves the call alone, if the record is not of its kind.
[[nodiscard]] bool read_batch_result(Call& call);
[[nodiscard]] bool read_journal(Call& call);
[[nodiscard]] bool read_litellm(Call& call);
[[nodiscard]] bool read_own_span(Call& call, const Cursor& attributes);
[[nodiscard]] bool read_promptfoo(Call& call);
[[nodiscard]] bool read_result(Call& call);
[[nodiscard]] bool read_trace_step(Call& call);

/// Adds what a journal's record says about how its response was judged.
void add_journal_options(const Cursor& record, diagnosis::Options& options);

}  // namespace holdform::logs
