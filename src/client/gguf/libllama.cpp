#ifdef HOLDFORM_LIBLLAMA
#include "gguf/libllama.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <utility>

#include "gguf/generation_request.hpp"
#include "text/strings.hpp"

namespace holdform::gguf {

namespace {

thread_local std::string logged_error;

void keep_first_error(ggml_log_level level, const char* text, void*) {
  if (level == GGML_LOG_LEVEL_ERROR && logged_error.empty()) logged_error = text::trim_end(text);
}

void* require_loaded(void* address) {
  if (address != nullptr) return address;
  throw Failure(Failure::Kind::unusable_model,
                std::string("libllama cannot be loaded: ") + ::dlerror());
}

void* open_library() {
  std::error_code missing;
  if (std::filesystem::file_size(HOLDFORM_LIBLLAMA, missing) != HOLDFORM_LIBLLAMA_BYTES) {
    throw Failure(Failure::Kind::unusable_model, HOLDFORM_LIBLLAMA
                  " was replaced or removed after holdform was built for it; build holdform again");
  }
  return require_loaded(::dlopen(HOLDFORM_LIBLLAMA, RTLD_NOW));
}

void* library() {
  static void* const handle = open_library();
  return handle;
}

/// Some builds keep them as plug-ins. Left to itself, ggml would also run any that it finds in the
/// working directory.
void load_back_ends() {
  const decltype(&ggml_backend_reg_count) count = LlamaSymbol("ggml_backend_reg_count");
  const decltype(&ggml_backend_load_all_from_path) load =
      LlamaSymbol("ggml_backend_load_all_from_path");
  Dl_info ggml{};
  if (::dladdr(reinterpret_cast<void*>(count), &ggml) == 0) return;
  const auto folder = std::filesystem::canonical(ggml.dli_fname).parent_path();
  for (const char* const place : {".", "../bin", "../libexec"}) {
    if (count() == 0) load((folder / place).c_str());
  }
}

}  // namespace

LlamaSymbol::LlamaSymbol(const char* name) : address_(require_loaded(::dlsym(library(), name))) {}

Libllama::Libllama() {
  const decltype(&llama_log_set) log_set = LlamaSymbol("llama_log_set");
  const decltype(&llama_backend_init) backend_init = LlamaSymbol("llama_backend_init");
  log_set(keep_first_error, nullptr);
  load_back_ends();
  backend_init();
}

const Libllama& llama() {
  static const Libllama functions;
  return functions;
}

std::string take_logged_error() {
  return std::exchange(logged_error, {});
}

}  // namespace holdform::gguf
#endif
