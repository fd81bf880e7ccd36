// `extract` for one prompt.
#pragma once

#include "batch/journal.hpp"
#include "cli/command.hpp"
#include "exchange/task.hpp"
#include "net/http.hpp"

namespace holdform::cli {

/// Asks, and prints the value or the whole result. `journal` may be null.
[[nodiscard]] ExitStatus extract_one(exchange::Task task, net::Limits limits,
                                     batch::Journal* journal, bool as_json);

/// Prints the first request, and sends nothing.
void print_first_request(exchange::Task task);

}  // namespace holdform::cli
