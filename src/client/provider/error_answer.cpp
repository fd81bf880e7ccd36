#include "provider/error_answer.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "provider/error_classification.hpp"
#include "provider/reply_fields.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

bool is_failed_generation(const Cursor& error) {
  return error["failed_generation"]->is_string() ||
         text::is_one_of(error["code"].text(),
                         {"tool_use_failed", "json_validate_failed", "output_parse_failed"});
}

/// Removes `start`, and any white space after it.
bool skip_over(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text = text::trimmed(text.substr(start.size()));
  return true;
}

/// A call is {"name", "arguments"}, and several stand in a list.
std::vector<ToolCall> calls_in_json(const Cursor& root) {
  Answer answer;
  for (const Cursor& call : root->is_array() ? root.items() : std::vector{root}) {
    const Cursor arguments = call["arguments"].otherwise(call["parameters"]);
    if (!call["name"]->is_string() || !arguments) return {};
    add_call(call["id"], call["name"], arguments, answer);
  }
  return std::move(answer.tool_calls);
}

/// Groq puts the same frame around arguments that are no JSON. Its closing brace must not pass for
/// the end of arguments that were cut off.
std::optional<ToolCall> call_with_broken_arguments(std::string_view text) {
  for (const auto* piece : {"{", R"("name")", ":", "\""}) {
    if (!skip_over(text, piece)) return std::nullopt;
  }
  const std::string_view name = text.substr(0, text.find('"'));
  text.remove_prefix(name.size());
  for (const auto* piece : {"\"", ",", R"("arguments")", ":"}) {
    if (!skip_over(text, piece)) return std::nullopt;
  }
  if (text.ends_with('}')) text.remove_suffix(1);
  return ToolCall{{}, std::string(name), std::string(text)};
}

/// Llama writes <function=NAME>{...}</function>, and Groq refuses it most often for a lost ">".
std::vector<ToolCall> calls_in_tags(std::string_view text) {
  std::vector<ToolCall> calls;
  while (skip_over(text, "<function=")) {
    const std::string_view name = text.substr(0, text.find_first_of(">{[(=, \n"));
    text.remove_prefix(std::min(text.find_first_not_of(">=, \n", name.size()), text.size()));
    std::string_view arguments = text.substr(0, text.find("</function>"));
    text.remove_prefix(arguments.size());
    skip_over(text, "</function>");
    if (arguments.ends_with("}>")) arguments.remove_suffix(1);
    calls.push_back({{}, std::string(name), std::string(arguments)});
  }
  return text.empty() ? calls : std::vector<ToolCall>();
}

/// None if `generated` is not made of calls alone.
std::vector<ToolCall> calls_in(std::string_view generated) {
  json::Document document;
  if (!document.read(generated)) return calls_in_json({document.root(), generated});
  if (auto call = call_with_broken_arguments(generated)) return {std::move(*call)};
  return calls_in_tags(generated);
}

Answer failed_generation_in(const Cursor& error, std::string_view streamed) {
  const std::string_view code = error["code"].text();
  const std::string_view generated = text::trimmed(error["failed_generation"].text());
  Answer answer{.finish_reason = std::string(code), .is_from_error = true};
  // These words of Groq's own stand in place of an answer that was cut off.
  constexpr std::string_view cap_reached = "max completion tokens reached";
  if (generated.starts_with(cap_reached)) {
    answer.finish = Finish::length;
    answer.text = streamed;
    return answer;
  }
  if (code == "tool_use_failed") answer.tool_calls = calls_in(generated);
  if (answer.tool_calls.empty()) answer.text = generated.empty() ? streamed : generated;
  // Without its closing tag, the last of several calls may be where the cap struck, with more to
  // come.
  const bool lacks_last_tag = answer.tool_calls.size() > 1 && generated.starts_with('<') &&
                              !generated.ends_with("</function>");
  if (lacks_last_tag || text::holds(text::lowered(error["message"].text()), cap_reached)) {
    answer.finish = Finish::length;
  }
  // The text is then often the model's reasoning, where a value may be only a draft.
  if (code == "output_parse_failed") answer.mishap = Mishap::bad_generation;
  return answer;
}

}  // namespace

std::optional<Answer> answer_in_error(const Cursor& error, std::string_view streamed) {
  if (!error) return std::nullopt;
  if (is_failed_generation(error)) return failed_generation_in(error, streamed);
  Answer answer{.refusal = full_message(error), .is_from_error = true};
  if (!is_from_filter(report_of(0, error, answer.refusal))) return std::nullopt;
  answer.end_with("content_filter");
  return answer;
}

bool has_marks_of_answer_in_error(const Cursor& body) {
  if (body["failed_generation"]->is_string() && body["code"]) return true;
  // A record that has an error beside other fields is no body of a provider's.
  const Cursor error = body["error"];
  if (!error["message"] || !(error["code"] || error["type"])) return false;
  return (body->size() == 1 || body["type"].text() == "error") && answer_in_error(error);
}

}  // namespace holdform::provider
