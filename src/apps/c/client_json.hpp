// The JSON that holdform_call_advance gives. docs/extract/c-client.md lists the fields.
#pragma once

#include "exchange/task.hpp"
#include "json/writer.hpp"

namespace holdform::c {

/// Members of an object that is open. They hold the key.
void write_request(json::Writer& out, const provider::Request& request);

// Each of these is an object, and holds no key.

/// Its line of the journal and, if it was judged, its verdict.
void write_answer(json::Writer& out, const exchange::Attempt& attempt);
void write_error(json::Writer& out, const exchange::Error& error);
/// Of a task that has finished.
void write_result(json::Writer& out, const exchange::Task& task);

}  // namespace holdform::c
