// Between Python's bytes and C++'s text.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace holdform::python {

inline nanobind::bytes as_bytes(std::string_view text) {
  return nanobind::bytes(text.data(), text.size());
}

inline std::string_view bytes_of(nanobind::handle object) {
  const auto bytes = nanobind::cast<nanobind::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

}  // namespace holdform::python
