#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "dialect/dialect.hpp"

namespace holdform::compile {

/// How a constraint reaches the model.
enum class Carried : std::uint8_t { by_keyword, by_both, by_words };

/// Asks the dialect's own check about one keyword at a time, so that `compile` and `lint` cannot
/// differ over a pattern, a format or a bound.
class KeywordSupport {
 public:
  explicit KeywordSupport(const dialect::Dialect& dialect) : dialect_(dialect) {}

  /// `value` is JSON text.
  [[nodiscard]] Carried carries(std::string_view type, std::string_view keyword,
                                std::string_view value);

 private:
  const dialect::Dialect& dialect_;
  std::map<std::string, Carried> known_;
};

}  // namespace holdform::compile
