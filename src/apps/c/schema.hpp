#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "c/boundary.hpp"
#include "compile/compilation.hpp"
#include "holdform/schema.hpp"

struct holdform_schema final : holdform::c::Object {
 public:
  explicit holdform_schema(holdform::Schema given) : schema(std::move(given)) {}

  /// The latest few are kept, since each check under a dialect needs one.
  [[nodiscard]] holdform::compile::Compilation compilation(
      std::string_view dialect, const holdform::compile::Options& options) const;

  const holdform::Schema schema;

 private:
  struct Kept {
    const holdform::dialect::Dialect* dialect;
    holdform::compile::Options options;
    holdform::compile::Compilation compilation;
  };

  mutable std::mutex mutex_;
  mutable std::vector<Kept> kept_;
};
