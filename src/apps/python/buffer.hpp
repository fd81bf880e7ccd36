// Borrows the memory of an array of 32-bit items, through Python's buffer protocol.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace holdform::python {

struct RowKind {
  /// The `struct` module's letters for the items that will do.
  std::string_view formats;
  /// How an error begins.
  const char* need;
};

inline constexpr RowKind mask_row{
    "IiLl", "the mask must be a row of 32-bit integers, such as array('I') or NumPy's uint32"};
inline constexpr RowKind logits_row{
    "f", "the logits must be a row of 32-bit floats, such as array('f') or NumPy's float32"};

class WritableRow {
 public:
  /// Raises TypeError, which says what is wrong with `array`.
  WritableRow(nanobind::handle array, const RowKind& kind);
  WritableRow(const WritableRow&) = delete;
  WritableRow& operator=(const WritableRow&) = delete;
  ~WritableRow() { PyBuffer_Release(&view_); }

  template <typename Item>
  [[nodiscard]] std::span<Item> items() const {
    return {static_cast<Item*>(view_.buf), std::size_t(view_.len) / sizeof(Item)};
  }

 private:
  Py_buffer view_{};
};

}  // namespace holdform::python
