// Each area of the Python package adds its own names to holdform._core.
#pragma once

#include <nanobind/nanobind.h>

namespace holdform::python {

void bind_exchange(nanobind::module_& module);
void bind_items(nanobind::module_& module);
void bind_output(nanobind::module_& module);
void bind_credentials(nanobind::module_& module);
void bind_gguf(nanobind::module_& module);
void bind_source(nanobind::module_& module);
void bind_review(nanobind::module_& module);
void bind_schema(nanobind::module_& module);
void bind_analysis(nanobind::module_& module);
void bind_source_file(nanobind::module_& module);
void bind_decoding(nanobind::module_& module);
void bind_command(nanobind::module_& module);

}  // namespace holdform::python
