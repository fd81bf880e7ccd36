#include "gguf/reply_writer.hpp"

#include <array>

#include "diagnose/forced_json.hpp"
#include "json/writer.hpp"
#include "text/utf8.hpp"

namespace holdform::gguf {

namespace {

/// The bytes of `text` before a character that the next token may complete.
std::size_t settled_bytes(std::string_view text) {
  std::size_t lead = text.size();
  while (lead > 0 && text.size() - lead < 3) {
    if (text::is_continuation(text[--lead])) continue;
    const bool is_ascii = static_cast<unsigned char>(text[lead]) < 0x80;
    return is_ascii || text::sequence_length(text.substr(lead)) > 0 ? text.size() : lead;
  }
  return text.size();
}

void open_choice(json::Writer& out, bool stream, std::string_view text) {
  out.begin_object().key("choices").begin_array().begin_object();
  out.key(stream ? "delta" : "message").begin_object();
  out.key("content").string(text).end_object();
}

}  // namespace

std::string ReplyWriter::framed(const std::string& json) const {
  return stream_ ? "data: " + json + "\n\n" : json;
}

std::string ReplyWriter::add(std::string_view text) {
  unsent_ += text;
  const std::size_t settled = stream_ ? settled_bytes(unsent_) : 0;
  if (settled == 0) return "";
  std::string event;
  json::Writer out(event);
  open_choice(out, stream_, std::string_view(unsent_).substr(0, settled));
  out.end_object().end_array().end_object();
  unsent_.erase(0, settled);
  return framed(event);
}

std::string ReplyWriter::finish(const Generation& generation) {
  std::string body;
  json::Writer out(body);
  open_choice(out, stream_, unsent_);
  out.key("finish_reason").string(generation.capped ? "length" : "stop").end_object().end_array();
  out.key("usage").begin_object().key("prompt_tokens").integer(generation.usage.input_tokens);
  out.key("completion_tokens").integer(generation.usage.output_tokens).end_object();
  diagnosis::write_forced(out.key("holdform_forced"), generation.forced);
  out.end_object();
  return framed(body) + (stream_ ? framed("[DONE]") : "");
}

std::string ReplyWriter::fail(Failure::Kind kind, std::string_view message) const {
  // In the order of Failure::Kind, and as provider::classify knows them.
  constexpr std::array codes{"model_not_found", "context_length_exceeded", "server_error",
                             "invalid_prompt"};
  std::string body;
  json::Writer out(body);
  out.begin_object().key("error").begin_object().key("code").string(codes.at(std::size_t(kind)));
  out.key("message").string(message).end_object().end_object();
  return framed(body);
}

}  // namespace holdform::gguf
