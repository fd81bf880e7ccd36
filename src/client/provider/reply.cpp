#include "provider/reply.hpp"

#include <algorithm>
#include <utility>

#include "provider/error_answer.hpp"
#include "provider/reply_fields.hpp"
#include "provider/wire_format.hpp"
#include "recover/unambiguous_text.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// One list serves every wire format, since gateways pass on the word of the provider behind them.
Mishap mishap_of(std::string_view word) {
  // A loop is the model's doing.
  const bool is_stop = parse_finish_reason(word) == Finish::aborted && word != "repetition";
  // Gemini's compatible address gives the cause after a colon.
  word = text::trimmed(word.substr(word.find(':') + 1));
  if (json::same_name(word, "pup_limited_disabled")) return Mishap::account_disabled;
  if (json::same_name(word, "missing_thought_signature")) return Mishap::faulty_request;
  for (const auto* bad : {"failed", "error", "schema_enforcement_failed", "malformed_function_call",
                          "unexpected_tool_call", "malformed_response", "too_many_tool_calls",
                          "malformed_model_output", "malformed_tool_use"}) {
    if (json::same_name(word, bad)) return Mishap::bad_generation;
  }
  for (const auto* paused : {"queued", "in_progress", "pause_turn", "compaction", "continuation"}) {
    if (json::same_name(word, paused)) return Mishap::resumable;
  }
  return is_stop ? Mishap::stopped : Mishap::none;
}

/// A closed object or string shows by itself that it is whole. A number cannot.
bool ends_in_number(std::string_view text) {
  text = text::trim_end(text);
  if (text.ends_with('.')) text.remove_suffix(1);
  return !text.empty() && text.back() >= '0' && text.back() <= '9';
}

/// Some gateways count the parts by another tokenizer than the whole.
void fit_parts(Usage& usage) {
  usage.cached_tokens = std::min(usage.cached_tokens, usage.input_tokens);
  usage.cache_write_tokens =
      std::min(usage.cache_write_tokens, usage.input_tokens - usage.cached_tokens);
  usage.reasoning_tokens = std::min(usage.reasoning_tokens, usage.output_tokens);
}

}  // namespace

void Answer::end_with(std::string_view word) {
  finish_reason = word;
  finish = refusal.empty() ? parse_finish_reason(word) : Finish::refusal;
  const bool is_plain = word.empty() || finish == Finish::stop || finish == Finish::refusal;
  mishap = is_plain ? Mishap::none : mishap_of(word);
}

const WireFormat* recognise(const Cursor& body) {
  for (const WireFormat* format : wire_formats()) {
    if (format->reply.matches(body)) return format;
  }
  // Any format decodes an error that is an answer.
  return has_marks_of_answer_in_error(body) ? wire_formats().front() : nullptr;
}

bool is_error(const Cursor& body) {
  if (!body["error"]["message"]) return false;
  return std::ranges::any_of(wire_formats(), [&](const WireFormat* format) {
    return format->errors.matches != nullptr && format->errors.matches(body);
  });
}

Cursor reported_error(const Cursor& body) {
  const Cursor outer = body->is_array() ? body.item(0) : body;
  const Cursor error = outer["error"].otherwise(outer["choices"].item(0)["error"]);
  if (!error->string().empty() || error->size() != 0) return error;
  return outer["type"].text() == "error" || outer["object"].text() == "error" ? outer : Cursor();
}

std::string_view error_message(const Cursor& error) {
  return error["message"].otherwise(error["error"]["message"]).otherwise(error).written();
}

std::string full_message(const Cursor& error) {
  std::string message(error_message(error));
  // OpenRouter keeps the words of the provider behind it here.
  if (const Cursor upstream = error["metadata"]["raw"]) (message += ": ") += upstream.written();
  return message;
}

Reply decode(const WireFormat& format, const Cursor& body) {
  Reply reply = format.reply.decode(body);
  fit_parts(reply.usage);
  reply.error = error_message(body["error"]);
  // AWS sends the members of an error bare, and SDKs keep them so.
  const bool may_be_bare = reply.answers.empty() && body["message"]->is_string();
  const Cursor error = reported_error(body).otherwise(may_be_bare ? body : Cursor());
  if (auto answer = answer_in_error(
          error, reply.answers.empty() ? std::string_view() : reply.answers[0].text)) {
    reply.answers = {std::move(*answer)};
  }
  for (Answer& answer : reply.answers) {
    // Gateways close a stream in good order even if the model behind them broke off.
    const bool lacks_reason =
        answer.finish == Finish::unknown && (answer.finish_reason.empty() || answer.is_from_error);
    if (lacks_reason && answer.tool_calls.empty() && ends_in_number(answer.text)) {
      answer.finish = Finish::aborted;
    }
  }
  return reply;
}

Answer decode_message(const Cursor& message) {
  Answer answer;
  answer.refusal = message["refusal"].text();
  add_content(message["content"], answer);
  for (const Cursor& call : message["tool_calls"].items()) {
    const Cursor function = call["function"].otherwise(call["custom"]).otherwise(call);
    const Cursor arguments =
        function["arguments"].otherwise(function["input"]).otherwise(function["args"]);
    add_call(call["id"], function["name"], arguments, answer);
  }
  if (const Cursor call = message["function_call"]; call && answer.tool_calls.empty()) {
    add_call({}, call["name"], call["arguments"], answer);
  }
  if (answer.text.empty() && answer.reasoning.empty()) answer.reasoning = reasoning_in(message);
  answer.end_with({});
  return answer;
}

Usage openai_usage(const Cursor& usage) {
  const Cursor of_input = usage["prompt_tokens_details"].otherwise(usage["input_tokens_details"]);
  const Cursor of_output =
      usage["completion_tokens_details"].otherwise(usage["output_tokens_details"]);
  const std::uint64_t input = tokens(usage["prompt_tokens"].otherwise(usage["input_tokens"]));
  const std::uint64_t output = tokens(usage["completion_tokens"].otherwise(usage["output_tokens"]));
  // xAI, and Gemini at its compatible address, count reasoning in the total alone.
  const std::uint64_t total = tokens(usage["total_tokens"]);
  const std::uint64_t unlisted = input > 0 && total > input + output ? total - input - output : 0;
  return {input, output + unlisted,
          std::max({tokens(of_input["cached_tokens"]), tokens(usage["prompt_cache_hit_tokens"]),
                    tokens(usage["cached_tokens"]), tokens(usage["num_cached_tokens"]),
                    tokens(usage["cache_read_input_tokens"])}),
          std::max(tokens(of_input["cache_write_tokens"]),
                   tokens(usage["cache_creation_input_tokens"])),
          std::max({tokens(of_output["reasoning_tokens"]), tokens(usage["reasoning_tokens"]),
                    unlisted})};
}

std::string_view reasoning_in(const Cursor& message) {
  return message["reasoning_content"]
      .otherwise(message["reasoning"])
      .otherwise(message["thinking"])
      .text();
}

void add_content(const Cursor& content, Answer& answer) {
  if (!content->is_array()) answer.text += text_to_judge(content);
  for (const Cursor& block : content.items()) {
    const std::string_view type = block["type"].text();
    if (block->is_string()) answer.text += block.text();
    if (type == "text" || type == "output_text") answer.text += block["text"].text();
    if (type == "thinking") answer.reasoning = block["thinking"].text();
    if (type == "refusal") answer.refusal += block["refusal"].text();
    if (type == "tool_use") add_call(block["id"], block["name"], block["input"], answer);
  }
}

std::string text_to_judge(const Cursor& content) {
  return content->is_container() ? recover::with_doubts_spelt_out(content.written())
                                 : std::string(content.written());
}

void add_call(const Cursor& id, const Cursor& name, const Cursor& arguments, Answer& answer) {
  answer.tool_calls.push_back(
      {std::string(id.text()), std::string(name.text()), text_to_judge(arguments)});
}

}  // namespace holdform::provider
