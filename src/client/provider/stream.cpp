// The wire format's EventReader cuts the bytes into events, and its ReplyBuilder joins them. What
// stands here is the same for every format: an error or a garbled event settles the stream at once,
// and a stream that ends before the builder has a whole reply counts as cut.
#include "provider/stream.hpp"

#include <optional>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

class StreamDecoder::State {
 public:
  explicit State(const WireFormat& format)
      : format_(format),
        builder_(format.stream.make_reply_builder()),
        reader_(format.stream.make_event_reader()) {}

  void feed(std::string_view bytes) {
    while (!is_over()) {
      const auto event = reader_->next(bytes);
      if (!event) return;
      take(*event);
    }
  }

  Streamed finish() {
    if (!is_over()) {
      if (const auto event = reader_->finish()) take(*event);
    }
    if (!is_over()) take_stray(reader_->stray_text());
    if (settled_) return std::move(*settled_);
    if (!builder_->is_whole()) return {};
    return {Ending::complete, builder_->body()};
  }

  [[nodiscard]] bool is_over() const { return settled_ || builder_->is_over; }
  [[nodiscard]] const WireFormat& format() const { return format_; }
  [[nodiscard]] ReplyBuilder& builder() const { return *builder_; }

 private:
  /// The error may be about the answer so far, and what was used so far is paid for.
  [[nodiscard]] Streamed failed_with(const Cursor& error) const {
    ObjectBuilder body;
    const std::string so_far = builder_->body();
    if (json::Document read; !read.read(so_far)) body.merge({read.root(), so_far}, "error");
    body.set("error", error);
    return {Ending::failed, body.to_json()};
  }

  void take(const ServerEvent& event) {
    if (event.name == "ping") return;
    has_events_ = true;
    if (event.data == "[DONE]") {
      builder_->mark_done();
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
      static_cast<void>(builder_->add(type, data));  // The event may hold the usage too.
      settled_ = failed_with(error);
    } else if (name == "error") {
      settled_ = failed_with(data);
    } else if (!builder_->add(type, data)) {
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

  const WireFormat& format_;
  std::unique_ptr<ReplyBuilder> builder_;
  std::unique_ptr<EventReader> reader_;
  json::Document document_;
  std::optional<Streamed> settled_;
  bool has_events_ = false;
};

StreamDecoder::StreamDecoder(const WireFormat& format) : state_(std::make_unique<State>(format)) {}
StreamDecoder::StreamDecoder(StreamDecoder&& other) noexcept = default;
StreamDecoder& StreamDecoder::operator=(StreamDecoder&& other) noexcept = default;
StreamDecoder::~StreamDecoder() = default;

void StreamDecoder::go_on_from(const StreamDecoder& paused, const Answer& so_far) {
  ReplyBuilder& builder = state_->builder();
  // The server may have sent the earlier piece as one body, so its stream does not tell all.
  builder.text = so_far.text;
  if (!so_far.tool_calls.empty()) {
    builder.tool = so_far.tool_calls[0].name;
    builder.arguments = so_far.tool_calls[0].arguments;
  }
  builder.reasoning = paused.reasoning();
  builder.has_signed_reasoning = paused.has_signed_reasoning();
}

void StreamDecoder::feed(std::string_view bytes) {
  state_->feed(bytes);
}

bool StreamDecoder::is_over() const {
  return state_->is_over();
}

std::string_view StreamDecoder::text() const {
  return state_->builder().text;
}

std::string_view StreamDecoder::reasoning() const {
  return state_->builder().reasoning;
}

std::string_view StreamDecoder::arguments() const {
  return state_->builder().arguments;
}

std::string_view StreamDecoder::tool() const {
  return state_->builder().tool;
}

bool StreamDecoder::has_signed_reasoning() const {
  return state_->builder().has_signed_reasoning;
}

bool StreamDecoder::is_whole() const {
  return state_->is_over() || state_->builder().is_whole();
}

Reply StreamDecoder::reply_so_far() const {
  const std::string body = state_->builder().body();
  json::Document document;
  if (document.read(body)) return {};
  Reply reply = decode(state_->format(), Cursor(document.root(), body));
  reply.answers.clear();
  return reply;
}

Streamed StreamDecoder::finish() {
  return state_->finish();
}

}  // namespace holdform::provider
