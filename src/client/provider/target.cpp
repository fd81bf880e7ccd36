// address.cpp says where a request goes and which variables may hold its key. Here it gets its
// headers. What the user passed outranks the environment, which outranks the row. Every key,
// password and token met on the way is noted, so that `redact` can remove it later.
#include "provider/target.hpp"

#include <algorithm>

#include "provider/address.hpp"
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
    add_key();
    for (Header header : access_.headers) {
      header.secret = header.secret || is_credential(header.name, header.value);
      set(std::move(header));
    }
    if (address_.needs_key && target_.secrets.empty() && !access_.key_optional) {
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
    for (const auto& [header, source] : provider_.header_variables) {
      if (std::string value = variable(source); !value.empty()) {
        set({std::string(header), std::move(value)});
      }
    }
  }

  void add_key() {
    std::string key(text::trimmed(access_.key));
    std::string source = "the key that was given";
    KeyHeader header = address_.key_header;
    for (const KeyVariable& each : address_.key_variables) {
      if (!key.empty()) break;
      key = variable(each.name);
      source = each.name;
      if (each.is_bearer_token && !key.empty()) header = bearer_token_header;
    }
    if (key.empty()) {
      for (const KeyVariable& each : address_.key_variables) {
        target_.key_advice.append(target_.key_advice.empty() ? "set " : " or ").append(each.name);
      }
      return;
    }
    if (std::any_of(key.begin(), key.end(), is_control_byte)) {
      throw ConfigError(source + " holds a line break or control character");
    }
    target_.key_advice = "check " + source;
    set({std::string(header.name), std::string(header.prefix) + key, true});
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
    std::erase_if(target_.headers, [&](const Header& earlier) {
      return lowered(earlier.name) == lowered(header.name);
    });
    target_.headers.push_back(std::move(header));
  }

  Address address_;
  Target& target_ = address_.target;
  const Provider& provider_ = *target_.provider;
  const Access& access_;
  const Environment& environment_;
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
  header.secret = is_credential(header.name, header.value);
  return header;
}

std::string read_variable(const Environment& environment, std::string_view name) {
  return name.empty() ? "" : std::string(text::trimmed(environment(std::string(name))));
}

std::string Target::label() const {
  return std::string(provider->name) + "/" + model;
}

Target resolve(std::string_view model, const Access& access, const Environment& environment) {
  return Resolver(find_address(model, access, environment), access, environment).resolve();
}

}  // namespace holdform::provider
