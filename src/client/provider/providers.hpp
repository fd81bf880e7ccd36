// The providers that a model name can begin with. Each is a row of the table in providers.cpp: an
// address, the variables that hold its key, and the wire format that it speaks.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>

#include "provider/route.hpp"

namespace holdform::provider {

struct WireFormat;

/// A model name, address, key, option or prompt that cannot be used. `what()` holds no key.
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Followed by a path, the address of a model that runs in this process.
inline constexpr std::string_view in_process_scheme = "gguf:";

/// An environment variable that holds a key.
struct KeyVariable {
  std::string_view name;
  /// Whether it is sent as a bearer token, whatever header the wire format has for keys.
  bool is_bearer_token = false;
};

/// A header that is sent if its environment variable is set.
struct HeaderVariable {
  std::string_view header;
  std::string_view variable;
};

struct Provider {
  std::string_view name;
  const WireFormat& wire_format;
  std::string_view base_url;
  std::string_view base_url_variable;
  /// The first that is set counts.
  std::array<KeyVariable, 2> key_variables;
  std::span<const HeaderVariable> header_variables;
  /// A server that the user runs. It needs no key, and does not show the model a response schema.
  bool local = false;
  /// The provider with whose SDK people also reach this one. That provider's variables then serve
  /// this one too, but only for an address on this machine.
  std::string_view borrows_variables_of;
  /// Set where the service has another name for the token cap than Chat Completions has today.
  std::string_view token_cap_field;
  /// Set where the service has other modes than its wire format lists.
  std::span<const Route> own_routes;
  /// A JSON object that is merged into each body before the user's own, or empty. A null in it
  /// removes a field.
  std::string_view body_changes;
  /// The fields of a chat message, beyond the standard ones, that a retry may send back. Absent if
  /// any may.
  std::optional<std::span<const std::string_view>> returned_fields;
  /// Whether the prompt shows the schema in every mode, since the service may not.
  bool shows_schema = false;
  /// The service's name in an AWS signature. Empty if it takes none.
  std::string_view aws_service;
  /// Whose library can make and renew its tokens: "azure", "google", or empty.
  std::string_view token_issuer;

  /// Strongest first.
  [[nodiscard]] std::span<const Route> routes() const;
  /// The route of a schema that is sent as written, when no mode is given.
  [[nodiscard]] const Route& route_as_written() const;
  /// Whether the model runs in this process. Its name is then a file's path.
  [[nodiscard]] bool is_in_process() const { return base_url == in_process_scheme; }
  /// Whether an address and a key that were given for one also serve the other.
  [[nodiscard]] bool is_same_service(const Provider& other) const {
    return base_url == other.base_url && base_url_variable == other.base_url_variable;
  }
};

[[nodiscard]] std::span<const Provider> providers();

/// Every wire format once, in the order of the table.
[[nodiscard]] std::span<const WireFormat* const> wire_formats();

/// Null if there is none of that name.
[[nodiscard]] const Provider* find_provider(std::string_view name);

/// The provider that "PROVIDER/NAME" begins with. Throws ConfigError.
[[nodiscard]] const Provider& provider_of(std::string_view model);

}  // namespace holdform::provider
