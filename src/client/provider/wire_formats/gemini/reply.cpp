// Gemini's generateContent API.
//
// The path, and not the body, names the model and asks for a stream. A turn is a list of parts.
// Each event of a stream is a small reply with the next parts, and none is marked as the last, so a
// stream is whole once every candidate has a finish reason.
#include <algorithm>
#include <map>
#include <vector>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"

namespace holdform::provider {

namespace {

// ---- Reply ----

Answer decode_candidate(const Cursor& candidate) {
  Answer answer;
  for (const Cursor& part : candidate["content"]["parts"].items()) {
    if (part["thought"]->is_true()) {
      answer.reasoning = part["text"].text();
      continue;
    }
    answer.text += part["text"].text();
    if (const Cursor call = part["functionCall"]) {
      add_call(call["id"], call["name"], call["args"], answer);
      // Gemini leaves an empty object out.
      if (!call["args"]) answer.tool_calls.back().arguments = "{}";
    }
  }
  answer.end_with(candidate["finishReason"].text());
  if (answer.finish == Finish::refusal) answer.refusal = candidate["finishMessage"].text();
  return answer;
}

bool is_gemini(const Cursor& body) {
  if (body["promptFeedback"]["blockReason"]) return true;
  const Cursor first = body["candidates"].item(0);
  if (first["content"]["parts"]->is_array() && first["content"]["role"].text() == "model") {
    return true;
  }
  return first["finishReason"] && (first["content"]->is_object() || first["safetyRatings"] ||
                                   body["usageMetadata"] || body["modelVersion"]);
}

Reply decode_gemini(const Cursor& body) {
  Reply reply{std::string(body["responseId"].text()), std::string(body["modelVersion"].text())};
  const Cursor usage = body["usageMetadata"];
  const std::uint64_t thoughts = tokens(usage["thoughtsTokenCount"]);
  reply.usage = {
      .input_tokens = tokens(usage["promptTokenCount"]) + tokens(usage["toolUsePromptTokenCount"]),
      .output_tokens = tokens(usage["candidatesTokenCount"]) + thoughts,
      .cached_tokens = tokens(usage["cachedContentTokenCount"]),
      .reasoning_tokens = thoughts};
  for (const Cursor& candidate : body["candidates"].items()) {
    reply.answers.push_back(decode_candidate(candidate));
  }
  const Cursor feedback = body["promptFeedback"];
  if (reply.answers.empty() && feedback["blockReason"]) {
    Answer& blocked = reply.answers.emplace_back();
    blocked.refusal = feedback["blockReasonMessage"].otherwise(feedback["blockReason"]).text();
    blocked.end_with(feedback["blockReason"].text());
  }
  return reply;
}

void read_gemini_request(const Cursor& body, RequestFacts& facts) {
  // Google's SDKs take all settings in one `config`.
  const Cursor fields = body["config"]->is_object() ? body["config"] : body;
  for (const Cursor& tool : fields["tools"].items()) {
    for (const Cursor& function : tool["functionDeclarations"].items()) {
      facts.offer(function["name"]);
    }
  }
  const Cursor calling = fields["toolConfig"]["functionCallingConfig"];
  for (const Cursor& name : calling["allowedFunctionNames"].items()) facts.allow(name);
  facts.requires_call |= json::same_name(calling["mode"].text(), "ANY");
  facts.forbids_calls |= json::same_name(calling["mode"].text(), "NONE");
  const Cursor settings = fields["generationConfig"].otherwise(fields);
  facts.has_response_format |= settings["responseMimeType"].text() == "application/json";
}

// ---- Stream ----

/// Runs of bare text are joined. Any other part stays as it came, for a signature must go back on
/// the very part that bore it.
enum class PartKind : std::uint8_t { text, thought, other };

PartKind kind_of_part(const Cursor& part) {
  const Cursor thought = part["thought"];
  if (!part["text"]->is_string() || part->size() != (thought.exists() ? 2 : 1)) {
    return PartKind::other;
  }
  return thought->is_true() ? PartKind::thought : PartKind::text;
}

struct StreamedCandidate {
  ObjectBuilder members;
  std::vector<ObjectBuilder> parts;
  PartKind last = PartKind::other;
  bool has_ended = false;

  void add_part(const Cursor& part) {
    const PartKind kind = kind_of_part(part);
    if (kind != PartKind::other && !part["text"]) return;
    if (kind != PartKind::other && kind == last) {
      parts.back().append_text("text", part["text"].text());
    } else {
      parts.emplace_back().merge(part);
    }
    last = kind;
  }

  [[nodiscard]] std::string to_json() const {
    ObjectBuilder content;
    content.append_text("role", "model");
    for (const ObjectBuilder& part : parts) content.append_item("parts", part.to_json());
    ObjectBuilder whole = members;
    whole.set_json("content", content.to_json());
    return whole.to_json();
  }
};

class GeminiReplyBuilder final : public ReplyBuilder {
 public:
  bool add(std::string_view /*type*/, const Cursor& event) override {
    envelope_.merge(event, "candidates");
    if (event["promptFeedback"]["blockReason"]) is_blocked_ = true;
    for (const Cursor& piece : event["candidates"].items()) {
      const std::int64_t index = index_of(piece["index"]);
      StreamedCandidate& candidate = candidates_[index];
      candidate.members.merge(piece, "content");
      if (piece["finishReason"]) candidate.has_ended = true;
      for (const Cursor& part : piece["content"]["parts"].items()) {
        candidate.add_part(part);
        if (index != 0) continue;
        if (part["thought"]->is_true()) {
          reasoning += part["text"].text();
        } else {
          show(part);
        }
      }
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const override {
    if (candidates_.empty()) return is_blocked_;
    return std::ranges::all_of(candidates_,
                               [](const auto& entry) { return entry.second.has_ended; });
  }

  [[nodiscard]] std::string body() const override {
    ObjectBuilder whole = envelope_;
    for (const auto& [index, candidate] : candidates_) {
      whole.append_item("candidates", candidate.to_json());
    }
    return whole.to_json();
  }

 private:
  void show(const Cursor& part) {
    text += part["text"].text();
    has_signed_reasoning |= part["thoughtSignature"].exists();
    if (const Cursor call = part["functionCall"]; call && arguments.empty()) {
      tool = call["name"].text();
      arguments = call["args"] ? text_to_judge(call["args"]) : "{}";
    }
  }

  ObjectBuilder envelope_;
  std::map<std::int64_t, StreamedCandidate> candidates_;
  bool is_blocked_ = false;
};

// ---- Errors ----

bool is_gemini_error(const Cursor& body) {
  return body["error"]["code"]->is_number() && body["error"]["status"]->is_string();
}

void read_gemini_details(const Cursor& error, ErrorReport& report) {
  for (const Cursor& detail : error["details"].items()) {
    report.codes.emplace_back(detail["reason"].text());
    for (const Cursor& violation : detail["violations"].items()) {
      (report.words += ' ') += violation["quotaId"].text();
    }
    const std::string_view delay = detail["retryDelay"].text();
    if (report.wait.empty() && delay.ends_with('s'))
      report.wait = delay.substr(0, delay.size() - 1);
  }
}

constexpr ErrorSign gemini_codes[] = {{FailureKind::bad_key, "API_KEY_INVALID|UNAUTHENTICATED"}};

constexpr ImpliedStatus gemini_statuses[] = {
    {429, "RESOURCE_EXHAUSTED"},
    {403, "PERMISSION_DENIED"},
    {404, "NOT_FOUND"},
    {400, "INVALID_ARGUMENT"},
};

constexpr ErrorSign gemini_limit_phrases[] = {
    {FailureKind::spent_quota, "perday|limit: 0,|spending cap|credits are depleted"}};

constexpr RequestPhrases gemini_phrases{
    .points_into_schema = "response_schema.|response_json_schema.|function_declarations[",
    .bad_key = "api key not valid|api key expired",
    .token_cap = "max_output_tokens|maxoutputtokens",
    .input_too_long = "input token count|payload size exceeds",
    .mode = "mime type*json|response_mime_type|responsemimetype",
    .schema = "too many states|nesting depth",
    .unknown_model = "model name format",
    .unknown_field = "unknown name*cannot find field",
    // Gemini gives no detail when a schema is too large for it.
    .probably_schema = "unknown name|request contains an invalid argument"};

}  // namespace

// Defined in request.cpp.
extern const WireFormat::Modes gemini_modes;
extern const WireFormat::Http gemini_http;
extern const WireFormat::RequestWriting gemini_request;

extern constexpr WireFormat gemini_format{
    .modes = gemini_modes,
    .http = gemini_http,
    .request = gemini_request,
    .stream = {make_sse_reader, make_builder<GeminiReplyBuilder>},
    .reply = {is_gemini, decode_gemini, read_gemini_request},
    .errors = {.matches = is_gemini_error,
               .read_details = read_gemini_details,
               .codes = gemini_codes,
               .implied_statuses = gemini_statuses,
               .limit_phrases = gemini_limit_phrases,
               .request_phrases = gemini_phrases}};

}  // namespace holdform::provider
