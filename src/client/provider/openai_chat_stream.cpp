#include <algorithm>
#include <vector>

#include "provider/apis.hpp"
#include "provider/assembler.hpp"

namespace holdform::provider {

namespace {

struct StreamedCall {
  std::string id;
  Patchwork members;
  Patchwork function;
};

struct StreamedChoice {
  Patchwork message;
  std::vector<StreamedCall> calls;
  std::map<std::int64_t, std::size_t> call_of_index;
  std::string finish_reason;

  /// Some servers give every call the index 0, or none, and tell calls apart by id alone.
  std::size_t place_of(const Cursor& piece) {
    const auto [known, is_new] = call_of_index.try_emplace(index_of(piece["index"]));
    if (is_new || (piece["function"]["name"] && piece["id"] &&
                   piece["id"].text() != calls[known->second].id)) {
      known->second = calls.size();
      calls.emplace_back().members.append_text("type", "function");
    }
    return known->second;
  }

  [[nodiscard]] std::string message_json() const {
    Patchwork whole = message;
    whole.set_json("role", R"("assistant")");
    whole.set("content", {});
    for (StreamedCall call : calls) {
      call.members.append_text("id", call.id);
      call.members.set_json("function", call.function.to_json());
      whole.append_item("tool_calls", call.members.to_json());
    }
    return whole.to_json();
  }
};

class ChatAssembler final : public Assembler {
 public:
  bool add(std::string_view /*type*/, const Cursor& event) override {
    envelope_.merge(event, "choices");
    for (const Cursor& piece : event["choices"].items()) {
      const std::int64_t index = index_of(piece["index"]);
      StreamedChoice& choice = choices_[index];
      add_delta(piece["delta"], choice, index == 0);
      if (const Cursor reason = piece["finish_reason"]) choice.finish_reason = reason.text();
    }
    return true;
  }

  void mark_done() override { is_over = true; }

  /// Some servers leave out the closing mark, and others the finish reason.
  [[nodiscard]] bool is_whole() const override {
    const auto has_ended = [](const auto& entry) { return !entry.second.finish_reason.empty(); };
    return !choices_.empty() && (is_over || std::ranges::all_of(choices_, has_ended));
  }

  [[nodiscard]] std::string body() const override {
    Patchwork whole = envelope_;
    whole.set_json("object", R"("chat.completion")");
    for (const auto& [index, choice] : choices_) {
      Patchwork item;
      item.set_json("index", std::to_string(index));
      item.set_json("message", choice.message_json());
      item.append_text("finish_reason", choice.finish_reason);
      whole.append_item("choices", item.to_json());
    }
    return whole.to_json();
  }

 private:
  void add_delta(const Cursor& delta, StreamedChoice& choice, bool is_first) {
    for (const json::Member member : delta->members()) {
      const std::string_view name = member.name();
      const Cursor value = delta.with(member.value);
      if (!value || name == "role") continue;
      has_signed_reasoning |= name == "reasoning_details" && value->size() > 0;
      if (name == "content") {
        Answer piece;
        add_content(value, piece);
        choice.message.append_text(name, piece.text);
        if (is_first) text += piece.text;
      } else if (name == "tool_calls") {
        for (const Cursor& call : value.items()) add_call_piece(call, choice, is_first);
      } else if (value->is_string()) {
        choice.message.append_text(name, value.text());
      } else if (value->is_array()) {
        for (const json::Value item : value->items()) {
          choice.message.append_item(name, json::to_string(item));
        }
      } else {
        choice.message.set(name, value);
      }
    }
  }

  void add_call_piece(const Cursor& piece, StreamedChoice& choice, bool is_first) {
    const std::size_t place = choice.place_of(piece);
    StreamedCall& call = choice.calls[place];
    if (call.id.empty()) call.id = piece["id"].text();
    for (const json::Member member : piece->members()) {
      const std::string_view name = member.name();
      if (name != "index" && name != "id" && name != "function") {
        call.members.set(name, piece.with(member.value));
      }
    }
    const Cursor function = piece["function"];
    call.function.merge(function, "arguments");
    call.function.append_text("arguments", function["arguments"].written());
    // Gateways hand on the signatures of Gemini here, and those of others in `reasoning_details`.
    has_signed_reasoning |= piece["extra_content"].exists();
    if (!is_first || place != 0) return;
    if (function["name"]) tool = function["name"].text();
    arguments += function["arguments"].written();
  }

  Patchwork envelope_;
  std::map<std::int64_t, StreamedChoice> choices_;
};

}  // namespace

std::unique_ptr<Assembler> assemble_openai_chat() {
  return std::make_unique<ChatAssembler>();
}

}  // namespace holdform::provider
