// The items of a list as they close, for `stream_items`.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cstddef>
#include <optional>
#include <utility>

#include "exchange/item_stream.hpp"
#include "python/areas.hpp"
#include "python/schema.hpp"

namespace holdform::python {

namespace {

namespace nb = nanobind;

class ClientItems {
 public:
  /// `judge` is the `_judge` of a list of any length.
  ClientItems(const exchange::Task& task, nb::object judge, nb::object context)
      : judge_(std::move(judge)),
        context_(std::move(context)),
        arbiter_(judge_, context_),
        stream_(task, judge_.is_none() ? nullptr : &arbiter_) {}

  /// A list of the next item, which the class may have left empty; or None.
  nb::object next(const nb::callable& loads) {
    const Verdict* const verdict = stream_.next();
    if (verdict == nullptr) return nb::none();
    return judge_.is_none() ? loads(verdict->value_text()) : arbiter_.instance(*verdict);
  }

  [[nodiscard]] std::optional<std::size_t> retracted() const { return stream_.retracted(); }

 private:
  nb::object judge_;
  nb::object context_;
  ClassArbiter arbiter_;
  exchange::ItemStream stream_;
};

}  // namespace

void bind_items(nb::module_& module) {
  nb::class_<ClientItems>(module, "Items")
      .def(nb::init<const exchange::Task&, nb::object, nb::object>(), nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::keep_alive<1, 2>())
      .def("next", &ClientItems::next)
      .def("retracted", &ClientItems::retracted);
}

}  // namespace holdform::python
