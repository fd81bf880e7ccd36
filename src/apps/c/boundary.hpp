// What every function of holdform.h is made of: objects that holdform_free can end, and errors that
// become text before they reach C.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "holdform/holdform.h"

namespace holdform::c {

/// The only base of each type that holdform.h names, so that a pointer to one points to this.
struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

/// The host's arbiter ended the call, or gave an answer that cannot be read.
class ArbiterError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Describes the exception that is being handled.
void report_exception(holdform_text** error) noexcept;

/// What `work` returns, or null with `error` set. A std::invalid_argument is an "argument" error.
template <typename Work>
auto guarded(holdform_text** error, Work work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (...) {
    report_exception(error);
    return {};
  }
}

/// These two throw std::invalid_argument for a null pointer.
[[nodiscard]] std::string_view text_at(const char* data, std::size_t size);

template <typename Type>
[[nodiscard]] Type& required(Type* object, const char* name) {
  if (object == nullptr) throw std::invalid_argument(std::string(name) + " is NULL");
  return *object;
}

}  // namespace holdform::c

struct holdform_text final : holdform::c::Object {
  explicit holdform_text(std::string given) : text(std::move(given)) {}

  std::string text;
};
