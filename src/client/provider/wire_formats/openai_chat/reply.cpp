// OpenAI's Chat Completions API, which most other services and local servers speak too.
//
// A reply has choices, each with one message. A stream sends pieces of those messages: strings are
// appended, and the pieces of a tool call are matched by index. The services differ in small ways,
// so reading is lenient, and the errors here include those of Azure, llama.cpp, vLLM and Ollama.
#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <vector>

#include "diagnose/forced_json.hpp"
#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/chat_shared.hpp"
#include "provider/wire_formats/openai_shared.hpp"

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

Reply decode_openai_chat(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  reply.usage = openai_usage(body["usage"].otherwise(body["x_groq"]["usage"]));
  for (const Cursor& choice : body["choices"].items()) {
    Answer& answer = reply.answers.emplace_back(decode_message(choice["message"]));
    if (!choice["message"]) answer.text = choice["text"].text();
    answer.end_with(choice["finish_reason"].text());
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

struct StreamedChoice {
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
      if (const Cursor reason = piece["finish_reason"]) choice.finish_reason = reason.text();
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

// ---- Errors ----

bool is_openai_error(const Cursor& body) {
  const Cursor error = body["error"];
  return error["type"].exists() && error["param"].exists() && error["code"].exists();
}

constexpr ErrorSign chat_codes[] = {
    {FailureKind::bad_key, "invalid_api_key"},
    {FailureKind::spent_quota,
     "insufficient_quota|credit_balance_exhausted|organization_spend_limit_exceeded|"
     "project_spend_limit_exceeded|organization_usage_limit_exceeded|billing_hard_limit_reached|"
     "billing_not_active"},
    {FailureKind::unknown_model, "model_not_found|model_decommissioned|DeploymentNotFound"},
    {FailureKind::input_too_long,
     "context_length_exceeded|exceed_context_size_error|string_above_max_length"},
    {FailureKind::schema_rejected, "invalid_json_schema|invalid_function_parameters"},
    {FailureKind::other, "content_filter|content_policy_violation|invalid_prompt"},
};

constexpr ImpliedStatus chat_statuses[] = {
    {429, "rate_limit_exceeded|slow_down|too_many_requests"},
    {400, "invalid_request_error|BadRequestError"},
};

constexpr ErrorSign chat_limit_phrases[] = {{FailureKind::input_too_long, "request too large"}};

/// llama.cpp and Ollama answer 500 to these mistakes of the client.
constexpr ErrorSign chat_server_phrases[] = {
    {FailureKind::mode_rejected,
     "--jinja|does not support tools|invalid tool_choice|response_format type must"},
    {FailureKind::schema_rejected,
     "parse grammar|schema conversion failed|unrecognized schema|invalid json schema|"
     "error resolving ref|pattern must start with"},
    {FailureKind::input_too_long, "exceeds the available context|exceeds the context length"},
    {FailureKind::other, "input is not supported|unsupported content|roles must alternate"},
};

constexpr RequestPhrases chat_phrases{
    .bad_key = "incorrect api key",
    .token_cap = "max_tokens|max_completion_tokens",
    .input_too_long = "maximum model length",
    .schema_not_converted = "json schema contains|schema conversion failed",
    .mode = "tool_choice|response_format|json_object|function tools|--jinja|guided_json",
    .schema = "pattern must start with"};

/// The number that ends just before `unit`.
std::optional<std::uint64_t> count_of(std::string_view words, std::string_view unit) {
  const std::size_t end = words.find(unit);
  if (end == std::string_view::npos) return std::nullopt;
  const std::size_t begin = words.substr(0, end).find_last_not_of("0123456789") + 1;
  std::uint64_t count = 0;
  const auto parsed = std::from_chars(words.data() + begin, words.data() + end, count);
  return parsed.ec == std::errc() ? std::optional(count) : std::nullopt;
}

/// OpenAI and vLLM report an overflow also when the input fits, and only the cap does not.
bool chat_input_fits(std::string_view words) {
  const std::size_t at = words.find("maximum context length is");
  if (at == std::string_view::npos) return false;
  const std::uint64_t limit = count_of(words.substr(at), " tokens").value_or(0);
  const auto input = count_of(words, " in the messages");
  return input && *input < limit && count_of(words, " in the completion");
}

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
    .errors = {.matches = is_openai_error,
               .codes = chat_codes,
               .implied_statuses = chat_statuses,
               .limit_phrases = chat_limit_phrases,
               .server_phrases = chat_server_phrases,
               .request_phrases = chat_phrases,
               .input_fits = chat_input_fits,
               .forcing_field = "tool_choice"}};

}  // namespace holdform::provider
