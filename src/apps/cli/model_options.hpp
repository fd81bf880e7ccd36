// The options of every command that calls a model. A bad value throws UsageError.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "exchange/plan.hpp"
#include "net/http.hpp"

namespace holdform::cli {

/// `--providers`, or else HOLDFORM_PROVIDERS.
class ProvidersOption {
 public:
  [[nodiscard]] Option declare();
  /// Empty if none is named.
  [[nodiscard]] std::string file() const;
  /// Null if no file is named.
  [[nodiscard]] std::shared_ptr<const provider::ProviderTable> read() const;

 private:
  std::string given_;
};

/// How to ask: all of exchange::Options but the model and the judging.
class AskingOptions {
 public:
  void declare(std::vector<Option>& options);
  [[nodiscard]] exchange::Options options() const;
  [[nodiscard]] std::string providers_file() const { return providers_.file(); }

 private:
  ProvidersOption providers_;
  std::vector<std::string> fallbacks_;
  std::vector<std::string> second_opinions_;
  std::vector<std::string> headers_;
  std::string base_url_;
  std::string key_command_;
  std::string mode_ = "auto";
  std::string max_attempts_;
  std::string max_transport_retries_;
  std::string system_;
  std::string max_tokens_;
  std::string temperature_;
  std::string extra_body_;
  std::string flatten_;
  std::string chunk_;
  bool stream_ = false;
  bool think_first_ = false;
  bool enforce_limits_ = false;
};

class NetworkOptions {
 public:
  void declare(std::vector<Option>& options);
  [[nodiscard]] net::Limits limits() const;

 private:
  std::string jobs_ = "4";
  std::string connect_timeout_;
  std::string idle_timeout_;
  std::string timeout_;
  std::string max_reply_bytes_;
  std::string ca_file_;
};

[[nodiscard]] std::uint64_t whole_number(std::string_view option, const std::string& text,
                                         std::uint64_t least, std::uint64_t most);

/// The NAME of `--field source=NAME`, or empty.
[[nodiscard]] std::string source_field(const std::vector<std::string>& fields);

/// The value of `--max-calls`, which is empty if it was not given.
[[nodiscard]] std::uint64_t call_limit(const std::string& text);

[[nodiscard]] double real_number(std::string_view option, const std::string& text, double least,
                                 double most);

/// A provider::Environment.
[[nodiscard]] std::string read_environment(const std::string& name);

}  // namespace holdform::cli
