#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "compile/lowering.hpp"
#include "dialect/check.hpp"

namespace holdform::compile {

inline Lowering lowered(std::string_view schema, std::string_view dialect,
                        std::size_t flatten = 0) {
  return {Schema::parse(schema), *dialect::find_built_in(dialect), {.flatten = flatten}};
}

inline Verdict restored(const Lowering& lowering, std::string_view response, bool strict = false) {
  return diagnose(lowering.original(), response,
                  {.strict = strict, .restorer = lowering.restorer()});
}

inline bool is_accepted(const Lowering& lowering, const dialect::Dialect& dialect) {
  return dialect::accepted(dialect::check(lowering.compiled(), dialect));
}

/// OpenAPI's `nullable` is not JSON Schema, so a validator cannot judge such a dialect.
inline ::testing::AssertionResult fits_compiled(const Lowering& lowering,
                                                const dialect::Dialect& dialect,
                                                std::string_view written) {
  if (dialect.rules.open_api) return ::testing::AssertionSuccess();
  const Verdict verdict =
      diagnose(Schema::parse(json::to_string(lowering.compiled())), written, {.strict = true});
  return verdict.value() ? ::testing::AssertionSuccess()
                         : ::testing::AssertionFailure() << verdict.feedback();
}

}  // namespace holdform::compile
