#include "gguf/runtime.hpp"

#include <utility>

#include "gguf/reply_writer.hpp"

namespace holdform::gguf {

Call::Call(std::string url, std::string body, Schema schema, std::chrono::milliseconds limit)
    : url_(std::move(url)), body_(std::move(body)), schema_(std::move(schema)), limit_(limit) {}

Call::Piece Call::take(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  has_news_.wait_for(lock, longest, [this] { return news_.is_last || !news_.bytes.empty(); });
  return {std::exchange(news_.bytes, {}), news_.is_last};
}

void Call::put(const std::string& bytes, bool is_last) {
  const std::scoped_lock lock(mutex_);
  news_.bytes += bytes;
  news_.is_last = is_last;
  has_news_.notify_all();
}

Runtime::~Runtime() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  has_work_.notify_one();
  if (thread_.joinable()) thread_.join();
}

std::shared_ptr<Call> Runtime::start(std::string url, std::string body, Schema schema,
                                     std::chrono::milliseconds limit) {
  const std::scoped_lock lock(mutex_);
  if (!thread_.joinable()) {
    thread_ = std::thread([this] {
      while (const std::shared_ptr<Call> call = next_call()) answer(*call);
    });
  }
  has_work_.notify_one();
  return line_.emplace_back(
      std::make_shared<Call>(std::move(url), std::move(body), std::move(schema), limit));
}

std::shared_ptr<Call> Runtime::next_call() {
  std::unique_lock lock(mutex_);
  has_work_.wait(lock, [this] { return closing_ || !line_.empty(); });
  if (line_.empty()) return nullptr;
  std::shared_ptr<Call> call = std::move(line_.front());
  line_.pop_front();
  return call;
}

void Runtime::answer(Call& call) {
  const auto deadline = std::chrono::steady_clock::now() + call.limit_;
  const Checkpoint checkpoint = [&] {
    if (closing_ || call.cancelled_) throw Failure(Failure::Kind::other, "cancelled");
    if (std::chrono::steady_clock::now() > deadline) {
      throw Failure(Failure::Kind::unavailable,
                    "timed out: the answer took longer than the timeout");
    }
  };
  ReplyWriter reply;
  try {
    checkpoint();
    const GenerationRequest request = read_generation_request(call.url_, call.body_);
    reply = ReplyWriter(request.stream);
    const auto listener = [&](std::string_view text) { call.put(reply.add(text), false); };
    Generator& generator = generator_for(request, checkpoint);
    call.put(reply.finish(generator.generate(request, call.schema_, listener, checkpoint)), true);
  } catch (const Failure& failure) {
    call.put(reply.fail(failure.kind, failure.what()), true);
  } catch (const std::exception& fault) {
    call.put(reply.fail(Failure::Kind::other, fault.what()), true);
  }
}

Generator& Runtime::generator_for(const GenerationRequest& request, const Checkpoint& checkpoint) {
  const std::pair key{request.path, request.gpu_layers};
  const auto known = generators_.find(key);
  if (known != generators_.end()) return known->second;
  return generators_.try_emplace(key, loader_(request, checkpoint)).first->second;
}

}  // namespace holdform::gguf
