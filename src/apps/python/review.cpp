// The page on which a person reviews values beside their source.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <filesystem>
#include <string>

#include "files/output.hpp"
#include "python/areas.hpp"
#include "python/schema.hpp"
#include "python/source.hpp"
#include "review/page.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

void add_to_review(review::Page& page, const nb::str& name, const nb::str& result,
                   const nb::str& source) {
  page.add(utf8_of(name), json::Document::parse(utf8_of(result)).root(), source_text_of(source));
}

void save_review(const review::Page& page, const std::filesystem::path& path) {
  files::OutputFile file(path);
  file.write(page.render());
  file.commit();
}

}  // namespace

void bind_review(nb::module_& module) {
  nb::class_<review::Page>(module, "ReviewPage")
      .def(nb::init<>())
      .def("add", add_to_review)
      .def("render", &review::Page::render)
      .def("save", save_review);
}

}  // namespace holdform::python
