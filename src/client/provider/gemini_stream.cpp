#include <algorithm>
#include <vector>

#include "provider/assembler.hpp"

namespace holdform::provider {

namespace {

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
  Patchwork members;
  std::vector<Patchwork> parts;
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
    Patchwork content;
    content.append_text("role", "model");
    for (const Patchwork& part : parts) content.append_item("parts", part.to_json());
    Patchwork whole = members;
    whole.set_json("content", content.to_json());
    return whole.to_json();
  }
};

class GeminiAssembler final : public Assembler {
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
        if (index == 0 && !part["thought"]->is_true()) show(part);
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
    Patchwork whole = envelope_;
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
      arguments = call["args"] ? call["args"].written() : "{}";
    }
  }

  Patchwork envelope_;
  std::map<std::int64_t, StreamedCandidate> candidates_;
  bool is_blocked_ = false;
};

}  // namespace

std::unique_ptr<Assembler> assemble_gemini() {
  return std::make_unique<GeminiAssembler>();
}

}  // namespace holdform::provider
