#include "provider/relay.hpp"

#include <memory>
#include <string>
#include <vector>

#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

namespace {

void write_relay_fields(json::Writer& out, const RequestInputs& inputs) {
  if (const auto cap = inputs.settings.max_tokens) out.key("max_tokens").integer(*cap);
}

void write_relay_turn(json::Writer& out, const Message& message) {
  out.begin_object().key("role").string(name(message.role));
  if (message.results.empty()) {
    out.key("text").string(text_of(message));
  } else {
    out.key("results").begin_array();
    for (const ToolResult& result : message.results) {
      out.begin_object().key("id").string(result.call_id);
      out.key("text").string(text_of(result.parts)).end_object();
    }
    out.end_array();
  }
  out.end_object();
}

bool replay_relayed(std::vector<std::string>& turns, const Target& /*target*/, const Cursor& body,
                    const Answer& /*answer*/) {
  json::Writer out(turns.emplace_back());
  out.begin_object().key("role").string("assistant");
  out.key("reply").value(body["number"].value()).end_object();
  return true;
}

Reply decode_relayed(const Cursor& body) {
  Reply reply{std::string(body["id"].text()), std::string(body["model"].text())};
  const Cursor usage = body["usage"];
  reply.usage = {tokens(usage["input_tokens"]), tokens(usage["output_tokens"]),
                 tokens(usage["cached_tokens"]), tokens(usage["cache_write_tokens"]),
                 tokens(usage["reasoning_tokens"])};
  Answer& answer = reply.answers.emplace_back();
  answer.text = body["text"].text();
  for (const Cursor& call : body["calls"].items()) {
    add_call(call["id"], call["name"], call["input"], answer);
  }
  answer.end_with(body["finish_reason"].otherwise(body["finish"]).text());
  // The host may know more than the word says, as of a refusal that ends in "stop". But it may
  // call "error" whatever it has no name for.
  const Finish told = parse_finish_reason(body["finish"].text());
  if (told == Finish::refusal || told == Finish::length ||
      (told == Finish::aborted && answer.mishap == Mishap::none &&
       answer.finish != Finish::refusal)) {
    answer.finish = told;
  }
  return reply;
}

constexpr WireFormat::Modes relay_modes;
constexpr WireFormat::Http relay_http;
constexpr WireFormat::RequestWriting relay_request{.turns_field = "turns",
                                                   .write_fields = write_relay_fields,
                                                   .write_message = write_relay_turn,
                                                   .replay = replay_relayed};
constexpr WireFormat relay_format{.modes = relay_modes,
                                  .http = relay_http,
                                  .request = relay_request,
                                  .reply = {.decode = decode_relayed}};

/// A row that owns its name.
struct RelayRow {
  explicit RelayRow(std::string_view given) : name(given) {}

  std::string name;
  Provider row{name, relay_format};
};

}  // namespace

Target relay_target(std::string_view model) {
  const std::size_t slash = model.find('/');
  if (slash == std::string_view::npos) {
    throw ConfigError("the model " + json::quoted(model) + " is not PROVIDER/NAME");
  }
  const auto owner = std::make_shared<const RelayRow>(model.substr(0, slash));
  return {.provider = {owner, &owner->row}, .model = std::string(model.substr(slash + 1))};
}

}  // namespace holdform::provider
