// From a model name and the environment to an address and its headers.
//
//   const Target target = resolve("anthropic/MODEL", {}, environment);
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "provider/credentials.hpp"
#include "provider/providers.hpp"

namespace holdform::provider {

class ProviderTable;

struct Header {
  std::string name;
  std::string value;
  /// A secret value is never shown.
  bool secret = false;
};

// These three take a name in any letter case.

[[nodiscard]] bool has_header(std::span<const Header> headers, std::string_view name);
void remove_header(std::vector<Header>& headers, std::string_view name);
/// In place of any other of its name.
void set_header(std::vector<Header>& headers, Header header);

inline constexpr std::string_view quota_project_header = "x-goog-user-project";

/// Reads "Name: value". Throws ConfigError.
[[nodiscard]] Header parse_header(std::string_view line);

/// Gives an environment variable, or "" if it is not set.
using Environment = std::function<std::string(const std::string& name)>;

/// Without white space around it, and "" for an empty name.
[[nodiscard]] std::string read_variable(const Environment& environment, std::string_view name);

/// What the user said about reaching one provider. Each outranks the environment.
struct Access {
  std::string base_url;
  std::string key;
  std::vector<Header> headers;
  /// Whether another model of the service comes first. A deployment in the address is that one's.
  bool is_further_model = false;
  /// For a dry run, a missing key is no error.
  bool key_optional = false;
  /// With the rows of the user's file. Null for the built-in table.
  std::shared_ptr<const ProviderTable> providers;
  // Each of these two takes the place of `key`. See KeySource.
  std::string key_command;
  std::string key_function;
  /// The clouds whose default credentials the host can fetch.
  std::vector<std::string> key_libraries;
  /// Copies share it, and so their renewals.
  std::shared_ptr<Keyring> keyring = std::make_shared<Keyring>();
  /// What the user's credentials of a cloud's library say of themselves, or empty.
  std::string session_region;
  std::string credentials_project;
  /// Whether the user has agreed to have a key in a web page, which some APIs want to be told.
  bool from_browser = false;

  /// What also holds for a model of another service: no address, key or header.
  [[nodiscard]] Access for_other_services() const;
};

/// One model at one address.
struct Target {
  /// The row as it holds for this model at this address.
  std::shared_ptr<const Provider> provider;
  /// Without the provider's name.
  std::string model;
  /// Where a plain request goes, and a streamed one.
  std::string url;
  std::string stream_url;
  /// Of a cloud that has regions, or empty.
  std::string region;
  /// Those of every request, the key among them.
  std::vector<Header> headers;
  /// What `redact` must remove.
  std::vector<std::string> secrets;
  /// What to do if the provider wants another key, such as "set OPENAI_API_KEY".
  std::string key_advice;
  /// Null if the key is among the headers. Otherwise each request needs an Authorisation.
  std::shared_ptr<Credentials> credentials;
  /// For a key of `credentials` that is no bearer token. The key follows the value.
  Header key_header;

  /// "PROVIDER/NAME".
  [[nodiscard]] std::string label() const;
};

/// Throws ConfigError.
[[nodiscard]] Target resolve(std::string_view model, const Access& access,
                             const Environment& environment);

}  // namespace holdform::provider
