// JavaScript cannot make a C function pointer, so the module offers one that calls an import.
#ifdef __EMSCRIPTEN__
#include "holdform/holdform.h"

extern "C" __attribute__((import_module("holdform"), import_name("review"))) const char*
review_in_javascript(void* context, const char* json, size_t size, int is_short);

extern "C" __attribute__((export_name("javascript_arbiter"))) holdform_arbiter
javascript_arbiter() {
  return review_in_javascript;
}
#endif
