#include "net/libcurl.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace holdform::net {

namespace {

#ifdef __APPLE__
constexpr const char* library_name = "libcurl.4.dylib";
#else
constexpr const char* library_name = "libcurl.so.4";
#endif

void* require_loaded(void* address) {
  if (address != nullptr) return address;
  throw std::runtime_error(std::string("calling a model needs libcurl (libcurl4 on Debian): ") +
                           ::dlerror());
}

void* library() {
  static void* const handle = require_loaded(::dlopen(library_name, RTLD_LAZY));
  return handle;
}

}  // namespace

CurlSymbol::CurlSymbol(const char* name) : address_(require_loaded(::dlsym(library(), name))) {}

const Libcurl& curl() {
  static const Libcurl functions;
  return functions;
}

}  // namespace holdform::net
