// Writes the HTTP request that asks a model for a value.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "provider/message.hpp"
#include "provider/reply.hpp"
#include "provider/target.hpp"
#include "provider/transcript.hpp"

namespace holdform::provider {

/// Sent only to an API that demands a token cap.
inline constexpr std::uint64_t default_max_tokens = 8192;

/// Always a POST.
struct Request {
  std::string url;
  std::vector<Header> headers;
  std::string body;
};

/// A schema as it is sent: the response format, or one of the tools.
struct SentSchema {
  std::string name;
  std::string description;
  /// JSON text.
  std::string schema;
};

/// What the user set. Nothing is sent for what is absent.
struct Settings {
  std::optional<std::uint64_t> max_tokens;
  std::optional<double> temperature;
  bool stream = false;
  /// An object that is merged deeply into the body. A null in it removes a field.
  json::Value extra_body;
  /// Only for a model in this process: see decoding::Options.
  bool enforce_limits = false;
  /// The tokens of context, for a wire format with a `context_pointer`; 0 leaves it to the server.
  std::uint64_t context = 0;
  /// Only for a model in this process: its masks follow the schema that is sent, not the original.
  bool masks_follow_request = false;
  /// Whether the token cap goes under the other of the two names that Chat Completions has for it.
  bool renames_cap = false;
};

/// Throws ConfigError if it sets the turns of any wire format, or asks for a stream.
void check_extra_body(json::Value extra_body);
/// Whether it sets the token cap, under the name that any wire format has for it.
[[nodiscard]] bool sets_token_cap(json::Value extra_body);
/// That cap, if it is a count.
[[nodiscard]] std::optional<std::uint64_t> token_cap_in(json::Value extra_body);

/// The turns so far, in the target's wire format. None that an answer followed is ever changed,
/// because providers sign their reasoning together with all that came before it.
class Conversation {
 public:
  /// `instructions` follow the system prompt. `target` must outlive the conversation.
  Conversation(const Target& target, std::string_view system, std::span<const Message> messages,
               std::string_view instructions);

  void add(const Message& message);

  /// Adds the model's turn as `body` has it, then `text` as the user's turn or as the result of
  /// every tool call. A turn that was cut off is left out, as APIs refuse half a turn.
  /// `results`, if there are any, has one for each call, to take the place of `text` there.
  void reply_to(const Cursor& body, const Answer& answer, std::string_view text,
                std::span<const std::string> results = {});

  /// Adds `said` as the model's turn, in plain text, which every API takes; then the user's `text`.
  void reply_to_text(std::string_view said, std::string_view text);

  /// `schemas` has one element in native mode, and is ignored where the route sends no schema.
  [[nodiscard]] Request request(const Route& route, std::span<const SentSchema> schemas,
                                const Settings& settings) const;

 private:
  void add_to_system(std::span<const Part> parts);
  void note_earlier_tool(const std::string& name);

  const Target* target_;
  /// None is blank.
  std::vector<Part> system_;
  /// In the order of their names.
  std::vector<SentSchema> earlier_tools_;
  /// Each is the JSON text of a turn, or of several with commas between them.
  std::vector<std::string> turns_;
};

}  // namespace holdform::provider
