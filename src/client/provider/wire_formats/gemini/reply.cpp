// Gemini's generateContent API.
//
// The path, and not the body, names the model and asks for a stream. A turn is a list of parts.
// Each event of a stream is a small reply with the next parts, and none is marked as the last, so a
// stream is whole once every candidate has a finish reason.
#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "provider/object_builder.hpp"
#include "provider/reply_fields.hpp"
#include "provider/request_fields.hpp"
#include "provider/wire_format.hpp"
#include "provider/wire_formats/gemini/errors.hpp"
#include "provider/wire_formats/gemini/partial_call.hpp"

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

// ---- Paused answers ----

/// The request stays as it was, and a token says where to go on.
bool ask_gemini_for_rest(std::string& request, const Target& /*target*/, const Cursor& so_far) {
  const Cursor token = so_far["candidates"].item(0)["continuationToken"];
  if (!token) return false;
  request.insert(request.rfind('}'), R"(,"continuationToken":)" + json::quoted(token.text()));
  return true;
}

std::string join_gemini(const Cursor& so_far, const Cursor& rest) {
  const Cursor before = so_far["candidates"].item(0);
  const Cursor after = rest["candidates"].item(0);
  ObjectBuilder content;
  content.append_text("role", "model");
  content.set_json("parts", joined_lists(before["content"]["parts"], after["content"]["parts"]));
  ObjectBuilder candidate;
  candidate.merge(after);
  candidate.set_json("content", content.to_json());
  // The same token would bring the same piece again.
  if (after["continuationToken"].text() == before["continuationToken"].text()) {
    candidate.set_json("continuationToken", "null");
  }
  ObjectBuilder whole;
  whole.merge(rest, "candidates");
  whole.append_item("candidates", candidate.to_json());
  return whole.to_json();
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
  /// The call whose arguments are still coming, and the place of its part.
  std::optional<PartialCall> open_call;
  std::size_t open_place = 0;

  /// False if the piece does not fit those before it.
  [[nodiscard]] bool add_piece_of_call(const Cursor& part) {
    const Cursor call = part["functionCall"];
    if (open_call && call["name"]) return false;
    if (!open_call) {
      open_call.emplace(call);
      open_place = parts.size();
      parts.emplace_back();
      last = PartKind::other;
    }
    parts[open_place].merge(part, "functionCall");
    if (!open_call->add(call)) return false;
    if (call["willContinue"]->is_true()) return true;
    parts[open_place].set_json("functionCall", open_call->to_json());
    open_call.reset();
    return true;
  }

  [[nodiscard]] bool is_piece_of_call(const Cursor& part) const {
    const Cursor call = part["functionCall"];
    return call && (open_call || call["willContinue"]->is_true() || call["partialArgs"]);
  }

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
    for (std::size_t place = 0; place < parts.size(); ++place) {
      ObjectBuilder part = parts[place];
      if (open_call && place == open_place) part.set_json("functionCall", open_call->to_json());
      content.append_item("parts", part.to_json());
    }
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
      // A token in mid-stream marks a place that later parts have passed.
      if (piece["content"]["parts"]->size() > 0) candidate.members.erase("continuationToken");
      candidate.members.merge(piece, "content");
      if (piece["finishReason"]) candidate.has_ended = true;
      for (const Cursor& part : piece["content"]["parts"].items()) {
        if (candidate.is_piece_of_call(part)) {
          has_signed_reasoning |= part["thoughtSignature"].exists();
          if (!candidate.add_piece_of_call(part)) return false;
          continue;
        }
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
    .reply = {is_gemini, decode_gemini, read_gemini_request, ask_gemini_for_rest, join_gemini},
    .errors = gemini_errors};

}  // namespace holdform::provider
