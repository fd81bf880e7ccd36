#include "cli/model_options.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "batch/supervisor.hpp"
#include "cli/judging.hpp"
#include "files/input.hpp"
#include "parts/cut.hpp"

namespace holdform::cli {

namespace {

constexpr std::uint64_t most_jobs = 10'000;
constexpr std::uint64_t most_tries = 1'000;
constexpr std::uint64_t most_tokens = 100'000'000;
constexpr std::uint64_t most_calls = 1'000'000'000'000;
constexpr std::uint64_t most_characters = 1'000'000'000;
constexpr std::size_t most_provider_bytes = 1 << 20;
constexpr double most_seconds = 1e6;

std::chrono::milliseconds time_limit(std::string_view option, const std::string& text) {
  return std::chrono::milliseconds(
      std::lround(1000 * real_number(option, text, 0.001, most_seconds)));
}

}  // namespace

double real_number(std::string_view option, const std::string& text, double least, double most) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (*end != '\0' || std::isnan(number) || number < least || number > most) {
    throw UsageError(fmt::format("{} takes {} to {}; not \"{}\"", option, least, most, text));
  }
  return number;
}

std::uint64_t whole_number(std::string_view option, const std::string& text, std::uint64_t least,
                           std::uint64_t most) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end || number < least || number > most) {
    throw UsageError(fmt::format("{} takes {} to {}; not \"{}\"", option, least, most, text));
  }
  return number;
}

std::string source_field(const std::vector<std::string>& fields) {
  std::string field;
  for (const std::string& text : fields) {
    const auto [name, place] = split_assignment(text, "--field source=NAME");
    if (name != "source" || place.empty() || !field.empty()) {
      throw UsageError(fmt::format("here --field takes source=NAME, once; not \"{}\"", text));
    }
    field = place;
  }
  return field;
}

std::uint64_t call_limit(const std::string& text) {
  return text.empty() ? batch::no_call_limit : whole_number("--max-calls", text, 0, most_calls);
}

Option ProvidersOption::declare() {
  return {"--providers", "FILE", "JSON that adds providers or changes them", &given_};
}

std::string ProvidersOption::file() const {
  return given_.empty() ? read_environment("HOLDFORM_PROVIDERS") : given_;
}

std::shared_ptr<const provider::ProviderTable> ProvidersOption::read() const {
  if (file().empty()) return nullptr;
  files::Input input(file());
  std::string text = input.read_text(most_provider_bytes);
  if (text.size() > most_provider_bytes) {
    throw UsageError(input.name() + ": a file of providers may have at most 1 MiB");
  }
  return std::make_shared<provider::ProviderTable>(std::move(text), input.name());
}

void AskingOptions::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--base-url", "URL", "The provider's address, as its own SDK takes it", &base_url_},
       providers_.declare(),
       {"--key-command", "COMMAND", "Prints the key or token, and is run again when that expires",
        &key_command_},
       {"--mode", "MODE",
        "How the schema reaches the model: native, tool, json, prompt, or auto (the default) for "
        "the strongest that works",
        &mode_},
       {"--max-attempts", "N", "Answers asked for, the first included; default 3", &max_attempts_},
       {"--max-transport-retries", "N", "Retries after 429, 5xx and connection faults; default 5",
        &max_transport_retries_},
       {"--system", "TEXT", "The system prompt", &system_},
       {"--max-tokens", "N", "The cap on output tokens", &max_tokens_},
       {"--temperature", "T", "Sent only when given", &temperature_},
       {"--stream", "", "Stream the reply, and cancel an answer that can no longer be valid",
        &stream_},
       {"--fallback", "MODEL", "Takes over when a model is exhausted or down; repeatable",
        &fallbacks_},
       {"--second-opinion", "MODEL",
        "Ask it too, and dispute the values that no opinion shares; repeatable", &second_opinions_},
       {"--chunk", "CHARS", "Ask about the source in parts of this size, and merge the answers",
        &chunk_},
       {"--think-first", "", "Let the model reason freely, then format in a second call",
        &think_first_},
       {"--flatten", "N", "Send objects nested deeper than N levels as fields of their parent",
        &flatten_},
       {"--enforce-limits", "",
        "Make the value fit ranges, lengths, counts and patterns, even if that changes a fact",
        &enforce_limits_},
       {"--extra-body", "JSON", "An object to merge into each request", &extra_body_},
       {"--header", "'NAME: VALUE'", "A further request header; repeatable", &headers_}});
}

exchange::Options AskingOptions::options() const {
  exchange::Options options{.fallbacks = fallbacks_,
                            .second_opinions = second_opinions_,
                            .access = {.base_url = base_url_,
                                       .providers = providers_.read(),
                                       .key_command = key_command_},
                            .extra_body = extra_body_,
                            .mode = provider::parse_mode(mode_),
                            .enforce_limits = enforce_limits_,
                            .think_first = think_first_,
                            .system = system_,
                            .stream = stream_};
  if (!options.mode && mode_ != "auto") {
    throw UsageError(
        fmt::format("--mode takes auto, native, tool, json, prompt; not \"{}\"", mode_));
  }
  for (const std::string& line : headers_) {
    options.access.headers.push_back(provider::parse_header(line));
  }
  if (!max_attempts_.empty()) {
    options.max_attempts = unsigned(whole_number("--max-attempts", max_attempts_, 1, most_tries));
  }
  if (!max_transport_retries_.empty()) {
    options.max_transport_retries =
        unsigned(whole_number("--max-transport-retries", max_transport_retries_, 0, most_tries));
  }
  if (!max_tokens_.empty()) {
    options.max_tokens = whole_number("--max-tokens", max_tokens_, 1, most_tokens);
  }
  if (!temperature_.empty())
    options.temperature = real_number("--temperature", temperature_, 0, 100);
  if (!chunk_.empty()) {
    options.chunk = whole_number("--chunk", chunk_, parts::min_part_size, most_characters);
  }
  if (!flatten_.empty()) options.flatten = whole_number("--flatten", flatten_, 1, json::max_depth);
  return options;
}

void NetworkOptions::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"-j,--jobs", "N", "Calls in flight; default 4", &jobs_},
       {"--connect-timeout", "SECONDS", "Default 10", &connect_timeout_},
       {"--idle-timeout", "SECONDS", "The longest silence; default 600, or 180 with --stream",
        &idle_timeout_},
       {"--timeout", "SECONDS", "The longest call; default 1800", &timeout_},
       {"--max-reply-bytes", "N", "The largest reply, unpacked; default 64 MiB", &max_reply_bytes_},
       {"--ca-file", "FILE", "Certificates to trust, in PEM", &ca_file_}});
}

net::Limits NetworkOptions::limits() const {
  net::Limits limits{.connections = whole_number("-j", jobs_, 1, most_jobs), .ca_file = ca_file_};
  if (!ca_file_.empty()) files::require_readable(ca_file_);
  if (!connect_timeout_.empty()) limits.connect = time_limit("--connect-timeout", connect_timeout_);
  if (!timeout_.empty()) {
    // Whoever allows a longer call expects the silence that comes with it.
    limits.total = limits.plain_idle = time_limit("--timeout", timeout_);
  }
  if (!idle_timeout_.empty()) {
    limits.stream_idle = limits.plain_idle = time_limit("--idle-timeout", idle_timeout_);
  }
  if (!max_reply_bytes_.empty()) {
    limits.reply_bytes = whole_number("--max-reply-bytes", max_reply_bytes_, 1, json::max_bytes);
  }
  return limits;
}

std::string read_environment(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

}  // namespace holdform::cli
