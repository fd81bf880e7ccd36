// Converse is stricter about the order of turns than other APIs: the user begins, the roles
// alternate, a document has a text beside it and a name that no other has, and a cache point
// follows something. These rules span turns, and others depend on the mode or the model. So the
// turns are taken apart into blocks for each request, and put together again by those rules.
#include "provider/wire_formats/bedrock/turns.hpp"

#include <cstddef>
#include <utility>

#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::provider {

namespace {

/// A turn that the rules demand where nobody spoke. It may not be blank.
constexpr std::string_view filler_text = "...";

std::string converse_text_block(std::string_view text) {
  return R"({"text":)" + json::quoted(text) + '}';
}

std::string words_of_call(const Cursor& call) {
  return "[Call " + std::string(call["toolUseId"].text()) + " of the tool " +
         std::string(call["name"].text()) + "]\n" + std::string(call["input"].written());
}

std::string content_of_result(const Cursor& result) {
  std::string words = result["status"].text() == "error" ? "Error: " : "";
  const char* separator = "";
  for (const Cursor& block : result["content"].items()) {
    words.append(std::exchange(separator, "\n\n")).append(block["text"].text());
  }
  return words;
}

std::string result_without_status(const Cursor& result) {
  std::string block;
  json::Writer out(block);
  out.begin_object().key("toolResult").begin_object();
  out.key("toolUseId").value(result["toolUseId"].value()).key("content").begin_array();
  out.raw(converse_text_block(content_of_result(result))).end_array().end_object().end_object();
  return block;
}

std::string numbered_document(const Cursor& document, std::size_t number) {
  std::string block;
  json::Writer out(block);
  out.begin_object().key("document").begin_object().key("format").value(document["format"].value());
  // A model may take a file's own name for an instruction.
  out.key("name").string("document " + std::to_string(number));
  out.key("source").raw(document["source"].written()).end_object().end_object();
  return block;
}

class ConverseTurns {
 public:
  ConverseTurns(std::string& body, const RequestInputs& inputs)
      : out_(body), model_(inputs.target.model), has_tools_(inputs.route.mode != Mode::prompt) {
    if (!model_.takes_system_text && !text::is_blank_text(inputs.system)) {
      add_text(Role::user, inputs.system);
    }
  }

  void add_turn(const std::string& turn) {
    json::Document document;
    if (document.read(turn)) throw ConfigError("a message is too large, or nested too deeply");
    const Cursor message(document.root(), turn);
    const Role role = message["role"].text() == "user" ? Role::user : Role::assistant;
    for (const Cursor& block : message["content"].items()) add_block(role, block);
  }

  void close_turn() {
    if (!turn_.is_open) return;
    if (turn_.has_document && !turn_.has_text) append(converse_text_block("See the document."));
    out_ += "]}";
  }

 private:
  struct OpenTurn {
    bool is_open = false;
    Role role = Role::user;
    bool is_empty = true;
    bool has_text = false;
    bool has_document = false;
    bool has_result = false;
    bool ends_in_cache_point = false;
  };

  void add_block(Role role, const Cursor& block) {
    if (block["cachePoint"]) {
      if (!turn_.is_open || turn_.ends_in_cache_point) return;
      append(block.written());
      turn_.ends_in_cache_point = true;
    } else if (block["text"].exists()) {
      if (!text::is_blank_text(block["text"].text())) add_text(role, block["text"].text());
    } else if (const Cursor result = block["toolResult"]; result && role == Role::user) {
      add_result(block, result);
    } else if (const Cursor call = block["toolUse"]; call && !has_tools_) {
      add_text(role, words_of_call(call));
    } else if (const Cursor document = block["document"]) {
      add(role, numbered_document(document, ++documents_));
      turn_.has_document = true;
    } else if (!block["reasoningContent"] || model_.takes_reasoning_back) {
      add(role, block.written());
    }
  }

  /// Prompt mode is the last resort, also for a model that takes no tools, so it tells of calls and
  /// results in words.
  void add_result(const Cursor& block, const Cursor& result) {
    if (!has_tools_) {
      return add_text(Role::user, "[Result of call " + std::string(result["toolUseId"].text()) +
                                      "]\n" + content_of_result(result));
    }
    turn_to(Role::user);
    const bool drops_status = result["status"] && !model_.takes_result_status;
    append(drops_status ? result_without_status(result) : std::string(block.written()));
    turn_.has_result = true;
  }

  void add_text(Role role, std::string_view text) {
    add(role, converse_text_block(text));
    turn_.has_text = true;
  }

  void add(Role role, std::string_view block) {
    if (role == Role::user && turn_.has_result && !model_.takes_text_beside_results) {
      add_filler(Role::assistant);
    } else if (role == Role::assistant && !turn_.is_open) {
      add_filler(Role::user);
    }
    turn_to(role);
    append(block);
  }

  void add_filler(Role role) {
    turn_to(role);
    append(converse_text_block(filler_text));
  }

  void turn_to(Role role) {
    if (turn_.is_open && turn_.role == role) return;
    close_turn();
    if (turn_.is_open) out_ += ',';
    out_ += role == Role::user ? R"({"role":"user")" : R"({"role":"assistant")";
    out_ += R"(,"content":[)";
    turn_ = {.is_open = true, .role = role};
  }

  void append(std::string_view block) {
    if (!std::exchange(turn_.is_empty, false)) out_ += ',';
    out_ += block;
    turn_.ends_in_cache_point = false;
  }

  std::string& out_;
  ConverseModel model_;
  bool has_tools_;
  OpenTurn turn_;
  std::size_t documents_ = 0;
};

}  // namespace

ConverseModel::ConverseModel(std::string_view id)
    : takes_result_status(text::holds_one_of(id, {"anthropic.", "amazon.nova"})),
      takes_text_beside_results(!text::holds_one_of(id, {"meta.", "mistral."})),
      takes_system_text(
          !text::holds_one_of(id, {"amazon.titan-text", "mistral.mistral-7b", "mistral.mixtral",
                                   "cohere.command-text", "cohere.command-light"})),
      takes_reasoning_back(!text::holds(id, "deepseek.r1")) {}

void join_converse_turns(std::string& body, std::span<const std::string> turns,
                         const RequestInputs& inputs) {
  ConverseTurns joined(body, inputs);
  for (const std::string& turn : turns) joined.add_turn(turn);
  joined.close_turn();
}

}  // namespace holdform::provider
