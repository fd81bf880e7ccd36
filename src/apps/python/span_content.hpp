// What a request says, in the form that OpenTelemetry's conventions for GenAI give to messages.
#pragma once

#include <string>

#include "exchange/exchange.hpp"

namespace holdform::python {

/// Both are JSON lists, and hold no key and no bytes of a file.
struct SpanContent {
  std::string system_instructions;
  std::string input_messages;
};

/// Of the request that is under way. `answers` are those of the whole task so far.
[[nodiscard]] SpanContent span_content(const exchange::Exchange& asking,
                                       const exchange::Attempts& answers);

}  // namespace holdform::python
