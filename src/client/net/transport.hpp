// Carries each request to where its model is: over HTTP, or to the runtime in this process.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "gguf/runtime.hpp"
#include "net/http.hpp"

namespace holdform::net {

/// Its methods are those of Http. Neither way is set up before a request needs it.
class Transport {
 public:
  explicit Transport(Limits limits) : limits_(std::move(limits)) {}

  /// A model in this process masks its tokens by `schema`.
  void start(std::size_t tag, HttpRequest request, const Schema& schema);
  void close_stream(std::size_t tag);
  [[nodiscard]] std::vector<Arrival> wait(std::chrono::milliseconds longest);

 private:
  struct LocalCall {
    std::size_t tag;
    std::shared_ptr<gguf::Call> call;
    bool has_begun = false;
  };

  Limits limits_;
  std::optional<Http> http_;
  std::size_t over_http_ = 0;
  gguf::Runtime runtime_;
  /// In the order that the runtime answers them.
  std::deque<LocalCall> local_;
};

}  // namespace holdform::net
