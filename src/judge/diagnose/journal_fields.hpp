// The members of a journal line that say how its response was judged. `extract` writes them and
// `analyze` reads them, so that both reach the same verdict. docs/extract/journal.md lists them.
#pragma once

#include "diagnose/options.hpp"
#include "json/writer.hpp"

namespace holdform::diagnosis {

/// Adds members to an open object. The finish reason and the dialect are the caller's to write,
/// as it knows the provider's words for them.
void write_journal_fields(json::Writer& out, const Options& options);

/// Adds the paths that the source or the other opinions put in doubt, if there are any.
void write_journal_doubts(json::Writer& out, const Verdict& verdict);

/// A flag that `options` has set stays set, and rule variables that it has are kept.
void read_journal_fields(json::Value line, Options& options);

}  // namespace holdform::diagnosis
