// The provider's row gives the base URL, and its wire format gives the path. What the user passed
// outranks the environment, which outranks the row.
#include "provider/address.hpp"

#include <algorithm>

#include "provider/secrets.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

using text::lowered;

struct BaseUrl {
  std::string origin;  // Scheme, any user, host and port.
  std::string path;    // Without a slash at the end.
  std::string query;   // Without the question mark.
};

BaseUrl parse_base_url(std::string url, const Provider& provider) {
  if (provider.local && url.find("://") == std::string::npos) {
    // A variable such as OLLAMA_HOST holds "HOST" or "HOST:PORT".
    const bool bare = url.find_first_of(":/") == std::string::npos;
    url = "http://" + url;
    if (bare) url += provider.base_url.substr(provider.base_url.rfind(':'));
  }
  const std::string lower = lowered(url);
  const std::size_t host = url.find("://") + 3;
  const std::size_t path = std::min(url.find_first_of("/?", host), url.size());
  if ((!lower.starts_with("http://") && !lower.starts_with("https://")) || path == host ||
      url.find_first_of(" \t#") != std::string::npos ||
      std::any_of(url.begin(), url.end(), is_control_byte)) {
    throw ConfigError("the base URL for " + std::string(provider.name) + " (given, or in " +
                      std::string(provider.base_url_variable) +
                      ") must be an http:// or https:// address without spaces or \"#\"");
  }
  const std::size_t query = std::min(url.find('?'), url.size());
  BaseUrl base{url.substr(0, path), url.substr(path, query - path),
               url.substr(std::min(query + 1, url.size()))};
  while (base.path.ends_with('/')) base.path.pop_back();
  for (const std::string_view ending : provider.wire_format.http.dropped_endings) {
    if (base.path.ends_with(ending)) base.path.resize(base.path.size() - ending.size());
  }
  return base;
}

void note_secrets_in_url(const BaseUrl& base, std::vector<std::string>& secrets) {
  if (const std::size_t at = base.origin.rfind('@'); at != std::string::npos) {
    const std::size_t user = base.origin.find("://") + 3;
    const std::string login = base.origin.substr(user, at - user);
    secrets.push_back(login.substr(login.find(':') + 1));
  }
  for (std::string_view rest = base.query; !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find('&'));
    const std::size_t equals = pair.find('=');
    const std::string_view value = pair.substr(equals + 1);
    if (is_credential(pair.substr(0, equals), value)) secrets.emplace_back(value);
    rest.remove_prefix(std::min(pair.size() + 1, rest.size()));
  }
}

/// Scheme, host and port of an address as it was written.
std::string origin_of(std::string_view url) {
  return lowered(url.substr(0, url.find_first_of("/?", url.find("://") + 3)));
}

bool is_on_this_machine(std::string_view url) {
  std::string host = origin_of(url);
  host.erase(0, host.find_last_of("/@") + 1);
  const auto names = {"localhost", "127.0.0.1", "[::1]"};
  return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
    return host == name || host.starts_with(name + ":");
  });
}

class AddressFinder {
 public:
  AddressFinder(std::string_view model, const Access& access, const Environment& environment)
      : provider_(provider_of(model)),
        access_(access),
        environment_(environment),
        target_{std::make_shared<const Provider>(provider_),
                std::string(model.substr(model.find('/') + 1))} {}

  Address find() && {
    if (provider_.is_in_process()) {
      // No shell expands a tilde that follows "gguf/".
      const std::string& path = target_.model;
      target_.url = target_.stream_url =
          std::string(in_process_scheme) +
          (path.starts_with("~/") ? variable("HOME") + path.substr(1) : path);
      return {std::move(target_)};
    }
    const BaseUrl base = parse_base_url(base_url(), provider_);
    note_secrets_in_url(base, target_.secrets);
    target_.url = address(base, false);
    target_.stream_url = address(base, true);
    return {std::move(target_), key_variables(base), provider_.wire_format.http.key_header,
            !provider_.local && provider_.base_url.starts_with(base.origin)};
  }

 private:
  [[nodiscard]] std::string variable(std::string_view name) const {
    return read_variable(environment_, name);
  }

  [[nodiscard]] std::string base_url() const {
    if (std::string given(text::trimmed(access_.base_url)); !given.empty()) return given;
    if (std::string own = variable(provider_.base_url_variable); !own.empty()) return own;
    // The borrowed address may be that of a hosted service, which must not get prompts that were
    // meant to stay here.
    std::string borrowed = borrowed_base_url();
    return is_on_this_machine(borrowed) ? borrowed : std::string(provider_.base_url);
  }

  [[nodiscard]] std::string borrowed_base_url() const {
    return lender_ == nullptr ? "" : variable(lender_->base_url_variable);
  }

  /// A borrowed key goes only where its own provider's SDK would send it.
  [[nodiscard]] std::vector<KeyVariable> key_variables(const BaseUrl& base) const {
    if (lender_ == nullptr || origin_of(borrowed_base_url()) != lowered(base.origin)) {
      std::vector<KeyVariable> own(provider_.key_variables.begin(), provider_.key_variables.end());
      std::erase_if(own, [](const KeyVariable& each) { return each.name.empty(); });
      return own;
    }
    return {provider_.key_variables[0], lender_->key_variables[0]};
  }

  [[nodiscard]] std::string address(const BaseUrl& base, bool stream) const {
    const WireFormat::Http& http = provider_.wire_format.http;
    std::string query = base.query;
    if (stream && !http.stream_query.empty()) {
      query.append(query.empty() ? "" : "&").append(http.stream_query);
    }
    return base.origin + base.path + http.path({target_, base.path, stream, environment_}) +
           (query.empty() ? "" : "?") + query;
  }

  const Provider& provider_;
  const Provider* lender_ = find_provider(provider_.borrows_variables_of);
  const Access& access_;
  const Environment& environment_;
  Target target_;
};

}  // namespace

Address find_address(std::string_view model, const Access& access, const Environment& environment) {
  return AddressFinder(model, access, environment).find();
}

}  // namespace holdform::provider
