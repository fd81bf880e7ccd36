// The providers that a model name can begin with. Each is a row of providers.json, or of a user's
// file in the same form: an address, the variables that hold its key, and the wire format that it
// speaks. docs/extract/providers.md describes the fields.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "holdform/json.hpp"
#include "provider/route.hpp"

namespace holdform::provider {

struct WireFormat;
struct ProviderVariant;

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

  friend bool operator==(const KeyVariable&, const KeyVariable&) = default;
};

/// A header that is sent if its environment variable is set.
struct HeaderVariable {
  std::string_view header;
  std::string_view variable;
};

/// Whose rules an address follows. Each has a file in clouds/.
enum class Cloud : std::uint8_t { none, aws, azure, google };

/// A part of an address, such as the region.
struct AddressPart {
  /// The first that is set counts, as in every list of variables.
  std::vector<std::string_view> variables;
  std::string_view otherwise;

  friend bool operator==(const AddressPart&, const AddressPart&) = default;
};

/// Its texts belong to its table.
struct Provider {
  std::string_view name;
  const WireFormat& wire_format;
  /// What people write in place of the name. They serve only to suggest it.
  std::vector<std::string_view> other_names;

  /// It may hold "{region}" and "{project}", and is empty if every user has an own.
  std::string_view base_url;
  std::vector<std::string_view> base_url_variables;
  /// What the service's own SDK adds to a base URL that ends in no version.
  std::string_view added_path;
  /// Where the service is found, besides the host of `base_url`.
  std::vector<std::string_view> domains;
  Cloud cloud = Cloud::none;
  AddressPart region;
  /// A project at Google, or a resource at Azure.
  AddressPart project;
  /// A server that the user runs. It needs no key, and does not show the model a response schema.
  bool local = false;

  std::vector<KeyVariable> key_variables;
  /// Set where the service takes its key in another header than its wire format does.
  std::string_view key_header;
  std::vector<HeaderVariable> header_variables;
  /// The provider with whose SDK people also reach this one. That provider's variables then serve
  /// this one too, but a local one only for an address on this machine.
  std::string_view borrows_variables_of;
  /// The service's name in an AWS signature. Empty if it takes none.
  std::string_view aws_service;
  /// Whose library can make and renew its tokens: "azure", "google", or empty.
  std::string_view token_issuer;

  /// The service's name for the token cap of Chat Completions.
  std::string_view token_cap_field;
  /// Set where the service has other modes than its wire format lists.
  std::vector<Route> own_routes;
  /// Whether those were chosen by the address alone, so that the user may still demand another.
  bool has_guessed_routes = false;
  /// A JSON object that is merged into each body before the user's own, or empty. A null in it
  /// removes a field.
  std::string_view body_changes;
  /// The fields of a chat message, beyond the standard ones, that a retry may send back. Absent if
  /// those of reasoning may.
  std::optional<std::vector<std::string_view>> returned_fields;
  /// Whether the prompt shows the schema in every mode, since the service may not.
  bool shows_schema = false;

  std::vector<ProviderVariant> variants;

  /// Strongest first. `demanded` is the mode that the user named, if any.
  [[nodiscard]] std::span<const Route> routes(std::optional<Mode> demanded = {}) const;
  /// The route of a schema that is sent as written, when no mode is given.
  [[nodiscard]] const Route& route_as_written() const;
  /// Whether the model runs in this process. Its name is then a file's path.
  [[nodiscard]] bool is_in_process() const { return base_url == in_process_scheme; }
  /// Whether an address and a key that were given for one also serve the other.
  [[nodiscard]] bool is_same_service(const Provider& other) const;
  /// The first variant for a model of this name, or null.
  [[nodiscard]] const Provider* variant_for_model(std::string_view model) const;
  /// The first variant for a base URL with this path, or null.
  [[nodiscard]] const Provider* variant_for_path(std::string_view path) const;
};

/// What a row becomes for some models or addresses, as Vertex AI does for Claude.
struct ProviderVariant {
  /// Words of which the model's name holds one, in any letter case.
  std::vector<std::string_view> models;
  /// Endings of which the base URL's path has one.
  std::vector<std::string_view> paths;
  Provider row;
};

/// Immutable, and safe to share between threads.
class ProviderTable {
 public:
  /// The built-in rows, with the changes and additions in `text`. Throws ConfigError, which reads
  /// "FILE:LINE:COLUMN: PROBLEM".
  ProviderTable(std::string text, const std::string& file);
  ProviderTable(const ProviderTable&) = delete;
  ProviderTable& operator=(const ProviderTable&) = delete;

  [[nodiscard]] static const ProviderTable& built_in();

  [[nodiscard]] std::span<const Provider> rows() const { return rows_; }
  /// Null if there is none of that name.
  [[nodiscard]] const Provider* find(std::string_view name) const;

 private:
  std::string text_;
  json::Document document_;
  std::vector<Provider> rows_;
};

/// The built-in rows.
[[nodiscard]] std::span<const Provider> providers();

/// A built-in row, or null.
[[nodiscard]] const Provider* find_provider(std::string_view name);

/// The row that "PROVIDER/NAME" begins with, in `table` or else among the built-in ones. Throws
/// ConfigError.
[[nodiscard]] const Provider& provider_of(std::string_view model,
                                          const ProviderTable* table = nullptr);

[[nodiscard]] std::span<const WireFormat* const> wire_formats();

}  // namespace holdform::provider
