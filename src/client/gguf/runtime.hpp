// Answers the requests of the `gguf` provider, one at a time, on a thread of its own.
//
//   Runtime runtime;
//   const std::shared_ptr<Call> call = runtime.start(request.url, request.body, schema, limit);
//   for (Call::Piece piece; !piece.is_last; use(piece.bytes)) piece = call->take(50ms);
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "gguf/generator.hpp"

namespace holdform::gguf {

/// One request, and what has been written of its reply. That reply's status is always 200; a
/// failure is told in its body.
class Call {
 public:
  struct Piece {
    std::string bytes;
    bool is_last = false;
  };

  Call(std::string url, std::string body, Schema schema, std::chrono::milliseconds limit);

  /// The bytes since the last time. If there are none, it waits for some, at most for `longest`.
  [[nodiscard]] Piece take(std::chrono::milliseconds longest);
  /// The model stops at once, or never starts.
  void cancel() { cancelled_ = true; }

 private:
  friend class Runtime;

  void put(const std::string& bytes, bool is_last);

  const std::string url_;
  const std::string body_;
  const Schema schema_;
  const std::chrono::milliseconds limit_;
  std::atomic<bool> cancelled_ = false;

  std::mutex mutex_;
  std::condition_variable has_news_;
  Piece news_;
};

/// It loads each model when that is first asked, and keeps it. Until then it costs nothing.
/// Safe to share between threads.
class Runtime {
 public:
  using Loader = std::function<std::unique_ptr<Model>(const GenerationRequest&, const Checkpoint&)>;

  explicit Runtime(Loader loader = load_model) : loader_(std::move(loader)) {}
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  /// Ends the calls that are left, with a failure.
  ~Runtime();

  /// `schema` is that of the masks. The call fails after `limit`, not counting its wait in line.
  [[nodiscard]] std::shared_ptr<Call> start(std::string url, std::string body, Schema schema,
                                            std::chrono::milliseconds limit);

 private:
  [[nodiscard]] std::shared_ptr<Call> next_call();
  void answer(Call& call);
  [[nodiscard]] Generator& generator_for(const GenerationRequest& request,
                                         const Checkpoint& checkpoint);

  Loader loader_;
  /// By path and layers on the GPU. Only the thread touches them.
  std::map<std::pair<std::string, std::optional<int>>, Generator> generators_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<std::shared_ptr<Call>> line_;
  std::atomic<bool> closing_ = false;
  std::thread thread_;
};

}  // namespace holdform::gguf
