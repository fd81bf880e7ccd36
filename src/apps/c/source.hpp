#pragma once

#include <utility>

#include "c/boundary.hpp"
#include "holdform/source.hpp"

struct holdform_source final : holdform::c::Object {
  explicit holdform_source(holdform::Source given) : source(std::move(given)) {}

  const holdform::Source source;
};
