// Models in this process, for the Python clients.
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include <tuple>
#include <utility>

#include "gguf/runtime.hpp"
#include "provider/providers.hpp"
#include "python/areas.hpp"
#include "python/bytes.hpp"

namespace holdform::python {

namespace {

namespace nb = nanobind;

std::chrono::milliseconds from_seconds(double seconds) {
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

/// The GIL is its lock. The runtime's thread never takes that, so `close` can wait for it.
class ClientRuntime {
 public:
  ClientRuntime() = default;
  ClientRuntime(const ClientRuntime&) = delete;
  ClientRuntime& operator=(const ClientRuntime&) = delete;
  ~ClientRuntime() { close(); }

  std::shared_ptr<gguf::Call> start(const Schema& schema, std::string url, const nb::bytes& body,
                                    double timeout) {
    if (is_closed_) throw std::runtime_error("the client is closed");
    abandon_if_inherited();
    if (!runtime_) runtime_ = std::make_unique<gguf::Runtime>();
    return runtime_->start(std::move(url), {body.c_str(), body.size()}, schema,
                           from_seconds(timeout));
  }

  void close() {
    is_closed_ = true;
    abandon_if_inherited();
    runtime_.reset();
  }

 private:
  /// A fork copies the runtime without its thread, so using or destroying it would wait for ever.
  void abandon_if_inherited() {
    if (std::exchange(process_, ::getpid()) != ::getpid()) std::ignore = runtime_.release();
  }

  std::unique_ptr<gguf::Runtime> runtime_;
  pid_t process_ = ::getpid();
  bool is_closed_ = false;
};

nb::tuple take_piece(gguf::Call& call, double seconds) {
  const gguf::Call::Piece piece = [&] {
    const nb::gil_scoped_release released;
    return call.take(from_seconds(seconds));
  }();
  return nb::make_tuple(as_bytes(piece.bytes), piece.is_last);
}

}  // namespace

void bind_gguf(nb::module_& module) {
  module.attr("IN_PROCESS_SCHEME") = std::string(provider::in_process_scheme);
  nb::class_<gguf::Call>(module, "Generation")
      .def("take", take_piece)
      .def("cancel", &gguf::Call::cancel);
  nb::class_<ClientRuntime>(module, "Runtime")
      .def(nb::init<>())
      .def("start", &ClientRuntime::start)
      .def("close", &ClientRuntime::close);
}

}  // namespace holdform::python
