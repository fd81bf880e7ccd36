#include "provider/request.hpp"

#include <algorithm>
#include <utility>

#include "provider/request_apis.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

const RequestWriter& writer_for(const Target& target) {
  switch (target.provider->api) {
    case Api::openai_responses: return openai_responses_writer;
    case Api::anthropic: return anthropic_writer;
    case Api::gemini: return gemini_writer;
    default: return openai_chat_writer;
  }
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  if (!text.empty() && !paragraph.empty()) text += "\n\n";
  text += paragraph;
}

bool is_text_part(const Part& part) {
  return part.kind == Part::Kind::text;
}

void write_merged(json::Writer& out, json::Value base, json::Value extra) {
  if (!base.is_object() || !extra.is_object()) {
    out.value(extra);
    return;
  }
  out.begin_object();
  for (const json::Member member : base.members()) {
    if (!extra.find(member.name())) out.key(member.name()).value(member.value);
  }
  for (const json::Member member : extra.members()) {
    const auto own = base.find(member.name());
    if (own && member.value.is_null()) continue;
    write_merged(out.key(member.name()), own.value_or(json::Value()), member.value);
  }
  out.end_object();
}

std::string merged(const std::string& base, json::Value extra) {
  std::string text;
  json::Writer out(text);
  write_merged(out, json::Document::parse(base).root(), extra);
  return text;
}

}  // namespace

void check_messages(const Target& target, std::span<const Message> messages) {
  const auto last = std::find_if(messages.rbegin(), messages.rend(), [](const Message& message) {
    return message.role != Role::system;
  });
  if (last == messages.rend() || last->role != Role::user) {
    throw ConfigError("the last message must be the user's");
  }
  if (is_only_text(*last) && text::is_blank_text(text_of(*last)))
    throw ConfigError("the prompt is empty");
  for (const Message& message : messages) {
    if (message.role != Role::user && !is_only_text(message)) {
      throw ConfigError("only the user's messages can hold images and PDFs");
    }
    if (target.provider->is_in_process() && !is_only_text(message)) {
      throw ConfigError(target.label() + " takes only text, and no images or PDFs");
    }
    for (const Part& part : message.parts) {
      if (part.kind == Part::Kind::pdf && !part.url.empty() &&
          target.provider->api == Api::openai_chat) {
        throw ConfigError(target.label() + " cannot fetch a PDF from a URL; send the file itself");
      }
    }
  }
}

Conversation::Conversation(const Target& target, std::string_view system,
                           std::span<const Message> messages, std::string_view instructions)
    : target_(&target), system_(system) {
  for (; !messages.empty() && messages[0].role == Role::system; messages = messages.subspan(1)) {
    add_paragraph(system_, text_of(messages[0]));
  }
  if (target.provider->api == Api::openai_responses) {
    // JSON mode looks for the word JSON among the turns, and not in `instructions`.
    add(text_message(Role::system, std::string(instructions)));
  } else {
    add_paragraph(system_, instructions);
  }
  if (target.provider->api == Api::openai_chat) {
    add(text_message(Role::system, std::exchange(system_, {})));
  }
  for (const Message& message : messages) add(message);
}

void Conversation::add(const Message& message) {
  if (is_only_text(message) && text::is_blank_text(text_of(message))) return;
  const Api api = target_->provider->api;
  if (message.role == Role::system && (api == Api::anthropic || api == Api::gemini)) {
    return add_paragraph(system_, text_of(message));
  }
  json::Writer out(turns_.emplace_back());
  writer_for(*target_).message(out, message);
}

void Conversation::reply_to(const Cursor& body, const Answer& answer, std::string_view text) {
  // Shown a value that the masks cut short, a model copies it, and that would pass as its choice.
  const bool whole = answer.finish != Finish::length && answer.forced.empty();
  const bool calls = !answer.tool_calls.empty();
  if (whole && (calls || !text::is_blank_text(answer.text)) &&
      writer_for(*target_).replay(turns_, *target_, body, answer, text)) {
    if (calls) return;
  } else if (target_->provider->api == Api::openai_chat) {
    // Many chat templates refuse two user turns in a row, and a model repeats any made-up turn.
    const std::string_view said =
        whole && calls ? answer.tool_calls[0].arguments : std::string_view();
    if (text::is_blank_text(said)) return extend_chat_turn(turns_.back(), text);
    add(text_message(Role::assistant, std::string(said)));
  }
  add(text_message(Role::user, std::string(text)));
}

void Conversation::reply_to_text(std::string_view said, std::string_view text) {
  if (text::is_blank_text(said)) return reply_to({}, {}, text);
  add(text_message(Role::assistant, std::string(said)));
  add(text_message(Role::user, std::string(text)));
}

Request Conversation::request(const Route& route, std::span<const Format> formats,
                              const Settings& settings) const {
  const RequestWriter& writer = writer_for(*target_);
  std::string body;
  json::Writer out(body);
  writer.fields(out.begin_object(), {*target_, system_, route, formats, settings});
  out.end_object();
  if (settings.extra_body.size() > 0) body = merged(body, settings.extra_body);

  // The turns may hold megabytes of files, so they are joined on and never parsed.
  body.pop_back();
  body.append(body.size() > 1 ? ",\"" : "\"").append(writer.turns_field).append("\":[");
  for (const std::string& turn : turns_)
    body.append(&turn == turns_.data() ? "" : ",").append(turn);
  body += "]}";
  return {settings.stream ? target_->stream_url : target_->url, target_->headers, std::move(body)};
}

std::string_view name(Role role) {
  return role == Role::system ? "system" : role == Role::user ? "user" : "assistant";
}

bool is_only_text(const Message& message) {
  return std::all_of(message.parts.begin(), message.parts.end(), is_text_part);
}

std::string text_of(const Message& message) {
  std::string text;
  for (const Part& part : message.parts) {
    if (is_text_part(part)) add_paragraph(text, part.data);
  }
  return text;
}

std::string url_of(const Part& file) {
  return file.url.empty() ? "data:" + file.media_type + ";base64," + file.data : file.url;
}

std::string_view file_name_of(const Part& pdf) {
  return pdf.file_name.empty() ? std::string_view("document.pdf") : pdf.file_name;
}

void write_openai_message(json::Writer& out, const Message& message,
                          void (*write_part)(json::Writer&, const Part&)) {
  out.begin_object().key("role").string(name(message.role)).key("content");
  if (is_only_text(message)) {
    out.string(text_of(message));
  } else {
    out.begin_array();
    for (const Part& part : message.parts) write_part(out, part);
    out.end_array();
  }
  out.end_object();
}

void write_sampling(json::Writer& out, const Settings& settings, std::string_view cap_field) {
  if (settings.max_tokens) out.key(cap_field).integer(*settings.max_tokens);
  if (settings.temperature) out.key("temperature").real(*settings.temperature);
}

void write_tool(json::Writer& out, const Format& tool, std::string_view schema_field) {
  out.key("name").string(tool.name).key("description").string(tool.description);
  out.key(schema_field).raw(tool.schema);
}

}  // namespace holdform::provider
