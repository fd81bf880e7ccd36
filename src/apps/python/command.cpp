// The `holdform` command that the package installs.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <utility>

#include "cli/command.hpp"
#include "cli/main.hpp"
#include "cli/schema_source.hpp"
#include "files/file_kind.hpp"
#include "json/writer.hpp"
#include "python/areas.hpp"
#include "python/bytes.hpp"
#include "python/schema.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

/// `judges` keeps each class's judge alive until the command ends.
cli::ImportedClass import_with(nb::handle import_class, const std::string& reference,
                               nb::list& judges) {
  const nb::gil_scoped_acquire held;
  nb::object found;
  try {
    found = import_class(reference);
  } catch (const nb::python_error& error) {
    throw cli::UsageError(reference + ": " + nb::type_name(error.type()).c_str() + ": " +
                          nb::str(error.value()).c_str());
  }
  const auto [text, file, judge] =
      nb::cast<std::tuple<std::string, std::filesystem::path, nb::object>>(found);
  cli::ImportedClass imported{json::to_string(json::Document::parse(text).root(), 2), file};
  if (!judge.is_none()) {
    judges.append(judge);
    imported.make_arbiter = [kept = nb::handle(judge)] {
      return std::make_unique<ClassArbiter>(kept, nb::handle(Py_None));
    };
  }
  return imported;
}

std::string convert_with(nb::handle convert, files::FileKind kind, std::string_view content) {
  const nb::gil_scoped_acquire held;
  try {
    return utf8_of(convert(kind.name, as_bytes(content)));
  } catch (const nb::python_error& error) {
    throw std::invalid_argument(nb::str(error.value()).c_str());
  }
}

int run_with_classes(const std::vector<nb::bytes>& arguments, nb::handle import_class,
                     nb::handle convert) {
  std::vector<const char*> words;
  words.reserve(arguments.size());
  for (const nb::bytes& argument : arguments) words.push_back(argument.c_str());
  nb::list judges;
  cli::set_importer(
      [&](const std::string& reference) { return import_with(import_class, reference, judges); });
  const files::Converter before = std::exchange(
      files::host_converter(), [convert](files::FileKind kind, std::string_view content) {
        return convert_with(convert, kind, content);
      });
  const nb::gil_scoped_release released;
  const int status = cli::run_program(int(words.size()), words.data());
  cli::set_importer({});
  files::host_converter() = before;
  return status;
}

}  // namespace

void bind_command(nb::module_& module) {
  module.def("run_program", run_with_classes);
}

}  // namespace holdform::python
