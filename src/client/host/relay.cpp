#include "host/relay.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>
#include <vector>

#include "exchange/exchange.hpp"
#include "host/call_options.hpp"
#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "provider/response.hpp"
#include "text/strings.hpp"
#include "text/wording.hpp"

namespace holdform::host {

namespace {

using json::Cursor;

exchange::AnswerType answer_type_in(const Cursor& given, bool is_needed) {
  const std::string name(given["name"].text());
  const std::string_view text = is_needed ? given["schema"].written() : "true";
  return {Schema::parse(text, {.name = name.empty() ? "schema" : name}), name};
}

exchange::AgentStep::Choice choice_in(const Cursor& step) {
  using Choice = exchange::AgentStep::Choice;
  const std::string_view word = step["tool_choice"].text();
  if (word.empty() || word == "auto") return Choice::optional;
  if (step["tools"]->size() == 0 || (word != "required" && word != "first")) {
    throw exchange::ConfigError("tool_choice takes auto or, with tools, required or first");
  }
  return word == "first" ? Choice::first_tool : Choice::any_tool;
}

/// An agent may have hundreds of tools, so only the schemas of those that it called are loaded.
std::vector<exchange::AnswerType> answer_types_in(const Cursor& step) {
  const std::vector<Cursor> tools = step["tools"].items();
  provider::Expected offered;
  for (const Cursor& tool : tools) offered.tools.emplace_back(tool["name"].text());
  std::vector<bool> is_needed(tools.size());
  // Text in place of a call is judged against the first.
  if (!tools.empty()) is_needed[0] = choice_in(step) != exchange::AgentStep::Choice::optional;
  for (const Cursor& reply : step["replies"].items()) {
    for (const Cursor& call : reply["body"]["calls"].items()) {
      if (const auto tool = offered.index_of(call["name"].text())) is_needed[*tool] = true;
    }
  }
  std::vector<exchange::AnswerType> types;
  types.reserve(tools.size() + 1);
  for (const Cursor& tool : tools) types.push_back(answer_type_in(tool, is_needed[types.size()]));
  if (step["output"]) types.push_back(answer_type_in(step["output"], true));
  return types;
}

exchange::Options step_options_in(const Cursor& step) {
  exchange::Options options = options_in(step["options"].value());
  options.step = {step["tools"]->size(), choice_in(step)};
  options.max_transport_retries = 0;
  return options;
}

exchange::Prompt step_prompt_in(const Cursor& step) {
  // The host has the real prompt. Its words serve only for `x-grounded`, and may be none.
  const std::string_view words = step["words"].text();
  return {.messages = {provider::text_message(
              provider::Role::user, std::string(text::is_blank_text(words) ? "." : words))},
          .run_id = std::string(step["run_id"].text()),
          .labels = std::string(step["labels"].written())};
}

exchange::Instant instant_in(const Cursor& milliseconds) {
  constexpr std::int64_t latest = std::int64_t{1} << 53;
  return exchange::Instant(
      std::clamp<std::int64_t>(milliseconds->to_integer().value_or(0), 0, latest));
}

/// Gives an exchange the replies that its host got, at the times at which it got them.
class Retelling {
 public:
  Retelling(exchange::Exchange& exchange, const std::vector<Cursor>& replies)
      : exchange_(exchange) {
    for (std::size_t index = 0; index < replies.size(); ++index) {
      const Cursor& reply = replies[index];
      if (index == 0) action_ = exchange_.start(instant_in(reply["sent"]));
      if (!std::holds_alternative<exchange::Send>(action_)) {
        throw exchange::ConfigError("the step has a reply that was not asked for");
      }
      take(reply);
      if (unjudged_) return;
    }
  }

  [[nodiscard]] std::string to_json() const {
    std::string text;
    json::Writer out(text);
    out.begin_object().key("lines").begin_array();
    for (const exchange::Attempt& attempt : attempts_) out.string(journal_line(attempt));
    out.end_array();
    if (unjudged_) {
      out.key("unjudged").string(*unjudged_);
    } else if (const auto* send = std::get_if<exchange::Send>(&action_)) {
      out.key("wait").integer(wait_.count());
      write_retry(out.key("retry"), json::Document::parse(send->request.body).root());
    } else {
      write_result(out, exchange_.result());
    }
    out.end_object();
    return text;
  }

 private:
  void take(const Cursor& reply) {
    const exchange::Instant now = instant_in(reply["ended"]);
    const exchange::Head head{.status = int(reply["status"]->to_integer().value_or(200)),
                              .unix_time = now.count() / 1000};
    static_cast<void>(exchange_.advance(head, now));
    static_cast<void>(exchange_.advance(exchange::Body{reply["body"].written()}, now));
    try {
      action_ = exchange_.advance(exchange::End{}, now);
    } catch (const std::runtime_error& error) {
      attempts_ = exchange_.take_attempts();
      const auto is_unjudged = [](const exchange::Attempt& attempt) { return attempt.unjudged; };
      if (std::ranges::none_of(attempts_, is_unjudged)) throw;
      unjudged_ = error.what();
      return;
    }
    wait_ = {};
    while (const auto* pause = std::get_if<exchange::WaitUntil>(&action_)) {
      wait_ = pause->when - now;
      action_ = exchange_.advance(exchange::Timer{}, now + wait_);
    }
    attempts_ = exchange_.take_attempts();
  }

  /// Without the turn that stands for the host's prompt.
  static void write_retry(json::Writer& out, json::Value request) {
    out.begin_object();
    if (const auto cap = request.find("max_tokens")) out.key("max_tokens").value(*cap);
    out.key("turns").begin_array();
    bool is_prompt = true;
    for (const json::Value turn : request.find("turns").value_or(json::Value()).items()) {
      if (!std::exchange(is_prompt, false)) out.value(turn);
    }
    out.end_array().end_object();
  }

  static void write_result(json::Writer& out, const exchange::Result& result) {
    out.key("calls").begin_array();
    for (const exchange::StepCall& call : result.calls) {
      out.begin_object().key("reply").integer(call.origin.reply);
      out.key("index").integer(call.origin.index).key("tool").string(call.tool);
      if (call.holds()) {
        out.key("input").string(call.attempt ? handed_on(*call.attempt) : call.input);
      } else {
        out.key("feedback").string(call.attempt->verdict.feedback());
      }
      out.end_object();
    }
    out.end_array();
    write_caveats(out.key("caveats"), result);
    if (result.error) out.key("error").string(result.error->message);
    if (result.last == nullptr || result.error || !result.calls.empty()) return;
    if (result.last->has_value()) {
      out.key("value").string(handed_on(*result.last));
    } else {
      out.key("verdict").raw(result.last->verdict.to_json());
    }
  }

  /// What a bare value cannot say of itself.
  static void write_caveats(json::Writer& out, const exchange::Result& result) {
    out.begin_array();
    std::string paths;
    for (const exchange::Change& change : result.changed) {
      text::append_listed(paths, json::quoted(change.path));
    }
    if (!paths.empty()) out.string("a retry changed the value at " + paths);
    const auto write_doubts = [&](const exchange::Attempt* attempt) {
      if (attempt == nullptr || !attempt->has_value()) return;
      for (const Finding& finding : attempt->verdict.findings()) {
        if (finding.is_warning()) out.string(json::quoted(finding.path()) + " is in doubt");
      }
    };
    write_doubts(result.last);
    for (const exchange::StepCall& call : result.calls) write_doubts(call.attempt);
    out.end_array();
  }

  static std::string handed_on(const exchange::Attempt& attempt) {
    const bool is_as_written = attempt.verdict.findings().empty();
    return is_as_written ? attempt.response : attempt.verdict.value_text();
  }

  exchange::Exchange& exchange_;
  exchange::Action action_;
  exchange::Duration wait_{};
  /// Those of the last reply.
  exchange::Attempts attempts_;
  /// Why an arbiter gave no answer.
  std::optional<std::string> unjudged_;
};

}  // namespace

std::string relay(std::string_view step, const ArbiterOfContext& arbiter_of) {
  json::Document document;
  if (const auto fault = document.read(step)) {
    throw exchange::ConfigError(std::string("the step is not JSON: ") +
                                json::ParseError(*fault, step).what());
  }
  const Cursor root(document.root(), step);
  const std::vector<Cursor> replies = root["replies"].items();
  if (replies.empty()) throw exchange::ConfigError("the step has no reply");

  const exchange::Plan plan(answer_types_in(root), step_options_in(root), {});
  exchange::Prompt prompt = step_prompt_in(root);
  std::vector<Cursor> schemas = root["tools"].items();
  if (root["output"]) schemas.push_back(root["output"]);
  const auto arbiter_at = [&](const Cursor& given) {
    const auto context = given->to_integer();
    return context ? &arbiter_of(std::uintptr_t(*context)) : nullptr;
  };
  for (const Cursor& schema : schemas) prompt.arbiters.push_back(arbiter_at(schema["context"]));
  prompt.final_arbiter = arbiter_at(root["final_context"]);
  exchange::Run run(plan);
  const auto seed = std::uint64_t(instant_in(replies.front()["sent"]).count());
  exchange::Exchange exchange(run, std::move(prompt), seed);
  return Retelling(exchange, replies).to_json();
}

}  // namespace holdform::host
