#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "compile/compilation.hpp"
#include "dialect/check.hpp"

namespace holdform::compile {

inline Compilation compiled_for(std::string_view schema, std::string_view dialect,
                                std::size_t flatten = 0) {
  return {Schema::parse(schema), *dialect::find_built_in(dialect), {.flatten = flatten}};
}

inline Verdict restored(const Compilation& compilation, std::string_view response,
                        bool strict = false) {
  return diagnosis::diagnose(compilation.original(), response,
                             {.strict = strict, .restorer = compilation.restorer()});
}

inline bool is_accepted(const Compilation& compilation, const dialect::Dialect& dialect) {
  return dialect::accepted(dialect::check(compilation.compiled(), dialect));
}

/// OpenAPI's `nullable` is not JSON Schema, so a validator cannot judge such a dialect.
inline ::testing::AssertionResult fits_compiled(const Compilation& compilation,
                                                const dialect::Dialect& dialect,
                                                std::string_view written) {
  if (dialect.rules.open_api) return ::testing::AssertionSuccess();
  const Verdict verdict =
      diagnose(Schema::parse(json::to_string(compilation.compiled())), written, {.strict = true});
  return verdict.value() ? ::testing::AssertionSuccess()
                         : ::testing::AssertionFailure() << verdict.feedback();
}

}  // namespace holdform::compile
