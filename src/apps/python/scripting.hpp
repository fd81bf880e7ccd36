// What holdform.testing must know of a request to answer it as a model would.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exchange/exchange.hpp"

namespace holdform::python {

/// What the model that is being asked has been told about its earlier answers, which are among
/// `answers`.
[[nodiscard]] std::vector<std::string_view> feedbacks_in(const exchange::Exchange& asking,
                                                         const exchange::Attempts& answers);

struct ScriptedAnswer {
  /// The tool to call, if the request offers tools.
  std::string tool;
  std::string text;
};

/// How a model gives the JSON `value` as the answer type of that name, or else as the first. What
/// is no valid value stays as it is.
[[nodiscard]] ScriptedAnswer scripted_answer(const exchange::Exchange& asking,
                                             std::string_view type, std::string value);

}  // namespace holdform::python
