// Replies in each API's form, and a loop that plays them to an exchange on a made-up clock.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "exchange/exchange.hpp"
#include "json/writer.hpp"
#include "support/wire_formats.hpp"

namespace holdform::exchange::stand_in {

using provider::anthropic_format;
using provider::gemini_format;
using provider::Mode;
using provider::openai_chat_format;
using provider::openai_responses_format;
using provider::WireFormat;

inline constexpr const char* good = R"({"age":30})";
inline constexpr const char* bad = R"({"age":200})";

inline Schema person() {
  return Schema::parse(R"({"type":"object","required":["age"],"properties":{
    "age":{"type":"integer","maximum":150},"nick":{"type":"string"}},
    "x-rules":[{"rule":"self.age != 13","message":"unlucky"}]})");
}

inline std::string keys(const std::string& name) {
  return name.ends_with("_API_KEY") && !name.starts_with("LLAMA") ? "sk-secret-" + name : "";
}

struct Said {
  std::string text;
  /// Each is a tool's name and its input.
  std::vector<std::pair<std::string, std::string>> calls;
  Finish finish = Finish::stop;
};

struct Served {
  std::string body;
  /// 0 is a connection fault.
  int status = 200;
  std::vector<provider::Header> headers;
  bool drops = false;
};

/// Every "$NAME" in `form` is replaced.
inline std::string filled(std::string form, const std::string& name, const std::string& value) {
  for (auto at = form.find(name); at != std::string::npos;
       at = form.find(name, at + value.size())) {
    form.replace(at, name.size(), value);
  }
  return form;
}

inline Served answer(const Said& said, const WireFormat& format = openai_chat_format) {
  static constexpr struct {
    const WireFormat* format;
    const char *reply, *call, *stop, *length, *refusal;
  } forms[] = {
      {&openai_chat_format,
       R"({"choices":[{"finish_reason":"$END","message":{"content":$TEXT,"tool_calls":[$CALLS]}}],"usage":{"prompt_tokens":10,"completion_tokens":5}})",
       R"({"id":"$ID","function":{"name":"$NAME","arguments":$QUOTED}})", "stop", "length",
       "content_filter"},
      {&openai_responses_format,
       R"({"status":"$END","output":[{"type":"message","content":$TEXT}$MORE],"usage":{"input_tokens":10,"output_tokens":5}})",
       R"({"type":"function_call","call_id":"$ID","name":"$NAME","arguments":$QUOTED})",
       "completed", "incomplete", "content_filter"},
      {&anthropic_format,
       R"({"stop_reason":"$END","content":[{"type":"thinking","signature":"sig"},{"type":"text","text":$TEXT}$MORE],"usage":{"input_tokens":10,"output_tokens":5}})",
       R"({"type":"tool_use","id":"$ID","name":"$NAME","input":$INPUT})", "end_turn", "max_tokens",
       "refusal"},
      {&gemini_format,
       R"({"candidates":[{"finishReason":"$END","content":{"parts":[{"text":$TEXT}$MORE]}}],"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":5}})",
       R"({"functionCall":{"id":"$ID","name":"$NAME","args":$INPUT}})", "STOP", "MAX_TOKENS",
       "SAFETY"}};
  const auto* const found = std::find_if(std::begin(forms), std::end(forms),
                                         [&](const auto& each) { return each.format == &format; });
  if (found == std::end(forms)) throw std::logic_error("the stand-in lacks this wire format");
  const auto& form = *found;
  std::string more;
  for (std::size_t index = 0; index < said.calls.size(); ++index) {
    const auto& [name, input] = said.calls[index];
    std::string call =
        filled(filled(form.call, "$ID", "call" + std::to_string(index)), "$NAME", name);
    more += "," + filled(filled(call, "$QUOTED", json::quoted(input)), "$INPUT", input);
  }
  std::string body = filled(form.reply, "$END",
                            said.finish == Finish::stop     ? form.stop
                            : said.finish == Finish::length ? form.length
                                                            : form.refusal);
  body = filled(filled(body, "$MORE", more), "$CALLS", more.empty() ? "" : more.substr(1));
  return {filled(body, "$TEXT", json::quoted(said.text))};
}

inline Served failure(int status, const std::string& message, const std::string& code = "") {
  return {R"({"error":{"message":)" + json::quoted(message) + R"(,"code":")" + code + "\"}}",
          status};
}

inline Action deliver(Exchange& exchange, const Served& served, Instant now) {
  if (served.status == 0) return exchange.advance(Fault{"connection refused"}, now);
  const std::string_view body = served.body;
  const std::size_t half = body.size() / 2;
  for (const Event& event : {Event(Head{served.status, served.headers}),
                             Event(Body{body.substr(0, half)}), Event(Body{body.substr(half)})}) {
    EXPECT_TRUE(std::holds_alternative<Listen>(exchange.advance(event, now)));
  }
  return served.drops ? exchange.advance(Fault{"reset"}, now) : exchange.advance(End{}, now);
}

inline Prompt question() {
  return {.messages = {provider::text_message(provider::Role::user, "How old?")}, .id = "7"};
}

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// What an exchange did with a script, which it must use up exactly.
struct Played {
  Played(Run& run, const std::vector<Served>& script, Instant now = {})
      : exchange(run, question(), 1) {
    Action action = exchange.start(now);
    while (!std::holds_alternative<Finished>(action)) {
      if (const auto* wait = std::get_if<WaitUntil>(&action)) {
        now = wait->when;
        action = exchange.advance(Timer{}, now);
        continue;
      }
      requests.push_back(std::get<Send>(action).request);
      times.push_back(now.count());
      action = deliver(exchange, script.at(requests.size() - 1), now);
      for (const Attempt& each : exchange.take_attempts()) {
        journal.push_back(journal_line(each));
      }
    }
    EXPECT_EQ(requests.size(), script.size());
    notices = exchange.take_notices();
    result = result_json(exchange.result());
    value = value_json(exchange.result());
  }

  /// A part of a request's body as JSON text; empty if it is not there.
  [[nodiscard]] std::string sent(std::size_t index, std::string_view pointer) const {
    const auto body = json::Document::parse(requests.at(index).body);
    const auto part = body.root().at(pointer);
    return part ? json::to_string(*part) : "";
  }
  [[nodiscard]] const Error& error() const { return exchange.result().error.value(); }

  Exchange exchange;
  std::vector<provider::Request> requests;
  std::vector<std::int64_t> times;
  std::vector<std::string> journal;
  std::vector<Notice> notices;
  std::string result, value;
};

struct Rig {
  explicit Rig(Options options, std::vector<AnswerType> answer_types = {{person()}})
      : plan(std::move(answer_types), std::move(options), keys), run(plan) {}

  Played play(const std::vector<Served>& script, Instant now = {}) { return {run, script, now}; }

  Plan plan;
  exchange::Run run;
};

}  // namespace holdform::exchange::stand_in
