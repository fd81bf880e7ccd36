// The providers that a model name can begin with, and where each one's requests go.
//
//   const Target target = resolve("anthropic/MODEL", {}, environment);
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "provider/reply.hpp"

namespace holdform::provider {

/// A model name, address, key, option or prompt that cannot be used. `what()` holds no key.
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How the schema reaches the model, from strongest to weakest.
enum class Mode : std::uint8_t { native, tool, json, prompt };

[[nodiscard]] std::string_view name(Mode mode);
[[nodiscard]] std::optional<Mode> parse_mode(std::string_view word);

/// The dialect of a schema that is only shown in the prompt.
inline constexpr std::string_view shown_dialect = "prompt";

/// Followed by a path, the address of a model that runs in this process.
inline constexpr std::string_view in_process_scheme = "gguf:";

/// One way of asking for a value.
struct Route {
  Mode mode = Mode::prompt;
  /// What the schema is compiled for.
  std::string_view dialect = shown_dialect;
  /// Whether a tool asks for enforcement.
  bool strict = false;
  /// Whether the model must call a tool. Some models refuse to be forced.
  bool must_call = true;
};

struct Provider {
  std::string_view name;
  Api api;
  std::string_view base_url;
  std::string_view base_url_variable;
  /// The first that is set counts.
  std::array<std::string_view, 2> key_variables;
  /// A server that the user runs. It needs no key, and does not show the model a response schema.
  bool local = false;
  /// Strongest first.
  std::span<const Route> routes;
  /// The route of a schema that is sent as written, when no mode is given.
  Route as_written;

  /// Whether the model runs in this process. Its name is then a file's path.
  [[nodiscard]] bool is_in_process() const { return base_url == in_process_scheme; }
};

[[nodiscard]] std::span<const Provider> providers();

struct Header {
  std::string name;
  std::string value;
  /// A secret value is never shown.
  bool secret = false;
};

/// Reads "Name: value". Throws ConfigError.
[[nodiscard]] Header parse_header(std::string_view line);

/// Gives an environment variable, or "" if it is not set.
using Environment = std::function<std::string(const std::string& name)>;

/// What the user said about reaching one provider. Each outranks the environment.
struct Access {
  std::string base_url;
  std::string key;
  std::vector<Header> headers;
  /// For a dry run, a missing key is no error.
  bool key_optional = false;
};

/// One model at one address.
struct Target {
  const Provider* provider = nullptr;
  /// Without the provider's name.
  std::string model;
  /// Where a plain request goes, and a streamed one.
  std::string url;
  std::string stream_url;
  /// Those of every request, the key among them.
  std::vector<Header> headers;
  /// What `redact` must remove.
  std::vector<std::string> secrets;
  /// What to do if the provider wants another key, such as "set OPENAI_API_KEY".
  std::string key_advice;

  /// "PROVIDER/NAME".
  [[nodiscard]] std::string label() const;
};

/// The provider that "PROVIDER/NAME" begins with. Throws ConfigError.
[[nodiscard]] const Provider& provider_of(std::string_view model);

/// Throws ConfigError.
[[nodiscard]] Target resolve(std::string_view model, const Access& access,
                             const Environment& environment);

/// Replaces each secret with "[redacted]", also where escapes spell it, in a string or in JSON
/// inside strings. A JSON text stays JSON.
[[nodiscard]] std::string redact(std::string text, std::span<const std::string> secrets);

}  // namespace holdform::provider
