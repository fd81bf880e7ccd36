// The text of a file that is given as a source.
#include "files/source_file.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <string>
#include <string_view>

#include "python/areas.hpp"
#include "python/schema.hpp"

namespace holdform::python {

namespace nb = nanobind;

void bind_source_file(nb::module_& module) {
  module.attr("max_source_file_bytes") = files::max_source_file_bytes;
  module.def("source_text", [](const nb::bytes& content, nb::handle convert) {
    return files::source_text(std::string(content.c_str(), content.size()),
                              [&](files::FileKind kind, std::string_view) {
                                return utf8_of(convert(kind.name, content));
                              });
  });
}

}  // namespace holdform::python
