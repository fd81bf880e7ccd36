#include <nanobind/nanobind.h>

#include "bindings/areas.hpp"

NB_MODULE(_core, module) {
  module.doc() = "The engine of holdform. Nothing here is public.";
}
