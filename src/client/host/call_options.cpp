#include "host/call_options.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "json/writer.hpp"

namespace holdform::host {

namespace {

using exchange::ConfigError;

/// One member of the object. No message quotes its value, which could be a key.
struct Option {
  std::string_view name;
  json::Value value;

  void require(bool holds, std::string_view what) const {
    if (!holds) throw ConfigError(std::string(name) + " takes " + std::string(what));
  }

  [[nodiscard]] std::string text() const {
    require(value.is_string(), "a string");
    return std::string(value.string());
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    require(value.is_array(), "a list of strings");
    std::vector<std::string> all;
    for (const json::Value item : value.items()) {
      require(item.is_string(), "a list of strings");
      all.emplace_back(item.string());
    }
    return all;
  }

  [[nodiscard]] bool flag() const {
    require(value.type() == json::Type::boolean, "true or false");
    return value.is_true();
  }

  [[nodiscard]] unsigned count() const {
    const std::int64_t whole = value.to_integer().value_or(-1);
    require(whole >= 0 && whole <= std::numeric_limits<int>::max(),
            "a whole number from 0 to 2147483647");
    return unsigned(whole);
  }

  [[nodiscard]] double number() const {
    const std::optional<double> given = value.to_double();
    require(given.has_value(), "a number");
    return given.value_or(0);
  }

  [[nodiscard]] json::Value object() const {
    require(value.is_object(), "an object");
    return value;
  }
};

std::vector<provider::Header> headers_in(const Option& option) {
  std::vector<provider::Header> headers;
  for (const json::Member header : option.object().members()) {
    option.require(header.value.is_string(), "strings as values");
    headers.push_back(provider::parse_header(
        std::string(header.name()).append(":").append(header.value.string())));
  }
  return headers;
}

std::optional<provider::Mode> mode_in(const Option& option) {
  const std::string word = option.text();
  const auto mode = provider::parse_mode(word);
  option.require(mode || word == "auto", "auto, native, tool, json or prompt");
  return mode;
}

Doubts doubts_in(const Option& option) {
  const std::string word = option.text();
  option.require(word == "reject" || word == "warn", "reject or warn");
  return word == "warn" ? Doubts::warn : Doubts::reject;
}

Accept accept_in(const Option& option) {
  std::vector<std::string> names = option.texts();
  const auto take = [&](const char* name) { return std::erase(names, name) > 0; };
  const Accept accept{take("enum-case"), take("null-as-absent"), take("extra-fields")};
  option.require(names.empty(), "enum-case, null-as-absent and extra-fields");
  return accept;
}

std::shared_ptr<const provider::ProviderTable> providers_in(const Option& option) {
  const auto part = [&](std::string_view name) {
    const json::Value value = option.object().find(name).value_or(json::Value());
    option.require(value.is_string(), R"(the "text" of the rows and the name of their "file")");
    return std::string(value.string());
  };
  return std::make_shared<provider::ProviderTable>(part("text"), part("file"));
}

using Target = exchange::Options;
constexpr std::pair<std::string_view, void (*)(const Option&, Target&)> option_readers[] = {
    {"model", [](const Option& in, Target& to) { to.model = in.text(); }},
    {"fallback", [](const Option& in, Target& to) { to.fallbacks = in.texts(); }},
    {"second_opinion", [](const Option& in, Target& to) { to.second_opinions = in.texts(); }},
    {"chunk", [](const Option& in, Target& to) { to.chunk = in.count(); }},
    {"doubts", [](const Option& in, Target& to) { to.judging.doubts = doubts_in(in); }},
    {"providers", [](const Option& in, Target& to) { to.access.providers = providers_in(in); }},
    {"base_url", [](const Option& in, Target& to) { to.access.base_url = in.text(); }},
    {"api_key", [](const Option& in, Target& to) { to.access.key = in.text(); }},
    {"key_command", [](const Option& in, Target& to) { to.access.key_command = in.text(); }},
    {"key_function", [](const Option& in, Target& to) { to.access.key_function = in.text(); }},
    {"key_libraries", [](const Option& in, Target& to) { to.access.key_libraries = in.texts(); }},
    {"session_region", [](const Option& in, Target& to) { to.access.session_region = in.text(); }},
    {"credentials_project",
     [](const Option& in, Target& to) { to.access.credentials_project = in.text(); }},
    {"from_browser", [](const Option& in, Target& to) { to.access.from_browser = in.flag(); }},
    {"headers", [](const Option& in, Target& to) { to.access.headers = headers_in(in); }},
    {"extra_body",
     [](const Option& in, Target& to) { to.extra_body = json::to_string(in.object()); }},
    {"mode", [](const Option& in, Target& to) { to.mode = mode_in(in); }},
    {"flatten", [](const Option& in, Target& to) { to.flatten = in.count(); }},
    {"enforce_limits", [](const Option& in, Target& to) { to.enforce_limits = in.flag(); }},
    {"max_attempts", [](const Option& in, Target& to) { to.max_attempts = in.count(); }},
    {"max_transport_retries",
     [](const Option& in, Target& to) { to.max_transport_retries = in.count(); }},
    {"think_first", [](const Option& in, Target& to) { to.think_first = in.flag(); }},
    {"max_tokens", [](const Option& in, Target& to) { to.max_tokens = in.count(); }},
    {"temperature", [](const Option& in, Target& to) { to.temperature = in.number(); }},
    {"stream", [](const Option& in, Target& to) { to.stream = in.flag(); }},
    {"strict", [](const Option& in, Target& to) { to.judging.strict = in.flag(); }},
    {"accept", [](const Option& in, Target& to) { to.judging.accept = accept_in(in); }},
};

}  // namespace

exchange::Options options_in(json::Value object) {
  exchange::Options options;
  for (const json::Member member : object.members()) {
    const auto* const reader = std::ranges::find(option_readers, member.name(),
                                                 [](const auto& each) { return each.first; });
    if (reader == std::end(option_readers)) {
      throw ConfigError("no option is named " + json::quoted(member.name()));
    }
    if (!member.value.is_null()) reader->second({member.name(), member.value}, options);
  }
  return options;
}

CallOptions::CallOptions(std::string text) : text_(std::move(text)) {
  json::Document document;
  if (document.read(text_) || !document.root().is_object()) {
    throw ConfigError("the options must be a JSON object, in valid Unicode");
  }
  parsed_ = options_in(document.root());
  // A misspelt provider is an error when the client is made, and not only at its first call.
  const auto check = [&](const std::string& name) {
    static_cast<void>(provider::provider_of(name, parsed_.access.providers.get()));
  };
  check(parsed_.model);
  std::ranges::for_each(parsed_.fallbacks, check);
  std::ranges::for_each(parsed_.second_opinions, check);
}

}  // namespace holdform::host
