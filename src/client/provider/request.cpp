#include "provider/request.hpp"

#include <algorithm>
#include <iterator>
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

Message failed_results(const Answer& answer, std::string_view text,
                       std::span<const std::string> results) {
  Message message;
  for (const ToolCall& call : answer.tool_calls) {
    const Part said{.data = results.empty() ? std::string(text) : results[message.results.size()]};
    message.results.push_back({call.id, call.name, {said}, true});
  }
  return message;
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

Conversation::Conversation(const Target& target, std::string_view system,
                           std::span<const Message> messages, std::string_view instructions)
    : target_(&target) {
  const std::vector<Message> fitted = fit_messages(target, messages);
  add_to_system(text_message(Role::system, std::string(system)).parts);
  auto next = fitted.begin();
  for (; next != fitted.end() && next->role == Role::system && next->name.empty(); ++next) {
    add_to_system(next->parts);
  }
  const SystemText place = writer_for(target).system_text;
  const Message ours = text_message(Role::system, std::string(instructions));
  place == SystemText::in_field_and_turns ? add(ours) : add_to_system(ours.parts);
  if (place == SystemText::in_turns) add({Role::system, std::exchange(system_, {})});
  for (; next != fitted.end(); ++next) {
    // Only here, since a change of the tools in a retry would void the signed reasoning before it.
    for (const EarlierCall& call : next->calls) note_earlier_tool(call.name);
    add(*next);
  }
}

void Conversation::add(const Message& message) {
  if (is_blank(message.parts) && message.calls.empty() && message.results.empty() &&
      message.original.essential.empty()) {
    return;
  }
  if (message.role == Role::system && writer_for(*target_).system_text == SystemText::in_field) {
    return add_to_system(message.parts);
  }
  json::Writer out(turns_.emplace_back());
  writer_for(*target_).write_message(out, message);
}

void Conversation::add_to_system(std::span<const Part> parts) {
  std::ranges::copy_if(parts, std::back_inserter(system_),
                       [](const Part& part) { return !text::is_blank_text(part.data); });
}

void Conversation::note_earlier_tool(const std::string& name) {
  const std::string sent = as_tool_name(name);
  const auto place = std::ranges::lower_bound(earlier_tools_, sent, {}, &SentSchema::name);
  if (place != earlier_tools_.end() && place->name == sent) return;
  earlier_tools_.insert(place, {sent, "Was called earlier, and must not be called again.",
                                R"({"type":"object","properties":{}})"});
}

void Conversation::reply_to(const Cursor& body, const Answer& answer, std::string_view text,
                            std::span<const std::string> results) {
  const WireFormat::RequestWriting& writer = writer_for(*target_);
  // Shown a value that the masks cut short, a model copies it, and that would pass as its choice.
  const bool whole = answer.finish != Finish::length && answer.forced.empty();
  const bool calls = !answer.tool_calls.empty();
  if (whole && (calls || !text::is_blank_text(answer.text)) &&
      writer.replay(turns_, *target_, body, answer)) {
    if (calls) return add(failed_results(answer, text, results));
  } else if (writer.extend_turn != nullptr) {
    // Two user turns in a row would be refused, and a model repeats any made-up turn.
    std::string said;
    for (const ToolCall& call : answer.tool_calls) add_paragraph(said, whole ? call.arguments : "");
    if (text::is_blank_text(said)) return writer.extend_turn(turns_.back(), text);
    add(text_message(Role::assistant, std::move(said)));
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
  const std::string system = text_of(system_);
  const auto system_parts = std::span(system_).first(has_cache_mark(system_) ? system_.size() : 0);
  const RequestInputs inputs{*target_, system,       route,         schemas,
                             settings, system_parts, earlier_tools_};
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
