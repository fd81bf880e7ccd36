#include "provider/stream.hpp"

#include <optional>
#include <stdexcept>

#include "provider/apis.hpp"
#include "provider/assembler.hpp"
#include "provider/sse.hpp"

namespace holdform::provider {

namespace {

std::unique_ptr<Assembler> assembler_for(Api api) {
  switch (api) {
    case Api::openai_chat: return assemble_openai_chat();
    case Api::openai_responses: return assemble_openai_responses();
    case Api::anthropic: return assemble_anthropic();
    case Api::gemini: return assemble_gemini();
    case Api::ollama: break;
  }
  throw std::invalid_argument("Ollama's own API is not streamed; use its /v1");
}

Streamed failed_with(const Cursor& error) {
  Patchwork body;
  body.set("error", error);
  return {Ending::failed, body.to_json()};
}

}  // namespace

class StreamDecoder::State {
 public:
  explicit State(Api api) : api_(api), assembler_(assembler_for(api)) {}

  void feed(std::string_view bytes) {
    while (!is_over()) {
      const auto event = reader_.next(bytes);
      if (!event) return;
      take(*event);
    }
  }

  Streamed finish() {
    if (!is_over()) {
      if (const auto event = reader_.finish()) take(*event);
    }
    if (!is_over()) take_stray(reader_.stray_text());
    if (settled_) return std::move(*settled_);
    if (!assembler_->is_whole()) return {};
    return {Ending::complete, assembler_->body()};
  }

  [[nodiscard]] bool is_over() const { return settled_ || assembler_->is_over; }
  [[nodiscard]] Api api() const { return api_; }
  [[nodiscard]] const Assembler& assembler() const { return *assembler_; }

 private:
  void take(const ServerEvent& event) {
    if (event.name == "ping") return;
    has_events_ = true;
    if (event.data == "[DONE]") {
      assembler_->mark_done();
    } else if (document_.read(event.data)) {
      // To pass over a garbled event would drop words from the middle of the answer.
      settled_ = event.name == "error" && !event.data.starts_with('{')
                     ? Streamed{Ending::failed, R"({"error":)" + json::quoted(event.data) + '}'}
                     : Streamed();
    } else {
      take_json(event.name, Cursor(document_.root(), event.data));
    }
  }

  void take_json(std::string_view name, const Cursor& data) {
    const std::string_view type = data["type"] ? data["type"].text() : name;
    if (const Cursor error = reported_error(data).otherwise(reported_error(data["response"]))) {
      settled_ = failed_with(error);
    } else if (name == "error") {
      settled_ = failed_with(data);
    } else if (!assembler_->add(type, data)) {
      settled_ = Streamed();
    }
  }

  void take_stray(std::string_view text) {
    if (document_.read(text)) {
      if (!has_events_ && text.starts_with('<')) settled_ = {Ending::failed, std::string(text)};
    } else if (const Cursor error = reported_error(Cursor(document_.root(), text))) {
      settled_ = failed_with(error);
    } else if (!has_events_ && document_.root().is_object()) {
      settled_ = {Ending::complete, std::string(text)};
    }
  }

  Api api_;
  std::unique_ptr<Assembler> assembler_;
  SseReader reader_;
  json::Document document_;
  std::optional<Streamed> settled_;
  bool has_events_ = false;
};

StreamDecoder::StreamDecoder(Api api) : state_(std::make_unique<State>(api)) {}
StreamDecoder::StreamDecoder(StreamDecoder&& other) noexcept = default;
StreamDecoder& StreamDecoder::operator=(StreamDecoder&& other) noexcept = default;
StreamDecoder::~StreamDecoder() = default;

void StreamDecoder::feed(std::string_view bytes) {
  state_->feed(bytes);
}

bool StreamDecoder::is_over() const {
  return state_->is_over();
}

std::string_view StreamDecoder::text() const {
  return state_->assembler().text;
}

std::string_view StreamDecoder::arguments() const {
  return state_->assembler().arguments;
}

std::string_view StreamDecoder::tool() const {
  return state_->assembler().tool;
}

bool StreamDecoder::has_signed_reasoning() const {
  return state_->assembler().has_signed_reasoning;
}

bool StreamDecoder::is_whole() const {
  return state_->is_over() || state_->assembler().is_whole();
}

Usage StreamDecoder::usage() const {
  const std::string body = state_->assembler().body();
  json::Document document;
  if (document.read(body)) return {};
  return decode(state_->api(), Cursor(document.root(), body)).usage;
}

Streamed StreamDecoder::finish() {
  return state_->finish();
}

}  // namespace holdform::provider
