// address.cpp says where a request goes and which variables may hold its key. Here it gets its
// headers. What the user passed outranks the environment, which outranks the row. Every key,
// password and token met on the way is noted, so that `redact` can remove it later.
#include "provider/target.hpp"

#include <algorithm>

#include "provider/address.hpp"
#include "provider/key_source.hpp"
#include "provider/secrets.hpp"
#include "provider/wire_format.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

using text::lowered;

bool is_header_name_byte(char c) {
  constexpr std::string_view marks = "!#$%&'*+-.^_`|~";
  return text::is_letter(c) || (c >= '0' && c <= '9') || marks.find(c) != std::string_view::npos;
}

void check_header(const Header& header) {
  if (header.name.empty() || !std::ranges::all_of(header.name, is_header_name_byte)) {
    throw ConfigError("a header must read \"Name: value\", with no spaces in the name");
  }
  if (std::any_of(header.value.begin(), header.value.end(), is_control_byte)) {
    throw ConfigError("the header " + header.name + " holds a line break or control character");
  }
}

class Resolver {
 public:
  Resolver(Address address, const Access& access, const Environment& environment)
      : address_(std::move(address)), access_(access), environment_(environment) {}

  Target resolve() && {
    if (provider_.is_in_process()) return std::move(target_);
    set({"Content-Type", "application/json"});
    add_provider_headers();
    add_credentials();
    add_quota_project();
    for (Header header : access_.headers) {
      header.secret = header.secret || is_credential(header.name, header.value);
      set(std::move(header));
    }
    const bool has_key = !target_.secrets.empty() || target_.credentials != nullptr;
    if (address_.needs_key && !has_key && !access_.key_optional) {
      throw ConfigError("no key for " + target_.label() + ": " + target_.key_advice);
    }
    return std::move(target_);
  }

 private:
  [[nodiscard]] std::string variable(std::string_view name) const {
    return read_variable(environment_, name);
  }

  void add_provider_headers() {
    for (const auto& [header, value] : provider_.wire_format.http.headers) {
      set({std::string(header), std::string(value)});
    }
    if (const auto header = provider_.wire_format.http.browser_header;
        access_.from_browser && !header.empty()) {
      set({std::string(header), "true"});
    }
    for (const auto& [header, source] : provider_.header_variables) {
      if (std::string value = variable(source); !value.empty()) {
        set({std::string(header), std::move(value)});
      }
    }
  }

  /// Returns whether there is one.
  bool add_key() {
    std::string key(text::trimmed(access_.key));
    std::string source = "the key that was given";
    KeyHeader header = address_.key_header;
    if (!provider_.token_issuer.empty() && is_access_token(key)) header = bearer_token_header;
    for (const KeyVariable& each : address_.key_variables) {
      if (!key.empty()) break;
      key = variable(each.name);
      source = each.name;
      if (each.is_bearer_token && !key.empty()) header = bearer_token_header;
    }
    if (key.empty()) return false;
    if (std::any_of(key.begin(), key.end(), is_control_byte)) {
      throw ConfigError(source + " holds a line break or control character");
    }
    target_.key_advice = "check " + source;
    set({std::string(header.name), std::string(header.prefix) + key, true});
    return true;
  }

  /// The first of the ways to get in that the user has set up.
  void add_credentials() {
    if (const auto source = chosen_key_source(provider_, access_, environment_)) {
      if (has_header(access_.headers, "Authorization")) {
        throw ConfigError("an Authorization header cannot go with " + source->description());
      }
      return use(*source);
    }
    if (add_key()) return;
    target_.key_advice = advice_without_key();
    if (has_header(access_.headers, "Authorization") ||
        has_header(access_.headers, address_.key_header.name)) {
      return;
    }
    if (auto keys = provider_.aws_service.empty() ? std::nullopt : aws_keys_in(environment_)) {
      use(std::make_shared<Credentials>(std::move(*keys)));
      target_.secrets.insert(target_.secrets.end(), target_.credentials->secrets()->begin(),
                             target_.credentials->secrets()->end());
      target_.key_advice = "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN";
    } else if (const auto source = default_key_source(target_, access_)) {
      use(*source);
      target_.key_advice += ", or " + advice_without_key();
    }
  }

  void use(const KeySource& source) {
    use(access_.keyring->credentials_from(source));
    target_.key_advice = "check " + source.description();
  }

  void use(std::shared_ptr<Credentials> credentials) {
    target_.credentials = std::move(credentials);
    target_.key_header = {std::string(address_.key_header.name),
                          std::string(address_.key_header.prefix)};
    // It stands for the key in a dry run.
    target_.headers.push_back({"Authorization", "", true});
  }

  [[nodiscard]] std::string advice_without_key() const {
    std::string advice;
    for (const KeyVariable& each : address_.key_variables) {
      advice.append(advice.empty() ? "set " : " or ").append(each.name);
    }
    if (!provider_.aws_service.empty()) {
      return advice +
             ", or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; for a profile, give --key-command "
             "'aws configure export-credentials', in Python install holdform[aws], or in "
             "TypeScript give apiKey a function";
    }
    if (provider_.token_issuer.empty()) return advice;
    const std::string command =
        provider_.token_issuer == "azure"
            ? "az account get-access-token --resource https://cognitiveservices.azure.com"
            : "gcloud auth print-access-token";
    return advice + (advice.empty() ? "" : ", or ") + "give --key-command '" + command +
           "', in Python install holdform[" + std::string(provider_.token_issuer) +
           "], or in TypeScript give apiKey a function";
  }

  void add_quota_project() {
    std::string project = variable("GOOGLE_CLOUD_QUOTA_PROJECT");
    // An API key has a project of its own.
    if (provider_.token_issuer == "google" && !project.empty() &&
        has_header(target_.headers, "Authorization")) {
      set({std::string(quota_project_header), std::move(project)});
    }
  }

  void set(Header header) {
    check_header(header);
    add_credentials_within(header.value, header.secret, target_.secrets);
    if (header.secret) {
      target_.secrets.push_back(header.value);
      // What follows a scheme such as "Bearer" is quoted without it.
      if (const std::size_t space = header.value.find(' '); space != std::string::npos) {
        target_.secrets.push_back(header.value.substr(space + 1));
      }
    }
    set_header(target_.headers, std::move(header));
  }

  Address address_;
  Target& target_ = address_.target;
  const Provider& provider_ = *target_.provider;
  const Access& access_;
  const Environment& environment_;
};

}  // namespace

bool has_header(std::span<const Header> headers, std::string_view name) {
  return std::ranges::any_of(
      headers, [&](const Header& header) { return lowered(header.name) == lowered(name); });
}

void remove_header(std::vector<Header>& headers, std::string_view name) {
  std::erase_if(headers,
                [&](const Header& header) { return lowered(header.name) == lowered(name); });
}

void set_header(std::vector<Header>& headers, Header header) {
  remove_header(headers, header.name);
  headers.push_back(std::move(header));
}

Header parse_header(std::string_view line) {
  const std::size_t colon = line.find(':');
  Header header;
  if (colon != std::string_view::npos) {
    header.name = text::trimmed(line.substr(0, colon));
    header.value = text::trimmed(line.substr(colon + 1));
  }
  check_header(header);
  header.secret = is_credential(header.name, header.value);
  return header;
}

std::string read_variable(const Environment& environment, std::string_view name) {
  return name.empty() ? "" : std::string(text::trimmed(environment(std::string(name))));
}

Access Access::for_other_services() const {
  return {.key_optional = key_optional,
          .providers = providers,
          .key_libraries = key_libraries,
          .keyring = keyring,
          .from_browser = from_browser};
}

std::string Target::label() const {
  return std::string(provider->name) + "/" + model;
}

Target resolve(std::string_view model, const Access& access, const Environment& environment) {
  Access allowed = access;
  if (read_variable(environment, "HOLDFORM_DEFAULT_CREDENTIALS") == "0") {
    allowed.key_libraries.clear();
  }
  return Resolver(find_address(model, allowed, environment), allowed, environment).resolve();
}

}  // namespace holdform::provider
