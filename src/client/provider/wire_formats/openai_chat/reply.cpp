// OpenAI's Chat Completions API, which most other services and local servers speak too.
//
// A reply has choices, each with one message. A stream sends pieces of those messages: strings are
// appended, and the pieces of a tool call are matched by index. The services differ in small ways,
// so reading is lenient.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "diagnose/forced_json.hpp"
#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/chat_shared.hpp"
#include "provider/wire_formats/openai_chat/errors.hpp"
#include "provider/wire_formats/openai_shared.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

// ---- Reply ----

bool is_openai_chat(const Cursor& body) {
  const Cursor choices = body["choices"];
  if (!choices->is_array()) return false;
  const std::string_view kind = body["object"].text();
  if (kind == "chat.completion" || kind == "text_completion") return true;
  const Cursor first = choices.item(0);
  const Cursor message = first["message"];
  const bool has_reason = first["finish_reason"].exists();
  if (message["role"].text() == "assistant") return has_reason || body["model"] || body["usage"];
  return has_reason && (message["content"].exists() || message["tool_calls"].exists());
}

/// OpenRouter has only five reasons, and may say "stop" or "error" where its provider said more.
std::string_view reason_of(const Cursor& choice) {
  const std::string_view native = choice["native_finish_reason"].text();
  const std::string_view reason = choice["finish_reason"].text();
  if (native.empty()) return reason;
  Answer told;
  told.end_with(native);
  const bool says_more =
      told.finish == Finish::refusal || told.mishap == Mishap::account_disabled ||
      (reason == "stop" && (told.finish == Finish::length || told.mishap != Mishap::none));
  return says_more ? native : reason;
}

Reply decode_openai_chat(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  reply.usage = openai_usage(body["usage"].otherwise(body["x_groq"]["usage"]));
  for (const Cursor& choice : body["choices"].items()) {
    Answer& answer = reply.answers.emplace_back(decode_message(choice["message"]));
    if (!choice["message"]) answer.text = choice["text"].text();
    answer.end_with(reason_of(choice));
    answer.forced = diagnosis::read_forced(body["holdform_forced"].value());
  }
  return reply;
}

void read_chat_request(const Cursor& body, RequestFacts& facts) {
  for (const Cursor& tool : body["tools"].items()) {
    facts.offer(tool["function"].otherwise(tool["custom"])["name"]);
  }
  for (const Cursor& function : body["functions"].items()) facts.offer(function["name"]);
  const Cursor choice = body["tool_choice"].otherwise(body["function_call"]);
  const Cursor forced = choice["function"].otherwise(choice["custom"]).otherwise(choice)["name"];
  facts.allow(forced);
  for (const Cursor& tool : choice["allowed_tools"]["tools"].items()) {
    facts.allow(tool["function"].otherwise(tool["custom"])["name"]);
  }
  // Mistral says "any".
  const std::string_view word = choice["allowed_tools"]["mode"].otherwise(choice).text();
  facts.requires_call |= forced || word == "required" || word == "any";
  facts.forbids_calls |= word == "none";
  facts.forbids_parallel_calls |= body["parallel_tool_calls"].written() == "false";
  facts.has_response_format |= body["response_format"]["type"].text().starts_with("json_");
}

// ---- Stream ----

struct StreamedCall {
  std::string id;
  ObjectBuilder members;
  ObjectBuilder function;
};

/// OpenRouter's `reasoning_details`. The text of one comes in pieces, and then its signature, which
/// holds only for the whole.
class StreamedDetails {
 public:
  void add(const Cursor& piece) {
    const std::string_view type = piece["type"].text();
    const auto [open, is_new] = open_.try_emplace({index_of(piece["index"]), std::string(type)});
    // Encrypted reasoning comes whole. Some hosts give every block the same index.
    const bool has_words = piece["text"] || piece["summary"];
    if (is_new || piece["data"] || (has_words && open->second.is_signed)) {
      open->second = {details_.size()};
      details_.emplace_back();
    }
    open->second.is_signed |= bool(piece["signature"]);
    ObjectBuilder& detail = details_[open->second.place];
    for (const json::Member member : piece->members()) {
      if (member.value.is_string() && text::is_one_of(member.name(), {"text", "summary"})) {
        detail.append_text(member.name(), member.value.string());
      } else {
        detail.set(member.name(), piece.with(member.value));
      }
    }
  }

  void write(ObjectBuilder& message) const {
    for (const ObjectBuilder& each : details_)
      message.append_item("reasoning_details", each.to_json());
  }

 private:
  struct Open {
    std::size_t place = 0;
    bool is_signed = false;
  };

  std::vector<ObjectBuilder> details_;
  std::map<std::pair<std::int64_t, std::string>, Open> open_;
};

struct StreamedChoice {
  StreamedDetails details;
  ObjectBuilder message;
  std::vector<StreamedCall> calls;
  std::map<std::int64_t, std::size_t> call_of_index;
  std::string finish_reason;

  /// Some servers give every call the index 0, or none, and tell calls apart by id alone.
  std::size_t place_of(const Cursor& piece) {
    const auto [known, is_new] = call_of_index.try_emplace(index_of(piece["index"]));
    if (is_new || (piece["function"]["name"] && piece["id"] &&
                   piece["id"].text() != calls[known->second].id)) {
      known->second = calls.size();
      calls.emplace_back().members.append_text("type", "function");
    }
    return known->second;
  }

  [[nodiscard]] std::string message_json() const {
    ObjectBuilder whole = message;
    whole.set_json("role", R"("assistant")");
    whole.set("content", {});
    details.write(whole);
    for (StreamedCall call : calls) {
      call.members.append_text("id", call.id);
      call.members.set_json("function", call.function.to_json());
      whole.append_item("tool_calls", call.members.to_json());
    }
    return whole.to_json();
  }
};

class ChatReplyBuilder final : public ReplyBuilder {
 public:
  bool add(std::string_view /*type*/, const Cursor& event) override {
    envelope_.merge(event, "choices");
    for (const Cursor& piece : event["choices"].items()) {
      const std::int64_t index = index_of(piece["index"]);
      StreamedChoice& choice = choices_[index];
      add_delta(piece["delta"], choice, index == 0);
      if (piece["finish_reason"]) choice.finish_reason = reason_of(piece);
    }
    return true;
  }

  void mark_done() override { is_over = true; }

  /// Some servers leave out the closing mark, and others the finish reason.
  [[nodiscard]] bool is_whole() const override {
    const auto has_ended = [](const auto& entry) { return !entry.second.finish_reason.empty(); };
    return !choices_.empty() && (is_over || std::ranges::all_of(choices_, has_ended));
  }

  [[nodiscard]] std::string body() const override {
    ObjectBuilder whole = envelope_;
    whole.set_json("object", R"("chat.completion")");
    for (const auto& [index, choice] : choices_) {
      ObjectBuilder item;
      item.set_json("index", std::to_string(index));
      item.set_json("message", choice.message_json());
      item.append_text("finish_reason", choice.finish_reason);
      whole.append_item("choices", item.to_json());
    }
    return whole.to_json();
  }

 private:
  void add_delta(const Cursor& delta, StreamedChoice& choice, bool is_first) {
    if (is_first) reasoning += reasoning_in(delta);
    for (const json::Member member : delta->members()) {
      const std::string_view name = member.name();
      const Cursor value = delta.with(member.value);
      if (!value || name == "role") continue;
      has_signed_reasoning |= name == "reasoning_details" && value->size() > 0;
      if (name == "content") {
        Answer piece;
        add_content(value, piece);
        choice.message.append_text(name, piece.text);
        if (is_first) text += piece.text;
      } else if (name == "tool_calls") {
        for (const Cursor& call : value.items()) add_call_piece(call, choice, is_first);
      } else if (name == "reasoning_details") {
        for (const Cursor& piece : value.items()) choice.details.add(piece);
      } else if (value->is_string()) {
        choice.message.append_text(name, value.text());
      } else if (value->is_array()) {
        for (const json::Value item : value->items()) {
          choice.message.append_item(name, json::to_string(item));
        }
      } else {
        choice.message.set(name, value);
      }
    }
  }

  void add_call_piece(const Cursor& piece, StreamedChoice& choice, bool is_first) {
    const std::size_t place = choice.place_of(piece);
    StreamedCall& call = choice.calls[place];
    if (call.id.empty()) call.id = piece["id"].text();
    for (const json::Member member : piece->members()) {
      const std::string_view name = member.name();
      if (name != "index" && name != "id" && name != "function") {
        call.members.set(name, piece.with(member.value));
      }
    }
    const Cursor function = piece["function"];
    call.function.merge(function, "arguments");
    call.function.append_text("arguments", text_to_judge(function["arguments"]));
    // Gateways hand on the signatures of Gemini here, and those of others in `reasoning_details`.
    has_signed_reasoning |= piece["extra_content"].exists();
    if (!is_first || place != 0) return;
    if (function["name"]) tool = function["name"].text();
    arguments += text_to_judge(function["arguments"]);
  }

  ObjectBuilder envelope_;
  std::map<std::int64_t, StreamedChoice> choices_;
};

}  // namespace

// Defined in request.cpp.
extern const WireFormat::Modes openai_chat_modes;
extern const WireFormat::Http openai_chat_http;
extern const WireFormat::RequestWriting openai_chat_request;

extern constexpr WireFormat openai_chat_format{
    .modes = openai_chat_modes,
    .http = openai_chat_http,
    .request = openai_chat_request,
    .stream = {make_sse_reader, make_builder<ChatReplyBuilder>},
    .reply = {is_openai_chat, decode_openai_chat, read_chat_request},
    .errors = openai_chat_errors};

}  // namespace holdform::provider
