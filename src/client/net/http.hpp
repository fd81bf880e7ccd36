// Many HTTP calls at once on one thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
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

/// A body that is read piece by piece as it is sent.
struct Upload {
  std::uint64_t size = 0;
  /// Fills the start of the buffer, and returns how many bytes that was; 0 abandons the call. It
  /// must not throw.
  std::function<std::size_t(std::span<char>)> read;
};

struct HttpRequest {
  std::string url;
  Headers headers;
  std::string body;
  bool streamed = false;
  /// Otherwise it is a POST.
  bool is_get = false;
  /// If it has a size, it takes the place of `body`.
  Upload upload;
};

/// What has arrived for one call: all of it, or the next part of a stream.
struct Arrival {
  /// As given to Http::start.
  std::size_t tag = 0;
  /// False if more will come.
  bool is_last = true;
  /// Whether an earlier part has had the status and headers.
  bool continues = false;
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

  void start(std::size_t tag, HttpRequest request);
  /// Ends a call that is under way, and closes its connection or its stream in a shared one.
  void close_stream(std::size_t tag);
  /// Works until something arrives, a signal arrives or `longest` has passed. It may return sooner.
  [[nodiscard]] std::vector<Arrival> wait(std::chrono::milliseconds longest);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace holdform::net
