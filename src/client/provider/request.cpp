#include "provider/request.hpp"

#include <algorithm>
#include <utility>

#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

const WireFormat::RequestWriting& writer_for(const Target& target) {
  return target.provider->wire_format.request;
}

/// What a null does that has no field to remove.
enum class SpareNull : std::uint8_t { sent, dropped };

void write_merged(json::Writer& out, json::Value base, json::Value extra, SpareNull spare) {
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
    if ((own || spare == SpareNull::dropped) && member.value.is_null()) continue;
    write_merged(out.key(member.name()), own.value_or(json::Value()), member.value, spare);
  }
  out.end_object();
}

std::string merged(const std::string& base, json::Value extra, SpareNull spare) {
  std::string text;
  json::Writer out(text);
  write_merged(out, json::Document::parse(base).root(), extra, spare);
  return text;
}

std::optional<json::Value> find_token_cap(json::Value extra_body) {
  for (const WireFormat* format : wire_formats()) {
    for (const std::string_view pointer : format->request.token_cap_pointers) {
      if (const auto cap = extra_body.at(pointer)) return cap;
    }
  }
  return std::nullopt;
}

}  // namespace

void check_extra_body(json::Value extra_body) {
  const auto refuse_if_set = [&](std::string_view field) {
    if (field.empty() || !extra_body.find(field)) return;
    throw ConfigError("the extra body cannot set " + json::quoted(field) +
                      ", which has its own option");
  };
  for (const WireFormat* format : wire_formats()) refuse_if_set(format->request.turns_field);
  refuse_if_set("stream");
}

bool sets_token_cap(json::Value extra_body) {
  return find_token_cap(extra_body).has_value();
}

std::optional<std::uint64_t> token_cap_in(json::Value extra_body) {
  const auto cap = find_token_cap(extra_body).value_or(json::Value()).to_integer().value_or(0);
  return cap > 0 ? std::optional(std::uint64_t(cap)) : std::nullopt;
}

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
      if (part.kind != Part::Kind::text && writer_for(target).check_file != nullptr) {
        writer_for(target).check_file(target, part);
      }
      if (writer_for(target).takes_only_image_bytes &&
          (part.kind == Part::Kind::pdf || !part.url.empty())) {
        throw ConfigError(target.label() + " takes no PDFs, and no images by URL");
      }
      if (part.kind == Part::Kind::pdf && !part.url.empty() && !writer_for(target).fetches_pdfs) {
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
  const SystemText place = writer_for(target).system_text;
  if (place == SystemText::in_field_and_turns) {
    add(text_message(Role::system, std::string(instructions)));
  } else {
    add_paragraph(system_, instructions);
  }
  if (place == SystemText::in_turns) {
    add(text_message(Role::system, std::exchange(system_, {})));
  }
  for (const Message& message : messages) add(message);
}

void Conversation::add(const Message& message) {
  if (is_only_text(message) && text::is_blank_text(text_of(message))) return;
  if (message.role == Role::system && writer_for(*target_).system_text == SystemText::in_field) {
    return add_paragraph(system_, text_of(message));
  }
  json::Writer out(turns_.emplace_back());
  writer_for(*target_).write_message(out, message);
}

void Conversation::reply_to(const Cursor& body, const Answer& answer, std::string_view text) {
  const WireFormat::RequestWriting& writer = writer_for(*target_);
  // Shown a value that the masks cut short, a model copies it, and that would pass as its choice.
  const bool whole = answer.finish != Finish::length && answer.forced.empty();
  const bool calls = !answer.tool_calls.empty();
  if (whole && (calls || !text::is_blank_text(answer.text)) &&
      writer.replay(turns_, *target_, body, answer, text)) {
    if (calls) return;
  } else if (writer.extend_turn != nullptr) {
    // Two user turns in a row would be refused, and a model repeats any made-up turn.
    const std::string_view said =
        whole && calls ? answer.tool_calls[0].arguments : std::string_view();
    if (text::is_blank_text(said)) return writer.extend_turn(turns_.back(), text);
    add(text_message(Role::assistant, std::string(said)));
  }
  add(text_message(Role::user, std::string(text)));
}

void Conversation::reply_to_text(std::string_view said, std::string_view text) {
  if (text::is_blank_text(said)) return reply_to({}, {}, text);
  add(text_message(Role::assistant, std::string(said)));
  add(text_message(Role::user, std::string(text)));
}

Request Conversation::request(const Route& route, std::span<const SentSchema> schemas,
                              const Settings& settings) const {
  const WireFormat::RequestWriting& writer = writer_for(*target_);
  std::string body;
  json::Writer out(body);
  const RequestInputs inputs{*target_, system_, route, schemas, settings};
  writer.write_fields(out.begin_object(), inputs);
  out.end_object();
  if (const std::string_view changes = target_->provider->body_changes; !changes.empty()) {
    body = merged(body, json::Document::parse(changes).root(), SpareNull::dropped);
  }
  if (settings.extra_body.size() > 0) body = merged(body, settings.extra_body, SpareNull::sent);

  // The turns may hold megabytes of files, so they are joined on after the merging.
  body.pop_back();
  body.append(body.size() > 1 ? ",\"" : "\"").append(writer.turns_field).append("\":[");
  if (writer.join_turns != nullptr) {
    writer.join_turns(body, turns_, inputs);
  } else {
    for (const std::string& turn : turns_)
      body.append(&turn == turns_.data() ? "" : ",").append(turn);
  }
  body += "]}";
  return {settings.stream ? target_->stream_url : target_->url, target_->headers, std::move(body)};
}

}  // namespace holdform::provider
