#include "provider/transcript.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "json/writer.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "text/ascii.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// Gemini 3 refuses a call without a signature, and has this one for calls that it did not make.
constexpr std::string_view stand_in_signature = "skip_thought_signature_validator";

constexpr std::size_t longest_name = 64;
constexpr std::size_t longest_chat_id = 40;
constexpr std::size_t mistral_id_size = 9;

/// The rules of a wire format, and those that come with the service or the model behind it.
struct RulesInForce : TranscriptRules {
  /// Mistral's API and chat templates want ids of nine letters and digits, and no turn of the
  /// user's straight after a result.
  bool is_mistral = false;
  bool takes_signatures = false;
  /// A model in this process is shown turns as plain text.
  bool takes_calls = true;
};

RulesInForce rules_for(const Target& target) {
  const Provider& provider = *target.provider;
  RulesInForce rules{provider.wire_format.request.transcript};
  // Any service may be reached through "openai/", so the address and the model's name tell too.
  const std::string marks = text::lowered(target.label());
  const auto is_at = [&](std::string_view host) {
    return target.url.find("://" + std::string(host) + "/") != std::string::npos;
  };
  rules.is_mistral = rules.api != Api::anthropic && rules.api != Api::gemini &&
                     (is_at("api.mistral.ai") ||
                      text::holds_one_of(marks, {"mistral", "mixtral", "ministral", "magistral",
                                                 "codestral", "devstral", "pixtral"}));
  const bool is_chat_service = rules.api == Api::chat && !provider.local;
  rules.takes_signatures =
      rules.api == Api::gemini || (is_chat_service && text::holds_one_of(marks, {"gemini"}));
  rules.takes_cache_marks |=
      is_chat_service &&
      (is_at("openrouter.ai") || text::holds_one_of(marks, {"openrouter/", "claude", "anthropic"}));
  rules.takes_calls = !provider.is_in_process();
  rules.takes_names &= rules.takes_calls && !rules.is_mistral;
  // Local servers parse the arguments of earlier calls to fill their chat template.
  rules.takes_any_arguments &= !provider.local;
  return rules;
}

bool may_be_in_name(char c) {
  return text::is_alnum(c) || c == '_' || c == '-';
}

bool is_plain_name(std::string_view name) {
  return name.size() <= longest_name && std::ranges::all_of(name, may_be_in_name);
}

bool is_json_object(std::string_view text) {
  json::Document document;
  return !document.read(text) && document.root().is_object();
}

/// Calls `visit` with each `cache_control` of a message, which may be const.
void for_each_cache_mark(auto& message, const auto& visit) {
  for (auto& part : message.parts) visit(part.cache_control);
  for (auto& call : message.calls) visit(call.cache_control);
  for (auto& result : message.results) visit(result.cache_control);
}

void put_before_text(std::vector<Part>& parts, const std::string& words) {
  const auto text = std::ranges::find(parts, Part::Kind::text, &Part::kind);
  if (text == parts.end()) {
    parts.insert(parts.begin(), {.data = words});
  } else {
    text->data.insert(0, words + " ");
    text->media_type.clear();
  }
}

/// Of an Original of Chat Completions, as an object.
std::string returned_fields_of(const Original& original, const Provider& provider) {
  std::string kept;
  json::Writer out(kept);
  write_returned_fields(out.begin_object(), json::Document::parse(original.blocks[0]).root(),
                        provider);
  out.end_object();
  return kept;
}

class MessageFitter {
 public:
  explicit MessageFitter(const Target& target)
      : provider_(*target.provider), rules_(rules_for(target)) {}

  void add(Message message) {
    if (message.original.api != rules_.api || !rules_.takes_calls) message.original = {};
    if (message.original.api == Api::chat)
      message.original.blocks = {returned_fields_of(message.original, provider_)};
    if (!rules_.takes_cache_marks) for_each_cache_mark(message, [](auto& mark) { mark.clear(); });
    fit_name(message);
    // An original's calls are sent as its own API wrote them.
    if (message.original.blocks.empty() || rules_.api == Api::chat) fit_calls(message.calls);
    fit_results(message);
    if (!rules_.takes_calls) write_calls_as_text(message);
    if (rules_.is_mistral && rules_.api == Api::chat && message.role == Role::user)
      part_from_results(message);
    if (!join_with_last(message)) fitted_.push_back(std::move(message));
  }

  std::vector<Message> finish() { return std::move(fitted_); }

 private:
  void fit_name(Message& message) const {
    // Many chat templates take only one system message, so theirs must be joined.
    const bool is_joined = message.role == Role::system && provider_.local;
    if (message.name.empty() || (rules_.takes_names && is_plain_name(message.name) && !is_joined)) {
      return;
    }
    put_before_text(message.parts, std::exchange(message.name, {}) + ":");
  }

  [[nodiscard]] bool takes_id(std::string_view id) const {
    if (rules_.is_mistral) {
      return id.size() == mistral_id_size && std::ranges::all_of(id, text::is_alnum);
    }
    // Kimi reads its own ids, such as "functions.search:0".
    return !id.empty() &&
           (rules_.api == Api::chat ? id.size() <= longest_chat_id : is_plain_name(id));
  }

  /// Made ids depend only on the calls before them, so a transcript that grows stays cached.
  void fit_id(std::string& id) {
    if (id.empty() && rules_.api == Api::gemini) return;
    while (!takes_id(id) || !ids_.insert(id).second) {
      const std::string number = std::to_string(++made_ids_);
      id = std::string("call00000").replace(mistral_id_size - number.size(), number.size(), number);
    }
  }

  void fit_calls(std::vector<EarlierCall>& calls) {
    for (EarlierCall& call : calls) {
      fit_id(call.id);
      call.name = as_tool_name(call.name);
      if (!rules_.takes_signatures) call.signature.clear();
      if (rules_.takes_any_arguments || is_json_object(call.arguments)) continue;
      call.arguments = text::is_blank_text(call.arguments)
                           ? "{}"
                           : R"({"arguments":)" + json::quoted(call.arguments) + "}";
    }
    // Of parallel calls, only the first has a signature.
    if (rules_.takes_signatures && !calls.empty() && calls[0].signature.empty()) {
      calls[0].signature = stand_in_signature;
    }
  }

  void fit_results(Message& message) const {
    std::vector<Part> moved;
    for (std::size_t index = 0; index < message.results.size(); ++index) {
      ToolResult& result = message.results[index];
      const EarlierCall& call = fitted_.back().calls.at(index);
      result.call_id = call.id;
      result.tool = call.name;
      if (!rules_.takes_files_in_results) move_files(result, moved);
      if (result.is_error && !rules_.takes_error_flag) put_before_text(result.parts, "Error:");
    }
    message.parts.insert(message.parts.begin(), std::make_move_iterator(moved.begin()),
                         std::make_move_iterator(moved.end()));
  }

  static void move_files(ToolResult& result, std::vector<Part>& moved) {
    for (Part& part : result.parts) {
      if (part.kind == Part::Kind::text) continue;
      const std::string label = "File " + std::to_string(moved.size() / 2 + 1);
      moved.push_back({.data = label + ", from " + result.tool + ":"});
      moved.push_back(std::exchange(part, {.data = label + " follows."}));
    }
  }

  static void write_calls_as_text(Message& message) {
    std::vector<Part> parts;
    for (const ToolResult& result : std::exchange(message.results, {})) {
      parts.push_back({.data = "The tool " + result.tool + " gave:\n" + text_of(result.parts)});
    }
    parts.insert(parts.end(), message.parts.begin(), message.parts.end());
    for (const EarlierCall& call : message.calls) {
      parts.push_back({.data = "I call the tool " + call.name + " with " + call.arguments});
    }
    message.parts = std::move(parts);
  }

  void part_from_results(Message& message) {
    if (is_blank(message.parts)) return;
    if (!message.results.empty())
      fitted_.push_back({.results = std::exchange(message.results, {})});
    if (!fitted_.empty() && !fitted_.back().results.empty()) {
      fitted_.push_back(text_message(Role::assistant, "OK"));
    }
  }

  /// Gemini wants a turn with calls to follow one of the user's.
  bool join_with_last(Message& message) {
    if (message.calls.empty() || fitted_.empty()) return false;
    Message& last = fitted_.back();
    if (last.role != Role::assistant || last.name != message.name ||
        !last.original.blocks.empty() || !message.original.blocks.empty()) {
      return false;
    }
    last.parts.insert(last.parts.end(), message.parts.begin(), message.parts.end());
    last.calls = std::move(message.calls);
    return true;
  }

  const Provider& provider_;
  RulesInForce rules_;
  std::vector<Message> fitted_;
  std::set<std::string> ids_;
  std::size_t made_ids_ = 0;
};

void check_files(const Target& target, std::span<const Part> parts) {
  const WireFormat::RequestWriting& writer = target.provider->wire_format.request;
  for (const Part& part : parts) {
    if (part.kind == Part::Kind::text) continue;
    if (target.provider->is_in_process()) {
      throw ConfigError(target.label() + " takes only text, and no images or PDFs");
    }
    if (writer.check_file != nullptr) writer.check_file(target, part);
    if (writer.takes_only_image_bytes && (part.kind == Part::Kind::pdf || !part.url.empty())) {
      throw ConfigError(target.label() + " takes no PDFs, and no images by URL");
    }
    if (part.kind == Part::Kind::pdf && !part.url.empty() && !writer.fetches_pdfs) {
      throw ConfigError(target.label() + " cannot fetch a PDF from a URL; send the file itself");
    }
  }
}

}  // namespace

void check_messages(const Target& target, std::span<const Message> messages) {
  const auto last = std::find_if(messages.rbegin(), messages.rend(), [](const Message& message) {
    return message.role != Role::system;
  });
  if (last == messages.rend() || last->role != Role::user) {
    throw ConfigError("the last message must be the user's, or the result of a tool");
  }
  if (last->results.empty() && is_blank(last->parts)) throw ConfigError("the prompt is empty");
  for (const Message& message : messages) {
    if (message.role != Role::user && !is_only_text(message)) {
      throw ConfigError("only the user's messages can hold images and PDFs");
    }
    check_files(target, message.parts);
    for (const ToolResult& result : message.results) check_files(target, result.parts);
    const Original& original = message.original;
    if (!original.essential.empty() &&
        original.api != target.provider->wire_format.request.transcript.api) {
      throw ConfigError(
          target.label() + " cannot be sent " + json::quoted(original.essential) +
          ", which only the API that wrote it can read; leave it out of the messages");
    }
  }
}

std::vector<Message> fit_messages(const Target& target, std::span<const Message> messages) {
  MessageFitter fitter(target);
  for (const Message& message : messages) fitter.add(message);
  std::vector<Message> fitted = fitter.finish();
  if (!target.provider->is_in_process()) return fitted;
  for (Message& message : fitted) message.calls.clear();
  return fitted;
}

std::vector<std::string> what_is_left_out(const Target& target, std::span<const Message> messages) {
  const RulesInForce rules = rules_for(target);
  std::set<std::string> sentences;
  for (const Message& message : messages) {
    for (const std::string& field : message.unread_fields) {
      sentences.insert("the field " + json::quoted(field) + " of a message is not sent");
    }
    for_each_cache_mark(message, [&](const std::string& mark) {
      if (mark.empty() || rules.takes_cache_marks) return;
      sentences.insert("cache_control is not sent, since this API takes no such marks");
    });
    const Original& original = message.original;
    if (original.api != Api::none &&
        (original.api != rules.api || !rules.takes_calls ||
         (original.api == Api::chat && returned_fields_of(original, *target.provider) == "{}"))) {
      sentences.insert("the reasoning in the messages is not sent, since this API cannot read it");
    }
    if (!message.calls.empty() && rules.takes_calls && target.provider->local) {
      sentences.insert(
          "the model sees earlier tool calls only if its chat template was written for tools");
    }
  }
  return {sentences.begin(), sentences.end()};
}

bool blames_reasoning(std::string_view error, const Target& target,
                      std::span<const Message> messages) {
  const Api api = target.provider->wire_format.request.transcript.api;
  const auto has_reasoning = [&](const Message& message) {
    return message.original.api == api ||
           std::ranges::any_of(message.calls, [](auto& call) { return !call.signature.empty(); });
  };
  // The ids of OpenAI's reasoning items begin with "rs_".
  return text::holds_one_of(text::lowered(error),
                            {"signature", "encrypted", "'rs_", "cannot be modified"}) &&
         std::ranges::any_of(messages, has_reasoning);
}

std::vector<Message> without_reasoning(std::span<const Message> messages) {
  const auto is_reasoning = [](const std::string& block) {
    const auto document = json::Document::parse(block);
    const json::Value type = document.root().find("type").value_or(json::Value());
    return text::is_one_of(type.string(), {"thinking", "redacted_thinking", "reasoning"});
  };
  std::vector<Message> plain(messages.begin(), messages.end());
  for (Message& message : plain) {
    if (message.original.essential.empty()) message.original = {};
    std::erase_if(message.original.blocks, is_reasoning);
    for (EarlierCall& call : message.calls) call.signature.clear();
  }
  return plain;
}

std::vector<std::string> tools_called_in(std::span<const Message> messages) {
  std::set<std::string> names;
  for (const Message& message : messages) {
    for (const EarlierCall& call : message.calls)
      names.insert({call.name, as_tool_name(call.name)});
  }
  return {names.begin(), names.end()};
}

}  // namespace holdform::provider
