// A wire format is the JSON and HTTP in which an API is spoken, such as Chat Completions. Several
// providers may speak one.
//
// All that is particular to a format stands in its folder in wire_formats/, whose files fill in
// a WireFormat. The rest of holdform never asks which format it has. It follows a call through
// the parts below:
//
//   modes    which ways of sending the schema to try     exchange/plan.cpp
//   http     the path and headers                        target.cpp
//   request  the body, and the turns of a retry          request.cpp
//   stream   from events to the body of a plain reply    stream.cpp
//   reply    from that body to an Answer                 reply.cpp
//   errors   from an error's words to a FailureKind      error_classification.cpp
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "json/writer.hpp"
#include "provider/error_classification.hpp"
#include "provider/reply_builder.hpp"
#include "provider/request.hpp"
#include "provider/request_facts.hpp"
#include "provider/stream_events.hpp"

namespace holdform::provider {

struct PathInputs {
  /// Only its provider and model are set.
  const Target& target;
  /// The path of the base URL, without a slash at the end.
  std::string_view base_path;
  bool stream;
  const Environment& environment;
};

/// All of a request but its turns.
struct RequestInputs {
  const Target& target;
  std::string_view system;
  const Route& route;
  std::span<const SentSchema> schemas;
  const Settings& settings;
  /// `system` again as text parts, if one of them has a `cache_control`; otherwise none.
  std::span<const Part> system_parts;
  /// Each tool that the turns call, once, with a schema that takes any object. They are for an API
  /// that refuses calls in a request without tools; the model is not meant to call them.
  std::span<const SentSchema> earlier_tools;
};

struct FixedHeader {
  std::string_view name;
  std::string_view value;
};

struct KeyHeader {
  std::string_view name;
  /// What stands before the key.
  std::string_view prefix;
};

inline constexpr KeyHeader bearer_token_header{"Authorization", "Bearer "};

/// Where a request holds what the system says.
enum class SystemText : std::uint8_t {
  in_field,            // All of it in one field.
  in_turns,            // As turns of the role "system".
  in_field_and_turns,  // The opening prompt in a field; our instructions and the rest as turns.
};

/// What an API takes of a transcript. `write_message` gets messages that have been made to fit:
/// see transcript.hpp.
struct TranscriptRules {
  /// The API whose Original it takes.
  Api api = Api::none;
  /// If not, the speaker's name opens the text.
  bool takes_names = false;
  /// If not, every `cache_control` is empty.
  bool takes_cache_marks = false;
  /// If not, a result's images and PDFs move to the parts of its message.
  bool takes_files_in_results = false;
  /// If not, the text of a result that is an error says so.
  bool takes_error_flag = false;
  bool takes_any_arguments = false;
};

/// A function may be null only where its comment says so.
struct WireFormat {
  struct Modes {
    /// Strongest first. A provider's row may list others.
    std::span<const Route> routes;
    /// The route of a schema that is sent as written, when no mode is given.
    Route as_written;
    /// Whether the user's extra fields make a route unusable. Null if none can.
    bool (*is_ruled_out)(const Route& route, json::Value extra_body) = nullptr;
  };

  struct Http {
    /// What the base URL lacks. People paste one with the version, or even with the endpoint.
    std::string (*path)(const PathInputs& inputs) = nullptr;
    /// Endings that a base URL loses first, as they lead to another API of the same server.
    std::span<const std::string_view> dropped_endings;
    /// What the query of a streamed request gains.
    std::string_view stream_query;
    std::span<const FixedHeader> headers;
    KeyHeader key_header;
    /// A header that must be "true" before the API answers a web page; or empty.
    std::string_view browser_header;
  };

  struct RequestWriting {
    /// The field that lists the turns.
    std::string_view turns_field;
    SystemText system_text = SystemText::in_field;
    /// JSON pointers to the fields by which a user's extra body can set the token cap.
    std::span<const std::string_view> token_cap_pointers;
    /// Whether `write_fields` sends default_max_tokens when the user sets no cap.
    bool demands_token_cap = false;
    /// Whether a PDF may be given by its URL.
    bool fetches_pdfs = false;
    /// Whether the only files that it takes are images, and those not by their URL.
    bool takes_only_image_bytes = false;
    /// A JSON pointer to the field that holds Settings::context. Empty if the server alone decides.
    std::string_view context_pointer;
    TranscriptRules transcript;

    /// Writes every field of the body but the turns.
    void (*write_fields)(json::Writer& out, const RequestInputs& inputs) = nullptr;
    /// It may write several turns; see begin_next_turn.
    void (*write_message)(json::Writer& out, const Message& message) = nullptr;
    /// Adds the turns of an answer that is whole and not empty. Returns false, with nothing added,
    /// if the API would not take it back.
    bool (*replay)(std::vector<std::string>& turns, const Target& target, const Cursor& body,
                   const Answer& answer) = nullptr;
    /// Adds a paragraph to a turn of the user's, or to the result of a tool call. Null if the API
    /// takes two such turns in a row.
    void (*extend_turn)(std::string& turn, std::string_view paragraph) = nullptr;
    /// Appends the turns to the body, with commas between them. Null if they go as they are.
    void (*join_turns)(std::string& body, std::span<const std::string> turns,
                       const RequestInputs& inputs) = nullptr;
    /// Throws ConfigError for an image or PDF that breaks a rule of this API's own. May be null.
    void (*check_file)(const Target& target, const Part& file) = nullptr;
  };

  struct StreamReading {
    std::unique_ptr<EventReader> (*make_event_reader)() = nullptr;
    std::unique_ptr<ReplyBuilder> (*make_reply_builder)() = nullptr;
  };

  struct ReplyReading {
    /// Whether a body from anywhere is a reply in this format. It must take several marks
    /// together, since a user's own data may have any one of them.
    bool (*matches)(const Cursor& body) = nullptr;
    Reply (*decode)(const Cursor& body) = nullptr;
    /// Adds what a logged request, which may be of any format, says in this format's own fields.
    /// It decides which part of the reply is judged. Null if the format has no such fields.
    void (*read_request)(const Cursor& body, RequestFacts& facts) = nullptr;

    // These two are null unless the API can pause an answer, to go on with it in a further call.

    /// Changes the body of the request that was answered with `so_far`, in which the turns come
    /// last, so that it asks for the rest. False if `so_far` cannot be continued.
    bool (*ask_for_rest)(std::string& request, const Target& target,
                         const Cursor& so_far) = nullptr;
    /// The body of one reply that holds both pieces, with the ending and usage of `rest`.
    std::string (*join)(const Cursor& so_far, const Cursor& rest) = nullptr;
  };

  /// For a server that drops images in silence if the model cannot see. Null for any other.
  struct VisionCheck {
    Request (*request)(const Target& target) = nullptr;
    /// Whether the reply to that request says so.
    bool (*is_blind)(const Cursor& body) = nullptr;
  };

  const Modes& modes;
  const Http& http;
  const RequestWriting& request;
  StreamReading stream;
  ReplyReading reply;
  ErrorSigns errors;
  VisionCheck vision;
};

}  // namespace holdform::provider
