#include "python/buffer.hpp"

#include <bit>
#include <cstdint>

namespace holdform::python {

namespace nb = nanobind;

namespace {

constexpr Py_ssize_t row_item_bytes = 4;

bool holds_items(const Py_buffer& view, std::string_view formats) {
  constexpr std::string_view native = std::endian::native == std::endian::little ? "@=<" : "@=>!";
  std::string_view format = view.format;
  if (format.find_first_of(native) == 0) format.remove_prefix(1);
  return view.itemsize == row_item_bytes && format.size() == 1 &&
         format.find_first_of(formats) == 0;
}

const char* flaw_of(const Py_buffer& view, const RowKind& kind) {
  if (!holds_items(view, kind.formats)) return "holds other items";
  if (view.readonly != 0) return "is read-only";
  if (view.ndim == 0 || view.shape[view.ndim - 1] * row_item_bytes != view.len) {
    return "is not one row";
  }
  if (PyBuffer_IsContiguous(&view, 'C') == 0) return "is not contiguous";
  if (reinterpret_cast<std::uintptr_t>(view.buf) % row_item_bytes != 0) return "is not aligned";
  return nullptr;
}

}  // namespace

WritableRow::WritableRow(nb::handle array, const RowKind& kind) {
  const char* flaw = "has no buffer (for a tensor on the CPU, pass its .numpy())";
  if (PyObject_CheckBuffer(array.ptr()) != 0) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_RECORDS_RO) != 0) nb::raise_python_error();
    flaw = flaw_of(view_, kind);
    if (flaw == nullptr) return;
    PyBuffer_Release(&view_);
  }
  nb::raise_type_error("%s; this %s %s", kind.need, nb::inst_name(array).c_str(), flaw);
}

}  // namespace holdform::python
