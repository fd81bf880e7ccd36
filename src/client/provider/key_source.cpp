#include "provider/key_source.hpp"

#include <algorithm>
#include <utility>

#include "provider/address.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// Default credentials open a whole account, and the user never named them. So they go only to the
/// hosts of the cloud that issued them.
constexpr std::pair<std::string_view, std::string_view> hosts_of_clouds[] = {
    {"aws", ".amazonaws.com"},
    {"aws", ".amazonaws.com.cn"},
    {"aws", ".api.aws"},
    {"azure", ".openai.azure.com"},
    {"azure", ".services.ai.azure.com"},
    {"azure", ".cognitiveservices.azure.com"},
    {"azure", ".api.cognitive.microsoft.com"},
    {"google", ".googleapis.com"},
};

bool belongs_to_cloud(std::string_view url, std::string_view cloud) {
  const BaseUrl base = parse_base_url(url).value_or(BaseUrl());
  const std::string origin = text::lowered(base.origin);
  if (!origin.starts_with("https://") || text::holds_one_of(origin, {"@", "\\"})) return false;
  return std::ranges::any_of(hosts_of_clouds, [&](const auto& entry) {
    return entry.first == cloud && base.host().ends_with(entry.second);
  });
}

std::string key_command_variable(const Provider& provider) {
  std::string name = "HOLDFORM_KEY_COMMAND_";
  for (const char c : provider.name) {
    name += text::is_lower(c) ? char(c - 'a' + 'A') : text::is_alnum(c) ? c : '_';
  }
  return name;
}

}  // namespace

std::optional<KeySource> chosen_key_source(const Provider& provider, const Access& access,
                                           const Environment& environment) {
  if (!access.key_function.empty()) return {{KeySource::Kind::function, access.key_function}};
  std::string command(text::trimmed(access.key_command));
  if (command.empty() && text::is_blank_text(access.key)) {
    command = read_variable(environment, key_command_variable(provider));
  }
  if (command.empty()) return std::nullopt;
  return {{KeySource::Kind::command, std::move(command)}};
}

std::optional<IssuedKey> aws_keys_in(const Environment& environment) {
  const auto read = [&](const std::string& name) {
    std::string value = read_variable(environment, name);
    if (std::ranges::any_of(value, is_control_byte)) {
      throw ConfigError(name + " holds a line break or control character");
    }
    return value;
  };
  AwsKeys keys{read("AWS_ACCESS_KEY_ID"), read("AWS_SECRET_ACCESS_KEY"), read("AWS_SESSION_TOKEN")};
  if (keys.id.empty() != keys.secret.empty()) {
    throw ConfigError("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set");
  }
  if (keys.id.empty()) return std::nullopt;
  return IssuedKey{.aws = std::move(keys)};
}

std::optional<KeySource> default_key_source(const Target& target, const Access& access) {
  const Provider& provider = *target.provider;
  std::string cloud(provider.aws_service.empty() ? provider.token_issuer : "aws");
  if (std::ranges::count(access.key_libraries, cloud) == 0 ||
      !belongs_to_cloud(target.url, cloud)) {
    return std::nullopt;
  }
  return {{KeySource::Kind::library, std::move(cloud)}};
}

}  // namespace holdform::provider
