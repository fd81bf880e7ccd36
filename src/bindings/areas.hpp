// Each area of the Python package adds its own names to holdform._core.
#pragma once

#include <nanobind/nanobind.h>

namespace holdform::bindings {

}  // namespace holdform::bindings
