// The options of a call, in the one form that every language can write: a JSON object.
#pragma once

#include <string>

#include "exchange/plan.hpp"

namespace holdform::host {

/// The options in an object, with no check of the models that they name. Throws ConfigError.
[[nodiscard]] exchange::Options options_in(json::Value object);

/// Immutable. It holds the key, so it must not be printed.
class CallOptions {
 public:
  /// `text` has "model", and any of the other names in call_options.cpp. Null stands for the
  /// default. Throws ConfigError for an unknown name or a value of the wrong type.
  explicit CallOptions(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const exchange::Options& parsed() const { return parsed_; }

 private:
  std::string text_;
  exchange::Options parsed_;
};

}  // namespace holdform::host
