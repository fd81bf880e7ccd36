// Steps of an agent whose host calls the model itself.
#include "host/relay.hpp"

#include <bit>
#include <deque>
#include <stdexcept>
#include <string>

#include "c/arbiter.hpp"
#include "c/boundary.hpp"

holdform_text* holdform_relay(const char* step, size_t size, holdform_arbiter arbiter,
                              holdform_text** error) {
  using namespace holdform;
  return c::guarded(error, [&] {
    std::deque<c::HostArbiter> arbiters;
    const auto arbiter_of = [&](std::uintptr_t context) -> diagnosis::Arbiter& {
      if (arbiter == nullptr) throw std::invalid_argument("a schema's context needs an arbiter");
      return arbiters.emplace_back(arbiter, std::bit_cast<void*>(context));
    };
    // An arbiter may call the engine, and a host may then reuse the memory of `step`.
    return new holdform_text(host::relay(std::string(c::text_at(step, size)), arbiter_of));
  });
}
