// The one table of providers. docs/contributing/add-a-provider.md says how to add to it.
#include "provider/providers.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "provider/wire_format.hpp"
#include "text/wording.hpp"

namespace holdform::provider {

// Each is defined by its file in wire_formats/.
extern const WireFormat anthropic_format;
extern const WireFormat gemini_format;
extern const WireFormat ollama_format;
extern const WireFormat openai_chat_format;
extern const WireFormat openai_responses_format;

namespace {

constexpr HeaderVariable openai_headers[] = {{"OpenAI-Organization", "OPENAI_ORG_ID"},
                                             {"OpenAI-Project", "OPENAI_PROJECT_ID"}};

constexpr Route local_routes[] = {
    {Mode::native, "llamacpp"}, {Mode::tool, "llamacpp", true}, {Mode::json}, {Mode::prompt}};

/// Token masks enforce the schema as it was written, so it is compiled only to be shown.
constexpr Route gguf_routes[] = {{Mode::native}, {Mode::prompt}};

constexpr Provider openai_row(std::string_view name, const WireFormat& wire_format) {
  return {.name = name,
          .wire_format = wire_format,
          .base_url = "https://api.openai.com/v1",
          .base_url_variable = "OPENAI_BASE_URL",
          .key_variables = {{{"OPENAI_API_KEY"}}},
          .header_variables = openai_headers};
}

/// A server that the user runs, and that speaks Chat Completions.
constexpr Provider local_row(std::string_view name, std::string_view url,
                             std::string_view url_variable, std::string_view key_variable,
                             std::span<const Route> routes) {
  return {.name = name,
          .wire_format = openai_chat_format,
          .base_url = url,
          .base_url_variable = url_variable,
          .key_variables = {{{key_variable}}},
          .local = true,
          .borrows_variables_of = "openai",
          .token_cap_field = "max_tokens",
          .own_routes = routes};
}

constexpr Provider provider_table[] = {
    openai_row("openai", openai_chat_format),
    openai_row("openai-responses", openai_responses_format),
    {.name = "anthropic",
     .wire_format = anthropic_format,
     .base_url = "https://api.anthropic.com",
     .base_url_variable = "ANTHROPIC_BASE_URL",
     .key_variables = {{{"ANTHROPIC_API_KEY"},
                        {.name = "ANTHROPIC_AUTH_TOKEN", .is_bearer_token = true}}}},
    {.name = "gemini",
     .wire_format = gemini_format,
     .base_url = "https://generativelanguage.googleapis.com",
     .base_url_variable = "GOOGLE_GEMINI_BASE_URL",
     .key_variables = {{{"GOOGLE_API_KEY"}, {"GEMINI_API_KEY"}}}},
    local_row("llamacpp", "http://127.0.0.1:8080", "LLAMACPP_BASE_URL", "LLAMA_API_KEY",
              local_routes),
    local_row("vllm", "http://127.0.0.1:8000", "VLLM_BASE_URL", "VLLM_API_KEY", local_routes),
    {.name = "ollama",
     .wire_format = ollama_format,
     .base_url = "http://127.0.0.1:11434",
     .base_url_variable = "OLLAMA_HOST",
     .key_variables = {{{"OLLAMA_API_KEY"}}},
     .local = true,
     .borrows_variables_of = "openai"},
    local_row("gguf", in_process_scheme, "", "", gguf_routes),
};

std::vector<const WireFormat*> list_wire_formats() {
  std::vector<const WireFormat*> formats;
  for (const Provider& provider : provider_table) {
    const WireFormat* const format = &provider.wire_format;
    if (std::ranges::find(formats, format) == formats.end()) formats.push_back(format);
  }
  return formats;
}

}  // namespace

std::span<const Route> Provider::routes() const {
  return own_routes.empty() ? wire_format.modes.routes : own_routes;
}

const Route& Provider::route_as_written() const {
  return own_routes.empty() ? wire_format.modes.as_written : own_routes.front();
}

std::span<const Provider> providers() {
  return provider_table;
}

std::span<const WireFormat* const> wire_formats() {
  static const std::vector<const WireFormat*> formats = list_wire_formats();
  return formats;
}

const Provider* find_provider(std::string_view name) {
  for (const Provider& provider : provider_table) {
    if (json::same_name(name, provider.name)) return &provider;
  }
  return nullptr;
}

const Provider& provider_of(std::string_view model) {
  if (const std::size_t slash = model.find('/'); slash < model.size() - 1) {
    if (const Provider* const provider = find_provider(model.substr(0, slash))) return *provider;
  }
  std::string known;
  for (const Provider& provider : provider_table) {
    text::append_listed(known, provider.name);
  }
  throw ConfigError("the model \"" + std::string(model) +
                    "\" is not PROVIDER/NAME; the providers are " + known);
}

}  // namespace holdform::provider
