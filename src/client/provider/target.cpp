// From a model name and the environment to an address and its headers.
#include <algorithm>

#include "provider/providers.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

using text::lowered;

/// The later version refuses `temperature`, and adds nothing that a request here needs.
constexpr std::string_view anthropic_version = "2023-06-01";
/// Preview models are served by no other.
constexpr std::string_view gemini_version = "v1beta";

bool is_control_byte(char c) {
  return (static_cast<unsigned char>(c) < ' ' && c != '\t') || c == '\x7f';
}

bool is_word_byte(char c, std::string_view others) {
  return text::is_letter(c) || (c >= '0' && c <= '9') || others.find(c) != std::string_view::npos;
}

bool names_a_credential(std::string_view name) {
  return text::holds_one_of(
      lowered(name), {"auth", "key", "token", "secret", "cookie", "password", "credential", "sig"});
}

void check_header(const Header& header) {
  const auto is_token = [](char c) { return is_word_byte(c, "!#$%&'*+-.^_`|~"); };
  if (header.name.empty() || !std::all_of(header.name.begin(), header.name.end(), is_token)) {
    throw ConfigError("a header must read \"Name: value\", with no spaces in the name");
  }
  if (std::any_of(header.value.begin(), header.value.end(), is_control_byte)) {
    throw ConfigError("the header " + header.name + " holds a line break or control character");
  }
}

std::string as_path_segment(std::string_view text) {
  std::string segment;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_word_byte(c, "-._~")) {
      segment += c;
    } else {
      segment += {'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    }
  }
  return segment;
}

struct BaseUrl {
  std::string origin;  // Scheme, any user, host and port.
  std::string path;    // Without a slash at the end.
  std::string query;   // Without the question mark.
};

BaseUrl parse_base_url(std::string url, const Provider& provider) {
  if (provider.local && url.find("://") == std::string::npos) {
    // OLLAMA_HOST is "HOST" or "HOST:PORT".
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
    if (names_a_credential(pair.substr(0, equals))) secrets.emplace_back(pair.substr(equals + 1));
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

class Resolver {
 public:
  Resolver(std::string_view model, const Access& access, const Environment& environment)
      : provider_(provider_of(model)),
        access_(access),
        environment_(environment),
        target_{&provider_, std::string(model.substr(model.find('/') + 1))} {}

  Target resolve() && {
    if (provider_.is_in_process()) {
      // No shell expands a tilde that follows "gguf/".
      const std::string& path = target_.model;
      target_.url = target_.stream_url =
          std::string(in_process_scheme) +
          (path.starts_with("~/") ? variable("HOME") + path.substr(1) : path);
      return std::move(target_);
    }
    const BaseUrl base = parse_base_url(base_url(), provider_);
    note_secrets_in_url(base, target_.secrets);
    target_.url = address(base, false);
    target_.stream_url = address(base, true);

    set({"Content-Type", "application/json"});
    add_api_headers();
    add_key(base);
    for (Header header : access_.headers) {
      header.secret = header.secret || names_a_credential(header.name);
      set(std::move(header));
    }
    // A server at another address may need no key, and says so itself if it does.
    const bool needs_key = !provider_.local && provider_.base_url.starts_with(base.origin);
    if (needs_key && target_.secrets.empty() && !access_.key_optional) {
      throw ConfigError("no key for " + target_.label() + ": " + target_.key_advice);
    }
    return std::move(target_);
  }

 private:
  [[nodiscard]] std::string variable(std::string_view name) const {
    return name.empty() ? "" : std::string(text::trimmed(environment_(std::string(name))));
  }

  [[nodiscard]] std::string base_url() const {
    if (std::string given(text::trimmed(access_.base_url)); !given.empty()) return given;
    if (std::string own = variable(provider_.base_url_variable); !own.empty()) return own;
    // People reach local servers with OpenAI's SDK. But its address may be that of a hosted
    // service, which must not get prompts that were meant to stay here.
    std::string shared = variable(openai_.base_url_variable);
    return provider_.local && is_on_this_machine(shared) ? shared : std::string(provider_.base_url);
  }

  /// OpenAI's key variable serves a local server only where OpenAI's SDK would send it.
  [[nodiscard]] std::array<std::string_view, 2> key_variables(const BaseUrl& base) const {
    const bool shared =
        provider_.local && origin_of(variable(openai_.base_url_variable)) == lowered(base.origin);
    if (!shared) return provider_.key_variables;
    return {provider_.key_variables[0], openai_.key_variables[0]};
  }

  [[nodiscard]] std::string address(const BaseUrl& base, bool stream) const {
    std::string query = base.query;
    if (stream && provider_.api == Api::gemini) query += query.empty() ? "alt=sse" : "&alt=sse";
    return base.origin + base.path + endpoint(base.path, stream) + (query.empty() ? "" : "?") +
           query;
  }

  /// What the base URL lacks. People paste one with the version, or even with the endpoint.
  [[nodiscard]] std::string endpoint(std::string_view path, bool stream) const {
    const auto unless_there = [&](const std::string& end) {
      return path.ends_with(end) ? "" : end;
    };
    switch (provider_.api) {
      case Api::openai_responses: return unless_there("/responses");
      case Api::anthropic:
        return path.ends_with("/v1") ? "/messages" : unless_there("/v1/messages");
      case Api::gemini:
        return gemini_resource(path) + (stream ? ":streamGenerateContent" : ":generateContent");
      default:
        return (provider_.local && path.empty() ? "/v1" : "") + unless_there("/chat/completions");
    }
  }

  [[nodiscard]] std::string gemini_resource(std::string_view path) const {
    std::string_view model = target_.model;
    if (model.starts_with("models/")) model.remove_prefix(model.find('/') + 1);
    std::string resource = "/models/" + as_path_segment(model);
    // A gateway's path may begin with a version of its own; that of Vertex AI needs no other.
    const bool has_version = path.substr(path.rfind('/') + 1).starts_with("v1");
    if (has_version || path.ends_with("/publishers/google")) return resource;
    const std::string version = variable("GOOGLE_GENAI_API_VERSION");
    return "/" + as_path_segment(version.empty() ? gemini_version : version) + resource;
  }

  void add_api_headers() {
    if (provider_.api == Api::anthropic) set({"anthropic-version", std::string(anthropic_version)});
    if (!provider_.name.starts_with("openai")) return;
    for (const auto& [header, source] : {std::pair{"OpenAI-Organization", "OPENAI_ORG_ID"},
                                         std::pair{"OpenAI-Project", "OPENAI_PROJECT_ID"}}) {
      if (std::string value = variable(source); !value.empty()) set({header, std::move(value)});
    }
  }

  void add_key(const BaseUrl& base) {
    const auto variables = key_variables(base);
    std::string key(text::trimmed(access_.key));
    std::string source = "the key that was given";
    for (const std::string_view name : variables) {
      if (!key.empty()) break;
      key = variable(name);
      source = name;
    }
    if (key.empty()) {
      target_.key_advice = "set " + std::string(variables[0]);
      if (!variables[1].empty()) target_.key_advice.append(" or ").append(variables[1]);
      return;
    }
    if (std::any_of(key.begin(), key.end(), is_control_byte)) {
      throw ConfigError(source + " holds a line break or control character");
    }
    target_.key_advice = "check " + source;
    if (provider_.api == Api::gemini) return set({"x-goog-api-key", key, true});
    if (provider_.api == Api::anthropic && source != variables[1]) {
      return set({"x-api-key", key, true});
    }
    set({"Authorization", "Bearer " + key, true});
  }

  void set(Header header) {
    check_header(header);
    if (header.secret) {
      target_.secrets.push_back(header.value);
      // What follows a scheme such as "Bearer" is quoted without it.
      if (const std::size_t space = header.value.find(' '); space != std::string::npos) {
        target_.secrets.push_back(header.value.substr(space + 1));
      }
    }
    std::erase_if(target_.headers, [&](const Header& earlier) {
      return lowered(earlier.name) == lowered(header.name);
    });
    target_.headers.push_back(std::move(header));
  }

  const Provider& provider_;
  const Provider& openai_ = provider_of("openai/NAME");
  const Access& access_;
  const Environment& environment_;
  Target target_;
};

}  // namespace

Header parse_header(std::string_view line) {
  const std::size_t colon = line.find(':');
  Header header;
  if (colon != std::string_view::npos) {
    header.name = text::trimmed(line.substr(0, colon));
    header.value = text::trimmed(line.substr(colon + 1));
  }
  check_header(header);
  header.secret = names_a_credential(header.name);
  return header;
}

std::string Target::label() const {
  return std::string(provider->name) + "/" + model;
}

Target resolve(std::string_view model, const Access& access, const Environment& environment) {
  return Resolver(model, access, environment).resolve();
}

}  // namespace holdform::provider
