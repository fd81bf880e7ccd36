#include "provider/providers.hpp"

#include <algorithm>

namespace holdform::provider {

namespace {

constexpr std::array<std::string_view, 4> mode_names{"native", "tool", "json", "prompt"};

constexpr Route openai_routes[] = {{Mode::native, "openai-strict"},
                                   {Mode::tool, "openai-strict", true},
                                   {Mode::tool, "openai-tool"},
                                   {Mode::json},
                                   {Mode::prompt}};

constexpr Route anthropic_routes[] = {{Mode::native, "anthropic-strict"},
                                      {Mode::tool, "anthropic-strict", true},
                                      {Mode::tool, "anthropic-strict", true, false},
                                      {Mode::tool, "anthropic-tool"},
                                      {Mode::tool, "anthropic-tool", false, false},
                                      {Mode::prompt}};

constexpr Route gemini_routes[] = {{Mode::native, "gemini-json-schema"},
                                   {Mode::tool, "gemini-json-schema"},
                                   {Mode::tool, "gemini-response-schema"},
                                   {Mode::json},
                                   {Mode::prompt}};

constexpr Route local_routes[] = {
    {Mode::native, "llamacpp"}, {Mode::tool, "llamacpp", true}, {Mode::json}, {Mode::prompt}};

/// Ollama ignores `tool_choice`.
constexpr Route ollama_routes[] = {{Mode::native, "llamacpp"},
                                   {Mode::tool, "llamacpp", false, false},
                                   {Mode::json},
                                   {Mode::prompt}};

/// Token masks enforce the schema as it was written, so it is compiled only to be shown.
constexpr Route gguf_routes[] = {{Mode::native}, {Mode::prompt}};

constexpr Provider openai_provider(std::string_view name, Api api) {
  return {name,
          api,
          "https://api.openai.com/v1",
          "OPENAI_BASE_URL",
          {"OPENAI_API_KEY"},
          false,
          openai_routes,
          openai_routes[0]};
}

constexpr Provider local_provider(std::string_view name, std::string_view url,
                                  std::string_view url_variable, std::string_view key_variable,
                                  std::span<const Route> routes) {
  return {name, Api::openai_chat, url, url_variable, {key_variable}, true, routes, routes[0]};
}

constexpr Provider provider_table[] = {
    openai_provider("openai", Api::openai_chat),
    openai_provider("openai-responses", Api::openai_responses),
    {.name = "anthropic",
     .api = Api::anthropic,
     .base_url = "https://api.anthropic.com",
     .base_url_variable = "ANTHROPIC_BASE_URL",
     .key_variables = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
     .routes = anthropic_routes,
     .as_written = {Mode::tool, "anthropic-tool"}},
    {.name = "gemini",
     .api = Api::gemini,
     .base_url = "https://generativelanguage.googleapis.com",
     .base_url_variable = "GOOGLE_GEMINI_BASE_URL",
     .key_variables = {"GOOGLE_API_KEY", "GEMINI_API_KEY"},
     .routes = gemini_routes,
     .as_written = {Mode::native, "gemini-response-schema"}},
    local_provider("llamacpp", "http://127.0.0.1:8080", "LLAMACPP_BASE_URL", "LLAMA_API_KEY",
                   local_routes),
    local_provider("vllm", "http://127.0.0.1:8000", "VLLM_BASE_URL", "VLLM_API_KEY", local_routes),
    local_provider("ollama", "http://127.0.0.1:11434", "OLLAMA_HOST", "OLLAMA_API_KEY",
                   ollama_routes),
    local_provider("gguf", in_process_scheme, "", "", gguf_routes)};

}  // namespace

std::string_view name(Mode mode) {
  return mode_names.at(std::size_t(mode));
}

std::optional<Mode> parse_mode(std::string_view word) {
  const auto* const found = std::find(mode_names.begin(), mode_names.end(), word);
  return found == mode_names.end() ? std::nullopt : std::optional(Mode(found - mode_names.begin()));
}

std::span<const Provider> providers() {
  return provider_table;
}

const Provider& provider_of(std::string_view model) {
  const std::size_t slash = model.find('/');
  std::string known;
  for (const Provider& provider : provider_table) {
    if (slash < model.size() - 1 && json::same_name(model.substr(0, slash), provider.name)) {
      return provider;
    }
    known.append(known.empty() ? "" : ", ").append(provider.name);
  }
  throw ConfigError("the model \"" + std::string(model) +
                    "\" is not PROVIDER/NAME; the providers are " + known);
}

}  // namespace holdform::provider
