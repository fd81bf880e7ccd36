// The text that an answer is drawn from.
#include "python/source.hpp"

#include <nanobind/nanobind.h>

#include <optional>
#include <string>
#include <utility>

#include "holdform/source.hpp"
#include "python/areas.hpp"
#include "python/schema.hpp"

namespace holdform::python {

namespace nb = nanobind;

std::string source_text_of(const nb::str& given) {
  std::string text = utf8_of(given);
  // A surrogate is one code point of a Python string, and so is U+FFFD.
  for (std::size_t at = text.find('\xED'); at != std::string::npos;
       at = text.find('\xED', at + 1)) {
    if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) text.replace(at, 3, "\xEF\xBF\xBD");
  }
  return text;
}

namespace {

void make_source(Source* self, const nb::str& given) {
  std::string text = source_text_of(given);
  std::optional<nb::gil_scoped_release> released;
  if (text.size() >= long_text_bytes) released.emplace();
  new (self) Source(std::move(text));
}

}  // namespace

void bind_source(nb::module_& module) {
  nb::class_<Source>(module, "Source").def("__init__", make_source);
}

}  // namespace holdform::python
