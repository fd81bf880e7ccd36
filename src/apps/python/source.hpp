#pragma once

#include <nanobind/nanobind.h>

#include <string>

namespace holdform::python {

/// UTF-8 in which every code point has the offset that it has in `given`.
[[nodiscard]] std::string source_text_of(const nanobind::str& given);

}  // namespace holdform::python
