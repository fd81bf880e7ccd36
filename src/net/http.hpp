// Many HTTP POSTs at once on one thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace holdform::net {

using Clock = std::chrono::steady_clock;
using Headers = std::vector<std::pair<std::string, std::string>>;

struct Limits {
  /// Calls in flight, and so connections.
  std::size_t connections = 1;
  std::chrono::milliseconds connect = std::chrono::seconds(10);
  /// Silence in a stream.
  std::chrono::milliseconds stream_idle = std::chrono::minutes(3);
  /// Silence in a plain call, which lasts as long as the model thinks and writes.
  std::chrono::milliseconds plain_idle = std::chrono::minutes(10);
  std::chrono::milliseconds total = std::chrono::minutes(30);
  /// After decompression.
  std::size_t reply_bytes = std::size_t{64} << 20;
  /// Certificates to trust in place of the system's.
  std::string ca_file;
};

struct Post {
  std::string url;
  Headers headers;
  std::string body;
  bool streamed = false;
};

struct Completion {
  /// As given to Http::start.
  std::size_t tag = 0;
  /// Why there is no whole reply; empty if there is one.
  std::string fault;
  /// The fault would come again: a bad certificate or address, or too large a reply.
  bool lasting = false;
  int status = 0;
  /// With names in lower case.
  Headers headers;
  std::string body;
};

/// Speaks http and https only, verifies TLS, and follows no redirect.
class Http {
 public:
  /// Raises the open-file limit as far as the connections need, or throws.
  explicit Http(Limits limits);
  Http(const Http&) = delete;
  Http& operator=(const Http&) = delete;
  ~Http();

  void start(std::size_t tag, Post post);
  /// Works until a call ends, a signal arrives or `longest` has passed. It may return sooner.
  [[nodiscard]] std::vector<Completion> wait(std::chrono::milliseconds longest);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace holdform::net
