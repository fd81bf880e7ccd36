// `extract` for one prompt.
#pragma once

#include "batch/journal.hpp"
#include "batch/part_log.hpp"
#include "cli/command.hpp"
#include "cli/review_file.hpp"
#include "exchange/task.hpp"
#include "net/http.hpp"

namespace holdform::cli {

struct SingleOutput {
  /// Each may be null. The part log marks the journal's lines.
  batch::Journal* journal = nullptr;
  const batch::PartLog* part_log = nullptr;
  bool as_json = false;
  /// Null if no page is wanted.
  const ReviewFile* review = nullptr;
};

/// Asks, and prints the value or the whole result.
[[nodiscard]] ExitStatus extract_one(exchange::Task task, net::Limits limits, SingleOutput output);

/// Prints the first request, and sends nothing.
void print_first_request(exchange::Task task);

}  // namespace holdform::cli
