// Reads messages as users have them: those of Chat Completions, the items of the Responses API,
// Anthropic's blocks, and the contents of Gemini and Converse. No mark of one form means something
// else in another, so a list may mix them.
//
// The forms differ most in where a tool's result stands. Here every message with calls is followed
// by one with a place for each result, and a result fills its place whenever it comes.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "provider/message.hpp"
#include "provider/part_reader.hpp"
#include "provider/providers.hpp"
#include "provider/request_fields.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

using json::Cursor;

std::string camel_case(std::string_view name) {
  std::string camel;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool joins = name[at] == '_' && at + 1 < name.size() && name[at + 1] >= 'a';
    camel += joins ? char(name[++at] - 'a' + 'A') : name[at];
  }
  return camel;
}

/// Without what an SDK adds to a block, which its API refuses: nulls, and the value that it parsed.
/// Google's also respells the keys, down to the `depth` at which the user's data begins.
void write_block(json::Writer& out, json::Value block, Api api, int depth) {
  if (depth == 0 || !block.is_object()) {
    out.value(block);
    return;
  }
  out.begin_object();
  for (const json::Member field : block.members()) {
    if (field.value.is_null() || field.name().starts_with("parsed")) continue;
    out.key(api == Api::gemini ? camel_case(field.name()) : field.name());
    if (api != Api::responses || !field.value.is_array() || depth == 1) {
      write_block(out, field.value, api, depth - 1);
      continue;
    }
    out.begin_array();
    for (const json::Value part : field.value.items()) write_block(out, part, api, 1);
    out.end_array();
  }
  out.end_object();
}

std::string block_json(const Cursor& block, Api api) {
  std::string text;
  json::Writer out(text);
  write_block(out, block.value(), api, api == Api::gemini || api == Api::responses ? 2 : 1);
  return text;
}

/// The fields of a chat message that hold reasoning, as an object; or "".
std::string reasoning_fields_of(const Cursor& message) {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  for (const json::Member field : message->members()) {
    if (is_reasoning_field(field.name()) && !field.value.is_null()) {
      out.key(field.name()).value(field.value);
    }
  }
  out.end_object();
  return text == "{}" ? "" : text;
}

/// The input of a custom tool is free text, which only OpenAI has a place for.
std::string as_arguments(const Cursor& free_text) {
  return R"({"input":)" + json::quoted(free_text.text()) + "}";
}

std::string arguments_in(const Cursor& input) {
  if (!input) return "{}";
  return input->is_string() ? std::string(input.text()) : json::to_string(input.value());
}

/// A tool that the provider runs leaves items or blocks that need no result from the user.
bool is_built_in_item(std::string_view type) {
  return text::is_one_of(type,
                         {"web_search_call", "file_search_call", "code_interpreter_call",
                          "image_generation_call", "mcp_call", "mcp_list_tools", "compaction"});
}

bool is_built_in_block(std::string_view type) {
  return type.ends_with("_tool_use") || type.ends_with("_tool_result") || type == "compaction";
}

class MessageReader {
 public:
  void read(const Cursor& written) {
    ++place_.number;
    const std::string_view role = written["role"].text();
    const auto is = [&](std::string_view name) { return json::same_name(role, name); };
    if (is("assistant") || is("model")) {
      read_assistants(written);
    } else if (is("system") || is("developer")) {
      read_others(written, Role::system);
    } else if (is("user") || (written["parts"] && (role.empty() || is("tool") || is("function")))) {
      read_others(written, Role::user);
    } else if (is("tool") || is("function")) {
      read_chat_result(written);
    } else if (role.empty() && written["type"]) {
      read_item(written);
    } else {
      place_.refuse("the role must be system, developer, user, assistant or tool");
    }
  }

  std::vector<Message> finish() {
    end_assistants();
    for (const OpenCall& call : calls_) {
      if (call.is_answered) continue;
      const ToolResult& result = result_for(call);
      MessagePlace{call.number}.refuse(
          "the call of " + json::quoted(result.tool) +
          (result.call_id.empty() ? "" : " with the id " + json::quoted(result.call_id)) +
          " has no result; add one, or leave the call out");
    }
    if (!messages_.empty()) messages_[0].unread_fields = std::move(place_.unread_fields);
    return std::move(messages_);
  }

 private:
  struct OpenCall {
    /// Of the written message that holds the call.
    std::size_t number = 0;
    /// Where its result goes.
    std::size_t message = 0;
    std::size_t index = 0;
    bool is_answered = false;
  };

  // ---- The assistant's side ----

  /// The Responses API spreads one turn over several items.
  void read_item(const Cursor& item) {
    const std::string_view type = item["type"].text();
    if (type == "function_call_output" || type == "custom_tool_call_output") {
      place_.note_other_fields(item, {"call_id", "output", "name"});
      return add_result(result_in(item["output"], item["call_id"], {}));
    }
    if (!said_) said_ = Message{Role::assistant};
    items_.push_back(item);
    ends_in_item_ = true;
    if (type == "function_call") {
      place_.note_other_fields(item, {"call_id", "name", "arguments"});
      add_call(item["call_id"], item["name"], arguments_in(item["arguments"]));
    } else if (type == "custom_tool_call") {
      add_call(item["call_id"], item["name"], as_arguments(item["input"]));
      has_custom_call_ = true;
    } else if (type == "reasoning" || is_built_in_item(type)) {
      keep_original(Api::responses, type == "reasoning" ? "" : type);
    } else {
      place_.refuse("it has no role, and an item of the type " + json::quoted(type) +
                    " cannot be sent");
    }
  }

  void read_assistants(const Cursor& written) {
    if (!ends_in_item_) end_assistants();
    if (!said_) said_ = Message{Role::assistant};
    items_.push_back(written);
    const std::string reasoning = reasoning_fields_of(written);
    const std::size_t unread = place_.unread_fields.size();
    place_.note_other_fields(written, {"role", "content", "parts", "name", "cache_control",
                                       "refusal", "tool_calls", "function_call", "phase"});
    auto& fields = place_.unread_fields;
    fields.erase(
        std::remove_if(fields.begin() + std::ptrdiff_t(unread), fields.end(), is_reasoning_field),
        fields.end());

    // Responses takes `phase` only in an item as it wrote it.
    if (written["phase"]) keep_original(Api::responses);
    const bool may_lack_content = written["tool_calls"]->size() > 0 || written["function_call"] ||
                                  written["refusal"] || !reasoning.empty();
    for (const Cursor& block : blocks_of(written, may_lack_content)) read_assistants_block(block);
    if (written["refusal"])
      said_->parts.push_back({.data = std::string(written["refusal"].text())});
    for (const Cursor& call : written["tool_calls"].items()) read_chat_call(call);
    if (const Cursor call = written["function_call"]) {
      add_call({}, call["name"], arguments_in(call["arguments"]));
    }
    if (!reasoning.empty() && said_->original.api == Api::none) {
      said_->original = {Api::chat, {reasoning}};
    }
    said_->name = written["name"].text();
    mark_end(*said_, place_.cache_mark_of(written));
  }

  void read_chat_call(const Cursor& call) {
    place_.note_other_fields(call, {"function", "custom", "extra_content", "cache_control"});
    const Cursor tool = call["function"].otherwise(call["custom"]);
    EarlierCall& added =
        add_call(call["id"], tool["name"],
                 call["custom"] ? as_arguments(tool["input"]) : arguments_in(tool["arguments"]));
    added.signature = call["extra_content"]["google"]["thought_signature"].text();
    added.cache_control = place_.cache_mark_of(call);
  }

  void read_assistants_block(const Cursor& block) {
    const std::string_view type = block["type"].text();
    if (type == "tool_use") {
      place_.note_other_fields(block, {"name", "input", "cache_control"});
      add_call(block["id"], block["name"], arguments_in(block["input"])).cache_control =
          place_.cache_mark_of(block);
    } else if (const Cursor call = block["functionCall"]) {
      add_call(call["id"], call["name"], arguments_in(call["args"])).signature =
          block["thoughtSignature"].text();
    } else if (const Cursor use = block["toolUse"]) {
      add_call(use["toolUseId"], use["name"], arguments_in(use["input"]));
    } else if (type == "thinking" || type == "redacted_thinking") {
      // Other services write such blocks without the signature that Anthropic demands.
      if (block["signature"] || block["data"]) return keep_original(Api::anthropic);
      place_.unread_fields.emplace_back(type);
    } else if (is_built_in_block(type)) {
      keep_original(Api::anthropic, type);
    } else if (block["reasoningContent"]) {
      keep_original(Api::converse);
    } else if (block["executableCode"] || block["codeExecutionResult"]) {
      keep_original(Api::gemini, "executableCode");
    } else {
      const bool is_thought = block["thought"]->is_true();
      const bool is_signed = bool(block["thoughtSignature"]);
      if (is_thought || is_signed) keep_original(Api::gemini);
      const bool is_only_signature = is_signed && !block["text"] && !block["inlineData"];
      if (!is_thought && !is_only_signature) add_part(*said_, block);
    }
  }

  EarlierCall& add_call(const Cursor& id, const Cursor& tool, std::string arguments) {
    if (!tool) place_.refuse("a tool call needs the name of its tool");
    // The message with the calls will be the next one, and that of their results follows it.
    calls_.push_back({place_.number, messages_.size() + 1, said_->calls.size()});
    if (id) by_id_[std::string(id.text())].push_back(calls_.size() - 1);
    by_tool_[std::string(tool.text())].push_back(calls_.size() - 1);
    said_->calls.push_back(
        {std::string(id.text()), std::string(tool.text()), std::move(arguments)});
    return said_->calls.back();
  }

  void keep_original(Api api, std::string_view essential = "") {
    Original& original = said_->original;
    if (original.api != api) original = {api};
    if (original.essential.empty()) original.essential = essential;
  }

  void copy_original(Original& original) {
    if (original.api == Api::none || original.api == Api::chat) return;
    if (has_custom_call_ && original.essential.empty()) {
      // Reasoning is refused without the very item that followed it.
      place_.unread_fields.emplace_back("reasoning");
      original = {};
      return;
    }
    while (!items_.empty() && items_.back()["type"].text() == "reasoning") items_.pop_back();
    for (const Cursor& item : items_) {
      for (const Cursor& block :
           original.api == Api::responses ? std::vector{item} : blocks_of(item, true)) {
        // Anthropic sends empty text blocks, and refuses them.
        if (block["type"].text() == "text" && !block["text"]) continue;
        original.blocks.push_back(block_json(block, original.api));
      }
    }
  }

  void end_assistants() {
    if (!said_) return;
    copy_original(said_->original);
    Message results;
    for (const EarlierCall& call : said_->calls) results.results.push_back({call.id, call.name});
    messages_.push_back(*std::exchange(said_, std::nullopt));
    if (!results.results.empty()) messages_.push_back(std::move(results));
    items_.clear();
    ends_in_item_ = has_custom_call_ = false;
  }

  // ---- The user's side ----

  void read_others(const Cursor& written, Role role) {
    end_assistants();
    place_.note_other_fields(written, {"role", "content", "parts", "name", "cache_control"});
    if (written["tool_calls"]->size() > 0) place_.refuse("only the assistant can call tools");
    Message message{.role = role, .name = std::string(written["name"].text())};
    for (const Cursor& block : blocks_of(written, false)) {
      if (!read_result_block(block)) add_part(message, block);
    }
    mark_end(message, place_.cache_mark_of(written));
    const bool follows_results = role == Role::user && !messages_.empty() &&
                                 !messages_.back().results.empty() &&
                                 messages_.back().parts.empty();
    if (!follows_results) return messages_.push_back(std::move(message));
    messages_.back().parts = std::move(message.parts);
    messages_.back().name = std::move(message.name);
  }

  void read_chat_result(const Cursor& written) {
    place_.note_other_fields(written, {"role", "content", "tool_call_id", "name", "tool_name",
                                       "cache_control", "is_error"});
    ToolResult result = result_in(written["content"], written["tool_call_id"],
                                  written["name"].otherwise(written["tool_name"]));
    if (result.call_id.empty() && result.tool.empty()) {
      place_.refuse("the role of a tool needs a tool_call_id, or the tool's name");
    }
    result.is_error = written["is_error"]->is_true() || written["status"].text() == "error";
    if (written["cache_control"]) result.cache_control = place_.cache_mark_of(written);
    add_result(std::move(result));
  }

  bool read_result_block(const Cursor& block) {
    ToolResult result;
    if (block["type"].text() == "tool_result") {
      place_.note_other_fields(block, {"tool_use_id", "content", "is_error", "cache_control"});
      result = result_in(block["content"], block["tool_use_id"], {});
      result.is_error = block["is_error"]->is_true();
      if (block["cache_control"]) result.cache_control = place_.cache_mark_of(block);
    } else if (const Cursor given = block["functionResponse"]) {
      place_.note_other_fields(given, {"name", "response", "parts"});
      result = result_in(given["parts"], given["id"], given["name"]);
      const Cursor response = given["response"];
      if (response) result.parts.insert(result.parts.begin(), json_part(response.value()));
      result.is_error = response->size() == 1 && response["error"];
    } else if (const Cursor converse = block["toolResult"]) {
      result = result_in(converse["content"], converse["toolUseId"], {});
      result.is_error = converse["status"].text() == "error";
    } else {
      return false;
    }
    add_result(std::move(result));
    return true;
  }

  ToolResult result_in(const Cursor& content, const Cursor& id, const Cursor& tool) {
    ToolResult result{std::string(id.text()), std::string(tool.text())};
    if (content && !content->is_array()) {
      result.parts.push_back(content->is_string() ? Part{.data = std::string(content.text())}
                                                  : json_part(content.value()));
    }
    for (const Cursor& block : content.items()) {
      // Anthropic takes the mark only on the result as a whole.
      Part& part = result.parts.emplace_back(part_in(block));
      if (!part.cache_control.empty()) result.cache_control = std::exchange(part.cache_control, {});
    }
    return result;
  }

  /// It answers the first call of its id that is still open. Gemini, Ollama and the older form of
  /// Chat Completions may give no ids, and the tool's name then serves.
  void add_result(ToolResult result) {
    end_assistants();
    const bool has_id = !result.call_id.empty();
    OpenCall* call = has_id ? first_open(by_id_[result.call_id]) : nullptr;
    if (call == nullptr && !result.tool.empty()) {
      call = first_open(by_tool_[result.tool]);
      if (call != nullptr && has_id && !result_for(*call).call_id.empty()) call = nullptr;
    }
    if (call == nullptr) {
      place_.refuse("no earlier call awaits the result for " +
                    json::quoted(has_id ? result.call_id : result.tool));
    }
    call->is_answered = true;
    last_result_ = call;
    ToolResult& place = result_for(*call);
    result.call_id = std::move(place.call_id);
    result.tool = std::move(place.tool);
    place = std::move(result);
  }

  OpenCall* first_open(std::deque<std::size_t>& calls) {
    while (!calls.empty() && calls_[calls.front()].is_answered) calls.pop_front();
    return calls.empty() ? nullptr : &calls_[calls.front()];
  }

  ToolResult& result_for(const OpenCall& call) {
    return messages_[call.message].results[call.index];
  }

  // ---- Either side ----

  [[nodiscard]] std::vector<Cursor> blocks_of(const Cursor& written, bool may_lack_content) const {
    const Cursor content = written["parts"].otherwise(written["content"]);
    if (content->is_string()) return {content};
    if (!content->is_array() && (content || !may_lack_content)) {
      place_.refuse("the content must be a string or a list of parts");
    }
    return content.items();
  }

  Part part_in(const Cursor& block) {
    std::optional<Part> part = read_part(block, place_);
    if (part) return *std::move(part);
    place_.refuse(
        (block["type"] ? json::quoted(block["type"].text()) + " cannot be sent here: " : "") +
        "a part's type must be text, an image, a PDF, the assistant's call of a tool, or "
        "the user's result for one");
  }

  void add_part(Message& message, const Cursor& block) {
    const Cursor point = block["cachePoint"];
    if (!point) return message.parts.push_back(part_in(block));
    const std::string ttl = point["ttl"] ? R"(,"ttl":)" + json::quoted(point["ttl"].text()) : "";
    mark_end(message, R"({"type":"ephemeral")" + ttl + "}");
  }

  /// A mark on a message as a whole, or after a block, is one on the last thing before it.
  void mark_end(Message& message, std::string cache_control) {
    if (cache_control.empty()) return;
    if (!message.calls.empty()) {
      message.calls.back().cache_control = std::move(cache_control);
    } else if (!message.parts.empty()) {
      message.parts.back().cache_control = std::move(cache_control);
    } else if (last_result_ != nullptr) {
      result_for(*last_result_).cache_control = std::move(cache_control);
    }
  }

  MessagePlace place_;
  std::vector<Message> messages_;

  /// The assistant's message, while further items may belong to it, and what it was read from.
  std::optional<Message> said_;
  std::vector<Cursor> items_;
  bool ends_in_item_ = false;
  bool has_custom_call_ = false;

  std::deque<OpenCall> calls_;
  /// Places in `calls_`.
  std::map<std::string, std::deque<std::size_t>> by_id_, by_tool_;
  const OpenCall* last_result_ = nullptr;
};

}  // namespace

std::vector<Message> parse_messages(json::Value messages) {
  if (!messages.is_array()) throw ConfigError("the messages must be a list");
  MessageReader reader;
  // A cursor needs a source, though only to quote it, which nothing here does.
  for (const Cursor& written : Cursor(messages, "[]").items()) reader.read(written);
  return reader.finish();
}

}  // namespace holdform::provider
