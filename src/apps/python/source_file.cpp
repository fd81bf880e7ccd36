// Files that Python reads for the engine: a source, and tables in Parquet or xlsx.
#include "files/source_file.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "python/areas.hpp"
#include "python/schema.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

/// For any thread. An interrupt passes as it is.
auto as_host(auto work) {
  const nb::gil_scoped_acquire held;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    throw std::invalid_argument(nb::str(error.value()).c_str());
  }
}

files::TablePieces read_table(files::FileKind kind, const std::filesystem::path& file) {
  const auto let_go = [](PyObject* object) {
    const nb::gil_scoped_acquire held;
    Py_DECREF(object);
  };
  const std::shared_ptr<PyObject> pieces(as_host([&] {
                                           return nb::module_::import_("holdform._table_files")
                                               .attr("pieces")(kind.name, file)
                                               .release()
                                               .ptr();
                                         }),
                                         let_go);
  return [pieces] {
    return as_host([&]() -> std::optional<files::TablePiece> {
      const nb::object piece =
          nb::module_::import_("builtins").attr("next")(nb::handle(pieces.get()), nb::none());
      if (piece.is_none()) return std::nullopt;
      const auto text = nb::cast<nb::bytes>(piece[1]);
      return files::TablePiece{
          nb::cast<std::string>(piece[0]), {text.c_str(), text.size()}, nb::cast<bool>(piece[2])};
    });
  };
}

}  // namespace

void bind_source_file(nb::module_& module) {
  files::host_table_reader() = read_table;
  module.attr("max_source_file_bytes") = files::max_source_file_bytes;
  module.def("source_text", [](const nb::bytes& content, nb::handle convert) {
    return files::source_text(
        std::string(content.c_str(), content.size()),
        [&](files::FileKind kind, std::string_view) {
          return utf8_of(convert(kind.name, content));
        },
        "pass its text, as in path.read_text(encoding=\"windows-1252\")");
  });
}

}  // namespace holdform::python
