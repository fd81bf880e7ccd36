#include <stdexcept>

#include "diagnose/categories.hpp"
#include "python/bytes.hpp"
#include "python/schema.hpp"
#include "python/screen.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

Category known_category(std::string_view word) {
  if (const auto category = diagnosis::category_named(word)) return *category;
  throw std::invalid_argument("there is no category " + std::string(word));
}

}  // namespace

std::string utf8_of(nb::handle text) {
  const auto bytes = nb::steal(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass"));
  if (!bytes.is_valid()) nb::raise_python_error();
  const auto view = nb::borrow<nb::bytes>(bytes);
  return {view.c_str(), view.size()};
}

ClassArbiter::~ClassArbiter() {
  if (last_ == nullptr && !first_.instance.is_valid()) return;
  const nb::gil_scoped_acquire gil;
  first_.instance.reset();
  others_.clear();
}

void ClassArbiter::begin() {
  last_ = nullptr;
  if (others_.empty()) return;
  const nb::gil_scoped_acquire gil;
  others_.clear();
}

std::span<const diagnosis::Objection> ClassArbiter::review(json::Value value,
                                                           std::string_view json) {
  if (last_ == nullptr) {
    ask(value, json, first_);
    first_.json = json;
    last_ = &first_;
  } else if (json == first_.json) {
    last_ = &first_;
  } else {
    const auto [entry, is_new] = others_.try_emplace(std::string(json));
    if (is_new) ask(value, json, entry->second);
    last_ = &entry->second;
  }
  return last_->objections;
}

std::optional<Schema> ClassArbiter::envelope() const {
  const nb::gil_scoped_acquire gil;
  return nb::cast<Schema>(judge_.attr("envelope"));
}

void ClassArbiter::ask(json::Value value, std::string_view json, Review& review) const {
  const nb::gil_scoped_acquire gil;
  // Made once and never freed, since making a name takes as long as screening a short answer.
  static const nb::handle screen_name = PyUnicode_InternFromString("screen");
  static const nb::handle review_name = PyUnicode_InternFromString("review");
  const nb::object screen = judge_.attr(screen_name);
  const auto [needs_guards, quoted] = nb::cast<const Screen&>(screen).look_at(value, json);
  const std::string_view text = quoted ? std::string_view(*quoted) : json;
  const auto answer =
      nb::borrow<nb::tuple>(judge_.attr(review_name)(as_bytes(text), context_, needs_guards));
  review.instance = answer[0];
  review.objections.clear();
  for (const nb::handle fault : nb::borrow<nb::list>(answer[1])) {
    const auto fields = nb::borrow<nb::tuple>(fault);
    review.objections.push_back({known_category(utf8_of(fields[0])), utf8_of(fields[1]),
                                 utf8_of(fields[2]), nb::cast<bool>(fields[3])});
  }
}

nb::object ClassArbiter::instance(const Verdict& verdict) const {
  return verdict.value() && last_ != nullptr ? last_->instance : nb::none();
}

}  // namespace holdform::python
