#pragma once

#include <nanobind/nanobind.h>

#include "exchange/exchange.hpp"

namespace holdform::python {

/// Pairs of bytes or, if the key is still to be added, an Unauthorised that will give them.
[[nodiscard]] nanobind::object headers_of(const exchange::Send& send);

}  // namespace holdform::python
