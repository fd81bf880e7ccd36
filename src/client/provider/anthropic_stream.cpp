#include <optional>

#include "provider/assembler.hpp"

namespace holdform::provider {

namespace {

struct StreamedBlock {
  Patchwork members;
  std::string input;

  [[nodiscard]] std::string to_json() const {
    Patchwork whole = members;
    if (!input.empty()) {
      json::Document parsed;
      const bool is_object = !parsed.read(input) && parsed.root().is_object();
      whole.set_json("input", is_object ? input : json::quoted(input));
    }
    return whole.to_json();
  }
};

class AnthropicAssembler final : public Assembler {
 public:
  bool add(std::string_view type, const Cursor& event) override {
    if (type == "message_start") {
      // A second start means that a gateway began again, and two answers must not be spliced.
      if (!blocks_.empty()) return false;
      message_.merge(event["message"]);
      usage_.merge(event["message"]["usage"]);
    } else if (type == "content_block_start") {
      return start_block(index_of(event["index"]), event["content_block"]);
    } else if (type == "content_block_delta") {
      return extend_block(index_of(event["index"]), event["delta"]);
    } else if (type == "message_delta") {
      message_.merge(event["delta"]);
      usage_.merge(event["usage"]);
    } else if (type == "message_stop") {
      is_over = true;
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const override { return is_over; }

  [[nodiscard]] std::string body() const override {
    Patchwork whole = message_;
    whole.set_json("usage", usage_.to_json());
    whole.set_json("content", "[]");
    for (const auto& [index, block] : blocks_) whole.append_item("content", block.to_json());
    return whole.to_json();
  }

 private:
  bool start_block(std::int64_t index, const Cursor& start) {
    const auto [block, is_new] = blocks_.try_emplace(index);
    block->second.members.merge(start);
    text += start["text"].text();
    const std::string_view type = start["type"].text();
    has_signed_reasoning |= type.ends_with("thinking");
    if (!first_call_ && type == "tool_use") {
      first_call_ = index;
      tool = start["name"].text();
    }
    return is_new;
  }

  bool extend_block(std::int64_t index, const Cursor& delta) {
    const auto found = blocks_.find(index);
    if (found == blocks_.end()) return false;
    StreamedBlock& block = found->second;
    for (const json::Member member : delta->members()) {
      const std::string_view name = member.name();
      const std::string_view piece = member.value.string();
      if (name == "partial_json") {
        block.input += piece;
        if (first_call_ == index) arguments += piece;
      } else if (name == "citation") {
        block.members.append_item("citations", json::to_string(member.value));
      } else if (name != "type" && member.value.is_string()) {
        block.members.append_text(name, piece);
        if (name == "text") text += piece;
      }
    }
    return true;
  }

  Patchwork message_;
  Patchwork usage_;
  std::map<std::int64_t, StreamedBlock> blocks_;
  std::optional<std::int64_t> first_call_;
};

}  // namespace

std::unique_ptr<Assembler> assemble_anthropic() {
  return std::make_unique<AnthropicAssembler>();
}

}  // namespace holdform::provider
