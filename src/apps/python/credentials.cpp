// Keys that change, for the Python clients, and Python's hashes for the engine.
#include "python/credentials.hpp"

#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <memory>
#include <utility>
#include <variant>

#include "net/key_command.hpp"
#include "provider/aws_signature.hpp"
#include "python/areas.hpp"
#include "python/bytes.hpp"

namespace holdform::python {

namespace nb = nanobind;

namespace {

std::string sha256_of_hashlib(std::string_view bytes) {
  const nb::gil_scoped_acquire held;
  const nb::object hash = nb::module_::import_("hashlib").attr("sha256")(as_bytes(bytes));
  return std::string(bytes_of(hash.attr("digest")()));
}

std::string hmac_of_hashlib(std::string_view key, std::string_view bytes) {
  const nb::gil_scoped_acquire held;
  return std::string(bytes_of(
      nb::module_::import_("hmac").attr("digest")(as_bytes(key), as_bytes(bytes), "sha256")));
}

nb::list header_pairs(const provider::Request& request) {
  nb::list pairs;
  for (const provider::Header& header : request.headers) {
    pairs.append(nb::make_tuple(as_bytes(header.name), as_bytes(header.value)));
  }
  return pairs;
}

/// A request that still needs its key.
struct Unauthorised {
  exchange::Send send;

  /// The headers to send, a Renewal to carry out, None to wait, or False if there will be no key.
  nb::object authorise() {
    provider::Authorisation::Step step =
        send.authorisation->apply(send.request, "POST", net::unix_time());
    if (auto* renewal = std::get_if<provider::Renewal>(&step)) return nb::cast(std::move(*renewal));
    if (std::holds_alternative<provider::Credentials::Wait>(step)) return nb::none();
    if (std::holds_alternative<provider::Credentials::Failed>(step)) return nb::bool_(false);
    return header_pairs(send.request);
  }
};

void bind_renewal(nb::module_& module) {
  using Kind = provider::KeySource::Kind;
  using provider::Renewal;
  nb::class_<Renewal>(module, "Renewal")
      .def("is_command", [](const Renewal& self) { return self.source().kind == Kind::command; })
      .def("cloud",
           [](const Renewal& self) {
             return self.source().kind == Kind::library ? self.source().name : "";
           })
      .def("finish",
           [](Renewal& self, const nb::bytes& text) {
             self.finish(std::string(bytes_of(text)), net::unix_time());
           })
      .def("fail",
           [](Renewal& self, const nb::bytes& reason) {
             self.fail(std::string(bytes_of(reason)), net::unix_time());
           })
      .def("time_out", [](Renewal& self) { self.time_out(net::unix_time()); })
      .def("abandon", &Renewal::abandon);
  nb::class_<net::KeyCommand>(module, "KeyCommand")
      .def("__init__", [](net::KeyCommand* self,
                          Renewal& renewal) { new (self) net::KeyCommand(std::move(renewal)); })
      .def("poll", &net::KeyCommand::poll)
      .def("abandon", &net::KeyCommand::abandon);
  module.attr("LONGEST_RENEWAL") = provider::longest_renewal.count();
}

}  // namespace

nb::object headers_of(const exchange::Send& send) {
  if (send.authorisation) return nb::cast(Unauthorised{send});
  return header_pairs(send.request);
}

void bind_credentials(nb::module_& module) {
  provider::host_hashes() = {sha256_of_hashlib, hmac_of_hashlib};
  bind_renewal(module);
  nb::class_<Unauthorised>(module, "Unauthorised").def("authorise", &Unauthorised::authorise);
}

}  // namespace holdform::python
