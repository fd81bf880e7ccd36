#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "provider/failure.hpp"

namespace holdform::provider {

/// What a failed call says of itself, in no one API's layout.
struct Complaint {
  /// 2xx if the error came in a successful reply and names no status of its own.
  int status = 0;
  /// Names meant for programs, the most specific first.
  std::vector<std::string> codes;
  /// The message and the parameter that it blames, in lower case.
  std::string words;
};

[[nodiscard]] FailureKind kind_of(const Complaint& complaint);

}  // namespace holdform::provider
