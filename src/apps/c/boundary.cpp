#include "c/boundary.hpp"

#include <new>
#include <optional>

#include "compile/compilation.hpp"
#include "holdform/schema.hpp"
#include "json/writer.hpp"
#include "provider/providers.hpp"

namespace holdform::c {
namespace {

/// Made beforehand, since it is needed when nothing more can be.
holdform_text out_of_memory(R"({"kind":"memory","message":"holdform ran out of memory"})");

holdform_text* error_text(std::string_view kind, std::string_view message,
                          std::optional<std::string_view> pointer = {}) {
  std::string text;
  json::Writer out(text);
  out.begin_object().key("kind").string(kind).key("message").string(message);
  if (pointer) out.key("pointer").string(*pointer);
  out.end_object();
  return new holdform_text(std::move(text));
}

holdform_text* describe_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  } catch (const SchemaError& error) {
    return error_text("schema", error.what(), error.pointer());
  } catch (const compile::Refusal& error) {
    return error_text("schema", error.what(), "");
  } catch (const provider::ConfigError& error) {
    return error_text("config", error.what());
  } catch (const ArbiterError& error) {
    return error_text("arbiter", error.what());
  } catch (const std::invalid_argument& error) {
    return error_text("argument", error.what());
  } catch (const std::exception& error) {
    return error_text("internal", error.what());
  } catch (...) {
    return error_text("internal", "a callback threw an exception");
  }
}

}  // namespace

void report_exception(holdform_text** error) noexcept {
  if (error == nullptr) return;
  try {
    *error = describe_exception();
  } catch (const std::bad_alloc&) {
    *error = &out_of_memory;
  }
}

std::string_view text_at(const char* data, std::size_t size) {
  return size == 0 ? "" : std::string_view(&required(data, "a text with a size"), size);
}

}  // namespace holdform::c

const char* holdform_version() {
  return HOLDFORM_VERSION;
}

void holdform_free(void* object) {
  if (object != &holdform::c::out_of_memory) delete static_cast<holdform::c::Object*>(object);
}

const char* holdform_text_data(const holdform_text* text) {
  return text == nullptr ? "" : text->text.c_str();
}

size_t holdform_text_size(const holdform_text* text) {
  return text == nullptr ? 0 : text->text.size();
}
