#include <nanobind/nanobind.h>

#include "python/areas.hpp"

NB_MODULE(_core, module) {
  // Python frees nothing that a daemon thread can reach, which would be reported at exit.
  nanobind::set_leak_warnings(false);
  module.doc() = "The engine of holdform. Nothing here is public.";
  holdform::python::bind_source(module);
  holdform::python::bind_review(module);
  holdform::python::bind_schema(module);
  holdform::python::bind_exchange(module);
  holdform::python::bind_items(module);
  holdform::python::bind_output(module);
  holdform::python::bind_credentials(module);
  holdform::python::bind_gguf(module);
  holdform::python::bind_analysis(module);
  holdform::python::bind_source_file(module);
  holdform::python::bind_decoding(module);
  holdform::python::bind_command(module);
}
